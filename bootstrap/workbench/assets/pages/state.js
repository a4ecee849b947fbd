// What the page knows, and what follows from it.

export const state = {
  frames: "", // where the saved pages are served
  pages: [],
  sheet: null, // the open page's records
  plain: false, // without the page's own styles
  selection: null, // a `node` and perhaps an `extent`; with a `field` if it is a match, or a `record` if that is meant
  ended: false,
};

export const coincide = (one, other) =>
  Boolean(one && other) &&
  one.start === other.start &&
  one.end === other.end &&
  (one.attribute ? one.attribute === other.attribute && one.node === other.node : !other.attribute);

const flattened = new WeakMap();

/** Every value of the table, row by row. */
export function matches() {
  const { sheet } = state;
  const own = (row) => row.cells.flatMap((cells, at) => cells.map((cell) => ({ ...cell, row, field: sheet.fields[at] })));
  if (!flattened.has(sheet)) flattened.set(sheet, sheet.rows.flatMap(own));
  return flattened.get(sheet);
}

/** The match that is selected. One that several records share is that of the `row` in which it was chosen. */
export function chosenMatch() {
  const { extent, field, row } = state.selection ?? {};
  const same = matches().filter((one) => coincide(one.extent, extent) && (!field || one.field === field));
  return same.find((one) => one.row.node === row) ?? same[0];
}

export function chosenRow() {
  return state.sheet.rows.find((row) => row.node === state.selection?.record) ?? chosenMatch()?.row;
}
