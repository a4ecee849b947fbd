"""Compute a layer of each text once, on all workers, and keep it under the text's hash."""

import io
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from hashlib import blake2b
from pathlib import Path

import numpy as np
from filelock import FileLock

from bootstrap.arrays import Array
from bootstrap.batching import batches
from bootstrap.disk.scrubbing import scrub
from bootstrap.errors import BootstrapError
from bootstrap.language.layout import sections
from bootstrap.language.workers import CORES, Workers
from bootstrap.progress import Watcher

Layer = Sequence[Array]
Work = Callable[[list[str]], Sequence[Layer]]

JOB = 40_000  # characters that a worker is handed at once
FILE = "layers.db"


def compute(
    texts: Sequence[str],
    work: Work,
    version: str,
    folder: Path | None,
    activity: str,
    watcher: Watcher,
    unit: str = "documents",
    workers: Workers = CORES,
) -> list[Layer]:
    """Apply `work` to the texts that `folder` does not hold yet. A run that is killed resumes."""
    keys = [_key(version, text) for text in texts]
    with _opened(folder) as cache:
        with cache:
            if not cache.execute("select 1 from versions where name = ?", (version,)).fetchone():
                cache.execute("insert or ignore into versions values (?)", (version,))
        layers = {}
        for key in keys:
            if row := cache.execute("select arrays from layers where key = ?", (key,)).fetchone():
                layers[key] = _unpack(row[0])
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in layers}
        if missing:
            watcher.begin(activity, len(missing), unit)
            jobs = [dict(job) for job in batches(missing.items(), lambda pair: len(pair[1]) + 1, JOB)]
            results = workers.map(work, ([*job.values()] for job in jobs))
            for job, done in zip(jobs, results, strict=True):
                layers.update(zip(job, done, strict=True))
                if folder:
                    with cache:
                        rows = ((key, _pack(layers[key])) for key in job)
                        cache.executemany("insert or replace into layers values (?, ?)", rows)
                watcher.advance(len(job))
    return [layers[key] for key in keys]


def forget(texts: Collection[str], folder: Path) -> None:
    """Erase every layer of these texts and their sections, whichever version of the models computed it."""
    if not (folder / FILE).exists():
        return
    with _opened(folder) as cache:
        cache.execute("pragma secure_delete = on")
        versions = cache.execute("select name from versions").fetchall()
        pieces = {*texts, *(text[start:end] for text in texts for start, end in sections(text))}
        keys = ((_key(version, piece),) for (version,) in versions for piece in pieces)
        with cache:
            cache.executemany("delete from layers where key = ?", keys)
        scrub(cache, folder / FILE)


def _key(version: str, text: str) -> bytes:
    return blake2b(f"{version}\0{text}".encode(), digest_size=16).digest()


@contextmanager
def _opened(folder: Path | None) -> Iterator[sqlite3.Connection]:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / FILE if folder else ":memory:", timeout=60)) as cache:
            # SQLite fails, and does not wait, when two commands turn a new file to write-ahead mode at once.
            with FileLock(folder / "layers.lock") if folder else nullcontext():
                cache.executescript("""
                    pragma trusted_schema = off;
                    pragma page_size = 32768;
                    pragma journal_mode = wal;
                    pragma synchronous = normal;
                    create table if not exists layers (key blob primary key, arrays blob);
                    create table if not exists versions (name text primary key);
                """)
            yield cache
    except sqlite3.Error as error:
        raise BootstrapError(
            f"The cache in {folder} cannot be used ({error}). Free some disk space, or delete that folder: "
            "it holds nothing that cannot be computed again."
        ) from error


def _pack(layer: Layer) -> bytes:
    buffer = io.BytesIO()
    for array in layer:
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _unpack(packed: bytes) -> Layer:
    buffer = io.BytesIO(packed)
    arrays = []
    while buffer.tell() < len(packed):
        arrays.append(np.load(buffer, allow_pickle=False))
    return arrays
