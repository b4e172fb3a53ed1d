// Runs in the page. Describes each element as a picking tool would, beside where it was really written.
export default function observe() {
  const CODE = new Set(["script", "style", "noscript"]);
  const collapse = (text) => text.replace(/\s+/g, " ").trim();
  const cut = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}…` : text);
  const isText = (node) => node.nodeType === Node.TEXT_NODE && collapse(node.data) !== "";
  const fiberOf = (element) => Object.entries(element).find(([key]) => key.startsWith("__reactFiber$"))?.[1];

  // React keeps two fibers for each element, and either may be the one that a link points at.
  const shown = new Set();
  function current(fiber) {
    if (!shown.has(fiber) && !shown.has(fiber.alternate)) {
      let root = fiber;
      while (root.return) root = root.return;
      const tree = new Set([root.stateNode?.current ?? root]);
      for (const member of tree) {
        shown.add(member);
        for (let child = member.child; child; child = child.sibling) tree.add(child);
      }
    }
    return shown.has(fiber.alternate) ? fiber.alternate : fiber;
  }

  /** The project's elements along the owner chain, innermost first. */
  function origins(element) {
    const stamp = element.dataset.origin?.match(/^(.+):(\d+):(\d+)$/);
    if (stamp) return [{ file: stamp[1], line: Number(stamp[2]), column: Number(stamp[3]), own: true }];
    const chain = new Map();
    const host = fiberOf(element);
    for (let link = host; link; ) {
      const fiber = current(link);
      const { type, owner, ...origin } = globalThis.jsxOrigins?.get(fiber.memoizedProps) ?? {};
      const key = JSON.stringify(origin);
      if (type && type === fiber.elementType && !chain.has(key)) chain.set(key, { ...origin, own: link === host });
      const wrapper = fiber.return?.elementType;
      const memoized = wrapper?.$$typeof === Symbol.for("react.memo") && wrapper.type === fiber.elementType;
      link = memoized ? fiber.return : type === fiber.elementType ? owner : fiber._debugOwner;
    }
    return [...chain.values()];
  }

  function component(element) {
    for (let fiber = fiberOf(element); fiber; fiber = fiber.return) {
      const name = fiber.type?.displayName ?? (fiber.type instanceof Function ? fiber.type.name : "");
      if (name) return name;
    }
    return "";
  }

  // An inherited marker would credit a rule to the descendants of what it matches.
  for (const sheet of document.styleSheets) {
    if (sheet.href && !sheet.href.startsWith(location.origin)) continue;
    const text = Array.from(sheet.cssRules, (rule) => rule.cssText).join("");
    for (const name of text.match(/--origin-\w+/g) ?? []) {
      globalThis.registeredOrigins ??= new Set();
      if (!globalThis.registeredOrigins.has(name)) CSS.registerProperty({ name, inherits: false });
      globalThis.registeredOrigins.add(name);
    }
  }

  function rules(element) {
    const style = getComputedStyle(element);
    const markers = Array.from(globalThis.registeredOrigins ?? [], (name) => style.getPropertyValue(name));
    return markers.filter(Boolean).map((marker) => {
      const [, file, line] = marker.match(/^"(.+):(\d+)"$/);
      return { file, line: Number(line) };
    });
  }

  function shorten(hops) {
    const [head, tail, between] = [hops.slice(0, 1), hops.slice(-1), hops.slice(1, -1)];
    if (hops.join(" › ").length <= 100) return hops;
    let room = 96 - head[0].length - tail[0].length;
    for (;;) {
      const fromTail = between.at(-1)?.length + 3 <= room;
      if (!fromTail && !(between[0]?.length + 3 <= room)) return [...head, "…", ...tail];
      room -= between.at(fromTail ? -1 : 0).length + 3;
      if (fromTail) tail.unshift(between.pop());
      else head.push(between.shift());
    }
  }

  function mention(lineage) {
    const element = lineage.at(-1);
    const hops = lineage.map(({ localName, id, classList }) => {
      const classes = [...classList].slice(0, 2).map((name) => `.${cut(name, 20)}`);
      return [localName, id && `#${id}`, ...classes].join("");
    });
    const siblings = [...element.parentElement.children];
    if (siblings.length > 1) hops.push(`${hops.pop()}[${siblings.indexOf(element) + 1}/${siblings.length}]`);
    const names = lineage.map(component).filter((name, index, all) => name && name !== all[index - 1]);
    const text = collapse(element.innerText ?? element.textContent);
    const children = [...element.childNodes].map((node) => (isText(node) ? "text" : node.localName)).filter(Boolean);
    const lines = [
      ["react:", cut(names.join(" › "), 100)],
      ["dom:", shorten(hops).join(" › ")],
      ["text:", text && `"${cut(text, 60)}"`],
      ["children:", cut(children.slice(0, 12).join(", "), 100)],
    ];
    const body = lines.filter(([, value]) => value).map(([key, value]) => `${key.padEnd(10)}${value}\n`);
    return `<mentioned-element>\n${body.join("")}</mentioned-element>`;
  }

  function pick(element) {
    const { id, localName, dataset, parentElement } = element;
    const classList = [...element.classList];
    const twins = [...parentElement.children].filter((other) => other.localName === localName);
    const nth = twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : "";
    const named = id ? `#${id}` : dataset.testid && `[data-testid="${dataset.testid}"]`;
    const selector = named || [localName, ...classList.slice(0, 2)].join(".") + nth;
    return { selector, tagName: localName, classList };
  }

  const snapshot = [];
  const elements = [];
  function visit(lineage, path) {
    const element = lineage.at(-1);
    const tag = element.localName.toLowerCase();
    const indent = "  ".repeat(path.length);
    const attributes = [...element.attributes]
      .filter(({ name }) => name !== "data-origin")
      .map(({ name, value }) => ` ${name}="${value.replaceAll('"', "&quot;").replaceAll("\n", " ")}"`);
    if (component(element)) attributes.push(` data-react-component="${component(element)}"`);
    snapshot.push(`${indent}<${tag}${attributes.join("")}>`);

    const [made, used] = origins(element).map(({ own, ...position }) => ({ own, position }));
    if (made && path.length) {
      const { width, height } = element.getBoundingClientRect();
      elements.push({
        path: path.join("."),
        css: ["body", ...path.map((index) => `:nth-child(${index + 1})`)].join(" > "),
        tag,
        classes: [...element.classList],
        text: collapse(element.textContent).slice(0, 80),
        visible: width > 0 || height > 0,
        origin: made.position,
        by_library: !made.own,
        call_site: used?.position ?? null,
        rules: rules(element),
        mention: mention(lineage),
        pick: pick(element),
      });
    }
    let index = 0;
    for (const child of CODE.has(tag) ? [] : element.childNodes) {
      if (isText(child)) snapshot.push(`${indent}  ${collapse(child.data)}`);
      else if (child instanceof Element) visit([...lineage, child], [...path, index++]);
    }
    snapshot.push(`${indent}</${tag}>`);
  }
  visit([document.body], []);
  return { url: location.pathname, snapshot: snapshot.join("\n"), elements };
}
