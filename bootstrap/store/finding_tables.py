"""A run's findings as tables."""

from dataclasses import astuple, dataclass
from sqlite3 import Connection
from typing import Any

from bootstrap.findings import Entry, Findings, Loop, RankedPattern, Round, SeedProblem
from bootstrap.store.rows import Table
from bootstrap.store.runs import Run


@dataclass(frozen=True)
class _Word:
    word: str
    weight: float


@dataclass(frozen=True)
class _Advice:
    sentence: str


LEXICON = Table("lexicon", Entry)
PATTERNS = Table("patterns", RankedPattern)
LOOPS = Table("loops", Loop, {"id": int}, omit=("rounds",))
ROUNDS = Table("rounds", Round, {"loop": int}, links={"loop": "loops"})
WORDS = Table("telling_words", _Word)
SEED_PROBLEMS = Table("seed_problems", SeedProblem)
ADVICE = Table("advice", _Advice)
TABLES: tuple[Table[Any], ...] = (LEXICON, PATTERNS, LOOPS, ROUNDS, WORDS, SEED_PROBLEMS, ADVICE)


def write(db: Connection, findings: Findings) -> None:
    LEXICON.replace(db, findings.lexicon)
    PATTERNS.replace(db, findings.patterns)
    LOOPS.create(db)
    ROUNDS.create(db)
    for number, loop in enumerate(findings.loops, 1):
        LOOPS.insert(db, [LOOPS.row(loop, id=number)])
        ROUNDS.insert(db, (ROUNDS.row(added, loop=number) for added in loop.rounds))
    WORDS.replace(db, (_Word(*pair) for pair in findings.telling_words))
    SEED_PROBLEMS.replace(db, findings.seed_problems)
    ADVICE.replace(db, map(_Advice, findings.advice))


def read(db: Connection, run: Run) -> Findings:
    return Findings(
        run.methods,
        run.documents,
        run.words,
        lexicon=LEXICON.values(db),
        patterns=PATTERNS.values(db),
        loops=tuple(
            LOOPS.value(loop, rounds=ROUNDS.values(db, "WHERE loop = ?", loop["id"]))
            for loop in LOOPS.rows(db)
        ),
        telling_words=tuple(map(astuple, WORDS.values(db))),
        seed_problems=SEED_PROBLEMS.values(db),
        advice=tuple(advice.sentence for advice in ADVICE.values(db)),
    )
