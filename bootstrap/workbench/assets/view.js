// The text, with all that is drawn on it.

import { byId } from "./dom.js";
import { Paper } from "./paper.js";
import { activeCard, chosenMark, classColour, clusterOf, coincide, extentOf, marks, shows, state } from "./state.js";

export const paper = new Paper(byId("paper"), showSelection);
export const pointer = { down: false }; // while it is, the selection is the user's to change
let shown = null;

export function drawText() {
  const { cursor, linking } = state;
  const entity = shows("clusters") && cursor ? clusterOf(cursor) : null;
  const fills = activeCard()?.fills.filter((fill) => fill.start !== null) ?? [];
  paper.draw([
    ...marks().map((mark) => ({ ...mark, kind: "marked", colour: classColour(mark.label) })),
    ...(shows("clusters") ? state.clusters : []).flatMap((cluster, place) =>
      cluster.map((mention) => ({ ...mention, kind: "mention", label: String(place + 1) })),
    ),
    ...(entity ?? fills).map((extent) => ({ ...extentOf(extent), kind: "related" })),
    ...[chosenMark(), linking].filter(Boolean).map((extent) => ({ ...extentOf(extent), kind: "chosen" })),
  ]);
  showSelection();
}

function showSelection() {
  if (pointer.down || document.activeElement?.matches("input:not([type=checkbox])")) return;
  shown = chosenMark() ? null : state.cursor;
  paper.select(shown);
}

/** What the user has selected by the browser's own means, such as its search, since the page last did. */
export function freshSelection() {
  const selected = paper.selection();
  if (!selected || (shown && coincide(selected, shown))) return null;
  return (shown = selected);
}
