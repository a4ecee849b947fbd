"""What a wrapper's fields looked like on the pages that it was learned from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bootstrap.errors import BootstrapError
from bootstrap.wrappers.paths import TreePath
from bootstrap.wrappers.surroundings import COLONS

LENGTH_SLACK = 4  # a value may be so many times longer or shorter than any that was seen
DIGIT_SLACK = 0.4
MOST_SHAPES = 3
MOST_PLACES = 8
LONGEST_SHAPE = 20


@dataclass(frozen=True)
class Profile:
    filled: float = 1.0  # the share of records that had the field
    length: tuple[int, int] = (1, 10_000)
    digits: tuple[float, float] = (0.0, 1.0)  # as a share of a value's letters and digits
    shapes: tuple[str, ...] = ()  # only if the values kept to a few, such as "$9"
    captions: bool = False  # whether any ended in a colon
    cues: tuple[TreePath, ...] = ()  # conditions that only the value met, on pages with one record
    places: tuple[str, ...] = ()  # the tags of their nodes, with their depths

    def __post_init__(self) -> None:
        if not 0 <= self.filled <= 1:
            raise BootstrapError(f"`filled` takes a share from 0 to 1, but found {self.filled}.")

    @classmethod
    def of(cls, values: Sequence[str], filled: float = 1.0, places: Sequence[str] = ()) -> "Profile":
        lengths, digits, shapes = list(map(len, values)), list(map(_digits, values)), set(map(shape, values))
        regular = len(shapes) <= min(MOST_SHAPES, (len(values) + 1) // 2)
        return cls(
            round(filled, 2),
            (min(lengths), max(lengths)),
            (round(min(digits), 2), round(max(digits), 2)),
            tuple(sorted(shapes))
            if regular and all("9" in s and len(s) <= LONGEST_SHAPE for s in shapes)
            else (),
            any(value.endswith(COLONS) for value in values),
            places=tuple(sorted(set(places)))[:MOST_PLACES],
        )

    def admits(self, value: str) -> bool:
        """Generous, since the examples were few."""
        return (
            self.length[0] / LENGTH_SLACK <= len(value) <= (self.length[1] + 1) * LENGTH_SLACK
            and self.digits[0] - DIGIT_SLACK <= _digits(value) <= self.digits[1] + DIGIT_SLACK
            and (self.digits[0] == 0 or not self.shapes or any(map(str.isdigit, value)))
            and (self.captions or not value.endswith(COLONS))
        )


@dataclass(frozen=True)
class Checks:
    """With no `fields`, only that a page has records is checked."""

    pages: int = 0
    records: int = 0
    optional: bool = False  # some example page had no record of this type
    frame: tuple[str, ...] = ()  # texts around a list, or else the pages' captions
    frame_length: int = 0  # the most text that a page with nothing to list would have
    denials: int = 0  # phrases such as "no results" that a page with a list has anyway
    fields: Mapping[str, Profile] = field(default_factory=dict)
    samples: tuple[Mapping[str, tuple[str, ...]], ...] = ()

    def __post_init__(self) -> None:
        if min(self.pages, self.records) < 0:
            raise BootstrapError("`pages` and `records` count from 0.")


def shape(value: str) -> str:
    """`$1,299.00` is `$9`, and `May 17, 2016` is `a 9, 9`."""
    return re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"\d+(?:[.,]\d+)*", "9", value))


def is_figure(shape: str) -> bool:
    """Whether a value of this shape has numbers and no words."""
    return "9" in shape and "a" not in shape


def _digits(value: str) -> float:
    sample = value[:200]
    return sum(map(str.isdigit, sample)) / max(sum(map(str.isalnum, sample)), 1)
