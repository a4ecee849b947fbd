"""What `demo` puts in its project before it learns."""

from pathlib import Path

from bootstrap import demo
from bootstrap.disk.folder import Folder
from bootstrap.judgments import Answer, DocumentQuestion
from bootstrap.operations.workspace import Workspace
from bootstrap.progress import Watcher
from bootstrap.store import Judgment
from bootstrap.task import scaffold
from bootstrap.task.config import TASK_FILE


def prepare(folder: Path, full: bool, watcher: Watcher) -> str:
    """Make the project, unless an earlier demo did, and give it the news and labels. Returns the news's credit."""
    here = Workspace(Folder(folder), watcher)
    here.folder.check_free_for_demo()
    with here.watching():
        news = demo.news(full, watcher)
    folder.mkdir(parents=True, exist_ok=True)
    here.folder.demo_mark.touch()
    if not (folder / TASK_FILE).exists():
        scaffold.create(folder, "terrorism", None)
    with here.store() as store, store.transaction(write=True):
        store.add(news)
        answered = store.judgments().labels  # a second run keeps what the user has said since
        store.merge(
            Judgment(DocumentQuestion(id), Answer(yes), who="model-labelled")
            for id, yes in demo.labels().items()
            if id not in answered
        )
    return demo.CREDIT
