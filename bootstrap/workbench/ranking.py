"""Which documents would teach most for the time that it takes to read them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log1p

from bootstrap.corpus.duplicates import originals
from bootstrap.document import Document
from bootstrap.judgments import Judgments

OVERHEAD = 600  # characters that could be read in the time that it takes to turn to a document
LEAST_DOUBT = 0.1  # a phrase that the user has never seen may be wrong, however sure the model is


def worth_reading(documents: Sequence[Document], judgments: Judgments) -> set[str]:
    """The ids of those that have text, and are not copies of another."""
    return {document.id for document in originals(documents, judgments)[0] if document.text.strip()}


def ranked(
    documents: Sequence[Document], judgments: Judgments, confidences: Iterable[tuple[str, str, float]]
) -> list[Document]:
    """By the model's doubt in phrases that no finished document has. A phrase counts more if it is widespread.

    With no model, the order stays as it is.
    """
    doubts: dict[str, dict[str, float]] = defaultdict(dict)
    for id, text, confidence in confidences:
        phrase = " ".join(text.casefold().split())
        doubts[id][phrase] = max(doubts[id].get(phrase, LEAST_DOUBT), 4 * confidence * (1 - confidence))
    spread = Counter(phrase for phrases in doubts.values() for phrase in phrases)
    settled = {phrase for id in {*judgments.spans, *judgments.templates} for phrase in doubts[id]}

    def worth(document: Document) -> float:
        open_doubts = (
            doubt * log1p(spread[p]) for p, doubt in doubts[document.id].items() if p not in settled
        )
        return sum(open_doubts) / (len(document.text) + OVERHEAD)

    return sorted(documents, key=worth, reverse=True)
