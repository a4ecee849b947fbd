"""A public data set: its splits with their gold, its task and its seeds."""

import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootstrap.task.config import SEEDS_FOLDER, TASK_FILE, load_task
from bootstrap.task.seeds import load_seeds
from bootstrap.task.spec import Task

Record = Mapping[str, Any]

LABELS_OF_EACH_KIND = 10
SEEDS_A_CLASS = 10
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\s*")


@dataclass(frozen=True)
class DataSet:
    """With a `topic`, documents of that topic are the relevant ones."""

    folder: Path
    topic: str | None = None

    @property
    def task(self) -> Task:
        if (self.folder / TASK_FILE).exists():
            return load_task(self.folder)
        return Task(seeds=load_seeds(self.folder / SEEDS_FOLDER))

    def split(self, name: str) -> list[Record]:
        documents = read_lines(self.folder / f"{name}.jsonl.gz")
        if self.topic:
            return [_labelled_by_topic(document, self.topic) for document in documents]
        slots = {slot.name for event in self.task.events for slot in event.slots}
        return [_cut_to_slots(document, slots) for document in documents]

    def labels(self, draw: int) -> list[Record]:
        """Ten relevant and ten irrelevant training documents, as `bootstrap label` reads them."""
        chance, training = random.Random(draw), self.split("train")
        return [
            {"id": document["id"], "label": label}
            for label in ("relevant", "irrelevant")
            for document in chance.sample([d for d in training if d["label"] == label], LABELS_OF_EACH_KIND)
        ]

    def marked(self, words: float) -> tuple[list[Record], list[Record]]:
        """The training text in two parts: with its spans, up to the last sentence within so many words; the rest."""
        training = self.split("train")
        for number, document in enumerate(training):
            size = len(document["text"].split())
            if size > words:
                front, back = _cut(document, int(words))
                return [*training[:number], *front], [back, *training[number + 1 :]]
            words -= size
        return training, []

    def random_seeds(self) -> dict[str, list[str]]:
        """Ten distinct gold strings a class. A rare string is as likely to be drawn as a common one."""
        chance = random.Random(0)
        return {
            name: chance.sample(sorted(strings), min(SEEDS_A_CLASS, len(strings)))
            for name, strings in sorted(gold_strings(self.split("train")).items())
        }


def fold(text: str) -> str:
    """Ignore case, and the hard line breaks that some sets keep."""
    return " ".join(text.lower().split())


def gold_strings(documents: Sequence[Record]) -> dict[str, Counter[str]]:
    """Each class's spans, folded and counted. A set without spans gives each slot's fillers."""
    strings: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        if "spans" in document:
            for span in document["spans"]:
                strings[span["label"]][fold(document["text"][span["start"] : span["end"]])] += 1
        else:
            for template in document.get("templates", ()):
                for slot, fillers in template["slots"].items():
                    strings[slot].update(fold(name) for names in fillers for name in names)
    return dict(strings)


def read_lines(path: Path) -> list[Record]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def write_lines(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    return path


def write_texts(path: Path, documents: Iterable[Record]) -> Path:
    """Write documents without their gold, which the learner must never see."""
    return write_lines(path, ({"id": document["id"], "text": document["text"]} for document in documents))


def _cut(document: Record, words: int) -> tuple[list[Record], Record]:
    """The first sentences, if any fit in so many words, and the others as a document of their own."""
    text, spans = document["text"], document["spans"]
    ends = (
        end
        for end in (match.end() for match in SENTENCE_END.finditer(text))
        if 0 < len(text[:end].split()) <= words and not any(s["start"] < end < s["end"] for s in spans)
    )
    if not (end := max(ends, default=0)):
        return [], document
    front = {"id": document["id"], "text": text[:end], "spans": [s for s in spans if s["end"] <= end]}
    return [front], {"id": f"{document['id']} (continued)", "text": text[end:]}


def _labelled_by_topic(document: Record, topic: str) -> Record:
    topics = document["labels"] if "labels" in document else [document["label"]]
    label = "relevant" if topic in topics else "irrelevant"
    return {"id": document["id"], "text": document["text"], "label": label}


def _cut_to_slots(document: Record, slots: set[str]) -> Record:
    """The acquisitions keys have seven slots, and its task asks for four."""
    if "templates" not in document:
        return document
    templates = [
        {**template, "slots": {slot: fillers for slot, fillers in template["slots"].items() if slot in slots}}
        for template in document["templates"]
    ]
    return {**document, "templates": templates}
