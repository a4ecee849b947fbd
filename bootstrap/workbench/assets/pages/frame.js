// The saved page in its frame: where things are in it, and what is drawn on it. Nothing runs in there.
// An extent is offsets in the page's text, in code points, or else in the `attribute` of a `node`.

import { byId, el } from "../dom.js";

const [paper, sizer] = ["paper", "extent"].map(byId);
const COLOURS = 8;
const STRESS = "b, strong, em, i, u, mark, span, font";
const WORD = /^(\p{N}{2}|[\p{Lu}\p{Ll}]{2}|.\p{M})$/u; // two characters that a value does not part

let frame = null;
let texts = []; // each { element, start, end }, in the order of the page's text
let characters = [];
let elements = new Map();
let extents = new Map(); // of the texts' elements

const page = () => frame?.contentDocument;
const isText = (element) => extents.has(element);
const textsIn = (element) => (isText(element) ? [element] : [...element.querySelectorAll("x-text")]);

/** A new frame each time, since a new address in the old one would enter the browser's history. */
export async function load(address) {
  const attributes = { sandbox: "allow-same-origin", referrerpolicy: "no-referrer", tabindex: -1, title: "Saved page" };
  const fresh = el("iframe", { ...attributes, src: address });
  frame = null;
  sizer.replaceChildren(fresh);
  await new Promise((resolve) => fresh.addEventListener("load", resolve, { once: true }));
  if (!fresh.contentDocument?.documentElement.dataset.look) throw new Error("The page could not be shown.");
  frame = fresh;
  index();
  page().head.append(el("style", {}, colours()));
  frame.contentWindow.addEventListener("scroll", lead);
  paper.scrollTo(0, 0);
  measure();
}

function index() {
  page().normalize();
  elements = new Map([...page().querySelectorAll("[data-node]")].map((one) => [Number(one.dataset.node), one]));
  characters = [];
  texts = [...page().querySelectorAll("x-text[data-start]")].map((element) => {
    const [start, own] = [Number(element.dataset.start), [...element.textContent]];
    own.forEach((character, at) => (characters[start + at] = character));
    return { element, start, end: start + own.length };
  });
  texts.sort((one, other) => one.start - other.start);
  characters = Array.from(characters, (character) => character ?? " ");
  extents = new Map(texts.map((text) => [text.element, text]));
}

function colours() {
  const rules = (place) => {
    const colour = getComputedStyle(document.documentElement).getPropertyValue(`--c${place}`);
    return [
      ["own", "solid", "55"],
      ["guess", "dashed", "2a"],
    ].map(
      ([standing, line, shade]) => `
      ::highlight(${standing}${place}) { background: ${colour}${shade}; text-decoration: underline ${line} 2px ${colour}; }
      [data-marked="${standing}${place}"]:not([data-chosen]) { outline: 2px ${line} ${colour} !important; }`,
    );
  };
  return Array.from({ length: COLOURS }, (_, place) => rules(place).join("")).join("");
}

function measure() {
  if (!page()) return;
  const { scrollWidth, scrollHeight } = page().scrollingElement ?? page().documentElement;
  Object.assign(sizer.style, { width: `${scrollWidth}px`, height: `${scrollHeight}px` });
}

let followed = 0;

function follow() {
  frame?.contentWindow.scrollTo(paper.scrollLeft, paper.scrollTop);
  followed = frame?.contentWindow.scrollY;
}

/** The frame has moved by itself, as it does when the browser's search finds something. */
function lead() {
  const view = frame?.contentWindow;
  if (view && view.scrollY !== followed) paper.scrollTo(view.scrollX, view.scrollY);
}

paper.addEventListener("scroll", follow);
new ResizeObserver(measure).observe(paper);

export const colourOf = (place) => place % COLOURS;
export const textOf = ({ start, end }) => characters.slice(start, end).join("");

/** An element as a selection: its `node`, and its text's `extent` if it has any. */
function selectionOf(element) {
  const own = textsIn(element).map((one) => extents.get(one));
  const node = Number(element.closest("[data-node]").dataset.node);
  return { node, extent: own.length ? { start: own[0].start, end: own.at(-1).end } : null };
}

