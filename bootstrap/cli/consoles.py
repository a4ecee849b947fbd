"""Results go to standard output, and everything else to standard error."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from rich.console import Console
from rich.text import Text

from bootstrap.cli.text import one_line, plain

FOCUS = "bold yellow"
WIDEST = 110  # longer lines are hard to read


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit without a word

    def line_of(self, *parts: str | Text, style: str = "") -> None:
        """One line, left for the terminal to wrap, so that paths and commands can be copied whole."""
        safe = (plain(part) if isinstance(part, str) else part for part in parts)
        self.print(Text.assemble(*safe, style=style), soft_wrap=True)

    def note(self, sentence: str) -> None:
        self.line_of(plain("Note: ", "cyan"), sentence)

    def listing(
        self, rows: Iterable[tuple[str | Text, str | Text]], indent: int = 2, style: str = "dim"
    ) -> None:
        """Labels on the left, and on the right text that wraps under itself."""
        cells = [[one_line(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        if not self.is_terminal:  # a line a row, for grep
            widest = min(max((label.cell_len for label, _ in cells), default=0), WIDEST // 3)
            for label, text in cells:
                line = Text.assemble(" " * indent, label, " " * (max(widest - label.cell_len, 0) + 2), text)
                line.rstrip()
                self.line_of(line)
            return
        from rich.padding import Padding  # late, since `--help` and `search` show no table
        from rich.table import Table

        width = min(self.width, WIDEST)
        grid = Table.grid(padding=(0, 2, 0, 0))
        grid.add_column(style=style, overflow="fold", max_width=width // 3)
        grid.add_column(overflow="fold")
        for row in cells:
            grid.add_row(*row)
        if grid.rows:
            self.print(Padding.indent(grid, indent), width=width)


out = _Console(highlight=False, markup=False, emoji=False)
err = _Console(highlight=False, markup=False, emoji=False, stderr=True)  # `--quiet` silences this one
alarm = _Console(highlight=False, markup=False, emoji=False, stderr=True)


def marked(words: str) -> Text:
    """The words that a line is about: in colour, or else in brackets."""
    return plain(words if out.color_system and not out.no_color else f"[{words}]", FOCUS)


def write_json(lines: Iterable[Mapping[str, Any]]) -> None:
    """For scripts: one value a line, on standard output."""
    for line in lines:
        print(json.dumps(line))
    print(end="", flush=True)
