// A list to choose from by typing, by number or with the mouse.

import { byId, el } from "./dom.js";
import { digitOf } from "./keyboard.js";

const [dialog, filter, list] = ["picker", "picker-filter", "picker-options"].map(byId);
const fold = (text) => text.normalize("NFC").toLowerCase();

let held = null;

/** Keys that are typed while a list waits behind a save are meant for that list, and are held for it. */
export const typeahead = {
  hold: (event) => held?.push(event),
  /** Start holding keys for a command that may open a list. */
  before(command) {
    const own = (held = []);
    return async () => {
      try {
        await command();
      } finally {
        if (held === own) held = null;
      }
    };
  },
};

/** The chosen option's `value`, or undefined. `create` makes an option of a name that none has. */
export function pick({ title, hint, options, create, numbered, note = "" }) {
  return new Promise((resolve) => {
    let [found, current] = [[], 0];
    const close = (option) => {
      dialog.close();
      byId("paper").focus();
      resolve(option?.value);
    };

    function draw() {
      const typed = filter.value.trim();
      const exact = (option) => fold(option.name) === fold(typed);
      found = options
        .filter((option) => fold(option.name).includes(fold(typed)))
        .sort((one, other) => exact(other) - exact(one));
      if (create && typed && !found.some(exact)) found.push(create(typed));
      const row = (option, place) =>
        el(
          "li",
          {
            id: `option-${place}`,
            class: "row",
            role: "option",
            "aria-current": place === current,
            click: () => close(option),
          },
          numbered && !typed && el("kbd", {}, place < 10 && (place + 1) % 10),
          el("span", { class: `name ${option.colour ? `dot ${option.colour}` : ""}` }, option.name),
        );
      list.replaceChildren(...found.map(row));
      filter.setAttribute("aria-activedescendant", `option-${current}`);
      list.children[current]?.scrollIntoView({ block: "nearest" });
    }

    filter.oninput = () => {
      current = 0;
      draw();
    };
    filter.onkeydown = (event) => {
      if (event.isComposing) return;
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const chosen = event.key === "Enter" ? found[current] : numbered && !filter.value && found[digitOf(event)];
      if (!move && !chosen) return;
      event.preventDefault();
      event.stopPropagation();
      if (chosen) return close(chosen);
      current = (current + move + found.length) % (found.length || 1);
      draw();
    };
    dialog.oncancel = () => close();
    dialog.onclick = (event) => event.target === dialog && close();
    byId("picker-title").textContent = title;
    byId("picker-note").textContent = note;
    Object.assign(filter, { value: "", placeholder: hint });
    draw();
    dialog.showModal();
    const early = held ?? [];
    held = null;
    for (const { key, code, shiftKey } of early) {
      const again = new KeyboardEvent("keydown", { key, code, shiftKey, bubbles: true, cancelable: true });
      if (!dialog.open) document.body.dispatchEvent(again);
      else if (key === "Escape") close();
      else if (filter.dispatchEvent(again) && [...key].length === 1) {
        filter.value += key;
        filter.oninput();
      }
    }
  });
}
