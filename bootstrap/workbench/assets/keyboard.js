// Name keys so that they work with any keyboard layout.

const BY_PLACE = { BracketLeft: "[", BracketRight: "]", Slash: "?" };

/** 0 to 9 for the keys 1 to 0. They are known by their place, since a layout may put other signs on them. */
export function digitOf(event) {
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(event.key)?.[0];
  return digit && (Number(digit) + 9) % 10;
}

/** As in "Shift+X". A key that types no Latin letter is named for the one that has its place in QWERTY. */
export function nameOf(event) {
  const { key, code } = event;
  if (["[", "]", "?"].includes(key) && !event.metaKey) return key; // some layouts need AltGr for these
  let name = /^[a-z]$/i.test(key) ? key.toUpperCase() : key;
  const typed = [...key].length <= 2 || key === "Process" || key === "Dead";
  if (typed && !/^[a-z]$/i.test(key) && !/^F\d$/.test(key)) {
    if (BY_PLACE[code] && !/^[ -~]$/.test(key)) return BY_PLACE[code];
    name = digitOf(event) === undefined ? (/^Key(.)$/.exec(code)?.[1] ?? key) : "1–0";
  }
  return [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}
