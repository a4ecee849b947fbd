"""Cut the part of a document that a person needs in order to judge a mention. No parser is involved."""

import re
from collections.abc import Iterable

from bootstrap.document import Document
from bootstrap.results import Extent

# A blank line, or a stop that follows neither an initial nor a title such as "Mr" or "Gen".
_SENTENCE_BREAK = re.compile(
    r"\n\s*\n\s*|(?:[!?]|(?<!\b\w)(?<!\b[A-Z][a-z])(?<!Mrs|Gen|Col|Sgt|Sen|Rep|Gov)\.)[\"'”’)]*\s+(?![a-z\s])"
)
_SPACE = re.compile(r"\s+")
CONTEXT = 60  # characters on either side of a keyword
EXAMPLE_REACH = 110  # and on either side of an example
_WINDOW = 3  # characters that are read for each one wanted, since runs of white space shrink


def sentence_around(text: str, extent: Extent, reach: int) -> Extent:
    """The sentence that holds `extent`, cut between words at `reach` characters on either side."""
    start, end = min(extent[0], len(text)), min(extent[1], len(text))
    left, right = max(0, start - reach), min(len(text), end + reach)
    if breaks := list(_SENTENCE_BREAK.finditer(text, left, start)):
        left = breaks[-1].end()
    elif left > 0 and (space := _SPACE.search(text, left, start)):
        left = space.end()
    if stop := _SENTENCE_BREAK.search(text, end, right):
        right = stop.start() + len(stop.group().rstrip())
    elif right < len(text) and (spaces := list(_SPACE.finditer(text, end, right))):
        right = spaces[-1].start()
    return left, right


def ellipses(text: str, window: Extent) -> tuple[str, str]:
    """What to put before and after `window`: "…" on each side where it cuts a sentence."""
    start, end = window
    before = text[max(0, start - 8) : start]
    after = text[max(start, end - 4) : end]
    opens = not before.strip() or re.search(r"([.!?][\"'”’)]*\s|\n\s*\n)\s*$", before)
    closes = re.search(r"[.!?][\"'”’)]*\s*$", after) or re.match(r"\s*$|\s*\n\s*\n", text[end : end + 8])
    return ("" if opens else "…", "" if closes else "…")


def quoted(text: str, extent: Extent) -> tuple[str, str, str]:
    """A mention as an example: what comes before it in its sentence, itself, and what follows, on one line."""
    left, right = window = sentence_around(text, extent, EXAMPLE_REACH)
    (opening, closing), (start, end) = ellipses(text, window), extent
    before, after = unwrapped(text[left:start]).lstrip(), unwrapped(text[end:right]).rstrip()
    return opening + before, unwrapped(text[start:end]), after + closing


def in_one_sentence(text: str, end: int, start: int) -> bool:
    """Whether no sentence ends between something that stops at `end` and something that begins at `start`."""
    return not _SENTENCE_BREAK.search(text, end, start + 1)


def text_before(text: str, at: int, width: int) -> str:
    """At most `width` characters that end at `at`, on one line, cut between words where there are any."""
    window = unwrapped(text[max(0, at - _WINDOW * width) : at])
    if len(window) <= width:
        return window.lstrip()
    _, _, whole = window[-width - 1 :].partition(" ")
    return whole if 2 * len(whole) >= width else window[-width:].lstrip()


def text_after(text: str, at: int, width: int) -> str:
    """The same for the characters that start at `at`."""
    window = text[at : at + _WINDOW * width]
    return text_before(window[::-1], len(window), width)[::-1]


def merged(text: str, windows: Iterable[Extent]) -> list[Extent]:
    """The windows in reading order, joined where only white space parts them."""
    joined: list[Extent] = []
    for start, end in sorted(windows):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def unwrapped(text: str) -> str:
    """Undo hard wrapping, keeping a space at either end where there was one."""
    return _SPACE.sub(" ", text)


def title_of(document: Document) -> str:
    """The document's title or headline, where its metadata has one."""
    fields = {name.lower(): value for name, value in document.metadata.items()}
    return unwrapped(str(fields.get("title") or fields.get("headline") or "")).strip()
