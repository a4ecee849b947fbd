"""Ways in which a site's layout changes. Each takes a page and the values of its records, and gives a new page."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lxml import html

Values = Mapping[str, Sequence[str]]  # by field, in the order of the records

_RETAGGED = {
    **dict.fromkeys(("table", "tbody", "thead", "tr", "td", "th", "ul", "ol", "li", "dl", "dt", "dd"), "div"),
    "div": "section",
    "p": "div",
    "span": "small",
    "b": "strong",
    "strong": "b",
    "h1": "h2",
    "h2": "h3",
    "h3": "h4",
}


def _on_tree(change: Callable[[Any, Values], None]) -> Callable[[str, Values], str]:
    def altered(source: str, values: Values) -> str:
        tree = html.document_fromstring(source.encode(), html.HTMLParser(encoding="utf-8"))
        change(tree, values)
        return html.tostring(tree, encoding="unicode")

    return altered


def _holders(tree: Any, values: Sequence[str]) -> list[Any]:
    """The innermost elements whose text is one of the values."""
    wanted = {"".join(value.split()) for value in values}
    found = [one for one in tree.body.iter("*") if "".join(one.text_content().split()) in wanted]
    outer = {one.getparent() for one in found}
    return [one for one in found if one not in outer]


def _banner(tree: Any, values: Values) -> None:
    """A new block at the top of the page, and of each block near the top."""
    for parent in tree.xpath("//body | //body/div | //body/div/div"):
        parent.insert(0, html.fromstring("<div class='notice'><p>We use <a href='/c'>cookies</a>.</p></div>"))


def _renamed(tree: Any, values: Values) -> None:
    """Every class and id has another name."""
    for element in tree.iter("*"):
        for name in {"class", "id"} & set(element.attrib):
            element.set(
                name, re.sub(r"\S+", lambda old: f"x{zlib.crc32(old[0].encode()):x}", element.get(name))
            )


def _wrapped(tree: Any, values: Values) -> None:
    """Each value's element is put inside a new one."""
    for element in _holders(tree, [value for own in values.values() for value in own]):
        if element.tag not in ("td", "th", "li", "dd", "dt", "option"):
            outer = html.Element("div" if element.tag in ("div", "p", "h1", "h2", "h3") else "span")
            outer.tail, element.tail = element.tail, None
            element.addprevious(outer)
            outer.append(element)


def _retagged(tree: Any, values: Values) -> None:
    """Tables and lists become blocks, and most other tags change too."""
    for element in tree.body.iter("*"):
        element.tag = _RETAGGED.get(element.tag, element.tag)


def _reworded(tree: Any, values: Values) -> None:
    """Captions that end in a colon have other words."""
    data = [value for own in values.values() for value in own]
    for element in tree.body.iter("*"):
        text = (element.text or "").strip()
        if text.endswith(":") and len(text) < 40 and not any(text in value for value in data):
            element.text = f"Its {text.lower()} "


def _reordered(tree: Any, values: Values) -> None:
    """Cells, rows and the items of lists come in the opposite order."""
    for element in list(tree.body.iter("tr", "tbody", "table", "ul")):
        element[:] = list(element)[::-1]


def _removed(tree: Any, values: Values) -> None:
    """The site no longer shows the last of the fields that have elements of their own."""
    for element in next(filter(None, (_holders(tree, own) for own in reversed(list(values.values())))), []):
        element.drop_tree()


def _redesigned(tree: Any, values: Values) -> None:
    for change in (_reworded, _wrapped, _reordered, _retagged, _renamed, _banner):
        change(tree, values)


ALTERATIONS = {
    change.__name__.lstrip("_"): _on_tree(change)
    for change in (_banner, _renamed, _wrapped, _retagged, _reworded, _reordered, _removed, _redesigned)
}
