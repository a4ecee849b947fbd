// What the page knows, and what follows from it.

const COLOURS = 8;
const SHOWN_NAME = 60; // characters

export const state = {
  overview: { classes: [], events: [], entries: [] },
  query: { words: "", done: false, limit: 50 },
  place: null, // the open document, and the run whose guesses are shown
  title: "",
  text: null,
  spans: [],
  clusters: [],
  templates: [],
  complete: [],
  cursor: null, // the selected offsets, with a `label` if they are a mark's
  linking: null, // the mention that awaits another
  card: 0, // the active template
  byCharacter: false,
  warned: false, // that the end of the document has not been seen
  ended: false,
  // This much outlasts a reload of the tab.
  kept: { layers: { spans: true, templates: true, clusters: false }, undo: [], redo: [], trail: [] },
};

Object.assign(state.kept, JSON.parse(sessionStorage.getItem(location.pathname)));
addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, JSON.stringify(state.kept)));

export function takeSheet({ spans, clusters, templates, complete }) {
  state.spans = spans.map(([start, end, label, own]) => ({ start, end, label, own }));
  state.clusters = clusters.map((cluster) => cluster.map(([start, end, own]) => ({ start, end, own })));
  Object.assign(state, { templates, complete, card: Math.max(0, Math.min(state.card, templates.length - 1)) });
  if (state.cursor?.label && !chosenMark()) state.cursor = extentOf(state.cursor);
}

/** The layers that are shown, and that Done vouches for. */
export function layers() {
  const possible = { spans: state.overview.classes.length, templates: state.overview.events.length, clusters: true };
  return Object.keys(possible).filter((layer) => possible[layer] && state.kept.layers[layer]);
}

export const shows = (layer) => layers().includes(layer);
export const isDone = () => layers().length > 0 && layers().every((layer) => state.complete.includes(layer));
export const extentOf = ({ start, end }) => ({ start, end });
export const coincide = (one, other) => one.start === other.start && one.end === other.end;
export const holds = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
export const shortest = (extents) => extents.toSorted((a, b) => a.end - a.start - (b.end - b.start))[0];
export const classColour = (name) => `c${Math.max(state.overview.classes.indexOf(name), 0) % COLOURS}`;
export const marks = () => (shows("spans") ? state.spans : []);
export const mentions = () => (shows("clusters") ? state.clusters.flat() : []);
export const activeCard = () => (shows("templates") ? state.templates[state.card] : undefined);
export const slotsOf = (card) => state.overview.events.find((event) => event.name === card.event)?.slots ?? [];
export const clusterOf = (extent) => state.clusters.find((cluster) => cluster.some((one) => coincide(one, extent)));

export function wordsOf({ start, end }) {
  const words = [...state.text.slice(start, Math.min(end, start + SHOWN_NAME + 1)).replace(/\s+/g, " ")];
  return words.length > SHOWN_NAME ? `${words.slice(0, SHOWN_NAME).join("")}…` : words.join("");
}

/** Isolated, so that right-to-left words do not reorder the sentence around them. */
export const quoted = (extent) => `“\u2068${wordsOf(extent)}\u2069”`;
export const nameOf = (fill) => (fill.start === null ? fill.value : wordsOf(fill));

/** The mark that is selected as a mark, and that the keys therefore resize. */
export const chosenMark = () =>
  marks().find((mark) => mark.label === state.cursor?.label && coincide(mark, state.cursor));

/** The same, or else the shortest mark around the selection. */
export const markInHand = () =>
  state.cursor && (chosenMark() ?? shortest(marks().filter((mark) => holds(mark, state.cursor))));

export const mentionInHand = () => state.cursor && shortest(mentions().filter((one) => holds(one, state.cursor)));
