// Every command, with its keys. The help and the buttons are made from this table.

import { post } from "../api.js";
import { bidFarewell, Hint, keysOf, say } from "../controls.js";
import { byId, counted } from "../dom.js";
import { digitOf } from "../keyboard.js";
import { pick } from "../picker.js";
import { beside, colourOf, load, reveal, selecting, textOf, wider } from "./frame.js";
import { chosenMatch, chosenRow, coincide, matches, state } from "./state.js";

const SHOWN_VALUE = 70; // characters

function quoted(text) {
  const own = [...text];
  return `“\u2068${own.slice(0, SHOWN_VALUE).join("")}${own.length > SHOWN_VALUE ? "…" : ""}\u2069”`;
}

const valueOf = (selection) => selection.value ?? textOf(selection.extent);

export async function open(page) {
  await show(await post("sheet", { page }));
}

async function show(sheet) {
  const moved = sheet.page !== state.sheet?.page;
  state.sheet = sheet;
  if (!moved) return;
  state.selection = null;
  history.replaceState(null, "", `#${sheet.page + 1}`);
  byId("records").scrollTo(0, 0);
  await reload();
  const [first] = matches();
  if (first) reveal(selecting(first.extent));
}

const reload = () => load(`${state.frames}${state.sheet.page}${state.plain ? "?plain" : ""}`);

async function save(action, body, message) {
  await show(await post(action, { page: state.sheet.page, ...body }));
  say(`${typeof message === "function" ? message() : message}. Saved.`);
}

export function select(selection, scroll = false) {
  state.selection = selection;
  if (!selection) return;
  const hidden = scroll && !reveal(selection) ? " The page hides it; S shows everything." : "";
  if (selection.record !== undefined) return;
  if (!selection.extent) return say("This has no text. Press A for its attributes, such as its address.");
  const [field, { attribute }] = [chosenMatch()?.field, selection.extent];
  say(`${field ?? "Selected"}${attribute ? ` (${attribute})` : ""}: ${quoted(valueOf(selection))}${hidden}`);
}

export function choose({ extent, value, field, row }, scroll = true) {
  select({ ...selecting(extent), value, field, row: row.node }, scroll);
}

function selected() {
  if (!state.selection || state.selection.record !== undefined) throw new Hint("Click a value in the page first.");
  return state.selection;
}

/** What has no text, such as a picture, is named by one of its attributes. */
async function selectedValue() {
  if (!selected().extent) await chooseAttribute();
  return selected().extent;
}

export async function mark(field) {
  if (field === undefined) throw new Hint("No field has that number. Press C to make one.");
  const extent = await selectedValue();
  if (!extent) return;
  const before = matches().filter((one) => one.field === field);
  await save("mark", { field, extent }, () => {
    const now = matches().filter((one) => one.field === field);
    const row = now.find((one) => coincide(one.extent, extent))?.row;
    const lost = before.find((one) => one.row.node === row?.node && !now.some((m) => coincide(m.extent, one.extent)));
    return lost
      ? `Marked as ${field}, in place of ${quoted(lost.value)}; mark that too if both belong`
      : `Marked as ${field}, which has ${counted(now.length, "value")} on this page`;
  });
  Object.assign(state.selection, { field, row: undefined });
}

async function name() {
  if (!(await selectedValue())) return;
  const field = await pick({
    title: `Name ${quoted(valueOf(state.selection))}`,
    hint: state.sheet.fields.length ? "A field, or a new name" : "A name, such as title or price",
    options: state.sheet.fields.map((one, place) => ({ name: one, value: one, colour: `c${colourOf(place)}` })),
    create: (typed) => ({ name: `New field “${typed}”`, value: typed }),
    numbered: true,
  });
  if (field !== undefined) await mark(field);
}

async function chooseAttribute() {
  const found = await post("attributes", { page: state.sheet.page, node: selected().node });
  if (!found.length) throw new Hint("Nothing here has an attribute. Click a link or a picture.");
  const chosen = await pick({
    title: "Take an attribute as the value",
    hint: "Find one",
    options: found.map((one) => ({ name: `${one.extent.attribute}: ${one.value}`, value: one })),
    numbered: true,
  });
  if (chosen) select({ ...selecting(chosen.extent), value: chosen.value });
  return chosen;
}

