"""All that `learn` keeps in order to read other documents."""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from bootstrap.discourse.choices import Chooser
from bootstrap.discourse.coreference import Resolver
from bootstrap.errors import BootstrapError
from bootstrap.language.index import Grammar
from bootstrap.pipeline.classes import ClassModel
from bootstrap.pipeline.events import EventModel
from bootstrap.pipeline.gate import Gate
from bootstrap.pipeline.rules import RuleModel
from bootstrap.pipeline.slots import SlotModel
from bootstrap.relevance import Filter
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
