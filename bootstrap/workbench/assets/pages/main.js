// Listens to the user, and carries out what they do in the order in which they did it.

import { post } from "../api.js";
import { drawFixtures, Hint, say } from "../controls.js";
import { byId } from "../dom.js";
import { nameOf } from "../keyboard.js";
import { typeahead } from "../picker.js";
import * as commands from "./commands.js";
import { between, offsetAt, point, under } from "./frame.js";
import { drawAll, drawHeader, drawShelf } from "./panels.js";
import { matches, state } from "./state.js";

const { KEYS, PICKERS, choose, select } = commands;
const DRAG = 4; // pixels that the pointer must move
const paper = byId("paper");
const ACTIONS = {
  key: (key) => KEYS[key](),
  open: (place) => commands.open(Number(place)),
  mark: commands.mark,
  rename: commands.rename,
  delete: commands.deleteField,
  shape: (many) => commands.shape(many === "true"),
  match: (place) => choose(matches()[place]),
  record(place) {
    const { node, nodes } = state.sheet.rows[place];
    select({ node, record: node }, nodes.length > 0);
  },
  confirm: (node) => commands.confirmRecord(Number(node)),
  refuse: (node) => commands.refuseRecord(Number(node)),
  quit: commands.quit,
};

let queue = Promise.resolve();
let waiting = 0;

/** Keys may come faster than saves return. Each waits its turn, and so acts on what the one before it left. */
function perform(work) {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue
    .then(async () => {
      const before = state.sheet;
      try {
        if (!state.ended) say("");
        if (!state.ended) await work();
      } catch (error) {
        say(error.message, error instanceof Hint ? "warning" : "failed");
      }
      if (!state.ended) drawAll();
      if (!state.ended && state.sheet !== before) list();
      document.body.ariaBusy = --waiting > 0;
    })
    .catch(reportError);
}

let looks = 0;

/** What the wrapper finds on all the other pages. No save waits for this. */
async function list() {
  const look = ++looks;
  const pages = await post("pages").catch(() => state.pages);
  if (look !== looks || state.ended) return;
  state.pages = pages;
  drawShelf();
  drawHeader();
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  if (state.ended || !state.sheet) return;
  if (byId("help").open && name === "?") return byId("help").close();
  if (document.querySelector("dialog[open]")) return;
  if (typeahead.hold(event)) return event.preventDefault();
  if (!KEYS[name] || (name === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  perform(PICKERS.includes(name) ? typeahead.before(KEYS[name]) : () => KEYS[name](event));
});

let press = null; // where the button went down, and what has been dragged over since

paper.addEventListener("mousedown", (event) => {
  if (event.button !== 0 || event.target === paper) return; // the paper itself is only its scroll bars
  press = { x: event.clientX, y: event.clientY, offset: offsetAt(event), dragged: null };
});

paper.addEventListener("mousemove", (event) => {
  if (!press) return point("hovered", under(event));
  const offset = offsetAt(event);
  const moved = Math.hypot(event.clientX - press.x, event.clientY - press.y) >= DRAG;
  if (offset === null || !moved) return;
  press.offset ??= offset;
  press.dragged = between(press.offset, offset);
  point("hovered", null);
  point("chosen", press.dragged);
});

paper.addEventListener("mouseleave", () => point("hovered", null));

addEventListener("mouseup", (event) => {
  if (!press) return;
  const [{ dragged, offset }, clicked] = [press, under(event)];
  press = null;
  point("hovered", null);
  perform(() => (dragged ? select(dragged) : click(clicked, offset, event.shiftKey)));
});

/** A click on a match chooses it. A second click selects the text that it is part of. */
function click(clicked, offset, extend) {
  const [held, extent] = [state.selection?.extent, clicked?.extent];
  if (extend && held && !held.attribute && extent) {
    return select(between(Math.min(held.start, extent.start), Math.max(held.end, extent.end)));
  }
  const holds = (one) =>
    one.attribute ? !extent && one.node === clicked?.node : extent && one.start <= offset && offset <= one.end;
  const size = ({ extent }) => extent.end - extent.start;
  const [match] = matches()
    .filter((one) => holds(one.extent) && (one.extent.attribute || offset !== null))
    .sort((one, other) => size(one) - size(other));
  const again = match && held && held.start === match.extent.start && held.end === match.extent.end;
  if (match && !again) choose(match, false);
  else select(clicked);
}

// A button does not take the keys from the page.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

addEventListener("click", (event) => {
  const { action, value } = event.target.closest("[data-action]")?.dataset ?? {};
  if (!action) return;
  paper.focus({ preventScroll: true });
  perform(() => ACTIONS[action](value));
});

byId("help").addEventListener("click", () => byId("help").close());
addEventListener("beforeunload", (event) => waiting > 0 && event.preventDefault());
// Another tab may have changed the marks meanwhile.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && state.sheet) perform(() => commands.open(state.sheet.page));
});

async function start() {
  [state.frames, state.pages] = await Promise.all([post("frames"), post("pages")]);
  const last = Number(location.hash.slice(1)) - 1;
  const first = state.pages.findIndex((page) => page.records !== null);
  await commands.open(state.pages[last] ? last : Math.max(first, 0));
  paper.focus();
}

drawFixtures(commands.COMMANDS);
perform(start);
