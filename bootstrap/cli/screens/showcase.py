"""Show a sample of what the demo found."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from bootstrap.cli.consoles import FOCUS, out
from bootstrap.cli.invocation import Invocation
from bootstrap.cli.screens.learning import show_learning
from bootstrap.cli.screens.standing import show_steps
from bootstrap.cli.text import one_line, plain
from bootstrap.findings import Entry
from bootstrap.operations.status import Step
from bootstrap.project import Demo
from bootstrap.results import Result, Template

PHRASES = 10  # of each class
TEMPLATES = 5
LONGEST_SENTENCE = 400


def show_demo(demo: Demo, invocation: Invocation) -> None:
    show_learning(demo.learning)
    out.print()
    out.line_of("The best phrases that were learned", style="bold")
    out.listing(_lexicons(demo.learning.findings.lexicon), style="cyan")
    for number, (result, template) in enumerate(_sample(demo.results)):
        out.print()
        if number == 0:
            out.line_of("Some confident templates", style="bold")
        _show_template(result, template)
    out.print()
    out.line_of("Report  ", plain(invocation.shown(demo.report), "cyan"))
    out.line_of("Table   ", plain(invocation.shown(demo.table), "cyan"))
    out.print(plain(f"The news: {demo.credit}", "dim"))
    steps = [
        Step("review", "answer questions to improve it"),
        Step("explain PHRASE", "see why it was learned"),
        Step("report", "write the report again"),
    ]
    show_steps(steps, invocation.command(demo.project.folder.root))


def _lexicons(lexicon: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    for name in dict.fromkeys(entry.class_name for entry in lexicon):
        learned = [e.phrase for e in lexicon if e.class_name == name and e.accepted and e.source == "learned"]
        yield name, ", ".join(learned[:PHRASES]) or "nothing beyond the seeds"


def _sample(results: Sequence[Result]) -> list[tuple[Result, Template]]:
    """The most confident of each event in turn, among those that fill two slots; one for each document."""
    candidates = sorted(
        (
            (result, template)
            for result in results
            for template in result.templates
            if template.modality == "happened" and len({filler.slot for filler in template.fillers}) > 1
        ),
        key=lambda pair: -pair[1].confidence,
    )
    chosen: list[tuple[Result, Template]] = []
    while candidates and len(chosen) < TEMPLATES:
        events = [template.event for _, template in chosen]
        result, template = min(candidates, key=lambda pair: events.count(pair[1].event))
        chosen.append((result, template))
        candidates = [
            (other, its)
            for other, its in candidates
            if other is not result and (its.incident is None or its.incident != template.incident)
        ]
    return chosen


def _show_template(result: Result, template: Template) -> None:
    start, end = template.sentence
    sentence = result.document.text[start:end]
    shown = plain(
        sentence.replace("\n", " ")[:LONGEST_SENTENCE] + ("…" if len(sentence) > LONGEST_SENTENCE else "")
    )
    slots: dict[str, list[str]] = {}
    for filler in template.fillers:
        slots.setdefault(filler.slot, []).append(filler.value)
        if start <= filler.start < end:
            shown.stylize(FOCUS, filler.start - start, filler.end - start)
    source = f"  confidence {template.confidence:.2f}, document {result.document.id}"
    out.line_of("  ", one_line(template.event, "bold cyan"), plain(source, "dim"))
    rows: list[tuple[str, str | Text]] = [(slot, "; ".join(values)) for slot, values in slots.items()]
    out.listing([*rows, ("sentence", shown)], indent=4)
