"""Find an example's value on its page, however the page spaces, splits or spells it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from html import unescape
from itertools import accumulate, islice
from os.path import commonprefix

from bootstrap.wrappers.page import TEXT, Node, Tree

MOST_OCCURRENCES = 2_000
PADDING = "\u034f"  # a mark that belongs to the character before it, and is otherwise ignored

_LOOKALIKES = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’´`", "'") | dict.fromkeys("“”„", '"')


class _Folding(dict[int, str]):
    """One character for each, so that offsets hold. What is to be ignored becomes a space."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        base, *marks = list(unicodedata.normalize("NFD", character))
        if character.isspace() or unicodedata.category(character) in ("Mn", "Cf"):
            folded = " "
        else:
            plain = base if all(map(unicodedata.combining, marks)) else character
            folded = _LOOKALIKES.get(character) or plain.lower()[0]
        self[code] = folded
        return folded


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without spaces, case, accents or typographic punctuation."""
    return text.translate(_FOLDING).replace(" ", "")


def shared_start(texts: Sequence[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071 (these are not paths)


class Finder:
    def __init__(self, text: str) -> None:
        self.text = text
        spaced = text.translate(_FOLDING)
        self._squashed = spaced.replace(" ", "")
        self._gaps = [gap.start() - count for count, gap in enumerate(re.finditer(" ", spaced))]

    def find(self, value: str) -> list[tuple[int, int]]:
        """Where it stands, though perhaps inside a word."""
        forms = (value, unescape(value), *(unicodedata.normalize(form, value) for form in ("NFC", "NFD")))
        keys = filter(None, dict.fromkeys(map(folded, forms)))
        return [span for key in keys for span in islice(self._spans(key), 10 * MOST_OCCURRENCES)]

    def splits_word(self, at: int) -> bool:
        """Scripts without case are mostly written without spaces too, so they may be split anywhere."""
        pair = self.text[max(at - 1, 0) : at + 1]
        return len(pair) == 2 and (pair.isdigit() or all(letter.lower() != letter.upper() for letter in pair))

    def _spans(self, key: str) -> Iterator[tuple[int, int]]:
        at = -1
        while (at := self._squashed.find(key, at + 1)) >= 0:
            start, end = (k + bisect_right(self._gaps, k) for k in (at, at + len(key) - 1))
            end += 1
            while end < len(self.text) and unicodedata.category(self.text[end]) == "Mn":
                end += 1
            yield start, end


@dataclass(frozen=True)
class Occurrence:
    """`node` is the smallest that holds it. The offsets are in the tree's text, or in the attribute."""

    text: str
    node: Node
    start: int
    end: int
    whole: bool  # it begins and ends where texts do, or is all of the attribute
    attribute: str = ""

    @property
    def weight(self) -> float:
        """How likely it is that the user meant this one."""
        return (1.0 if self.whole else 0.8) - (0.3 if self.attribute else 0.0)


class Locator:
    """Finds values in a tree's text and in its attributes."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self._texts = tree, tree.tagged[TEXT]
        self._starts = [node.start for node in self._texts]
        self._attributes = [
            (node, name, value)
            for node in tree.nodes
            for name in node.attributes
            if name != "style" and not name.startswith("on") and (value := node.attribute(name))
        ]
        self._offsets = [0, *accumulate(len(value) + 1 for *_, value in self._attributes)]
        self._shown, self._hidden = Finder(tree.text), Finder("\0".join(v for *_, v in self._attributes))
        self._found: dict[str, list[Occurrence]] = {}

    def occurrences(self, value: str) -> list[Occurrence]:
        """The likeliest first. Other spellings count only where the page has none better."""
        if value not in self._found:
            found = [*self._in_text(value), *self._in_attributes(value)]
            exact = [one for one in found if _unspaced(one.text) == _unspaced(value)]
            best = max((one.weight for one in exact), default=0)
            found = exact + [one for one in found if one.weight > best]
            self._found[value] = sorted(found, key=lambda one: -one.weight)[:MOST_OCCURRENCES]
        return self._found[value]

    def text_at(self, offset: int) -> Node:
        return self._texts[bisect_right(self._starts, offset) - 1]

    def nearest(self, value: str) -> str | None:
        texts = {
            self.tree.text_of(node) for node in self.tree.nodes if node.end - node.start < 4 * len(value) + 20
        }
        texts |= {text for _, name, text in self._attributes if name in ("href", "src")}
        return next(iter(get_close_matches(value[:200], sorted(texts - {""}), n=1, cutoff=0.3)), None)

    def _in_text(self, value: str) -> Iterator[Occurrence]:
        for start, end in self._shown.find(value):
            first, last = self.text_at(start), self.text_at(end - 1)
            inner = [at for at, edge in ((start, first.start), (end, last.end)) if at != edge]
            if not any(map(self._shown.splits_word, inner)):
                holder = next(node for node in first.lineage() if node.holds(last))
                yield Occurrence(self.tree.text[start:end], holder, start, end, not inner)

    def _in_attributes(self, value: str) -> Iterator[Occurrence]:
        for start, end in self._hidden.find(value):
            number = bisect_right(self._offsets, start) - 1
            (node, name, text), offset = self._attributes[number], self._offsets[number]
            if not self._hidden.splits_word(start) and not self._hidden.splits_word(end):
                start, end = start - offset, end - offset
                yield Occurrence(text[start:end], node, start, end, end - start == len(text), name)


def _unspaced(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())
