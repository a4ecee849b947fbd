"""Fit the weights of the default method for terms, and score each set with weights from the other two."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.data import fold
from benchmarks.discovery import TERM_SETS, gold_terms, term_figures, whole_text
from bootstrap.arrays import Bools, Floats
from bootstrap.discovery.candidates import Candidates
from bootstrap.discovery.termhood import cues
from bootstrap.discovery.terms import find_terms
from bootstrap.document import Document
from bootstrap.judgments import Judgments
from bootstrap.methods import AUTO
from bootstrap.pipeline.discovering import Discoverer
from bootstrap.task.spec import Task

RIDGE = 3.0


@dataclass(frozen=True)
class Corpus:
    candidates: Candidates
    gold: set[str]
    table: Floats  # candidate by cue
    right: Bools

    @classmethod
    def read(cls, folder: Path, cache: Path | None) -> "Corpus":
        documents = [Document(record["id"], record["text"]) for record in whole_text(folder)]
        candidates = Candidates(Discoverer(documents, Task(), Judgments(), cache).index(documents))
        gold = gold_terms(folder)
        listed = np.array([fold(candidates.index.text(row)) in gold for row in candidates.rows])
        return cls(
            candidates, gold, np.column_stack([*cues(candidates).values()]), candidates.mean(listed) > 0
        )


def fit(corpora: Sequence[Corpus]) -> LogisticRegression:
    table, right = np.vstack([one.table for one in corpora]), np.concatenate([one.right for one in corpora])
    return LogisticRegression(C=1 / RIDGE, solver="newton-cholesky").fit(table, right)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.term_weights", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    data, cache = parser.parse_args().data, os.environ.get("BOOTSTRAP_CACHE")
    corpora = {name: Corpus.read(data / name, Path(cache) if cache else None) for name in TERM_SETS}
    for name, held_out in corpora.items():
        chance = fit([one for one in corpora.values() if one is not held_out]).predict_proba(held_out.table)
        terms = find_terms(held_out.candidates, chance[:, 1], AUTO, None)
        figures = term_figures([variant for term in terms for variant in term.variants], held_out.gold)
        print(name, *(f"{figure} {100 * value:.1f}" for figure, value in figures.items()), sep=", ")
    model = fit(list(corpora.values()))
    print("WEIGHTS =", dict(zip(cues(held_out.candidates), model.coef_[0].round(2).tolist(), strict=True)))
    print("BIAS =", model.intercept_[0].round(2))


if __name__ == "__main__":
    main()
