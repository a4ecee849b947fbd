// A document's text. Offsets are code points, as in the store; only the DOM and `Intl` count UTF-16 units.

const BLOCK = 3000; // units: a long text is cut into blocks, and only those in view are marked
const REACH = 120; // units of context in which words and characters are found
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const CHARACTERS = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/u;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u;
const BLANK = /^[\s\u200b]+$/;

/** How many of the numbers from 0 to `length` pass a test that the first ones pass. */
export function bisect(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Text {
  constructor(stored) {
    // Browsers draw no break for these. One unit replaces one, so no offset moves.
    this.string = stored.replace(/\r(?!\n)|[\v\f\x85\u2028\u2029]/g, "\n");
    this.pairs = Array.from(this.string.matchAll(/[\u{10000}-\u{10ffff}]/gu), (found) => found.index);
    this.length = this.string.length - this.pairs.length;
  }

  unit = (point) => point + bisect(this.pairs.length, (n) => this.pairs[n] - n < point);
  point = (unit) => unit - bisect(this.pairs.length, (n) => this.pairs[n] < unit);
  slice = (start, end) => this.string.slice(this.unit(start), this.unit(end));

  /** Blocks end at a line's end where one is near, or else between words. */
  *blocks() {
    for (let start = 0; start < this.length;) {
      const from = this.unit(start) + BLOCK;
      const line = this.string.slice(from, from + BLOCK).indexOf("\n");
      let end = this.length;
      if (line >= 0) end = this.point(from + line + 1);
      else if (from + BLOCK < this.string.length) end = this.next(this.point(from), 1, true)?.end ?? this.point(from);
      yield { start, end };
      start = end;
    }
  }

  /** The first word, sign or character that ends after an offset or, backwards, that starts before it. */
  next(at, direction, byCharacter = false) {
    for (let from = at; from >= 0 && from <= this.length; from += (direction * REACH) / 2) {
      const pieces = this.#pieces(from, byCharacter).filter((piece) => !BLANK.test(piece.text));
      const found = direction > 0 ? pieces.find(({ end }) => end > at) : pieces.findLast(({ start }) => start < at);
      if (found) return { start: found.start, end: found.end };
    }
    return null;
  }

  /** Without blanks at its edges, and with whole characters or, in scripts that have spaces, whole words. */
  tidy({ start, end }, wholeWords) {
    const [first, last] = [this.next(start, 1, true), this.next(end, -1, true)];
    if (!first || !last || first.start >= last.end) return null;
    [start, end] = [first.start, last.end];
    const runsOn = (at) => {
      const pair = this.slice(at - 1, at + 1);
      return at > 0 && /^[\p{L}\p{M}\p{N}]{2}$/u.test(pair) && !UNSPACED.test(pair);
    };
    while (wholeWords && runsOn(start)) start -= 1;
    while (wholeWords && runsOn(end)) end += 1;
    return { start, end };
  }

  /** Which way the line at an offset runs: 1 or -1. */
  direction(at) {
    const line = this.string.lastIndexOf("\n", this.unit(at)) + 1;
    return RIGHT_TO_LEFT.test(this.string.slice(line, line + REACH)) ? -1 : 1;
  }

  #pieces(around, byCharacter) {
    let start = Math.max(0, around - REACH);
    const segments = (byCharacter ? CHARACTERS : WORDS).segment(this.slice(start, around + REACH));
    // "Ruiz's" and "l'armée" hold a shorter mention.
    const texts = [...segments].flatMap(({ segment }) => (byCharacter ? segment : segment.split(/(['’])/)));
    return texts.filter(Boolean).map((text) => ({ text, start, end: (start += [...text].length) }));
  }
}
