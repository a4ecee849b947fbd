"""Why a document counts as relevant or not, and where a filler was found."""

import re
from collections.abc import Iterator

from bootstrap.document import Passage
from bootstrap.excerpts import title_of, unwrapped
from bootstrap.explain.explanation import SHOWN, Explanation, facts_of, listed, slot_of
from bootstrap.explain.record import Record, key_of
from bootstrap.judgments import DocumentQuestion
from bootstrap.results import Template


def of_document(record: Record, id: str) -> Iterator[Explanation]:
    if (document := record.store.find(id)) is None:
        return
    if (result := record.store.result(document.id)) is None:
        yield Explanation("document", id, "was added after the latest run: `bootstrap learn` takes it in")
        return
    text = document.text
    words = set(re.findall(r"\w+", text.casefold()))
    telling = sorted(
        (pair for pair in record.findings.telling_words if pair[0] in words), key=lambda pair: -abs(pair[1])
    )
    facts = facts_of(
        title=title_of(document),
        relevance=f"{result.relevance:.2f}",
        label=record.answer(DocumentQuestion(id), "relevant", "irrelevant"),
        words_for=listed(word for word, weight in telling if weight > 0),
        words_against=listed(word for word, weight in telling if weight < 0),
        mentions=listed(f"{unwrapped(text[span.start : span.end])} ({span.label})" for span in result.spans),
    )
    yield Explanation(
        "document",
        id,
        "counts as relevant" if result.relevant else "counts as irrelevant",
        (*facts, *(("template", _summary(template)) for template in result.templates)),
        examples=record.examples(Passage(id, *(one.trigger or one.sentence)) for one in result.templates),
    )


def of_filler(record: Record, key: str) -> Iterator[Explanation]:
    uses = [use for use in record.fillers if key in (key_of(use.filler.name), key_of(use.filler.value))]
    if not uses:
        return
    uses.sort(key=lambda use: -use.filler.confidence)
    facts = [
        (
            use.document,
            f"{slot_of(use)}, confidence {use.filler.confidence:.2f}"
            + (f", by {record.cited(use.filler.pattern)}" if use.filler.pattern else "")
            + (", confirmed" if use.confirmed else ""),
        )
        for use in uses[:SHOWN]
    ]
    if len(uses) > SHOWN:
        facts.append(("others", f"{len(uses) - SHOWN:,}"))
    name, verdict = unwrapped(uses[0].filler.name), f"fills {listed(map(slot_of, uses))}"
    yield Explanation("filler", name, verdict, tuple(facts), (), record.examples(use.passage for use in uses))


def _summary(template: Template) -> str:
    fills = "; ".join(f"{filler.slot}: {unwrapped(filler.value)}" for filler in template.fillers)
    return f"{template.event} ({template.confidence:.2f}, {template.modality}) {fills}".strip()
