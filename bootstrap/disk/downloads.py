"""Fetch a model or a corpus once, into the user's cache."""

import asyncio
import io
import logging
import os
import tempfile
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from bootstrap.errors import BootstrapError
from bootstrap.progress import SILENT, Watcher

CHANNEL = "conda-forge"


def user_cache() -> Path:
    """Where downloads are kept."""
    return Path(os.environ.get("BOOTSTRAP_DOWNLOADS") or user_cache_path("bootstrap-ie"))


def conda_package(name: str, version: str, remedy: str, watcher: Watcher = SILENT) -> Path:
    """Return the `site-packages` folder of a conda-forge package. It is unpacked, never imported.

    `remedy` tells the user how to do without the download.
    """
    folder = user_cache() / f"{name}-{version}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                try:
                    _finish(_download(name, version, folder, watcher))
                except Exception as error:  # rattler's errors share no base class
                    raise _failure(f"{name} {version} from {CHANNEL}", error, remedy) from error
    return folder / "site-packages"


def _finish(work: Coroutine[None, None, None]) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # a notebook has a loop of its own, and a thread can run only one
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)


class _WatchedBuffer(io.BytesIO):
    def __init__(self, watcher: Watcher) -> None:
        super().__init__()
        self.watcher = watcher

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.watcher.advance(len(data))
        return super().write(data)


async def _download(name: str, version: str, folder: Path, watcher: Watcher) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer, extract

    found = await Gateway().query([CHANNEL], ["noarch"], [f"{name} {version}.*"], recursive=False)
    records = [record for records in found for record in records if record.file_name.endswith(".conda")]
    if not records:
        raise LookupError("there is no such package")
    record = max(records, key=lambda record: (record.version, record.build_number))
    watcher.begin(f"Downloading {name}", record.size, "bytes")
    archive = _WatchedBuffer(watcher)
    await download_to_writer(Client(), record.url, archive)
    if sha256(archive.getbuffer()).digest() != record.sha256:
        raise ValueError("its checksum is wrong")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        packed, unpacked = Path(scratch, record.file_name), Path(scratch, "unpacked")
        packed.write_bytes(archive.getbuffer())
        extract(packed, unpacked)
        unpacked.rename(folder)


def hub_file(repository: str, name: str, remedy: str, watcher: Watcher = SILENT) -> Path:
    """Return a file of a Hugging Face model. Once it is cached, the network is left alone."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # The hub prints each retry itself, and the library must not print.
    logging.getLogger("huggingface_hub.utils._http").setLevel(logging.ERROR)
    try:
        cached = try_to_load_from_cache(repository, name)
        if isinstance(cached, str):
            return Path(cached)
        watcher.begin(f"Looking for {repository} online")
        return Path(hf_hub_download(repository, name, tqdm_class=_watched_bar(repository, watcher)))
    except Exception as error:  # the hub's, its HTTP client's and the disk's errors share no base class
        raise _failure(f"{name} of {repository} from Hugging Face", error, remedy) from error


def _watched_bar(name: str, watcher: Watcher) -> type:
    from huggingface_hub.utils.tqdm import tqdm

    class WatchedBar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})
            watcher.begin(f"Downloading {name}", options.get("total"), "bytes")

        def update(self, n: float | None = 1) -> None:
            watcher.advance(int(n or 0))

    return WatchedBar


def _failure(what: str, error: Exception, remedy: str) -> BootstrapError:
    cause = str(error.__cause__ or error).partition("\n")[0][:200]
    return BootstrapError(
        f"Could not download {what} ({cause}). It is needed once: check the network and try again, or {remedy}."
    )
