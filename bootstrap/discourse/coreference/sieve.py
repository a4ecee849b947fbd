"""Rules that need no training, the most precise first (Lee et al. 2013)."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.discourse.coreference.cues import Cues
from bootstrap.discourse.coreference.mentions import Form


@dataclass(frozen=True)
class Pass:
    form: Form
    needs: tuple[str, ...]
    refuses: tuple[str, ...] = ()
    sentences: float = np.inf


PART_OF_NAME = ("in a name", "after in a name")
NEW_ENTITY = ("indefinite", "other number", "list", "predicate", "vague", "after modifier")
NEW_DETAIL = (*NEW_ENTITY, "new words", "new names", "new figures", "extended", "contrasting")
DISAGREES = ("other number", "other gender", "no person", "person as it", "collective")
IMPOSSIBLE = (*DISAGREES, "empty", "one clause", "inside", "after quantity")

PASSES = (
    Pass(Form.NAME, ("same name",), PART_OF_NAME),
    Pass(Form.NAME, ("acronym",)),
    Pass(Form.NAME, ("surname",), ("other name", "other gender")),
    Pass(Form.NAME, ("given name",), PART_OF_NAME),
    Pass(Form.NAME, ("shortened",), (*PART_OF_NAME, "other sort")),
    Pass(Form.DESCRIPTION, ("same long text",), NEW_ENTITY),
    Pass(Form.DESCRIPTION, ("same head", "definite"), NEW_DETAIL),
    Pass(Form.DESCRIPTION, ("same head", "demonstrative"), NEW_DETAIL),
    Pass(Form.DESCRIPTION, ("title", "definite"), NEW_DETAIL),
    Pass(Form.PARTICIPANT, ("speaker",), ("later speaker",), sentences=1),
    Pass(Form.PARTICIPANT, ("same pronoun",), ("other paragraph", "across quotes")),
    Pass(Form.PRONOUN, ("reflexive",), DISAGREES),
    Pass(Form.PRONOUN, ("after subject",), IMPOSSIBLE, sentences=1),
    Pass(Form.PRONOUN, ("same pronoun",), IMPOSSIBLE, sentences=3),
    Pass(Form.PRONOUN, ("person",), IMPOSSIBLE, sentences=3),
    Pass(Form.PRONOUN, (), IMPOSSIBLE, sentences=1),
)


def sieve(form: Form, cues: Cues) -> Floats:
    """Up to one where a pass links the pair, and the higher the earlier that pass."""
    scores = np.full(len(cues["bias"]), -np.inf)
    for rank, rule in enumerate(reversed(PASSES), 1):
        if rule.form == form:
            tests = [*(cues[name] for name in rule.needs), *(~cues[name] for name in rule.refuses)]
            near = cues["distance"] <= np.log1p(rule.sentences)
            scores[np.all(tests, axis=0) & near] = rank / len(PASSES)
    return scores