function inFrame({ clientX, clientY }) {
  const { left, top } = frame.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** What a click would select. A text counts before whatever lies over it, and a large box is only background. */
export function under(pointer) {
  if (!page()) return null;
  const stack = page().elementsFromPoint(...inFrame(pointer));
  const text = stack.find(isText);
  if (text) return selectionOf(phraseAround(text));
  const element = stack.find((one) => one.matches("img")) ?? stack[0];
  return element?.matches("body *") && textsIn(element).length <= 1 ? selectionOf(element) : null;
}

/** Words that are stressed inside a title or a sentence, as a search's are, do not divide it. */
function phraseAround(text) {
  const isPlain = (child) => isText(child) || (child.matches(STRESS) && !/[:：]$/.test(child.textContent));
  let found = text;
  for (let around = text.parentElement; around; around = around.parentElement) {
    const children = [...around.children];
    if (!children.every(isPlain)) break;
    const own = children.filter((child) => isText(child) && /\p{L}/u.test(child.textContent)).length;
    if (own > (around.matches("a, h1, h2, h3, h4") ? 0 : 1)) found = around;
    if (!around.matches(STRESS)) break;
  }
  return found;
}

export function offsetAt(pointer) {
  const caret = page()?.caretPositionFromPoint(...inFrame(pointer));
  const text = caret?.offsetNode.nodeType === Node.TEXT_NODE && extents.get(caret.offsetNode.parentElement);
  return text ? text.start + [...caret.offsetNode.data.slice(0, caret.offset)].length : null;
}

/** The whole words between two offsets. */
export function between(one, other) {
  let [start, end] = [Math.min(one, other), Math.max(one, other)];
  while (characters[start] === " " && start < end) start++;
  while (characters[end - 1] === " " && start < end) end--;
  if (start === end) return null;
  const parts = (at) => at !== textAt(at).start && WORD.test(characters[at - 1] + (characters[at] ?? " "));
  while (parts(start)) start--;
  while (parts(end)) end++;
  return selecting({ start, end });
}

export function selecting(extent) {
  return { extent, node: extent.attribute ? extent.node : Number(textAt(extent.start).element.dataset.node) };
}

/** The smallest element around a selection that has more text. */
export function wider({ node, extent }) {
  const [start, end] = extent && !extent.attribute ? [extent.start, extent.end] : [Infinity, 0];
  for (let around = elements.get(node); around?.matches("body *"); around = around.parentElement) {
    const found = selectionOf(around);
    const holds = found.extent && found.extent.start <= start && found.extent.end >= end;
    if (holds && (found.extent.start < start || found.extent.end > end)) return found;
  }
  return null;
}

/** The next text that can be seen, or with -1 the one before. */
export function beside(selection, step) {
  const seen = texts.filter(({ element }) => element.getClientRects().length);
  const extent = selection && selection.extent && !selection.extent.attribute ? selection.extent : null;
  const [start, end] = extent ? [extent.start, extent.end] : [Infinity, 0];
  const text = step > 0 ? seen.find((one) => one.start >= end) : seen.findLast((one) => one.end <= start);
  return text ? selectionOf(phraseAround(text.element)) : selection;
}

/** The last text that starts at or before an offset. */
function textAt(offset) {
  let [low, high] = [0, texts.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (texts[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return texts[low];
}

function rangeOf({ start, end }) {
  const point = (text, offset) => [text.element.firstChild, textOf({ start: text.start, end: offset }).length];
  const [range, first, last] = [page().createRange(), textAt(start), textAt(end - 1)];
  range.setStart(...point(first, Math.min(start, first.end)));
  range.setEnd(...point(last, Math.min(end, last.end)));
  return range;
}

const isStretch = ({ extent }) => extent && !extent.attribute;

function flag(name, entries) {
  for (const element of page().querySelectorAll(`[${name}]`)) element.removeAttribute(name);
  for (const [node, value] of entries) elements.get(node)?.setAttribute(name, value);
}

function highlight(name, stretches, priority = 0) {
  const view = frame.contentWindow;
  const marked = Object.assign(new view.Highlight(), { priority });
  for (const { extent } of stretches) marked.add(rangeOf(extent));
  view.CSS.highlights.set(name, marked);
}

/** Marks are highlights and outlines, which move nothing in the page. Each has an `extent` and a `look`. */
export function draw(marks, records) {
  if (!page()) return;
  frame.contentWindow.CSS.highlights.clear();
  for (const [look, own] of Map.groupBy(marks.filter(isStretch), (mark) => mark.look)) highlight(look, own);
  flag(
    "data-marked",
    marks.filter((mark) => !isStretch(mark)).map(({ extent, look }) => [extent.node, look]),
  );
  flag("data-record", records);
}

/** `look` is "chosen" or "hovered". */
export function point(look, selection) {
  if (!page()) return;
  highlight(look, selection && isStretch(selection) ? [selection] : [], look === "chosen" ? 2 : 1);
  flag(`data-${look}`, selection && !isStretch(selection) ? [[selection.node, ""]] : []);
}

/** Scroll to a selection, unless it is in view. False if the page hides it. */
export function reveal(selection) {
  const shown = page() && (isStretch(selection) ? rangeOf(selection.extent) : elements.get(selection.node));
  const box = shown?.getBoundingClientRect();
  if (!box || !(box.width || box.height)) return false;
  const { clientWidth, clientHeight } = paper;
  const away = (low, high, size) => (low < 0 || high > size ? low - size / 3 : 0);
  paper.scrollBy(away(box.left, box.right, clientWidth), away(box.top, box.bottom, clientHeight));
  follow();
  return true;
}
