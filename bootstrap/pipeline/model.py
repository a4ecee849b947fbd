"""All that `learn` keeps in order to read other documents."""

import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from bootstrap.discourse.choices import Chooser
from bootstrap.discourse.coreference import Resolver
from bootstrap.discourse.incidents import with_incidents
from bootstrap.errors import BootstrapError
from bootstrap.language.index import Grammar, Index
from bootstrap.methods import AUTO
from bootstrap.patterns.clauses import Clauses
from bootstrap.pipeline.classes.classified import Classified
from bootstrap.pipeline.classes.model import ClassModel
from bootstrap.pipeline.events import EventModel, clauses_of
from bootstrap.pipeline.gate import Gate
from bootstrap.pipeline.rules import Ruled, RuleModel
from bootstrap.pipeline.slots.model import SlotModel
from bootstrap.relevance import Filter
from bootstrap.results import Result
from bootstrap.task.spec import Task

VERSION = 2  # raise it when a stored model would no longer mean the same


@dataclass(frozen=True)
class Model:
    """A part is None where the task does not call for it."""

    task: Task
    parser: str  # the versions of the pretrained models, whose vectors all the rest depends on
    filter: Filter
    resolver: Resolver
    grammar: Grammar
    classes: ClassModel | None = None
    events: EventModel | None = None
    slots: SlotModel | None = None
    choosers: tuple[Chooser, ...] = ()
    rules: RuleModel | None = None
    gate: Gate | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """Of the classes, in the order of their labels."""
        return self.classes.names if self.classes else ()

    def classify(self, index: Index) -> tuple[Classified | None, Ruled | None]:
        """The mentions' classes once the tagger and then the rules have run, and the rules' working."""
        classified = self.classes.apply(index) if self.classes else None
        if not self.rules:
            return classified, None
        ruled = self.rules.apply(index, self.task, self.names, classified)
        return ruled.classified, ruled

    def clauses(self, index: Index, classified: Classified | None) -> Clauses:
        """In the form that the events' patterns have."""
        return clauses_of(index, self.names, classified, self.events.method if self.events else AUTO)

    def with_incidents(self, results: Sequence[Result]) -> list[Result]:
        return with_incidents(results, self.task.events, self.slots.merger.kinship if self.slots else None)

    def dump(self) -> bytes:
        return json.dumps(VERSION).encode() + b"\n" + zlib.compress(TypeAdapter(Model).dump_json(self), 1)

    @staticmethod
    def load(stored: bytes) -> "Model":
        version, _, packed = stored.partition(b"\n")
        with suppress(ValidationError):
            if json.loads(version) == VERSION:
                return TypeAdapter(Model).validate_json(zlib.decompress(packed))
        raise BootstrapError(
            "The model was learned by another version of bootstrap. Run `bootstrap learn` to rebuild it: "
            "your documents and answers are kept."
        )
