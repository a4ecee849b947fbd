// The buttons, the help and the line of messages that every workbench has.

import { byId, el, fill } from "./dom.js";

const SIGNS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc", Delete: "Del" };

/** A mistake of the user's, such as a key with nothing selected. */
export class Hint extends Error {}

export function say(message, tone = "") {
  Object.assign(byId("notice"), { textContent: message, className: tone });
}

export const kbd = (key) =>
  el(
    "kbd",
    {},
    key.replace(/\w+$/, (name) => SIGNS[name] ?? name),
  );
export const button = (look, action, value, ...children) =>
  el("button", { class: look, "data-action": action, "data-value": value }, children);
export const command = (key, name) => button("command", "key", key, kbd(key), name);

export function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export const sign = (action, value, glyph, title) =>
  having(button("sign", action, value, glyph), { title, "aria-label": title });

export const told = (keys, words) => el("span", { class: "command" }, keys.map(kbd), words);

/** `commands` has rows by group. A row is what the help says, and then the keys with what each does. */
export function drawFixtures(commands) {
  const row = ([words, keys]) =>
    keys
      ? [
          el(
            "dt",
            {},
            Object.keys(keys).map((key) => [kbd(key), " "]),
          ),
          el("dd", {}, words),
        ]
      : el("dd", { class: "whole" }, words);
  fill(
    byId("keys"),
    Object.entries(commands).map(([group, rows]) => el("div", {}, el("h3", {}, group), el("dl", {}, rows.map(row)))),
  );
  fill(byId("exits"), command("?", "Keys"), button("command", "quit", "", "Quit"));
}

export const keysOf = (commands) =>
  Object.assign(
    {},
    ...Object.values(commands)
      .flat()
      .map(([, keys]) => keys),
  );

export function bidFarewell(words) {
  document.body.replaceChildren(
    el("div", { class: "farewell" }, el("h2", {}, "Finished for now"), el("p", { class: "lede" }, words)),
  );
}
