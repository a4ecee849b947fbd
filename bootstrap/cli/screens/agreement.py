"""Show how far two sides agree, and then where they differ."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from bootstrap.analysis.agreement import Agreement, Measure
from bootstrap.analysis.differences import Difference, Version
from bootstrap.cli.consoles import err, marked, out
from bootstrap.cli.screens.scores import figures, percent
from bootstrap.cli.text import one_line, plain
from bootstrap.phrasing import counted

WIDEST = 160  # two excerpts stand side by side


def show_agreement(found: Agreement, limit: int | None) -> None:
    out.line_of("First: ", one_line(found.first, "bold"), ". Second: ", one_line(found.second, "bold"), ".")
    for name, count in ((found.first, found.only_first), (found.second, found.only_second)):
        if count:
            out.line_of(f"Left out: {counted(count, 'judgment')} that only ", one_line(name), " has made.")
    out.print()
    for table in _tables(found):
        out.print(table, "")
    if found.spans and not found.spans.ratings.items:
        err.line_of("Kappa for spans needs the texts: give them in a file, or run this in their project.")
    kinds = Counter(difference.kind for difference in found.differences)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    out.line_of(counted(kinds.total(), "difference"), f": {counts}." if counts else ".", style="bold")
    if shown := found.differences[:limit]:
        out.print()
        _show_differences(found, shown)
        if len(shown) < kinds.total():
            err.line_of(f"Showing {len(shown):,}; --all shows all.")


def _tables(found: Agreement) -> Iterator[Table]:
    if found.spans:
        yield _measures("Spans", "Words", [*found.classes.items(), ("all classes", found.spans)])
    if found.labels:
        yield _measures("Labels", "Documents", [("relevant", found.labels)])
    if found.answers:
        yield _measures("Answers (yes)", "Asked", list(found.answers.items()))
    others = {"templates": found.templates and found.templates.total, "coreference": found.clusters}
    if any(others.values()):
        table = figures("Layer", ("Precision", "Recall", "F1"))
        for name, scores in others.items():
            if scores:
                table.add_row(name, *map(percent, (scores.precision, scores.recall, scores.f1)))
        yield table


def _measures(title: str, items: str, rows: Sequence[tuple[str, Measure]]) -> Table:
    table = figures(title, ("First", "Second", "Both", "F1", items, "Agreed", "Kappa"))
    for name, measure in rows:
        tally, ratings = measure.tally, measure.ratings
        table.add_row(
            one_line(name),
            *(f"{count:,}" for count in (tally.gold, tally.predicted, tally.right)),
            percent(tally.f1) if tally.gold or tally.predicted else "-",
            f"{ratings.items:,}",
            percent(ratings.observed) if ratings.items else "-",
            "-" if ratings.kappa is None else f"{ratings.kappa:.3f}",
        )
    return table


def _show_differences(found: Agreement, differences: Sequence[Difference]) -> None:
    rows = [
        (
            one_line(one.document or one.layer, "dim"),
            Text(one.kind),
            _version(one.first),
            _version(one.second),
        )
        for one in differences
    ]
    if not out.is_terminal:  # a line a difference, for grep
        for row in rows:
            print(" | ".join(cell.plain.replace("\n", ": ") for cell in row), flush=True)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, expand=True, leading=1)
    table.add_column(overflow="fold", max_width=16)
    for name in (found.first, found.second):
        table.add_column(one_line(name), overflow="fold", ratio=1)
    for place, kind, first, second in rows:
        table.add_row(Text("\n").join([kind, place]), first, second)
    out.print(table, width=min(out.width, WIDEST))


def _version(version: Version) -> Text:
    says = one_line(version.says, "cyan") if version.says else Text("nothing", "dim")
    words = version.text or ("" if version.start is None else f"{version.start} to {version.end}")
    middle = marked(words) if version.says and words else plain(words)
    excerpt = Text.assemble(plain(version.left), middle, plain(version.right))
    return Text("\n").join([says, excerpt]) if excerpt else says