function matchInHand() {
  const match = chosenMatch();
  if (!match) throw new Hint("Choose a match first, in the page or in the table.");
  return match;
}

export const confirmRecord = (node) => save("confirm-record", { node }, "Confirmed the record");

export async function refuseRecord(node) {
  await save("refuse-record", { node }, () => `Refused the record, which leaves ${state.sheet.records}`);
  state.selection = null;
}

const onRecord = (act) => () => act((chosenRow() ?? matchInHand().row).node);

function confirm() {
  return state.selection?.record === undefined ? mark(matchInHand().field) : onRecord(confirmRecord)();
}

async function refuse() {
  if (state.selection?.record !== undefined) return onRecord(refuseRecord)();
  const { field, extent, value } = matchInHand();
  await save("refuse", { field, extent }, `Refused ${quoted(value)} as ${field}`);
}

export async function rename(field) {
  const create = (typed) => ({ name: `Rename to “${typed}”`, value: typed });
  const name = await pick({ title: `Rename ${field}`, hint: "Its new name", options: [], create });
  if (name !== undefined) await save("rename", { field, name }, `Renamed ${field} to ${name}`);
  delete state.selection?.field;
}

export const deleteField = (field) => save("delete", { field }, `Deleted the field ${field}; U brings it back`);
export const shape = (many) => save("shape", { many }, many ? "A page is a list" : "A page is one record");

async function undo(redo) {
  await show(await post("undo", { redo }));
  delete state.selection?.field;
  say(redo ? "Redone. Saved." : "Undone. Saved.");
}

function hop(step) {
  const all = matches();
  if (!all.length) throw new Hint("Nothing is found on this page yet.");
  const at = all.indexOf(chosenMatch());
  choose(all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length));
}

function widen() {
  const found = wider(selected());
  if (!found) throw new Hint("Nothing is around this but the page.");
  select(found);
}

async function turn(step) {
  if (state.pages.length < 2) throw new Hint("There is no other page.");
  await open((state.sheet.page + step + state.pages.length) % state.pages.length);
}

async function restyle() {
  state.plain = !state.plain;
  await reload();
  if (state.selection) reveal(state.selection);
  say(state.plain ? "The page without its styles, and with all that it hid." : "The page with its own styles.");
}

export async function quit() {
  await post("quit");
  state.ended = true;
  bidFarewell("Everything is saved, and you can close this tab. The terminal names the files.");
}

export const COMMANDS = {
  Select: [
    ["Click a value, or drag over a part of a text. Shift and a click extends the selection."],
    [
      "Previous or next text",
      {
        ArrowLeft: () => select(beside(state.selection, -1), true),
        ArrowRight: () => select(beside(state.selection, 1), true),
      },
    ],
    ["Next or previous match", { J: () => hop(1), K: () => hop(-1) }],
    ["Wider: the element around it", { W: widen }],
    ["An attribute, such as a link", { A: async () => (await chooseAttribute()) && name() }],
    ["Select nothing", { Escape: () => select(null) }],
  ],
  Teach: [
    ["Name the selection", { C: name, Enter: name }],
    ["The same, by a field's number", { "1–0": (event) => mark(state.sheet.fields[digitOf(event)]) }],
    ["Confirm a match", { Y: confirm }],
    ["Refuse a match", { X: refuse, Delete: refuse }],
    ["Confirm its whole record", { "Shift+Y": onRecord(confirmRecord) }],
    ["Refuse its whole record", { "Shift+X": onRecord(refuseRecord) }],
    ["Undo", { U: () => undo(false), "Ctrl+Z": () => undo(false) }],
    ["Redo", { "Shift+U": () => undo(true) }],
  ],
  Pages: [
    ["Next page; back", { N: () => turn(1), B: () => turn(-1) }],
    ["Without the page's styles, or with", { S: restyle }],
    ["These keys", { "?": () => byId("help").showModal() }],
  ],
};

export const PICKERS = ["A", "C", "Enter"];
export const KEYS = { Backspace: refuse, "Ctrl+Shift+Z": () => undo(true), ...keysOf(COMMANDS) };
