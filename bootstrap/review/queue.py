"""One queue for all kinds of question. Each kind gets a share of the user's time, and more while it surprises."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from threadpoolctl import ThreadpoolController

from bootstrap.discourse.drafts import is_relation
from bootstrap.document import Document
from bootstrap.judgments import Answer, Judgments, Question, TemplateQuestion, cost
from bootstrap.pipeline.learning.run import Run
from bootstrap.pipeline.learning.stages import run_stages
from bootstrap.progress import SILENT, Watcher
from bootstrap.review.askers import ASKERS, Proposal
from bootstrap.review.live import Live
from bootstrap.review.orders import is_open
from bootstrap.task.spec import Task

EVENT_SHARES = {"template": 0.9, "document": 0.03, "phrase": 0.04, "pattern": 0.02, "coreference": 0.01}
CLASS_SHARES = {"phrase": 0.97, "pattern": 0.02, "coreference": 0.01}
FILTER_SHARES = {"document": 1.0}
FILTER_BESIDE_CLASSES = 0.3
FILTER_BESIDE_EVENTS = 0.15
PHRASES_BESIDE_RELATIONS = 1.2  # a relation joins members of two classes, so the lexicons are half of it
MIXED = 0.15  # the share of documents that must seem irrelevant for the filter to be worth the user's time
LAST_RESORT = 1e-6  # the share of a kind that teaches this task nothing
REFIT_AFTER = 6  # answers of one kind
MEMORY = 20  # answers, over which surprise is measured
USUAL_SURPRISE = 0.35
SETTLED_SURPRISE = 0.1


@dataclass
class Lane:
    """The questions of one kind."""

    share: float
    spent: int = 0
    unfitted: int = 0
    proposals: Iterator[Proposal] | None = None
    empty: bool = False
    surprises: list[float] = field(default_factory=list)

    def due(self) -> float:
        recent = self.surprises[-MEMORY:]
        surprise = (sum(recent) + 2 * USUAL_SURPRISE) / (len(recent) + 2)
        return (self.spent + 1) / (self.share * min(1, max(surprise / USUAL_SURPRISE, 0.05)))


class Queue:
    def __init__(
        self,
        documents: Sequence[Document],
        task: Task,
        judgments: Judgments,
        methods: Mapping[str, str],
        cache: Path | None,
        kinds: Sequence[str],
        watcher: Watcher = SILENT,
    ) -> None:
        run = run_stages(documents, task, judgments, methods, cache, watcher)
        shares = _shares(run)
        self._live = Live(run)
        self._lanes = {kind: Lane(shares.get(kind, LAST_RESORT)) for kind in kinds}
        self._asked: dict[Question, Proposal] = {}
        self._open: list[Proposal] = []  # asked, and then displaced by an undo
        self._heard = judgments.answers
        self._surprises: list[float] = []
        self._threads = ThreadpoolController()

    @property
    def settled(self) -> bool:
        """The model has foreseen the recent answers, though they were to its most doubtful questions."""
        recent = self._surprises[-2 * MEMORY :]
        return len(recent) == 2 * MEMORY and sum(recent) < SETTLED_SURPRISE * 2 * MEMORY

    def next(self, judgments: Judgments, budget: int | None) -> Question | None:
        """The most useful question that is still open and costs no more than `budget`."""
        self._take_in(judgments)
        if budget is not None and budget < 1:
            return None
        with self._threads.limit(limits=1):
            proposal = next(iter(self._open), None) or self._choose(judgments)
        if proposal is None:
            return None
        question = proposal.question
        if isinstance(question, TemplateQuestion) and budget is not None:
            question = replace(question, fills=question.fills[:budget])
        self._asked.pop(proposal.question, None)
        self._asked[question] = replace(proposal, question=question)
        return question

    def _take_in(self, judgments: Judgments) -> None:
        """Count afresh from the judgments, since any reply may have been undone or changed."""
        for question in {question for question, _ in judgments.answers.items() ^ self._heard.items()}:
            if question.kind in self._lanes:
                self._lanes[question.kind].unfitted += 1
        self._heard = judgments.answers
        self._open, self._surprises = [], []
        for lane in self._lanes.values():
            lane.spent, lane.surprises = 0, []
        for question, proposal in self._asked.items():
            answer, lane = judgments.answers.get(question), self._lanes[question.kind]
            if not answer and question not in judgments.skipped:
                self._open.append(proposal)
                continue
            lane.spent += cost(question)
            if answer:
                lane.surprises.append(_surprise(proposal, answer))
                self._surprises.append(lane.surprises[-1])

    def _choose(self, judgments: Judgments) -> Proposal | None:
        for kind, lane in sorted(self._lanes.items(), key=lambda pair: pair[1].due()):
            # A lane that has run dry is ranked once more, since the answers may have raised new doubts.
            for fresh in (lane.unfitted >= REFIT_AFTER, True) if not lane.empty else ():
                if fresh or lane.proposals is None:
                    self._refit(kind, lane, judgments)
                for proposal in lane.proposals or ():
                    if is_open(proposal.question, judgments):
                        return proposal
            lane.empty = True
        return None

    def _refit(self, kind: str, lane: Lane, judgments: Judgments) -> None:
        live = self._live
        refit = {
            "document": live.refit_documents,
            "phrase": live.refit_mentions,
            "template": live.refit_offers,
        }
        if lane.unfitted and kind in refit:
            refit[kind](judgments)
        lane.unfitted, lane.proposals = 0, ASKERS[kind](live, judgments)


def _shares(run: Run) -> Mapping[str, float]:
    if run.model.slots or run.model.choosers:
        refusals = not all(run.judgments.labels.values())
        mixed = refusals or (run.filtered.relevance < 0.5).mean() > MIXED
        relations = all(map(is_relation, run.model.task.events))
        shares = EVENT_SHARES | ({"phrase": PHRASES_BESIDE_RELATIONS} if relations else {})
        return shares | ({"document": FILTER_BESIDE_EVENTS} if mixed else {})
    if not run.model.classes:
        return FILTER_SHARES
    filtering = run.judgments.labels or run.model.events
    return CLASS_SHARES | ({"document": FILTER_BESIDE_CLASSES} if filtering else {})


def _surprise(proposal: Proposal, answer: Answer) -> float:
    return abs((answer.yes and not answer.wrong) - proposal.expected)
