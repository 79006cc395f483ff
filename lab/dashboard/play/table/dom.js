// Builds elements and patches them into the page. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null) continue;
    if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

/** A button for a command of commands.js. One that is off stays focusable, so the keyboard keeps its place. */
export function button(label, command, { value, key, off, kind, ...attributes } = {}) {
  return h(
    "button",
    {
      type: "button",
      class: ["button", kind],
      "data-id": `${command}:${value ?? ""}`,
      "data-do": command,
      "data-value": value,
      "aria-disabled": off ? true : null,
      "aria-keyshortcuts": key,
      ...attributes,
    },
    label,
    key && h("kbd", { "aria-hidden": true }, key),
  );
}

/** A large button with a line of text under its title. */
export const way = (title, text, command, value) =>
  h(
    "button",
    {
      type: "button",
      class: "way",
      "data-id": `${command}:${value ?? ""}`,
      "data-do": command,
      "data-value": value,
    },
    h("strong", {}, title),
    h("span", {}, text),
  );

const identity = (node) => `${node.nodeName} ${node.dataset?.id ?? ""}`;

/** Makes `parent` hold `wanted`, keeping the nodes it can: focus, typed text and a screen reader's place survive. */
export function patch(parent, wanted) {
  const spare = [...parent.childNodes];
  const nodes = wanted.filter(Boolean).map((node) => {
    const index = spare.findIndex((old) => identity(old) === identity(node));
    return index < 0 ? node : update(spare.splice(index, 1)[0], node);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (!old.isEqualNode(fresh)) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes)
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    patch(old, [...fresh.childNodes]);
  }
  return old;
}

export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export const figure = (number) => String(number).replace("-", "−");
