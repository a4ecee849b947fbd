"""Which class names say what an element is, and which only say how it looks or which build made it."""

import re
from functools import lru_cache

from bootstrap.wrappers.page import Node
from bootstrap.wrappers.paths import NAME

_STATES = frozenset({"odd", "even", "alt", "first", "last", "active", "selected", "current", "hover", "open"})
_LOOKS = frozenset(
    {
        *("left", "right", "center", "top", "bottom", "clear", "clearfix", "inline", "block", "flex", "col"),
        *("width", "height", "align", "border", "margin", "padding", "muted", "dark", "light"),
        *("bold", "small", "large", "red", "green", "blue", "gray", "grey", "white", "black", "hidden"),
    }
)
_ADVERTS = frozenset({"ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promoted", "promo"})
_GENERATORS = ("css-", "sc-", "jsx-", "svelte-", "ng-tns", "emotion-")


@lru_cache(maxsize=10_000)
def words_of(name: str) -> frozenset[str]:
    """`bookTitle`, `book_title` and `Book title:` have the same words."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return frozenset(word.removesuffix("s") or word for word in re.findall(r"[^\W\d_]+", parted))


@lru_cache(maxsize=10_000)
def stem_of(name: str) -> str:
    """The name itself, or what comes before the part that a build or a database made up."""
    if name.startswith(_GENERATORS) or not re.fullmatch(NAME, name):
        return ""
    for part in re.finditer(r"[^\W_]+", name):
        if _is_made_up(part[0]):
            return name[: part.start()]
    return name


def is_state(name: str) -> bool:
    """Whether it differs between the records of one list."""
    return not words_of(name).isdisjoint(_STATES)


def is_look(name: str) -> bool:
    return len(name) < 3 or any(map(str.isdigit, name)) or not words_of(name).isdisjoint(_LOOKS)


def is_advert(node: Node) -> bool:
    return any(not words_of(name).isdisjoint(_ADVERTS) for name in node.classes)


def lasting_classes(node: Node) -> list[str]:
    return [stem for name in node.classes if len(stem := stem_of(name)) > 1 and not is_state(name)]


def _is_made_up(part: str) -> bool:
    kinds = re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+", part)
    if any(map(str.isdigit, part)):
        return bool(re.search(r"\d{3}", part)) or (len(part) >= 5 and (len(kinds) > 2 or part[0].isdigit()))
    return len(kinds) > 2 and len(part) / len(kinds) < 2.5
