"""Kill commands at random moments, and check the project after each.

For a long run: python -m tests.killing 200
"""

import json
import multiprocessing
import random
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from bootstrap import Project
from bootstrap.cli import main
from bootstrap.pipeline.model import Model
from bootstrap.questions_json import question_from_json

SAMPLE = Path(__file__).parents[1] / "corpora" / "sample" / "news.jsonl"
STORY = "Gunmen kidnapped the mayor of Lima on Tuesday."
ADDED, ANSWERS = 1500, 6
COMMANDS = ("add", "learn", "review", "extract")


def _run(arguments, scratch):
    with (
        (scratch / "in").open() as given,
        (scratch / "out").open("w") as out,
        (scratch / "err").open("w") as err,
    ):
        sys.argv, sys.stdin, sys.stdout, sys.stderr = ["bootstrap", *map(str, arguments)], given, out, err
        main()


def write_documents(path, texts):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def held(project):
    with project.store() as store:
        return store.documents(), store.judgments().answers, store.run().number, store.model()


class Trials:
    """Each trial works on a new copy of `original`, which has a model."""

    def __init__(self, original, scratch, seed):
        self.original, self.scratch, self.random = original, scratch, random.Random(seed)
        self.documents, self.answers, self.number, self.model = held(original)
        # With the libraries already loaded, a kill falls in the command's own work.
        self.processes = multiprocessing.get_context("forkserver")
        self.processes.set_forkserver_preload(
            [
                "bootstrap.project",
                "bootstrap.operations.reviewing",
                "bootstrap.operations.extracting",
                "bootstrap.review.queue",
                "bootstrap.cli.commands",
            ]
        )
        self.took = {}
        (scratch / "in").write_text("y\nn\n" * (ANSWERS // 2))
        write_documents(scratch / "many.jsonl", (f"{STORY} {n} " * 9 for n in range(ADDED)))

    def run(self, command):
        """Return where the command stood when it ended. Its first trial runs whole, to learn how long it takes."""
        shutil.rmtree(self.scratch / "project", ignore_errors=True)
        project = Project(shutil.copytree(self.original.folder.root, self.scratch / "project"))
        output = project.folder.root / f"out.{self.random.choice(['jsonl', 'db'])}"
        options = {"add": [self.scratch / "many.jsonl"], "review": ["--json"], "extract": ["-o", output]}
        arguments = ["-C", project.folder.root, command, *options.get(command, [])]
        (self.scratch / "out").write_text("")
        process = self.processes.Process(target=_run, args=(arguments, self.scratch))
        process.start()
        began = time.monotonic()
        # Half of the moments are near the end, where the writing is.
        share = self.random.uniform(self.random.choice([0, 0.75]), 1)
        process.join(share * self.took[command] if command in self.took else None)
        process.kill()
        process.join()
        if process.exitcode >= 0:
            assert process.exitcode == 0, (self.scratch / "err").read_text()
            self.took[command] = time.monotonic() - began
        else:  # reach further, until the command is seen to finish again
            self.took[command] *= 1.06
        state = self.check(project, command, output)
        return f"killed, {state}" if process.exitcode else "finished"

    def check(self, project, command, output):
        with closing(sqlite3.connect(project.folder.database)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        documents, answers, number, model = held(project)
        assert documents[: len(self.documents)] == self.documents
        assert len(documents) - len(self.documents) in (0, ADDED)
        assert self.answers.items() <= answers.items()
        assert number > self.number or model == self.model
        assert Model.load(model).task == project.task
        with project.store() as store:
            assert [result.document for result in store.results()] == self.documents
        if command == "add":
            return "all stored" if len(documents) > len(self.documents) else "none stored"
        if command == "extract":
            assert not output.exists() or _count(output) == len(documents)
            return "output whole" if output.exists() else "output absent"
        if command == "review":
            asked = (self.scratch / "out").read_text().split("\n")[:-1]
            for line, yes in zip(
                asked[:-1], cycle([True, False])
            ):  # a later question shows that it was answered
                assert answers[question_from_json(json.loads(line))].yes == yes
            if number == self.number:
                return "answers kept" if len(answers) > len(self.answers) else "before any answer"
        assert project.status().model
        return "new model" if number > self.number else "previous model"


def _count(output):
    if output.suffix == ".jsonl":
        return len([json.loads(line) for line in output.read_bytes().splitlines()])
    with closing(sqlite3.connect(output)) as db:
        return db.execute("SELECT count(*) FROM relevance").fetchone()[0]


def campaign(original, scratch, kills, seed=0):
    """Count the outcomes, once each command has been killed its share of `kills` times."""
    trials, outcomes = Trials(original, scratch, seed), Counter()
    for command in islice(cycle(COMMANDS), kills):
        while (outcome := trials.run(command)) == "finished":
            outcomes[command, outcome] += 1
        outcomes[command, outcome] += 1
    assert next(iter(Project(scratch / "project").extract([STORY]))).templates
    return outcomes


def part_of_the_sample(folder, cache=None):
    project = Project.init(folder, "terrorism")
    if cache:
        shutil.copytree(cache, project.folder.cache)
    (folder / "corpora" / "news.jsonl").write_bytes(b"".join(SAMPLE.read_bytes().splitlines(True)[:25]))
    project.learn()
    return project


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        found = campaign(part_of_the_sample(Path(folder, "original")), Path(folder), int(sys.argv[1]))
    for (name, outcome), times in sorted(found.items()):
        print(f"{name:8} {outcome:28} {times}")
