// Every command, with its keys. The help and the buttons are made from this table.

import { post } from "./api.js";
import { bidFarewell, Hint, keysOf } from "./controls.js";
import { byId } from "./dom.js";
import { chooseSlot, chooseTemplate } from "./filling.js";
import { digitOf } from "./keyboard.js";
import { accept, chooseClass, link, mark, markAll, remove, unlink } from "./marking.js";
import { hop, line, moveEdge, release, step, toggleStep } from "./moving.js";
import { finish, next, previous, refresh, reopen, undo } from "./sitting.js";
import { state } from "./state.js";

const classOf = (event) => state.overview.classes[digitOf(event)];

async function skip() {
  if (!(await next())) throw new Hint("No other document is left to do.");
}

export async function quit() {
  await post("quit");
  state.ended = true;
  bidFarewell("Everything is saved. The command is bringing the model up to date, and you can close this tab.");
}

export const COMMANDS = {
  Select: [
    ["Previous or next word", { ArrowLeft: () => step(-1), ArrowRight: () => step(1) }],
    ["Line above or below", { ArrowUp: () => line(-1), ArrowDown: () => line(1) }],
    ["Next or previous mark", { J: () => hop(1), K: () => hop(-1) }],
    [
      "Move the end; resizes a mark",
      { "Shift+ArrowLeft": () => moveEdge("end", -1), "Shift+ArrowRight": () => moveEdge("end", 1) },
    ],
    ["Move the start; resizes a mark", { "[": () => moveEdge("start", -1), "]": () => moveEdge("start", 1) }],
    ["Go by characters, or by words", { G: toggleStep }],
    ["Select nothing", { Escape: release }],
  ],
  Mouse: [
    ["Drag selects whole words, and with Alt exactly what you drag."],
    ["Shift and a click moves the nearer edge."],
  ],
  Mark: [
    ["Mark or relabel, by class", { "1–0": (event) => mark(classOf(event), false) }],
    ["The same, for all equal strings", { "Shift+1–0": (event) => mark(classOf(event), true) }],
    ["Choose or make a class", { C: chooseClass }],
    ["Accept a guess", { Y: accept }],
    ["Mark all equal strings like this", { A: markAll }],
    ["Delete", { X: () => remove(false), Delete: () => remove(false) }],
    ["Delete all equal strings", { "Shift+X": () => remove(true) }],
    ["Undo", { U: () => undo(false), "Ctrl+Z": () => undo(false) }],
    ["Redo", { "Shift+U": () => undo(true) }],
  ],
  "Templates and coreference": [
    ["Add, accept, delete or go to a template", { T: chooseTemplate }],
    ["Fill or empty a slot", { F: chooseSlot }],
    ["Link: press on each of two mentions", { L: link }],
    ["Unlink a mention", { "Shift+L": unlink }],
  ],
  Documents: [
    ["Done: all that is shown is right", { Enter: finish }],
    ["Reopen a document that is done", { O: reopen }],
    ["Next, leaving this one open; back", { N: skip, B: previous }],
    ["Find documents", { D: () => byId("find").select() }],
    ["Show a newer model's guesses", { R: refresh }],
    ["These keys", { "?": () => byId("help").showModal() }],
  ],
};

const HABITS = { Backspace: () => remove(false), "Ctrl+Shift+Z": () => undo(true) }; // these need no telling

export const PICKERS = ["C", "T", "F"];
export const KEYS = { ...HABITS, ...keysOf(COMMANDS) };
