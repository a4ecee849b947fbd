// Listens to the user, and carries out what they do in the order in which they did it.

import { COMMANDS, KEYS, PICKERS, quit } from "./commands.js";
import { drawFixtures, Hint, say } from "./controls.js";
import { byId } from "./dom.js";
import { acceptCard, activate, deleteCard, dropFill, fillSlot } from "./filling.js";
import { nameOf } from "./keyboard.js";
import { mark } from "./marking.js";
import { choose, click } from "./moving.js";
import { drawPanels } from "./panels.js";
import { typeahead } from "./picker.js";
import { next, open, overview, reread } from "./sitting.js";
import { activeCard, slotsOf, state } from "./state.js";
import { drawText, freshSelection, paper, pointer } from "./view.js";

const POLL = 2000; // milliseconds between looks at the project
const ACTIONS = {
  key: (key) => KEYS[key](),
  mark: (name) => mark(name, false),
  open: (id) => open(id),
  more: () => ask({ limit: 4 * state.query.limit }),
  card: (place) => activate(Number(place)),
  accept: (place) => acceptCard(state.templates[place]),
  delete: (place) => deleteCard(state.templates[place]),
  fill: (name) =>
    fillSlot(
      activeCard(),
      slotsOf(activeCard()).find((slot) => slot.name === name),
    ),
  drop: (place) => dropFill(activeCard(), Number(place)),
  filler: (place) => activeCard().fills[place].start !== null && choose(activeCard().fills[place]),
  entity: (place) =>
    choose(state.clusters[place].find((one) => one.start > state.cursor?.start) ?? state.clusters[place][0]),
  quit,
};

let queue = Promise.resolve();
let waiting = 0;

/** Keys may come faster than saves return. Each waits its turn, and so acts on what the one before it left. */
function perform(work, byUser = true) {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue
    .then(async () => {
      const [id, complete] = [state.place?.document, String(state.complete)];
      try {
        if (byUser && !state.ended) say("");
        if (!state.ended) await work();
        if (!state.ended && (id !== state.place?.document || complete !== String(state.complete))) follow();
      } catch (error) {
        say(error.message, error instanceof Hint ? "warning" : "failed");
      }
      if (!state.ended) {
        if (state.place) drawText();
        drawPanels();
      }
      document.body.ariaBusy = --waiting > 0;
    })
    .catch(reportError);
}

let looks = 0;

/** Take in what the learner, another tab or another command has done. No save waits for this. */
async function follow() {
  if (state.ended) return;
  const look = ++looks;
  const seen = await overview().catch((error) => error);
  if (look !== looks || state.ended) return;
  if (seen instanceof Error) return say(seen.message, "failed");
  const judged = seen.revision !== state.overview.revision;
  state.overview = { ...seen, classes: [...new Set([...state.overview.classes, ...seen.classes])] };
  drawPanels();
  if (!judged || !state.place) return;
  if (!pointer.down) adoptSelection(false);
  perform(reread, false);
}

function ask(query) {
  Object.assign(state.query, query);
  follow();
}

function adoptSelection(wholeWords) {
  const selected = freshSelection();
  if (selected) perform(() => (state.cursor = state.text.tidy(selected, wholeWords)));
  return selected;
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  if (state.ended) return;
  if (byId("help").open && name === "?") return byId("help").close();
  if (document.querySelector("dialog[open]") || event.target === byId("find")) return;
  if (!state.place) return;
  if (typeahead.hold(event)) return event.preventDefault();
  if (!KEYS[name] || (name === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  if (event.repeat && name === "Enter") return; // a held key must not vouch for documents that nobody saw
  adoptSelection(false);
  perform(PICKERS.includes(name) ? typeahead.before(KEYS[name]) : () => KEYS[name](event));
});

byId("paper").addEventListener("mousedown", (event) => {
  pointer.down = event.button === 0;
  if (event.shiftKey) event.preventDefault();
});

addEventListener("mouseup", (event) => {
  if (!pointer.down) return;
  pointer.down = false;
  if (!event.shiftKey && adoptSelection(!event.altKey)) return;
  if (event.target === paper.element && event.offsetX >= paper.element.clientWidth) return; // the scroll bar
  const [at, drawn] = [paper.offsetAt(event.clientX, event.clientY), paper.extentOf(event.target)];
  perform(() => click(at, drawn, event.shiftKey));
});

// A button takes neither the selection nor the keys from the text.
addEventListener("mousedown", (event) => event.target.closest("button, label") && event.preventDefault());

addEventListener("click", (event) => {
  const { action, value } = event.target.closest("[data-action]")?.dataset ?? {};
  if (!action) return;
  adoptSelection(false);
  byId("paper").focus({ preventScroll: true });
  perform(() => ACTIONS[action](value));
});

byId("side").addEventListener("change", ({ target: { name, checked } }) => {
  state.kept.layers[name] = checked;
  perform(follow);
});

byId("find").addEventListener("input", ({ target }) => ask({ words: target.value }));
byId("find").addEventListener("keydown", (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  byId("paper").focus();
  if (event.key === "Escape") return ask({ words: (byId("find").value = "") });
  perform(async () => {
    const [first] = (await overview()).entries;
    if (first) await open(first.id);
  });
});
byId("show-open").addEventListener("click", () => ask({ done: false }));
byId("show-done").addEventListener("click", () => ask({ done: true }));
byId("help").addEventListener("click", () => byId("help").close());
addEventListener("beforeunload", (event) => waiting > 0 && event.preventDefault());

async function start() {
  state.overview = await overview();
  const last = state.kept.trail.at(-1);
  if (last !== undefined) await open(last).catch(next);
  else if (!(await next())) {
    const [first] = (await overview({ done: true })).entries;
    if (!first) throw new Hint("Every document is empty. Add some that have text.");
    await open(first.id);
  }
  byId("paper").focus();
  if (!state.overview.classes.length)
    say("To begin, select a phrase that you want found, and press C to name its class.");
}

async function poll() {
  if (!document.hidden) await follow();
  setTimeout(poll, POLL);
}

drawFixtures(COMMANDS);
perform(start);
setTimeout(poll, POLL);
