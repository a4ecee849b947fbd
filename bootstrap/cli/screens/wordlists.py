"""Show word lists as tables."""

from collections.abc import Iterable

from bootstrap.analysis.wordlists import Context, Frequencies
from bootstrap.cli.consoles import err, out
from bootstrap.cli.screens.scores import figures
from bootstrap.cli.text import one_line, plain
from bootstrap.phrasing import counted


def show_frequencies(found: Frequencies) -> None:
    table = figures("Word", ("Count", "Per million", "Documents"))
    for one in found.words:
        rate = 1e6 * one.count / found.total
        table.add_row(one_line(one.word), f"{one.count:,}", f"{rate:,.0f}", f"{one.documents:,}")
    out.print(table)
    err.line_of(f"{counted(found.total, 'word')}, {found.distinct:,} of them distinct.")


def show_contexts(contexts: Iterable[Context]) -> None:
    table = figures("Word", ("Here", "In all", "Share", "Distinctiveness"))
    for context in contexts:
        if context.spans or context.place == "inside":
            if table.rows:
                table.add_row()
            heading = f"{context.place.capitalize()} {context.class_name} ({counted(context.spans, 'span')})"
            table.add_row(one_line(heading, "bold"))
        for one in context.words:
            cells = f"{one.count:,}", f"{one.total:,}", f"{one.share:.1%}", f"{one.distinctiveness:,.1f}"
            table.add_row(plain("  ") + one_line(one.word), *cells)
    out.print(table)
