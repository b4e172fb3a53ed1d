// Print the stylesheet that the real Tailwind makes for {version, root, classes} on stdin.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const { version, root, classes } = JSON.parse(readFileSync(0, "utf8"));
const require = createRequire(join(root, "package.json"));
const css = readFileSync(join(root, "app.css"), "utf8");

if (version === 3) {
  const config = { ...require("./tailwind.config.cjs"), content: [{ raw: classes.join(" ") }] };
  const result = await require("postcss")([require("tailwindcss")(config)]).process(css, { from: undefined });
  process.stdout.write(result.css);
} else {
  const path = require.resolve("tailwindcss/index.css");
  const loadStylesheet = async () => ({ path, base: root, content: readFileSync(path, "utf8") });
  const compiler = await require("tailwindcss").compile(css, { loadStylesheet });
  process.stdout.write(compiler.build(classes));
}
