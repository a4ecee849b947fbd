"""Turn a run's results into questions, and draw an audit's samples from them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bootstrap.document import Passage
from bootstrap.excerpts import unwrapped
from bootstrap.judgments import DocumentQuestion, Fill, Judgments, PhraseQuestion, TemplateQuestion
from bootstrap.results import Result, Template
from bootstrap.store.audits import Audit, Count, Item, Sample
from bootstrap.task.spec import Task

LARGEST = 1000  # questions of a sample: by then an interval is about three points wide on either side

Member = tuple[Item, bool | None]  # with what the user has already said of it
Mention = tuple[str, str, Passage]  # its phrase, its class and its place


def draw(
    results: Iterable[Result],
    task: Task,
    judgments: Judgments,
    run: int,
    seed: int,
    largest: int | None = LARGEST,
) -> Audit:
    """Sample what the task is about, and the documents that gave none of it. No result is kept."""
    known = {id: bool(keys) for id, keys in judgments.templates.items()} | judgments.labels
    filled: list[Member] = []
    tagged: list[Mention] = []
    accepted: list[Member] = []
    rejected: list[Member] = []
    for result in results:
        id, text = result.document.id, result.document.text
        if task.events:
            filled += templates([result], task)
        else:
            tagged += (
                (unwrapped(text[s.start : s.end]), s.label, Passage(id, s.start, s.end)) for s in result.spans
            )
        if text.strip():
            gave = result.templates if task.events else result.relevant
            (accepted if gave else rejected).append((DocumentQuestion(id), known.get(id)))
    if task.events:
        unit, found = "template", filled
    elif tagged:
        unit, found = "mention", list(_mentions(tagged, judgments))
    else:
        unit, found = "document", accepted
    chance = random.Random(f"{seed}/{run}")
    sampled, passed_over = (_sample(some, chance, largest) for some in (found, rejected))
    return Audit(run, seed, len(judgments.answers), unit, sampled, passed_over)


def templates(results: Iterable[Result], task: Task) -> Iterator[Member]:
    for result in results:
        for template in result.templates:
            yield question_about(template, result.document.id, task), template.confirmed or None


def question_about(template: Template, document: str, task: Task) -> TemplateQuestion:
    """With every fill but pointers to other templates, which follow from those templates."""
    slots = [slot for event in task.events if event.name == template.event for slot in event.slots]
    fixed, pointing = {s.name for s in slots if s.values}, {s.name for s in slots if s.event}
    fills = tuple(
        Fill(f.slot, value=f.value) if f.slot in fixed else Fill(f.slot, f.start, f.end)
        for f in template.fillers
        if f.slot not in pointing
    )
    return TemplateQuestion(document, template.event, fills, template.sentence)


def _mentions(found: Sequence[Mention], judgments: Judgments) -> Iterator[Member]:
    """Each under its phrase's commonest spelling, so that one answer settles all of a phrase's mentions."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, *_ in found:
        spellings[phrase.casefold()][phrase] += 1
    said = {
        (question.phrase.casefold(), question.class_name): answer.yes
        for question, answer in judgments.answers.items()
        if isinstance(question, PhraseQuestion)
    }
    for phrase, label, passage in found:
        ((usual, _),) = spellings[phrase.casefold()].most_common(1)
        question = PhraseQuestion(usual, label, (passage,))
        yield question, True if passage.document in judgments.spans else said.get((phrase.casefold(), label))


def _sample(members: Sequence[Member], chance: random.Random, largest: int | None) -> Sample:
    unknown = [item for item, said in members if said is None]
    known = [said for _, said in members if said is not None]
    fills = [(len(item.fills), said) for item, said in members if isinstance(item, TemplateQuestion)]
    confirmed = sum(size for size, said in fills if said)
    return Sample(
        tuple(chance.sample(unknown, min(len(unknown), largest or len(unknown)))),
        Count(len(unknown), len(known), sum(known)),
        Count(sum(size for size, _ in fills) - confirmed, confirmed, confirmed),
    )
