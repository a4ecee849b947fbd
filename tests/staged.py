"""A small run and its questions, written out in full, so that review and report are tested without a model.

`python -m tests.staged DATABASE [--json] [--limit N]` reviews those questions.
"""

import sys
from dataclasses import replace
from pathlib import Path

from bootstrap.cli.failures import reporting_failures
from bootstrap.cli.review.interview import interview
from bootstrap.document import Document, Passage
from bootstrap.findings import Entry, Findings, Loop, RankedPattern, Round, SeedProblem
from bootstrap.judgments import (
    CoreferenceQuestion,
    DocumentQuestion,
    Fill,
    PatternQuestion,
    PhraseQuestion,
    TemplateQuestion,
    cost,
)
from bootstrap.results import Filler, Result, Template
from bootstrap.review.session import Session
from bootstrap.store import Store
from bootstrap.task.spec import Event, Seed, Slot, Task

ROOT = Path(__file__).parent.parent
MARKUP = "</script><script>document.title='run'</script><!--<img src=x>"

STAGE = Slot("Stage", values=("threatened", "accomplished"))
TASK = Task(
    seeds={"Victim": (Seed("mayor"),), "Weapon": (Seed("grenade"), Seed("rifle"), Seed("morter"))},
    events=(
        Event("bombing", ("explode",), (Slot("Victim", ("Victim",)), Slot("Weapon", ("Weapon",)), STAGE)),
        Event("kidnapping", ("kidnap",), (Slot("Victim", ("Victim",)), Slot("Place", ("@place",)))),
    ),
)
BLAST = Document(
    "blast",
    "😀😀 Café news.\r\n\r\n"
    "A car bomb exploded beside the\r\nharbour office on Monday, wounding Judge Ana Ruiz. "
    "She had received threats [bold]twice[/bold] \x1b[2J this year.\n\n"
    + "".join(f"Witness number {n} heard the noise from far across the bay.\n\n" for n in range(40))
    + "The harbour reopened at last.",
    {"title": "Blast at the harbour", "date": "2017-02-07"},
)
SEIZED = Document(
    "seized", f"Gunmen kidnapped Luis Paz in Lima. {MARKUP} A rifle was left.", {"title": MARKUP}
)
FAIR = Document("fair", "The spring fair opens on Friday.")
DOCUMENTS = (BLAST, SEIZED, FAIR)


def at(document, words):
    start = document.text.index(words)
    return start, start + len(words)


def passage(document, words):
    return Passage(document.id, *at(document, words))


BLAST_SENTENCE = (at(BLAST, "A car")[0], at(BLAST, "Ruiz.")[1])
PHRASE = PhraseQuestion("car bomb", "Weapon", (passage(BLAST, "car bomb"),))
DOCUMENT = DocumentQuestion("blast")
TEMPLATE = TemplateQuestion(
    "blast",
    "bombing",
    (
        Fill("Weapon", *at(BLAST, "car bomb")),
        Fill("Victim", *at(BLAST, "Ana Ruiz")),
        Fill("Stage", value="accomplished"),
    ),
    BLAST_SENTENCE,
)
PATTERN = PatternQuestion("kidnapped <object>", None, "kidnapping", "Victim", (passage(SEIZED, "Luis Paz"),))
COREFERENCE = CoreferenceQuestion("blast", (at(BLAST, "Ana Ruiz"), at(BLAST, "She")))
QUESTIONS = (PHRASE, DOCUMENT, TEMPLATE, PATTERN, COREFERENCE)


class ListQueue:
    """Asks in a fixed order, and has settled after four answers."""

    def __init__(self, questions=QUESTIONS):
        self.questions = questions
        self.settled = False

    def next(self, judgments, budget):
        self.settled = len(judgments.answers) >= 4
        unasked = (q for q in self.questions if q not in judgments.answers and q not in judgments.skipped)
        return next((q for q in unasked if budget is None or cost(q) <= budget), None)


def filler(document, slot, name, pattern=""):
    return Filler(slot, name, name, *at(document, name), 0.8, pattern)


BOMBING = Template(
    "bombing",
    0.9,
    (filler(BLAST, "Weapon", "car bomb", "<subject> exploded"), filler(BLAST, "Victim", "Ana Ruiz")),
    BLAST_SENTENCE,
    at(BLAST, "exploded"),
)
KIDNAPPING = Template(
    "kidnapping",
    0.6,
    (filler(SEIZED, "Victim", "Luis Paz"), filler(SEIZED, "Place", "Lima")),
    (0, at(SEIZED, "Lima.")[1]),
    modality="denied",
)
RESULTS = (
    Result(BLAST, True, 0.95, templates=(BOMBING,)),
    Result(SEIZED, True, 0.7, templates=(KIDNAPPING,)),
    Result(FAIR, False, 0.02),
)
ONE_INCIDENT = tuple(
    replace(result, templates=(replace(result.templates[0], event="bombing", incident="bombing-1"),))
    for result in RESULTS[:2]
)
EXPLODED = "<subject> exploded"
FINDINGS = Findings(
    methods={"lexicon": "auto", "relevance": "nb-em"},
    documents=3,
    words=480,
    lexicon=(
        Entry("Weapon", "grenade", 1.0, "seed", 0, 4),
        Entry("Weapon", "car bomb", 0.9, "learned", 1, 3, patterns=(EXPLODED,), examples=PHRASE.examples),
        Entry("Weapon", "truck bomb", 0.7, "learned", 2, 2, resembles="car bomb"),
        Entry("Weapon", MARKUP, 0.6, "learned", 2, 1),
        Entry("Weapon", "tyre", 0.3, "learned", 0, 2, False, "It scored too low.", (EXPLODED,)),
    ),
    patterns=(
        RankedPattern(
            EXPLODED, 2.5, "auto", 1, 12, 0.75, "Weapon", support=("grenade",), examples=PHRASE.examples
        ),
        RankedPattern(
            PATTERN.pattern,
            1.5,
            "exdisco",
            1,
            7,
            0.9,
            None,
            "kidnapping",
            "Victim",
            examples=PATTERN.examples,
        ),
    ),
    loops=(
        Loop(
            "lexicon",
            "auto",
            (
                Round("lexicon", 1, {"Weapon": ("car bomb",)}, (EXPLODED,)),
                Round("lexicon", 2, {"Weapon": ("truck bomb", MARKUP)}),
            ),
            "a round added no phrase",
        ),
        Loop("relevance", "nb-em", (Round("relevance", 1, relevant=2),), "the labels stopped changing"),
    ),
    telling_words=(("exploded", 2.0), ("gunmen", 1.2), ("fair", -1.5)),
    seed_problems=(
        SeedProblem("Weapon", "morter", 3, "seeds/Weapon.txt line 3: 'morter' is not in the corpus."),
    ),
    advice=("Label ten more documents.",),
)


def command(store, *options):
    """The command line that reviews `store` in another process, to be run in `ROOT`."""
    return [sys.executable, "-m", "tests.staged", str(store.path), *options]


if __name__ == "__main__":
    limit = int(sys.argv[-1]) if "--limit" in sys.argv else None
    with reporting_failures(), Store(Path(sys.argv[1])) as opened:
        interview(Session(opened, ListQueue(), limit, TASK), TASK, "--json" in sys.argv)
