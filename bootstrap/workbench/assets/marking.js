// Classes, marks and coreference.

import { Hint, say } from "./controls.js";
import { post } from "./api.js";
import { counted } from "./dom.js";
import { pick } from "./picker.js";
import { save, selection } from "./sitting.js";
import { classColour, coincide, markInHand, mentionInHand, quoted, state } from "./state.js";

const spanOf = ({ start, end, label }) => ({ start, end, label });
const pairOf = ({ start, end }) => [start, end];
const ownOf = (spans, label) => spans.filter((span) => span.own && span.label === label).length;

function needMark() {
  const mark = markInHand();
  if (!mark) throw new Hint("Choose a mark first: click it, or press J or K.");
  return spanOf(mark);
}

async function put(span, everywhere, verb) {
  state.kept.layers.spans = true;
  await save({ kind: "mark", span, everywhere }, (before) => {
    const places = ownOf(state.spans, span.label) - ownOf(before.spans, span.label);
    return `${verb} ${quoted(span)} as ${span.label}${everywhere ? ` in ${counted(places, "new place")}` : ""}`;
  });
  state.cursor = span;
}

export function mark(label, everywhere) {
  if (label === undefined) throw new Hint("No class has that key. Press C to make one.");
  return put({ ...selection(), label }, everywhere, "Marked");
}

export const accept = () => put(needMark(), false, "Accepted");
export const markAll = () => put(needMark(), true, "Marked");

export async function resize(mark, extent) {
  const span = { ...extent, label: mark.label };
  await save({ kind: "mark", span, replaces: spanOf(mark) }, `Resized to ${quoted(span)}`);
  state.cursor = span;
}

export function remove(everywhere) {
  const span = needMark();
  return save({ kind: "delete", span, everywhere }, (before) => {
    const places = everywhere ? ` in ${counted(before.spans.length - state.spans.length, "place")}` : "";
    return `Deleted ${quoted(span)} as ${span.label}${places}`;
  });
}

export async function chooseClass() {
  const { classes, done } = state.overview;
  const typed = await pick({
    title: state.cursor ? `Mark ${quoted(state.cursor)} as` : "New class",
    hint: "Type a name",
    options: state.cursor ? classes.map((name) => ({ name, value: name, colour: classColour(name) })) : [],
    create: (name) => ({ name: `Make the class “${name}”`, value: name }),
    note: done
      ? `A new class counts as absent from the ${counted(done, "document")} done so far, until you mark it there.`
      : "",
  });
  if (typed === undefined) return;
  const made = await post("class", { name: typed });
  state.overview.classes = made.classes;
  if (state.cursor) await mark(made.name, false);
  else say(`Now select some words, and mark them as ${made.name}.`);
}

export async function link() {
  state.kept.layers.clusters = true;
  const [first, second] = [state.linking, selection()];
  state.linking = first ? null : second;
  if (!first) return say(`Now choose another mention of ${quoted(second)}, and press L again.`);
  if (coincide(first, second)) return say("Nothing was linked.");
  await save(
    { kind: "link", first: pairOf(first), second: pairOf(second) },
    `Linked ${quoted(first)} and ${quoted(second)}`,
  );
}

export function unlink() {
  const mention = mentionInHand();
  if (!mention) throw new Hint("Choose a linked mention first. They are numbered when Coreference is ticked.");
  return save({ kind: "unlink", mention: pairOf(mention) }, `Unlinked ${quoted(mention)}`);
}
