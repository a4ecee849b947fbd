"""The product beside skweak and small-text, on the same work. Times are processor seconds of one thread."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import astuple, dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean

import psutil

from benchmarks.data import Record, read_lines, write_lines, write_texts
from benchmarks.product import Project
from benchmarks.quality import DRAWS, Figures
from benchmarks.trials import Bench, Trial
from benchmarks.usage import measure
from benchmarks.user import SimulatedUser
from bootstrap.errors import BootstrapError
from bootstrap.language.models import find_parser
from bootstrap.language.workers import ONE_THREAD
from bootstrap.scoring import score
from bootstrap.task.config import TASK_FILE

INTERPRETER = "PEERS_PYTHON"
ONE_CORE = ONE_THREAD | {"LOKY_MAX_CPU_COUNT": "1"}
SPAN_SETS = ("bc5cdr", "wikigold")
REVIEW = Trial("reuters21578", "crude", answers=100)


@dataclass(frozen=True)
class Outcome:
    seconds: float
    f1: float


Side = Mapping[str, Outcome]  # by the variant of the row
Contest = Callable[[Bench, Trial], tuple[Side, Side]]  # the peer's, and ours


class OnOneCore(Project):
    @property
    def environment(self) -> dict[str, str]:
        return super().environment | ONE_CORE


def rows() -> Iterator[tuple[str, Callable[[Bench, Trial], Figures], Trial]]:
    for name in SPAN_SETS:
        for variant in ("skweak", "skweak-parsed"):
            yield f"peers/{name}/{variant}", _protocol(tagging, variant), Trial(name)
    for variant in ("small-text", "small-text-start"):
        yield f"peers/{REVIEW.topic}/{variant}", _protocol(reviewing, variant), REVIEW


@cache
def tagging(bench: Bench, trial: Trial) -> tuple[Side, Side]:
    """Each side runs twice, and the second run finds the parses of the first."""
    data, folder, gold = bench.data_set(trial), bench.new_folder(), bench.gold(trial)
    script = _script("peer_skweak.py")
    train, test = (
        write_texts(folder / "train.jsonl", data.split("train")),
        write_texts(folder / "test.jsonl", gold),
    )
    seeds = {name: [seed.phrase for seed in own] for name, own in data.task.seeds.items()}
    inputs = find_parser(data.task).folder, write_lines(folder / "seeds.json", [seeds]), train, test
    output = folder / "predicted.jsonl"

    def outcome(seconds: float) -> Outcome:
        spans = score(gold, read_lines(output)).spans
        assert spans
        return Outcome(seconds, spans.total.f1)

    def skweak() -> Outcome:
        return outcome(_run_peer(*script, *inputs, folder / "parses.spacy", output))

    def product() -> Outcome:
        project = OnOneCore(bench.prepared(trial).folder, folder / "cache")
        # Without the set's events, since skweak only tags.
        (project.folder / TASK_FILE).write_text(f'language = "{data.task.language}"\n', encoding="utf-8")
        commands = project.command("learn"), project.command("extract", test, "-o", output)
        return outcome(sum(measure(command, project.environment).processor_seconds for command in commands))

    return {"skweak": skweak(), "skweak-parsed": skweak()}, {"skweak": product(), "skweak-parsed": product()}


@cache
def reviewing(bench: Bench, trial: Trial) -> tuple[Side, Side]:
    """Means over the draws of the twenty labels."""

    def mean(side: Callable[[Bench, Trial], Side]) -> Side:
        draws = [side(bench, replace(trial, draw=draw)) for draw in DRAWS]
        return {
            variant: Outcome(*map(fmean, zip(*(astuple(one[variant]) for one in draws), strict=True)))
            for variant in draws[0]
        }

    return mean(_small_text), mean(_review)


def _small_text(bench: Bench, trial: Trial) -> Side:
    assert trial.draw is not None
    data, folder, gold = bench.data_set(trial), bench.new_folder(), bench.gold(trial)
    _run_peer(
        *_script("peer_small_text.py"),
        str(trial.answers),
        write_lines(folder / "train.jsonl", data.split("train")),
        write_lines(folder / "labels.jsonl", data.labels(trial.draw)),
        write_texts(folder / "test.jsonl", gold),
        folder / "output.json",
    )
    output = json.loads((folder / "output.json").read_bytes())
    return _sitting(output["asked_at"], gold, output["predicted"])


def _review(bench: Bench, trial: Trial) -> Side:
    project = OnOneCore(bench.trained(trial.unanswered).project.folder, bench.cache).copy(bench.new_folder())
    user, gold, asked_at = SimulatedUser(bench.data_set(trial).split("train")), bench.gold(trial), []

    def answer(question: Record) -> str:
        (review,) = (child for child in psutil.Process().children() if "review" in child.cmdline())
        asked_at.append(sum(review.cpu_times()[:2]))
        return user.answer(question)

    project.review(answer, trial.answers)
    texts, output = write_texts(project.folder / "test.jsonl", gold), project.folder / "reviewed.jsonl"
    project.run("extract", texts, "--only", "relevance", "-o", output)
    return _sitting(asked_at, gold, read_lines(output))


def _sitting(asked_at: list[float], gold: list[Record], predicted: list[Record]) -> Side:
    """`asked_at` is the processor time that had been spent whenever questions came."""
    labels = score(gold, predicted).labels
    assert labels
    return {
        "small-text": Outcome(asked_at[-1] - asked_at[0], labels.total.f1),
        "small-text-start": Outcome(asked_at[0], labels.total.f1),
    }


def _protocol(contest: Contest, variant: str) -> Callable[[Bench, Trial], Figures]:
    def figures(bench: Bench, trial: Trial) -> Figures:
        peer, ours = (side[variant] for side in contest(bench, trial))
        return {
            "seconds": ours.seconds,
            "peer_seconds": peer.seconds,
            "ratio": ours.seconds / peer.seconds,
            "f1": ours.f1,
            "peer_f1": peer.f1,
        }

    return figures


def _script(name: str) -> list[str | Path]:
    """The start of the command that runs a peer in its own environment."""
    python = os.environ.get(INTERPRETER, "")
    if not Path(python).is_file():
        raise BootstrapError(
            f"{INTERPRETER} is {python!r}, which is no file. Set it to the Python of an environment that has "
            "benchmarks/peer-requirements.txt installed, as docs/benchmarks.md shows."
        )
    return [python, "-I", Path(__file__).with_name(name)]


def _run_peer(*command: str | Path) -> float:
    return measure([*map(str, command)], os.environ | ONE_CORE).processor_seconds
