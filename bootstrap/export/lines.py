"""A result as one line of JSON."""

from typing import Any

from bootstrap.results import Result, Span, Template
from bootstrap.task.spec import Task

LAYERS = {
    None: ("label", "relevance", "spans", "templates", "clusters"),
    "templates": ("templates",),
    "relevance": ("label", "relevance"),
}


def label(result: Result) -> str:
    return "relevant" if result.relevant else "irrelevant"


def result_to_json(result: Result, task: Task, only: str | None = None) -> dict[str, Any]:
    document = result.document
    layers = {
        "label": label(result),
        "relevance": result.relevance,
        "spans": list(map(_span, result.spans)),
        "templates": [_template(template, task) for template in result.templates],
        "clusters": result.clusters,
    }
    line = {"id": document.id, "text": document.text, "metadata": dict(document.metadata)}
    return line | {name: layers[name] for name in LAYERS[only]}


def _span(span: Span) -> dict[str, Any]:
    return {key: value for key, value in vars(span).items() if key != "rule" or value}


def _template(template: Template, task: Task) -> dict[str, Any]:
    slots: dict[str, list[list[str]]] = {
        slot.name: [] for event in task.events if event.name == template.event for slot in event.slots
    }
    for filler in template.fillers:
        slots.setdefault(filler.slot, []).append([filler.name])
    return {
        "type": template.event,
        "confidence": template.confidence,
        "modality": template.modality,
        "confirmed": template.confirmed,
        "incident": template.incident,
        "sentence": dict(zip(("start", "end"), template.sentence, strict=True)),
        "slots": slots,
        "evidence": [
            {key: getattr(filler, key) for key in ("slot", "start", "end", "value", "confidence", "pattern")}
            for filler in template.fillers
        ],
    }
