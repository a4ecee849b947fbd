// Draws a text with its marks, and translates between the browser's positions and offsets.

import { el } from "./dom.js";
import { bisect } from "./text.js";

const MARGIN = 70; // pixels to keep between the selection and the edge of the view

export class Paper {
  #blocks = [];
  #drawings = [];

  /** `painted` is called when nodes have been replaced, which the browser's selection does not survive. */
  constructor(element, painted) {
    this.element = element;
    this.observer = new IntersectionObserver(
      (entries) => {
        for (const entry of entries) entry.target.classList.toggle("near", entry.isIntersecting);
        if (this.#paintNear()) painted();
      },
      { root: element, rootMargin: "100% 0px" },
    );
    element.addEventListener("scroll", () => (this.endSeen ||= this.#endInView()));
  }

  load(text) {
    this.text = text;
    this.endSeen = false;
    this.#blocks = [...text.blocks()].map((block) => ({
      ...block,
      element: el("div", { class: block.start ? "" : "near" }, text.slice(block.start, block.end)),
      look: "[]",
    }));
    this.observer.disconnect();
    this.element.replaceChildren(...this.#blocks.map((block) => block.element));
    for (const block of this.#blocks) this.observer.observe(block.element);
    this.element.scrollTop = 0;
  }

  get readToEnd() {
    return this.endSeen || this.#endInView();
  }

  /** A drawing has offsets and a `kind`, and may have a `colour`, a `label` and `own`. They may overlap. */
  draw(drawings) {
    this.#drawings = drawings;
    this.#paintNear();
  }

  /** What the browser has selected in the text, if anything. */
  selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.#blocks.length) return null;
    const range = selection.getRangeAt(0);
    if (!range.intersectsNode(this.element)) return null;
    return {
      start: this.#offset(range.startContainer, range.startOffset),
      end: this.#offset(range.endContainer, range.endOffset),
    };
  }

  select(extent) {
    if (extent) getSelection().setBaseAndExtent(...this.#position(extent.start, 0), ...this.#position(extent.end, 1));
    else if (this.selection()) getSelection().removeAllRanges();
  }

  reveal({ start }) {
    this.#blockAt(start).element.classList.add("near");
    this.#paintNear();
    const [box, view] = [this.#box(start), this.element.getBoundingClientRect()];
    const [above, below] = [box.top - view.top - MARGIN, box.bottom - view.bottom + MARGIN];
    const shift = Math.min(above, 0) + Math.max(below, 0);
    this.element.scrollBy(0, shift + (Math.abs(shift) > MARGIN ? (Math.sign(shift) * view.height) / 3 : 0));
  }

  offsetAt(x, y) {
    const caret = document.caretPositionFromPoint(x, y);
    return caret && this.element.contains(caret.offsetNode) ? this.#offset(caret.offsetNode, caret.offset) : null;
  }

  /** The offsets of the drawn stretch that an element is, or labels. */
  extentOf(element) {
    if (element.dataset.start) return { start: Number(element.dataset.start), end: Number(element.dataset.end) };
    return null;
  }

  firstInView() {
    const view = this.element.getBoundingClientRect();
    return this.element.scrollTop ? (this.offsetAt(view.left + view.width / 2, view.top + 20) ?? 0) : 0;
  }

  /** An offset on the next line that has text, above or below. */
  lineFrom(at, direction) {
    this.reveal({ start: at });
    const [box, view] = [this.#box(at), this.element.getBoundingClientRect()];
    const pitch = direction * parseFloat(getComputedStyle(this.element).lineHeight);
    for (let y = box.top + box.height / 2 + pitch; y > view.top && y < view.bottom; y += pitch) {
      const found = this.offsetAt(box.left + box.width / 2, y);
      if (found === null) continue;
      if (this.text.slice(found, found + 1).trim() || this.text.slice(found - 1, found).trim()) return found;
    }
    return null;
  }

  #endInView() {
    const { scrollTop, clientHeight, scrollHeight } = this.element;
    return scrollTop + clientHeight + parseFloat(getComputedStyle(this.element).paddingBottom) >= scrollHeight - 1;
  }

  #paintNear() {
    const near = this.#blocks.filter((block) => block.element.classList.contains("near"));
    return near.filter((block) => this.#paint(block)).length > 0;
  }

  #paint(block) {
    const inside = this.#drawings.filter(({ start, end }) => start < block.end && end > block.start);
    const look = JSON.stringify(inside);
    if (look === block.look) return false;
    block.look = look;
    inside.sort((one, other) => one.end - one.start - (other.end - other.start));
    const cuts = inside.flatMap(({ start, end }) => [Math.max(start, block.start), Math.min(end, block.end)]);
    const edges = [...new Set([block.start, block.end, ...cuts])].sort((one, other) => one - other);
    const nodes = edges.slice(1).flatMap((end, place) => {
      const start = edges[place];
      const over = inside.filter((drawing) => drawing.start <= start && end <= drawing.end);
      const labels = over.filter((drawing) => drawing.label && drawing.end === end).map(label);
      return [stretch(this.text.slice(start, end), start, end, over), ...labels];
    });
    block.element.replaceChildren(...nodes);
    return true;
  }

  #blockAt(offset) {
    return this.#blocks[bisect(this.#blocks.length, (n) => this.#blocks[n].start <= offset) - 1];
  }

  #offset(node, offset) {
    const range = new Range();
    range.setStart(node, offset);
    const begun = bisect(this.#blocks.length, (n) => range.comparePoint(this.#blocks[n].element, 0) <= 0);
    if (!begun) return 0;
    const block = this.#blocks[begun - 1];
    range.setStart(block.element, 0);
    return Math.min(block.end, this.text.point(this.text.unit(block.start) + range.toString().length));
  }

  /** With `closing` 1, the position is at the end of a node rather than at the start of the next. */
  #position(offset, closing) {
    const block = this.#blockAt(offset - closing);
    const nodes = document.createTreeWalker(block.element, NodeFilter.SHOW_TEXT);
    let left = this.text.unit(offset) - this.text.unit(block.start);
    while (left - closing >= nodes.nextNode().length) left -= nodes.currentNode.length;
    return [nodes.currentNode, left];
  }

  #box(offset) {
    const range = new Range();
    range.setStart(...this.#position(offset, 0));
    range.setEnd(...this.#position(offset + 1, 1));
    return range.getBoundingClientRect();
  }
}

/** The shortest mark gives the colour, and the next a second underline. */
function stretch(text, start, end, over) {
  if (!over.length) return text;
  const [inner, outer] = over.filter((drawing) => drawing.kind === "marked");
  const looks = new Set([
    ...over.map((drawing) => drawing.kind),
    inner?.colour,
    inner && !inner.own && "guess",
    outer && "nested",
  ]);
  const element = el(
    "span",
    { class: [...looks].filter(Boolean).join(" "), "data-start": start, "data-end": end },
    text,
  );
  if (outer) element.style.setProperty("--outer", `var(--${outer.colour})`);
  return element;
}

function label({ start, end, kind, colour, own, label }) {
  const look = [kind === "mention" && "entity", colour, !own && "guess"].filter(Boolean).join(" ");
  return el("i", { class: look, "data-label": label, "data-start": start, "data-end": end });
}
