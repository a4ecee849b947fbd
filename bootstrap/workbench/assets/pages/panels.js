// All that surrounds the saved page, and the marks on it. A button only names its command and a place.

import { button, command, having, kbd, sign, told } from "../controls.js";
import { byId, counted, el, fill } from "../dom.js";
import { colourOf, draw, point } from "./frame.js";
import { chosenMatch, chosenRow, matches, state } from "./state.js";

const TROUBLES = {
  missed: "You marked this, but the wrapper does not find it.",
  refused: "You refused this, but the wrapper still finds it.",
};

let drawn = {};

export function drawAll() {
  const { sheet, plain } = state;
  drawShelf();
  if (!sheet) return;
  // A long list is slow to draw, and most commands only move the selection.
  if (sheet !== drawn.sheet || plain !== drawn.plain) {
    drawMarks();
    drawSide();
    drawRecords();
    drawn = { sheet, plain };
  }
  drawHeader();
  fill(byId("hints"), hints());
  drawSelection();
}

function drawSelection() {
  const [table, match] = [byId("records"), chosenMatch()];
  point("chosen", state.selection);
  for (const element of table.querySelectorAll("[aria-current]")) element.removeAttribute("aria-current");
  const line = table.querySelector(`tr[data-value="${state.sheet.rows.indexOf(chosenRow())}"]`);
  const cell = line?.querySelector(`.marked[data-value="${matches().indexOf(match)}"]`);
  for (const element of [line, cell]) element?.setAttribute("aria-current", true);
  (cell ?? line)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function drawMarks() {
  const { fields, rows, refused, refusedRecords } = state.sheet;
  const look = ({ field, standing }) =>
    standing === "refused" ? standing : `${standing === "guess" ? standing : "own"}${colourOf(fields.indexOf(field))}`;
  const taken = matches().map((match) => ({ extent: match.extent, look: look(match) }));
  draw(
    [...refused.map(({ extent }) => ({ extent, look: "refused" })), ...taken],
    [
      ...rows.flatMap((row) => row.nodes.map((node) => [node, ""])),
      ...refusedRecords.map((node) => [node, "refused"]),
    ],
  );
}

export function drawShelf() {
  const { pages, sheet } = state;
  if (sheet) document.title = `${sheet.file} · Workbench`;
  fill(byId("project"), sheet?.file.replace(/\.toml$/, ""));
  const found = pages.reduce((sum, page) => sum + (page.records ?? 0), 0);
  fill(byId("tally"), sheet?.learned && `${counted(found, "record")} on `, counted(pages.length, "page"));
  const entry = ({ id, title, records, lacks, taught }, place) => {
    const outcome = [counted(records ?? 0, "record"), ...lacks.map((field) => `no ${field}`)].join(", ");
    const lines = [
      el("span", { dir: "auto" }, title || id),
      el("small", {}, id),
      records === null && el("small", { class: "lacking" }, "cannot be read"),
      records !== null &&
        sheet?.learned &&
        el("small", { class: records && !lacks.length ? "" : "lacking" }, outcome, taught && " · marked"),
    ];
    return el("li", {}, having(button("", "open", place, lines), { "aria-current": place === sheet?.page }));
  };
  fill(byId("documents"), pages.map(entry));
  if (!sheet) return;
  const failed = sheet.fields.length > 0 && !sheet.learned;
  const saved = sheet.learned ? `The wrapper is in ${sheet.file}.` : "No wrapper yet. It learns as you mark.";
  fill(byId("learner"), failed ? "Your marks are saved, but no wrapper fits them." : saved);
  byId("learner").classList.toggle("failed", failed);
}

export function drawHeader() {
  const { page, records, fields, undo } = state.sheet;
  const { id = "", title = "" } = state.pages[page] ?? {};
  fill(byId("title"), title || id);
  fill(byId("about"), el("bdi", {}, id), fields.length > 0 && ` · ${counted(records, "record")}`);
  fill(
    byId("tools"),
    Object.assign(command("U", "Undo"), { disabled: !undo }),
    command("S", state.plain ? "Styled" : "Plain"),
    state.pages.length > 1 && button("command primary", "key", "N", "Next page", kbd("N")),
  );
}

function drawSide() {
  const { fields, rows, isList, notes, kept } = state.sheet;
  const field = (name, place) =>
    el(
      "div",
      { class: "field" },
      button(
        "row",
        "mark",
        name,
        kbd(place < 10 ? String((place + 1) % 10) : "C"),
        el("span", { class: `name dot c${colourOf(place)}` }, el("bdi", {}, name)),
        el("small", {}, rows.filter((row) => row.cells[place].length).length),
      ),
      sign("rename", name, "✎", `Rename ${name}`),
      sign("delete", name, "×", `Delete ${name}`),
    );
  fill(byId("fields"), fields.map(field), command("C", "New field"));
  const shape = (many, words) => having(button("row", "shape", many, words), { "aria-current": many === isList });
  fill(
    byId("shape"),
    fields.length > 0 && [el("h3", {}, "Each page is"), shape(true, "A list of records"), shape(false, "One record")],
  );
  const stubborn = rows.some((row) => row.refused) || matches().some((match) => match.standing === "refused");
  const warnings = [
    ...notes,
    stubborn && "The wrapper still finds what is struck through in the table. Confirm a few that are right.",
    ...kept.map((name) => `Your own version of a file is kept as ${name}.`),
  ];
  fill(
    byId("notes"),
    warnings.filter(Boolean).map((words) => el("p", {}, words)),
  );
}

function drawRecords() {
  const { fields, rows, records, isList } = state.sheet;
  if (!rows.length) {
    const words = fields.length
      ? "The wrapper finds nothing on this page. If it has a record, click a value and press its field's number."
      : "Click a value in the page, and press C to name it. Every record that has one will appear here.";
    return fill(byId("records"), el("p", { class: "empty" }, words));
  }
  let number = 0;
  const value = (row, place) => (cell) =>
    having(button(`marked ${cell.standing} c${colourOf(place)}`, "match", number++, el("bdi", {}, cell.value)), {
      title: TROUBLES[cell.standing] ?? cell.value,
    });
  const line = (row, at) =>
    el(
      "tr",
      { class: row.refused ? "refused" : "", "data-action": "record", "data-value": at },
      el("td", {}, at + 1),
      row.cells.map((cells, place) => el("td", {}, cells.map(value(row, place)))),
      el(
        "td",
        {},
        sign("confirm", row.node, "✓", `Confirm record ${at + 1}`),
        isList && sign("refuse", row.node, "×", `Refuse record ${at + 1}`),
      ),
    );
  const heading = (name, place) => el("th", { class: `dot c${colourOf(place)}` }, el("bdi", {}, name));
  fill(
    byId("records"),
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, el("th", {}), fields.map(heading), el("th", {}))),
      el("tbody", {}, rows.map(line)),
    ),
    records > rows.length && el("p", { class: "empty" }, `And ${counted(records - rows.length, "record")} more.`),
  );
}

/** The keys that are of use with what is selected. */
function hints() {
  const { selection, sheet } = state;
  const match = chosenMatch();
  if (!selection)
    return [
      told([], "Click a value, or drag over a part of a text"),
      sheet.rows.length > 0 && told(["J", "K"], "Go through the matches"),
    ];
  if (selection.record !== undefined) return [command("Y", "Confirm the record"), command("X", "Refuse the record")];
  const digits = sheet.fields.length > 1 ? `1–${Math.min(sheet.fields.length, 10) % 10}` : "1";
  return [
    match
      ? [match.standing === "guess" && command("Y", "Confirm"), command("X", "Refuse")]
      : having(command("C", "Name it"), { class: "command primary" }),
    match && sheet.isList && command("Shift+X", "Refuse the record"),
    sheet.fields.length > 0 && told([digits], match ? "Relabel" : "Add to a field"),
    command("A", "Link or attribute"),
    command("W", "Wider"),
  ];
}
