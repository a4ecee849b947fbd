"""A saved page as a document that can do nothing but be looked at.

It is written afresh from the page's tree, sanitised, and served under a policy that allows no script and no request.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from urllib.parse import unquote

import nh3

from bootstrap.workbench.server import ASSETS
from bootstrap.wrappers.page import TEXT, Node, Page, Tree

POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
MOST_BESIDE = 30_000_000  # bytes of a page's own styles and pictures

# Any other element, such as `meta`, gets a name that means nothing to a browser, such as `x-meta`.
_TAGS = (nh3.ALLOWED_TAGS - {"area", "map"}) | {
    *("address", "big", "button", "fieldset", "font", "label", "legend", "main", "nobr", "section", "tfoot")
}
_VOID = frozenset({"br", "col", "hr", "img", "wbr"})
_STRUCTURE = frozenset({"alt", "colspan", "dir", "lang", "rowspan", "start", "type", "value"})
_LOOKS = frozenset(
    {
        *("align", "bgcolor", "border", "cellpadding", "cellspacing", "class", "color", "face", "height"),
        *("hidden", "id", "nowrap", "selected", "size", "style", "valign", "width"),
    }
)
_OWN = frozenset({"data-node", "data-start", "href", "open", "src"})
_PICTURES = {".jpg": "jpeg", ".svg": "svg+xml"} | {
    f".{one}": one for one in ("avif", "gif", "jpeg", "png", "webp")
}


def displayed(page: Page, styled: bool) -> str:
    """Each element has its `data-node`, and each text is an `x-text` with its `data-start` in the tree's text."""
    tree, beside = page.tree, _Beside(page)
    kept = _STRUCTURE | _LOOKS if styled else _STRUCTURE
    styles = "".join(_styles(page, beside)) if styled else ""
    content = nh3.clean(
        "".join(_markup(tree, kept, beside)),
        tags={"x-text", *map(_shown_tag, tree.tagged)},
        attributes={"*": kept | _OWN},
        url_schemes={"data"},
        url_relative="deny",
    )
    root, body = tree.nodes[0], next(iter(tree.tagged.get("body", [])), tree.nodes[0])
    # A page that has none is laid out in the browser's older way, as its author saw it.
    doctype = "<!doctype html>" if not styled or re.search("(?i)<!doctype", page.source[:2000]) else ""
    look = {"data-look": "styled" if styled else "plain"}
    return (
        f'{doctype}{_opening("html", _kept(root, kept) | look)}<meta charset="utf-8">'
        f"<style>{(ASSETS / 'frame.css').read_text(encoding='utf-8')}</style>{styles}"
        f"{_opening('body', _kept(body, kept))}{content}"
    )


class _Beside:
    """The files that a browser saved with a page, in a folder beside it whose name starts with the page's."""

    def __init__(self, page: Page) -> None:
        self._file, self._left = Path(page.place), MOST_BESIDE

    def style(self, address: str) -> str:
        return self._read(address).decode("utf-8-sig", "replace")

    def picture(self, address: str) -> str:
        if address.startswith("data:image/"):
            return address
        kind = _PICTURES.get(Path(address).suffix.lower())
        content = self._read(address) if kind else b""
        return f"data:image/{kind};base64,{b64encode(content).decode()}" if content else ""

    def _read(self, address: str) -> bytes:
        folder, _, name = unquote(address).removeprefix("./").partition("/")
        if (
            not self._file.stem
            or not folder.startswith(self._file.stem)
            or re.search(r"[\\:]", folder + name)
        ):
            return b""
        try:
            home = self._file.parent.resolve() / folder
            file = (home / name).resolve()
            if file.parent != home or not file.is_file() or file.stat().st_size > self._left:
                return b""
            self._left -= file.stat().st_size
            return file.read_bytes()
        except (OSError, ValueError):
            return b""


def _styles(page: Page, beside: _Beside) -> Iterator[str]:
    for attributes, text in page.style_elements():
        rules = (text or beside.style(attributes.get("href") or "")).replace("</", r"<\/")
        yield f"{_opening('style', {'media': attributes.get('media') or 'all'})}{rules}</style>"


def _markup(tree: Tree, kept: frozenset[str], beside: _Beside) -> Iterator[str]:
    opened: list[Node] = []
    written = 0  # of the tree's text
    for node in tree.nodes:
        while opened and not opened[-1].holds(node):
            yield f"</{_shown_tag(opened.pop().tag)}>"
        if written < node.start < node.end:
            before = tree.nodes[node.index - 1]
            yield "\n" if node.tag == before.tag == TEXT and node.parent is before.parent else " "
            written = node.start
        if node.tag == TEXT:
            yield f'<x-text data-node="{node.index}" data-start="{node.start}">{escape(tree.text_of(node))}</x-text>'
            written = node.end
        elif node.tag not in ("html", "body"):
            yield _opening(_shown_tag(node.tag), _kept(node, kept) | _stand_ins(node, beside))
            if node.tag not in _VOID:
                opened.append(node)


def _shown_tag(tag: str) -> str:
    return tag if tag in _TAGS else f"x-{re.sub('[^a-z0-9]', '-', tag)}"


def _kept(node: Node, kept: frozenset[str]) -> dict[str, str]:
    own = {name: value or "" for name, value in node.attributes.items() if name in kept}
    return own | {"data-node": str(node.index)}


def _stand_ins(node: Node, beside: _Beside) -> dict[str, str]:
    """A link looks like one but leads nowhere, and what could be unfolded is."""
    match node.tag:
        case "a" if "href" in node.attributes:
            return {"href": "data:,"}
        case "img" if picture := beside.picture(node.attribute("src")):
            return {"src": picture}
        case "meta" if node.attribute("content"):
            name = node.attribute("property") or node.attribute("name") or node.attribute("itemprop")
            return {"value": f"{name}: {node.attribute('content')}"} if name else {}
        case "details":
            return {"open": ""}
    return {}


def _opening(tag: str, attributes: Mapping[str, str]) -> str:
    return f"<{tag}" + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items()) + ">"
