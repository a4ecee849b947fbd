"""Hand a rule learner its examples."""

from collections.abc import Mapping, Sequence

import numpy as np

from bootstrap.arrays import Ints, locate
from bootstrap.evidence import Marks
from bootstrap.language.index import Index
from bootstrap.language.reading import Reader
from bootstrap.language.tokens import Tokens
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.classes.markup import markup_of
from bootstrap.pipeline.judged import Judged
from bootstrap.pipeline.rules.model import RuleModel
from bootstrap.rules.board import Board
from bootstrap.rules.learning import LEARNERS, learn_spans, learn_templates
from bootstrap.task.spec import Task

MOST_TOKENS = 200_000  # that rules are learned from, since their search is not linear in the examples


def other_methods(methods: Mapping[str, str]) -> Mapping[str, str]:
    """A rule learner needs the lexicons' matches, and no tagger."""
    return {**methods, "tagging": "lookup"} if methods["tagging"] in LEARNERS else methods


def rule_model(task: Task, names: Sequence[str], judged: Judged, learned: str) -> RuleModel | None:
    """None if there are no rules to run."""
    if not (learned or task.rules):
        return None
    answers = sorted(
        (question.class_name, question.phrase, answer.yes) for question, answer in judged.phrases
    )
    excluded = [(name, phrase) for name in task.seeds for phrase in task.phrases(name, negative=True)]
    accepted, refused = (
        [(name, phrase) for name, phrase, yes in answers if yes == so] for so in (True, False)
    )
    taught = {name for _, name in judged.spans()} | {name for name, _ in accepted}
    return RuleModel(
        learned,
        tuple(accepted),
        (*refused, *(pair for pair in excluded if pair not in accepted)),
        tuple(name for name in names if not (task.seeds.get(name) or name in taught)),
    )


def learn_rules(
    index: Index,
    task: Task,
    names: Sequence[str],
    classified: Classified | None,
    judged: Judged,
    reader: Reader,
    method: str,
) -> str:
    """The text of the rules, which is empty unless the method is a rule learner."""
    if method not in LEARNERS:
        return ""
    reader.watcher.begin("Learning rules")
    whole, spans, templates = index.tokens, "", judged.judgments.templates
    if classified:
        markup = markup_of(index, names, judged, classified.typing)
        documents, tokens = _part(whole, markup.documents, reader)
        marks, place = markup.marks, locate(whole.document[markup.marks.start], documents)
        kept = place >= 0
        shift = tokens.first[place[kept]] - whole.first[documents[place[kept]]]
        moved = Marks(
            marks.start[kept] + shift, marks.end[kept] + shift, marks.label[kept], marks.confidence[kept]
        )
        spans = learn_spans(method, tokens, task, names, moved)
    keyed = [
        number for id, number in judged.position.items() if id in templates and LEARNERS[method].templates
    ]
    _, tokens = _part(whole, np.array(keyed, int), reader)
    keys = {number: templates[document.id] for number, document in enumerate(tokens.documents)}
    fills = learn_templates(method, Board(tokens, task, names), spans, keys if tokens.size else {})
    return f"{spans}\n{fills}".strip()


def _part(tokens: Tokens, documents: Ints, reader: Reader) -> tuple[Ints, Tokens]:
    """As many of these documents as may be learned from, and their own tokens."""
    sizes = np.diff(tokens.first)[documents]
    documents = documents[np.cumsum(sizes) - sizes < MOST_TOKENS]
    chosen = [tokens.documents[number] for number in documents.tolist()]
    return documents, Tokens(chosen, reader.parse([document.text for document in chosen]))
