// Choosing text, with the keys or the mouse. Moving an edge of a chosen mark resizes it.

import { Hint, say } from "./controls.js";
import { resize } from "./marking.js";
import { selection } from "./sitting.js";
import { chosenMark, coincide, extentOf, holds, marks, mentions, shortest, state } from "./state.js";
import { paper } from "./view.js";

const PUNCTUATION = /^\p{P}+$/u;

export function choose(extent) {
  if (!extent) return;
  state.cursor = { ...extentOf(extent), label: extent.label };
  paper.reveal(extent);
}

function wordFrom(at, direction) {
  let word = state.text.next(at, direction, state.byCharacter);
  while (word && !state.byCharacter && PUNCTUATION.test(state.text.slice(word.start, word.end))) {
    word = state.text.next(direction > 0 ? word.end : word.start, direction);
  }
  return word;
}

/** `side` is 1 for right and -1 for left, whichever way the line runs. */
export function step(side) {
  const { cursor, text } = state;
  if (!cursor) return choose(wordFrom(paper.firstInView(), 1));
  const direction = side * text.direction(cursor.start);
  choose(wordFrom(direction > 0 ? cursor.end : cursor.start, direction));
}

export function line(direction) {
  if (!state.cursor) return step(1);
  const at = paper.lineFrom(state.cursor.start, direction);
  if (at !== null) choose(wordFrom(at, state.text.slice(at, at + 1).trim() ? 1 : -1));
}

export function hop(direction) {
  const order = (one, other) =>
    one.start - other.start || other.end - one.end || (one.label ?? "").localeCompare(other.label ?? "");
  const marked = new Set(marks().map(({ start, end }) => `${start} ${end}`));
  const stops = [...marks(), ...mentions().filter(({ start, end }) => !marked.has(`${start} ${end}`))].sort(order);
  const from = state.cursor ?? { start: paper.firstInView(), end: Infinity };
  const found =
    direction > 0 ? stops.find((stop) => order(stop, from) > 0) : stops.findLast((stop) => order(stop, from) < 0);
  if (!found) throw new Hint(`There is no mark ${direction > 0 ? "after" : "before"} this point.`);
  choose(found);
}

export function moveEdge(edge, side) {
  if (!state.cursor) return step(side);
  const { text, byCharacter } = state;
  const extent = selection();
  const direction = side * text.direction(extent.start);
  const piece = text.next(extent[edge], direction, byCharacter);
  if (piece) return setExtent(text.tidy({ ...extent, [edge]: direction > 0 ? piece.end : piece.start }, false));
}

function setExtent(extent) {
  if (!extent) return;
  if (chosenMark()) return resize(chosenMark(), extent);
  state.cursor = extent;
}

/** A click on the stretch `drawn`, if it was on one, at the offset `at`. */
export function click(at, drawn, withShift) {
  const word = at === null ? null : wordFrom(at, state.text.slice(at, at + 1).trim() ? 1 : -1);
  if (withShift && state.cursor && word) {
    const { start, end } = state.cursor;
    return setExtent(at - start < end - at ? { start: word.start, end } : { start, end: word.end });
  }
  const under = drawn ? [...marks(), ...mentions()].filter((one) => holds(one, drawn)) : [];
  // Another click on a chosen mark goes on to a longer one around it.
  const length = ({ start, end }) => end - start;
  const again = state.cursor && under.some((one) => coincide(one, state.cursor));
  const found = (again && shortest(under.filter((one) => length(one) > length(state.cursor)))) || shortest(under);
  const near = word && word.start <= at && at <= word.end ? word : null;
  state.cursor = found ? { ...extentOf(found), label: found.label } : near;
}

export function toggleStep() {
  state.byCharacter = !state.byCharacter;
  say(`The arrow keys now go by ${state.byCharacter ? "characters" : "words"}.`);
}

export function release() {
  Object.assign(state, { cursor: null, linking: null });
}
