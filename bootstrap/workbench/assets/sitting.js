// Talking to the server: opening documents, saving edits, undoing them, and following the project.

import { post } from "./api.js";
import { Hint, say } from "./controls.js";
import { extentOf, isDone, layers, state, takeSheet } from "./state.js";
import { Text } from "./text.js";
import { paper } from "./view.js";

export function selection() {
  if (!state.cursor) throw new Hint("Select some words first, with the mouse or the arrow keys.");
  return extentOf(state.cursor);
}

export const overview = (query = {}) => post("overview", { ...state.query, layers: layers(), ...query });

function show({ place, title, text, sheet }) {
  if (place.document !== state.place?.document) {
    Object.assign(state, { title, text: new Text(text), cursor: null, linking: null, card: 0, warned: false });
    paper.load(state.text);
  }
  state.place = place;
  takeSheet(sheet);
  state.kept.trail = [...state.kept.trail.filter((id) => id !== place.document), place.document];
}

export async function open(id) {
  show(await post("document", { document: id }));
}

export async function reread() {
  takeSheet(await post("sheet", state.place));
}

export async function save(edit, message) {
  const { step, sheet } = await post("edit", { place: state.place, edit }).catch((error) => {
    throw new Error(`Not saved. ${error.message}`);
  });
  const before = { ...state };
  takeSheet(sheet);
  if (!step) return say("That is so already.");
  const what = typeof message === "function" ? message(before) : message;
  state.kept.undo.push({ step, what, cursor: before.cursor });
  state.kept.redo = [];
  say(`${what}. Saved.`);
}

export async function undo(redo) {
  const [from, to] = redo ? [state.kept.redo, state.kept.undo] : [state.kept.undo, state.kept.redo];
  const last = from.pop();
  if (!last) throw new Hint(`There is nothing to ${redo ? "redo" : "undo"}.`);
  show(await post("undo", { step: last.step, redo }));
  to.push(last);
  if ((state.cursor = last.cursor)) paper.reveal(state.cursor);
  say(`${redo ? "Redone" : "Undone"}: ${last.what}.`);
}

/** The best document that is not done, and of those that were passed over, the one passed longest ago. */
export async function next() {
  const { trail } = state.kept;
  const { entries } = await overview({ done: false, limit: trail.length + 1 });
  const ids = entries.map((entry) => entry.id).filter((id) => id !== state.place?.document);
  const id = ids.toSorted((one, other) => trail.indexOf(one) - trail.indexOf(other))[0];
  if (id !== undefined) await open(id);
  return id !== undefined;
}

export async function previous() {
  const { trail } = state.kept;
  if (trail.length < 2) throw new Hint("This is the first document that you opened.");
  trail.unshift(trail.pop());
  await open(trail.at(-1));
}

export async function finish() {
  if (!layers().length) throw new Hint("There is nothing to vouch for yet. Make a class with C, or tick a layer.");
  if (!isDone()) {
    if (!paper.readToEnd && !state.warned) {
      state.warned = true;
      throw new Hint(
        "You have not scrolled to the end. Press Enter again if all of it is right, or N to come back later.",
      );
    }
    await save({ kind: "finish", layers: layers() }, `Finished \u2068${state.title || state.place.document}\u2069`);
  }
  if (!(await next())) say(state.query.words ? "Every document that was found is done." : "Every document is done.");
}

export async function reopen() {
  await save({ kind: "reopen", layers: layers() }, "Reopened the document");
}

export async function refresh() {
  await open(state.place.document);
  say("These are the latest model's guesses. Your own marks are as they were.");
}
