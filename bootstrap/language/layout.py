"""Tell the line breaks that only wrap a paragraph from those that end something."""

import re

from bootstrap.results import Extent

LINE = re.compile(r"[^\n\r\f\v\x85\u2028\u2029]*(?:\r\n|[\n\r\f\v\x85\u2028\u2029]|$)")
CAPTION = re.compile(r"\s*[^\W\d][\w/-]*( \w+)?:(\s|$)")
COLUMN_GAP = re.compile(r"(?<=[^\s:.])(?: {0,2}\t| {3})\s*")
STOPS = (".", '"', "?", "!", "”")
NARROWEST_WRAP = 36
WIDEST_WRAP = 135
LONGEST_SECTION = 60_000  # characters
# Where a section may end, best first: at a blank line, a paragraph's end, a sentence's end, a line's, a word's.
BREAKS = tuple(map(re.compile, (r"\n[ \t\r]*\n", r'[.?!"”]\r?\n', r"[^\W\d]{3}[.?!] ", r"\n", r"\s")))


def sections(text: str) -> list[Extent]:
    """Cut a long text into stretches that are parsed apart. A word is never cut, however long."""
    found: list[Extent] = []
    start = 0
    while len(text) - start > LONGEST_SECTION:
        window = start + LONGEST_SECTION // 2, start + LONGEST_SECTION
        cuts = (cut for pattern in BREAKS if (cut := pattern.search(text, *window)))
        cut = next(cuts, None) or BREAKS[-1].search(text, window[1])
        if not cut:
            break
        found.append((start, cut.end()))
        start = cut.end()
    return [*found, (start, len(text))]


def blocks(text: str) -> list[Extent]:
    """Split a text into paragraphs, headings and the cells of a form. No sentence crosses their ends."""
    lines = [(match.start(), match.group().rstrip()) for match in LINE.finditer(text)]
    filled = [line for _, line in lines if line]
    if not filled:
        return []
    lengths = sorted(map(len, filled))
    width = max(NARROWEST_WRAP, lengths[int(0.8 * len(lengths))])
    wrapped = width < WIDEST_WRAP
    prose = sum(len(line) > 0.65 * width or line.endswith(STOPS) for line in filled) > 0.75 * len(filled)

    found: list[Extent] = []
    previous = ""
    for start, line in lines:
        if line and previous and _continues(previous, line, width if wrapped else None, prose):
            found[-1] = (found[-1][0], start + len(line))
        elif line:
            found.append((start, start + len(line)))
        previous = line
    return found if prose else [cell for block in found for cell in _cells(text, block)]


def _continues(previous: str, line: str, width: int | None, prose: bool) -> bool:
    ended = previous.endswith(STOPS)
    if (CAPTION.match(line) and not line.isupper()) or (line[0].isspace() and ended):
        return False
    if line[0].islower() and not ended:
        return True
    if width is None:
        return False
    used = len(" ".join(previous.split()))
    if prose and not ended:
        return used + len(line.split()[0]) > 0.55 * width
    return used + 1 + len(line.split()[0]) > 0.9 * width


def _cells(text: str, block: Extent) -> list[Extent]:
    start, end = block
    cells = []
    for gap in COLUMN_GAP.finditer(text, start, end):
        if "\n" not in gap.group():
            cells.append((start, gap.start()))
            start = gap.end()
    return [*cells, (start, end)]
