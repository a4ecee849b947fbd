"""A judgment beats the model: what one document's result comes to, once the user has had their say."""

from dataclasses import replace

from bootstrap.judgments import Judgments
from bootstrap.overruling.clusters import clusters_of
from bootstrap.overruling.spans import spans_of
from bootstrap.overruling.templates import templates_of
from bootstrap.results import Result


def overrule(guessed: Result, judgments: Judgments) -> Result:
    """A complete layer replaces the model's. Where there is none, single answers amend it."""
    return replace(
        guessed,
        spans=spans_of(guessed, judgments),
        templates=templates_of(guessed, judgments),
        clusters=clusters_of(guessed, judgments),
    )
