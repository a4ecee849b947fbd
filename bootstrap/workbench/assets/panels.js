// All that surrounds the text. A button only names its command and a place, so none holds stale data.

import { button, command, having, kbd, sign, told } from "./controls.js";
import { byId, counted, el, fill } from "./dom.js";
import { summary } from "./filling.js";
import {
  activeCard,
  classColour,
  clusterOf,
  isDone,
  markInHand,
  mentionInHand,
  nameOf,
  slotsOf,
  state,
  wordsOf,
} from "./state.js";

const MOST_ENTITIES = 100;

export function drawPanels() {
  drawShelf();
  for (const box of byId("side").querySelectorAll("input")) box.checked = state.kept.layers[box.name];
  byId("templates-layer").hidden = !state.overview.events.length;
  if (!state.place) return;
  drawHeader();
  drawClasses();
  fill(byId("templates"), state.templates.map(card), command("T", "Add or choose a template"));
  fill(byId("clusters"), state.clusters.slice(0, MOST_ENTITIES).map(entity), command("L", "Link two mentions"));
  fill(byId("hints"), hints());
}

function drawShelf() {
  const { project = "", entries, matching, done = 0, total = 0, learning, failure, run } = state.overview;
  document.title = `${project} · Workbench`;
  fill(byId("project"), project);
  Object.assign(byId("progress"), { max: total || 1, value: done });
  fill(byId("tally"), `${done.toLocaleString("en")} of ${counted(total, "document")} done`);
  having(byId("show-open"), { "aria-pressed": !state.query.done });
  having(byId("show-done"), { "aria-pressed": state.query.done });
  const entry = ({ id, title, started }) => {
    const lines = [
      el("span", { dir: "auto" }, title || "(no text)"),
      el("small", {}, started && !state.query.done && "begun · ", id),
    ];
    return having(button("", "open", id, lines), { "aria-current": id === state.place?.document });
  };
  const more = matching > entries.length && button("link", "more", "", `Show more of ${matching.toLocaleString("en")}`);
  const none = matching === 0 && el("p", { class: "quiet" }, state.query.words ? "None has those words." : "None.");
  fill(
    byId("documents"),
    [...entries.map(entry), more, none].filter(Boolean).map((item) => el("li", {}, item)),
  );
  const resting = run ? "Those that would teach most come first." : "No model yet. It learns as you mark.";
  fill(byId("learner"), failure ? `Could not learn: ${failure}` : learning ? "Learning in the background…" : resting);
  byId("learner").classList.toggle("failed", Boolean(failure));
}

function drawHeader() {
  const { place, title, spans } = state;
  const guesses = spans.filter((span) => !span.own).length;
  const counts = `${counted(spans.length - guesses, "mark")} of yours, ${guesses.toLocaleString("en")} guessed`;
  fill(byId("title"), title || place.document);
  fill(
    byId("about"),
    title && [el("bdi", {}, place.document), " · "],
    counts,
    isDone() && el("span", { class: "tag good" }, "done"),
  );
  const undo = command("U", "Undo");
  undo.disabled = !state.kept.undo.length;
  fill(
    byId("tools"),
    state.overview.run !== place.run && !isDone() && having(command("R", "Newer guesses"), { class: "command link" }),
    undo,
    isDone() ? command("O", "Reopen") : command("N", "Later"),
    button("command primary", "key", "Enter", isDone() ? "Next" : "Done", kbd("Enter")),
  );
}

function drawClasses() {
  const marked = Map.groupBy(state.spans, (span) => span.label);
  const row = (name, place) =>
    button(
      "row",
      "mark",
      name,
      kbd(place < 10 ? String((place + 1) % 10) : "C"),
      el("span", { class: `name dot ${classColour(name)}` }, el("bdi", {}, name)),
      el("small", {}, marked.get(name)?.length),
    );
  fill(byId("classes"), state.overview.classes.map(row), command("C", "New class"));
}

function card(template, place) {
  const active = template === activeCard();
  const filler = (one, at) =>
    el(
      "span",
      { class: `phrase ${one.own ? "user" : ""}` },
      button("", "filler", at, el("bdi", {}, nameOf(one))),
      sign("drop", at, "×", `Remove ${nameOf(one)}`),
    );
  const declared = slotsOf(template).map((slot) => slot.name);
  const slot = (name) => [
    el("dt", {}, name),
    el(
      "dd",
      {},
      template.fills.map((one, at) => one.slot === name && filler(one, at)),
      declared.includes(name) && sign("fill", name, "+", `Fill ${name}`),
    ),
  ];
  const sure = template.own && template.fills.every((one) => one.own);
  return el(
    "div",
    { class: `card ${template.own ? "" : "guess"}`, "aria-current": active },
    el(
      "header",
      {},
      button("row", "card", place, el("span", { class: "name" }, template.event)),
      !sure && sign("accept", place, "✓", `Accept this ${template.event}`),
      sign("delete", place, "×", `Delete this ${template.event}`),
    ),
    active
      ? el("dl", {}, [...new Set([...declared, ...template.fills.map((one) => one.slot)])].map(slot))
      : el("p", { class: "quiet" }, summary(template)),
  );
}

function entity(cluster, place) {
  const name = el("span", { class: "name" }, `${place + 1}. `, el("bdi", {}, wordsOf(cluster[0])));
  const current = Boolean(state.cursor) && clusterOf(state.cursor) === cluster;
  return having(button("row", "entity", place, name, el("small", {}, cluster.length)), { "aria-current": current });
}

/** The keys that are of use with what is selected. */
function hints() {
  const { cursor, linking, overview } = state;
  const digits = overview.classes.length > 1 ? `1–${Math.min(overview.classes.length, 10) % 10}` : "1";
  const mark = markInHand();
  if (linking) return [command("L", "Link to the selection"), command("Escape", "Cancel")];
  if (!cursor)
    return [
      told(["←", "→"], "Select words, or drag over them"),
      state.spans.length > 0 && told(["J", "K"], "Go through the marks"),
    ];
  return [
    overview.classes.length ? told([digits], cursor.label ? "Relabel" : "Mark") : command("C", "Make a class for this"),
    mark && !mark.own && command("Y", "Accept"),
    mark && [command("X", "Delete"), command("A", "All equal")],
    told(["[", "]", "Shift+← →"], cursor.label ? "Resize" : "Extend"),
    activeCard() && command("F", "Fill"),
    mentionInHand() ? command("Shift+L", "Unlink") : !mark && command("L", "Link"),
  ];
}
