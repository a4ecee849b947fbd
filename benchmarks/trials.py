"""Turn what a row gives the learner into what the learner makes of it, doing no work twice."""

import shutil
import tempfile
import time
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from benchmarks.data import DataSet, Record, read_lines, write_lines, write_texts
from benchmarks.product import Project
from benchmarks.user import SimulatedUser


@dataclass(frozen=True)
class Trial:
    """All that the learner is given beside a set's training text, task and seeds."""

    set: str
    topic: str | None = None
    draw: int | None = None  # which twenty labels; None gives none
    random_seeds: bool = False
    marked: float = 0  # words of the training text that come with their spans, in place of the seeds
    methods: tuple[str, ...] = ()
    answers: int = 0
    kind: str | None = None  # of question; None allows all
    slips: float = 0.0
    random_questions: bool = False

    @property
    def unanswered(self) -> "Trial":
        return replace(self, answers=0, kind=None, slips=0.0, random_questions=False)


@dataclass(frozen=True)
class Trained:
    project: Project
    waits: tuple[float, ...] = ()  # seconds, for each question but the first
    seconds: float = 0.0  # that `learn` took


class Bench:
    """Keeps each project that it makes under `scratch`, and starts the next from the nearest one."""

    def __init__(self, data: Path, split: str, scratch: Path, cache: Path) -> None:
        self.data, self.split, self.scratch, self.cache = data, split, scratch, cache
        self._stocked: dict[tuple[str, float], Project] = {}
        self._trained: dict[Trial, Trained] = {}

    def data_set(self, trial: Trial) -> DataSet:
        return DataSet(self.data / trial.set, trial.topic)

    def gold(self, trial: Trial) -> list[Record]:
        return self.data_set(trial).split(self.split)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def prepared(self, trial: Trial) -> Project:
        """A new project that has the trial's text, seeds and labels, and has not learned yet."""
        data = self.data_set(trial)
        project = self.unseeded(trial) if trial.marked else self._with_text(trial).copy(self.new_folder())
        if trial.random_seeds:
            for name, seeds in data.random_seeds().items():
                (project.folder / "seeds" / f"{name}.txt").write_text("\n".join(seeds), encoding="utf-8")
        if trial.marked:
            spans = ({"id": one["id"], "spans": one["spans"]} for one in data.marked(trial.marked)[0])
            project.run("label", write_lines(project.folder / "marked.jsonl", spans))
        if trial.draw is not None:
            project.run("label", write_lines(project.folder / "labels.jsonl", data.labels(trial.draw)))
        return project

    def unseeded(self, trial: Trial) -> Project:
        """A new project with the trial's text, whose seed files only name the classes."""
        project = self._with_text(trial).copy(self.new_folder())
        for seeds_file in project.folder.glob("seeds/*.txt"):
            seeds_file.write_text("")
        return project

    def trained(self, trial: Trial) -> Trained:
        if trial not in self._trained:
            self._trained[trial] = self._review(trial) if trial.answers else self._learn(trial)
        return self._trained[trial]

    def predictions(self, trial: Trial) -> list[Record]:
        project = self.trained(trial).project
        output = project.folder / "predicted.jsonl"
        if not output.exists():
            texts = self.scratch / f"{trial.set}-{self.split}.jsonl"
            if not texts.exists():
                write_texts(texts, self.gold(trial))
            project.run("extract", texts, "-o", output, *(["--only", "relevance"] if trial.topic else []))
        return read_lines(output)

    def lexicon(self, trial: Trial) -> list[Record]:
        project = self.trained(trial).project
        project.run("export", "lexicon", "-o", project.folder / "lexicon.jsonl")
        return read_lines(project.folder / "lexicon.jsonl")

    def _with_text(self, trial: Trial) -> Project:
        key = trial.set, trial.marked
        if key not in self._stocked:
            data, project = self.data_set(trial), Project(self.new_folder(), self.cache)
            project.run("init", project.folder)
            # Contents only: the data folder may be read-only, and some rows change the seeds.
            for file in (*data.folder.glob("bootstrap.toml"), *data.folder.glob("seeds/*.txt")):
                shutil.copyfile(file, project.folder / file.relative_to(data.folder))
            texts = chain(*data.marked(trial.marked)) if trial.marked else data.split("train")
            project.run("add", write_texts(self.scratch / f"{trial.set}-train.jsonl", texts))
            self._stocked[key] = project
        return self._stocked[key]

    def _learn(self, trial: Trial) -> Trained:
        project, started = self.prepared(trial), time.perf_counter()
        project.run("learn", *(f"--method={name}" for name in trial.methods))
        return Trained(project, seconds=time.perf_counter() - started)

    def _review(self, trial: Trial) -> Trained:
        project = self.trained(trial.unanswered).project.copy(self.new_folder())
        (project.folder / "predicted.jsonl").unlink(missing_ok=True)
        options = ["--kind", trial.kind] * bool(trial.kind) + ["--random"] * trial.random_questions
        user = SimulatedUser(self.data_set(trial).split("train"), trial.slips)
        return Trained(project, tuple(project.review(user.answer, trial.answers, *options)))
