// Templates: making them, and filling their slots.

import { Hint } from "./controls.js";
import { choose } from "./moving.js";
import { pick } from "./picker.js";
import { save, selection } from "./sitting.js";
import { activeCard, nameOf, quoted, slotsOf, state } from "./state.js";

const bare = ({ slot, start = null, end = null, value = null }) => ({ slot, start, end, value });
const shown = (card) => card && { event: card.event, fills: card.fills.map(bare) };
const identity = (card) =>
  JSON.stringify([card.event, card.fills.map((fill) => `${fill.slot} ${nameOf(fill)}`).sort()]);
export const summary = (card) => card.fills.map(nameOf).join(", ");
const heading = (card) => [card.event, summary(card)].filter(Boolean).join(": ");

async function replace(before, after, message) {
  await save({ kind: "template", before: shown(before), after: shown(after) }, message);
  const place = after ? state.templates.map(identity).lastIndexOf(identity(shown(after))) : -1;
  if (place >= 0) state.card = place;
}

export const acceptCard = (card) => replace(card, card, `Accepted the ${card.event}`);
export const deleteCard = (card) => replace(card, null, `Deleted the ${card.event}`);

export function dropFill(card, place) {
  const fill = card.fills[place];
  return replace(
    card,
    { ...card, fills: card.fills.toSpliced(place, 1) },
    `Removed “${nameOf(fill)}” from ${fill.slot}`,
  );
}

/** In a slot that holds one, the new filler replaces the old. */
function addFill(card, slot, filler) {
  const fill = bare({ slot: slot.name, ...filler });
  const kept = card.fills.filter(
    (other) => other.slot !== slot.name || (slot.max !== 1 && nameOf(other) !== nameOf(fill)),
  );
  return replace(card, { ...card, fills: [...kept, fill] }, `Filled ${slot.name} with “${nameOf(fill)}”`);
}

function valueOptions(card, slot) {
  const targets = state.templates.filter((other) => other !== card && other.event === slot.event).map(heading);
  return [...slot.values, ...targets].map((value) => ({
    name: `${slot.name}: ${value}`,
    value: () => addFill(card, slot, { value }),
  }));
}

async function carryOut(title, options) {
  await (
    await pick({ title, options, hint: "Press a number, or type to narrow the list", numbered: true })
  )?.();
}

export function fillSlot(card, slot) {
  if (slot.classes.length) return addFill(card, slot, selection());
  const options = valueOptions(card, slot);
  if (!options.length)
    throw new Hint(`${slot.name} points to a template. Make one for the ${slot.event} first, with T.`);
  return carryOut(slot.name, options);
}

export function chooseSlot() {
  const card = activeCard();
  if (!card) throw new Hint("There is no template to fill. Press T to make one.");
  const slots = slotsOf(card);
  const takers = state.cursor ? slots.filter((slot) => slot.classes.length) : [];
  const options = [
    ...takers.map((slot) => ({ name: slot.name, value: () => fillSlot(card, slot) })),
    ...slots.flatMap((slot) => valueOptions(card, slot)),
    ...card.fills.map((fill, place) => ({
      name: `Remove ${fill.slot}: ${nameOf(fill)}`,
      value: () => dropFill(card, place),
    })),
  ];
  if (!options.length) selection();
  return carryOut(
    state.cursor ? `Put ${quoted(state.cursor)} in the ${card.event} as` : `Change the ${card.event}`,
    options,
  );
}

export function activate(place) {
  state.card = place;
  if (!state.cursor) choose(state.templates[place].fills.find((fill) => fill.start !== null));
}

export function chooseTemplate() {
  if (!state.overview.events.length) throw new Hint("This task has no events. Describe them in bootstrap.toml.");
  state.kept.layers.templates = true;
  const card = activeCard();
  const events = state.overview.events.map((event) => event.name);
  const others = events.filter((event) => card && event !== card.event);
  const slotsFor = (event) => slotsOf({ event }).map((slot) => slot.name);
  const retyped = (event) => ({ event, fills: card.fills.filter((fill) => slotsFor(event).includes(fill.slot)) });
  return carryOut("Templates", [
    ...events.map((event) => ({
      name: `New ${event}`,
      value: () => replace(null, { event, fills: [] }, `Added a template for ${event}`),
    })),
    ...(card
      ? [
          ["Accept", acceptCard],
          ["Delete", deleteCard],
        ]
      : []
    ).map(([verb, act]) => ({ name: `${verb} this ${card.event}`, value: () => act(card) })),
    ...state.templates.flatMap((other, place) =>
      other === card ? [] : { name: `Go to ${heading(other)}`, value: () => activate(place) },
    ),
    ...others.map((event) => ({
      name: `Change its event to ${event}`,
      value: () => replace(card, retyped(event), `Changed the event to ${event}`),
    })),
  ]);
}
