"""Show what `explain` found."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from bootstrap.cli.consoles import marked, out
from bootstrap.cli.text import one_line, plain
from bootstrap.explain import Example, Explanation
from bootstrap.explain.chains import Link


def show_explanations(explanations: Iterable[Explanation]) -> None:
    for number, explanation in enumerate(explanations):
        if number:
            out.print()
        name = one_line(f"“{explanation.name}”", "bold")
        out.line_of(f"The {explanation.kind} ", name, " ", one_line(f"{explanation.verdict}."))
        rows: list[tuple[str, str | Text]] = [*explanation.facts]
        if explanation.chain:
            rows.append(("chain", _chain(explanation.chain, explanation.name)))
        out.listing(rows)
        if explanation.examples:
            out.print()
            out.listing((example.document, _marked(example)) for example in explanation.examples)


def _chain(links: Sequence[Link], phrase: str) -> Text:
    chain = Text()
    for link in links:
        way = one_line(link.pattern, "cyan") if link.pattern else Text("(is like)", "dim")
        chain += Text.assemble(one_line(link.origin.phrase, "bold"), " → ", way, " → ")
    return chain + one_line(phrase, "bold")


def _marked(example: Example) -> Text:
    return Text.assemble(plain(example.before), marked(example.mention), plain(example.after))
