// Strings only ever become text nodes, so nothing in a document can be read as markup.

export const byId = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** Replace an element's children, unless they would look the same: a button must outlast a click on it. */
export function fill(element, ...children) {
  const fresh = el(element.tagName, {}, children);
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
