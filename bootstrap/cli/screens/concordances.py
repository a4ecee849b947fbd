"""Show what `search` found, with the matches one under another."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from bootstrap.analysis.concordance import Concordance, Line
from bootstrap.cli.consoles import err, marked, out
from bootstrap.cli.text import one_line, plain
from bootstrap.phrasing import counted

WIDEST_ID = 16  # cells, on a screen
LEFT_SHARE = 0.42  # of the room beside the ids; the rest holds the match and what follows it


def show_concordance(lines: Sequence[Line], screen: int | None) -> None:
    """Lines are cut to the width of a `screen`. Without one, nothing is cut."""
    ids = [one_line(line.document).plain for line in lines]
    lefts = [plain(line.left).plain for line in lines]
    id_room, left_room = (max(map(cell_len, column), default=0) for column in (ids, lefts))
    if screen:
        id_room = min(id_room, WIDEST_ID)
        left_room = min(left_room, int(LEFT_SHARE * (screen - id_room)))
    for id, left, line in zip(ids, lefts, lines, strict=True):
        name = id if cell_len(id) <= id_room else "…" + _tail(id, id_room - 1)
        name += " " * (id_room - cell_len(name))
        left = _tail(left, left_room)
        left = " " * (2 + left_room - cell_len(left)) + left
        row = Text.assemble((name, "dim"), left, marked(line.match), plain(line.right))
        if screen:
            row.truncate(screen, overflow="crop")
        if out.is_terminal:
            out.line_of(row)
        else:
            print(row.plain)  # Rich is ten times as slow, and a pipe may be sent every match
    print(end="", flush=True)


def _tail(text: str, room: int) -> str:
    """The end of a text that fits in so many cells. A Chinese character takes two, and an accent none."""
    if cell_len(text) <= room:
        return text
    return next(text[cut:] for cut in range(len(text) + 1) if cell_len(text[cut:]) <= room)


def show_total(found: Concordance) -> None:
    if not found.total:
        hints = {"words": " For a class or a pattern, use --by.", "pattern": " `export patterns` lists some."}
        err.line_of(f"No match for the {found.by}.{hints.get(found.by, '')}")
        return
    matches = f"{found.total:,} match{'es' * (found.total != 1)}"
    cut = f" Showing {len(found.lines):,}; --all shows all." if 0 < len(found.lines) < found.total else ""
    err.line_of(f"{matches} in {counted(found.documents, 'document')}.{cut}")
