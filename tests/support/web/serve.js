// Serve the working directory with its own Vite and its own configuration, on loopback, until stdin closes.
// Usage: node serve.js PORT [truth]
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

const [port, truth] = process.argv.slice(2);
const root = process.cwd();
const manifest = pathToFileURL(createRequire(`${root}/`).resolve("vite/package.json"));
const { createServer } = await import(new URL("dist/node/index.js", manifest));
// Packages are links into one shared install, outside the root.
const allow = [root, fileURLToPath(new URL("..", manifest))];
const plugins = truth ? (await import("./origins.js")).default(root) : [];
const server = await createServer({
  root,
  plugins,
  logLevel: "warn",
  server: { host: "127.0.0.1", port: Number(port), strictPort: true, open: false, fs: { allow } },
});
await server.listen();
console.log(`listening on ${server.httpServer.address().port}`);
process.stdin.on("end", () => process.exit()).resume();
