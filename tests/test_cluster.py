"""A real Dask scheduler and two workers on loopback, each in a folder of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client

from bootstrap import BootstrapError, Project
from bootstrap.language import cache
from bootstrap.pipeline import extraction
from bootstrap.progress import Watcher


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def dask(folder, *arguments, **environment):
    folder.mkdir(exist_ok=True)
    process = psutil.Popen(
        [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"],
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"} | environment,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        if process.poll() is None:
            process.kill()
        process.wait()


def worker(folder, address, **environment):
    options = "--name", folder.name, "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"
    return dask(folder, "worker", address, *options, **environment)


def await_workers(address, *names):
    with Client(address, timeout=60, set_as_default=False) as client:
        deadline = time.monotonic() + 60
        while {one["name"] for one in client.scheduler_info()["workers"].values()} != set(names):
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    address = free_address()
    options = "--port", address.rpartition(":")[2], "--dashboard-address", "127.0.0.1:0"
    with dask(tmp_path_factory.mktemp("scheduler"), "scheduler", *options):
        yield address


def test_a_cluster_gives_a_local_runs_results_though_a_worker_is_killed(
    scheduler, learned_once, sample, tmp_path, monkeypatch
):
    monkeypatch.setattr(cache, "JOB", 3000)
    monkeypatch.setattr(extraction, "SMALLEST", 3000)
    with ExitStack() as running:
        workers = [running.enter_context(worker(tmp_path / name, scheduler)) for name in "ab"]
        await_workers(scheduler, "a", "b")
        project = Project(Project.init(tmp_path / "attacks", "terrorism").folder.root, scheduler=scheduler)
        project.add(sample / "news.jsonl")
        project.label(sample / "labels.jsonl")
        project.learn()
        local = list(learned_once.extract())
        assert list(project.extract()) == local
        assert all(sum(one.cpu_times()[:2]) > 1 for one in workers)

        class Killing(Watcher):
            def advance(self, amount=1):
                if workers[0].poll() is None:
                    workers[0].kill()

        project.watcher = Killing()
        found = list(project.extract(sample / "news.jsonl"))
        assert workers[0].wait(5)
    assert found == list(learned_once.extract(sample / "news.jsonl"))
    assert any(result.templates for result in found)
    assert [path for name in "ab" for path in (tmp_path / name).rglob("*.db")] == []


def test_another_version_is_named(scheduler, learned_once, tmp_path):
    other = tmp_path / "site" / "bootstrap_ie-9.9.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: bootstrap-ie\nVersion: 9.9\n")
    with worker(tmp_path / "worker", scheduler, PYTHONPATH=str(other.parent)):
        await_workers(scheduler, "worker")
        with pytest.raises(BootstrapError, match=r"has bootstrap-ie 9\.9 \(here .*same versions"):
            list(Project(learned_once.folder.root, scheduler=scheduler).extract(["A bomb exploded."]))


@pytest.mark.parametrize("address", ["nobody", "carrier-pigeon://roof", ""])
def test_a_scheduler_that_is_not_there_is_named(learned_once, address, monkeypatch):
    monkeypatch.setattr("bootstrap.language.cluster.PATIENCE", 0.3)
    with pytest.raises(BootstrapError, match="scheduler"):
        Project(
            learned_once.folder.root, scheduler=free_address() if address == "nobody" else address
        ).learn()
