"""What the model says of one document."""

from dataclasses import dataclass
from typing import Literal

from bootstrap.document import Document

Modality = Literal["happened", "denied", "threatened", "possible"]
Extent = tuple[int, int]


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    label: str
    confidence: float = 1.0
    rule: str = ""  # the text of the last rule that touched it


@dataclass(frozen=True)
class Filler:
    """One entity in one slot, with the mention that is the evidence for it."""

    slot: str
    name: str  # the entity's best name, as the document spells it
    value: str  # the user's `=>` name, or the normalised date, time, sum or number; otherwise the name
    start: int
    end: int
    confidence: float
    pattern: str  # the mention's context, such as "kidnapped <object>"; may be empty


@dataclass(frozen=True)
class Template:
    event: str
    confidence: float
    fillers: tuple[Filler, ...]
    sentence: Extent  # the sentence that reports the event best
    trigger: Extent | None = None
    modality: Modality = "happened"
    confirmed: bool = False
    incident: str | None = None


@dataclass(frozen=True)
class Result:
    document: Document
    relevant: bool
    relevance: float
    spans: tuple[Span, ...] = ()
    templates: tuple[Template, ...] = ()
    clusters: tuple[tuple[Extent, ...], ...] = ()
