// Describes the page as plain objects, and changes the real one to match, so that focus and typing survive updates.
// Strings only ever become text nodes or attribute values: nothing here parses markup.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/**
 * h("button.big", { onclick }, "Play"). Besides attributes and on-handlers, props may hold `key` (a different key
 * makes a new element), `vars` (CSS custom properties) and `mounted` (called once with the element).
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = isProps(rest[0]) ? { ...rest.shift() } : {};
  props.class = [...classes, props.class].flat(2).filter(Boolean).join(" ") || null;
  return { isNode: true, tag: tag || "div", props, children: nodesOf(rest) };
}

export function render(parent, ...nodes) {
  const mounted = [];
  updateChildren(parent, nodesOf(nodes), mounted);
  for (const call of mounted) call();
}

const isProps = (value) => value?.constructor === Object && !value.isNode;

// What is left out keeps its place as empty text, so its neighbours are not rebuilt when it comes and goes.
const nodesOf = (list) => list.flat(Infinity).map((node) => (node?.isNode ? node : textOf(node)));
const textOf = (value) => (value === null || value === undefined || value === false ? "" : String(value));

function updateChildren(parent, nodes, mounted) {
  nodes.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old && fits(old, node)) update(old, node, mounted);
    else if (old) old.replaceWith(create(parent, node, mounted));
    else parent.append(create(parent, node, mounted));
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function fits(element, node) {
  if (!node.isNode) return element.nodeType === Node.TEXT_NODE;
  const before = drawn.get(element);
  return before?.tag === node.tag && before.props.key === node.props.key;
}

function create(parent, node, mounted) {
  if (!node.isNode) return document.createTextNode(node);
  const isSvg = node.tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg ? document.createElementNS(SVG, node.tag) : document.createElement(node.tag);
  update(element, node, mounted);
  if (node.props.mounted) mounted.push(() => node.props.mounted(element));
  return element;
}

function update(element, node, mounted) {
  if (!node.isNode) {
    if (element.data !== node) element.data = node;
    return;
  }
  const before = drawn.get(element)?.props ?? {};
  drawn.set(element, node);
  updateChildren(element, node.children, mounted);
  for (const name of Object.keys({ ...before, ...node.props })) setProp(element, name, node.props[name], before[name]);
}

function setProp(element, name, value, before) {
  if (name === "key" || name === "mounted") return;
  if (name === "vars") setVars(element, value ?? {}, before ?? {});
  // A handler's result is dropped, as a stray `false` would cancel the key or the tap.
  else if (name.startsWith("on")) element[name] = value ? (event) => void value(event) : null;
  else if (name === "checked") element.checked = value;
  else if (value === before) return;
  else if (name === "value" && element.tagName !== "PROGRESS") element.value = value ?? "";
  else if (value === null || value === undefined) element.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else element.setAttribute(name, value);
}

function setVars(element, vars, before) {
  for (const name of Object.keys({ ...before, ...vars })) element.style.setProperty(`--${name}`, vars[name] ?? "");
}
