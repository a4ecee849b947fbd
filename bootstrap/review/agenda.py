"""What a review is to ask, and the session that asks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bootstrap.audit import sampling
from bootstrap.errors import BootstrapError
from bootstrap.judgments import ANSWER_KINDS, KINDS, Answer, Question
from bootstrap.progress import Watcher
from bootstrap.review.orders import Listed, Sampled
from bootstrap.review.session import Questions, Session
from bootstrap.store import Layer, Store
from bootstrap.store.audits import Audit
from bootstrap.task.spec import Task

ORDERS = ("useful", "random", "all", "audit")


@dataclass(frozen=True)
class PastAnswer:
    number: int  # from 1, in the order first asked
    question: Question
    answer: Answer | None  # None for a skip
    who: str
    when: str


def past_answers(store: Store, kinds: Sequence[str] = ()) -> list[PastAnswer]:
    _check_kinds(kinds, ANSWER_KINDS)
    said = [(j.subject, j) for j in store.in_force() if not isinstance(j.subject, Layer)]
    return [
        PastAnswer(number, question, j.value if isinstance(j.value, Answer) else None, j.who, j.when)
        for number, (question, j) in enumerate(said, 1)
        if not kinds or question.kind in kinds
    ]


def _check_kinds(kinds: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [kind for kind in kinds if kind not in known]:
        raise BootstrapError(f"{unknown[0]!r} is not a kind of question. Choose from: {', '.join(known)}.")


@dataclass(frozen=True)
class Agenda:
    limit: int | None = None
    kinds: Sequence[str] = ()
    order: str = "useful"
    change: Sequence[int] = ()  # the numbers of past answers
    seed: int = 0
    who: str | None = None

    def __post_init__(self) -> None:
        _check_kinds(self.kinds, KINDS)
        if self.order not in ORDERS:
            raise BootstrapError(f"{self.order!r} is not an order. Choose from: {', '.join(ORDERS)}.")
        if self.change and self.order != "useful":
            raise BootstrapError(f"--change and --{self.order} ask different questions. Give one of them.")
        if self.kinds and (self.change or self.order in ("all", "audit")):
            option = "change" if self.change else self.order
            raise BootstrapError(f"--{option} chooses its own questions, so it takes no --kind.")

    def needs_run(self, store: Store, task: Task) -> bool:
        """Whether to learn first. An audit must be of results that reflect all that the user has given."""
        if self.order not in ("all", "audit"):
            return False
        if store.run() is None:
            return True
        if self.order == "all":
            return False
        stale = store.stale(task)
        return bool(stale) and not (stale == ("judgments",) and self._audit_in_hand(store))

    def session(
        self, store: Store, task: Task, methods: Mapping[str, str], cache: Path | None, watcher: Watcher
    ) -> Session:
        reopened: Sequence[Question] = ()
        queue: Questions
        if self.change:
            queue = Listed(reopened := self._to_change(store))
        elif self.order == "all":
            queue, reopened = Listed(_unconfirmed(store)), list(store.judgments().skipped)
        elif self.order == "audit":
            queue = Sampled(self._audit_in_hand(store) or self._draw(store))
        else:
            queue = self._from_model(store, task, methods, cache, watcher)
        return Session(store, queue, self.limit, task, self.who, reopened)

    def note_relearning(self, store: Store) -> None:
        """Let the next audit go on with this sample, though its answers have just replaced the run."""
        if self.order == "audit" and (run := store.run()) and (audits := store.audits()):
            store.save_audit(replace(audits[-1], followed_by=run.number))

    def _from_model(
        self, store: Store, task: Task, methods: Mapping[str, str], cache: Path | None, watcher: Watcher
    ) -> Questions:
        watcher.begin("Starting")
        # The learners are slow to import, and the other orders do without them.
        from bootstrap.pipeline.learning.stages import run_stages
        from bootstrap.review.queue import Queue
        from bootstrap.review.shuffled import Shuffled

        documents, judgments, kinds = store.documents(), store.judgments(), self.kinds or KINDS
        if self.order == "random":
            return Shuffled(run_stages(documents, task, judgments, methods, cache, watcher), kinds, self.seed)
        return Queue(documents, task, judgments, methods, cache, kinds, watcher)

    def _to_change(self, store: Store) -> list[Question]:
        questions = {past.number: past.question for past in past_answers(store)}
        if stray := [number for number in self.change if number not in questions]:
            raise BootstrapError(
                f"There is no answer {stray[0]}: the project has {len(questions):,}. "
                "`bootstrap review --list` shows their numbers."
            )
        return [questions[number] for number in self.change]

    def _audit_in_hand(self, store: Store) -> Audit | None:
        run, audit = store.run(), next(reversed(store.audits()), None)
        same = run and audit and audit.seed == self.seed and run.number in (audit.run, audit.followed_by)
        return audit if same else None

    def _draw(self, store: Store) -> Audit:
        with store.transaction(write=True):
            run, task = store.runs()[-1].number, store.task()
            results = store.each_result(mentions_too=not task.events)
            audit = sampling.draw(results, task, store.judgments(), run, self.seed)
            store.save_audit(audit)
        return audit


def _unconfirmed(store: Store) -> list[Question]:
    with store.transaction():
        task, results = store.task(), store.notable_results()
    if not task.events:
        raise BootstrapError("--all goes through the templates, and this task has no events to fill any.")
    return [question for question, confirmed in sampling.templates(results, task) if not confirmed]
