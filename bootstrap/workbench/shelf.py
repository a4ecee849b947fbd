"""The project as a whole: its classes, and its documents in the order to read them."""

from dataclasses import dataclass
from threading import Lock
from unicodedata import category, normalize

from bootstrap.disk.folder import Folder
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.excerpts import title_of, unwrapped
from bootstrap.judgments import DocumentQuestion, Judgments
from bootstrap.store import Store
from bootstrap.store.log import LayerKind
from bootstrap.task.config import load_task
from bootstrap.workbench.ranking import ranked, worth_reading

LONGEST_NAME = 60  # characters of a class's name
LONGEST_TITLE = 100


@dataclass(frozen=True)
class Query:
    layers: tuple[LayerKind, ...] = ("spans",)  # a document is done once these are complete
    words: str = ""  # to look for in ids, titles and texts
    done: bool = False
    limit: int = 50


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    started: bool


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    matching: int
    done: int
    total: int
    run: int  # 0 before the first
    revision: int  # changes with every judgment


class Shelf:
    """Follows the store, whichever command changes it."""

    def __init__(self, folder: Folder) -> None:
        self.task = load_task(folder.root)
        self.judgments = Judgments()
        self._folder = folder
        self._classes: dict[
            str, None
        ] = {}  # in a fixed order, so that no class's key changes during a sitting
        self._documents: list[Document] = []
        self._originals: set[str] = set()
        self._order: list[Document] = []
        self._sizes, self._run = (-1, -1), (0, "")
        self._lock = Lock()
        self._refresh()

    @property
    def classes(self) -> list[str]:
        return list(self._classes)

    def add_class(self, typed: str) -> str:
        """Its name as it is kept. A class outlasts the sitting once something is marked with it."""
        name = normalize("NFC", " ".join(typed.split()))
        if not 0 < len(name) <= LONGEST_NAME or name[0] == "@" or "Cc" in map(category, name):
            raise BootstrapError(
                f"{name[:LONGEST_NAME]!r} cannot name a class. Use 1 to {LONGEST_NAME} printable characters, "
                "and leave @ to the built-in classes."
            )
        name = next((known for known in self.classes if known.casefold() == name.casefold()), name)
        self._classes[name] = None
        return name

    def listing(self, query: Query) -> Listing:
        """Documents that were begun come first. Copies and empty ones are found only by their words or id."""
        with self._lock:
            self._refresh()
            judgments, words = self.judgments, query.words.strip().casefold()
            layers = {kind: getattr(judgments, kind) for kind in ("spans", "templates", "clusters")}
            started = {id for layer in layers.values() for id in layer} | {
                id for id, said in judgments.by_document.items() if said.keys() - {DocumentQuestion(id)}
            }
            done = {id for id in started if query.layers and all(id in layers[kind] for kind in query.layers)}
            listed = self._originals | started
            if words:
                found = [d for d in self._order if words in f"{d.id}\n{d.titled}".casefold()]
            else:
                found = [document for document in self._order if document.id in listed]
            found = sorted(
                (d for d in found if (d.id in done) == query.done), key=lambda d: d.id not in started
            )
            entries = [Entry(one.id, heading(one), one.id in started) for one in found[: query.limit]]
            return Listing(entries, len(found), len(done), len(listed), self._run[0], self._sizes[1])

    def _refresh(self) -> None:
        with Store(self._folder.database) as store, store.transaction():
            sizes, latest = store.sizes(), store.run()
            run = (latest.number, latest.finished) if latest else (0, "")
            relearned, added = run != self._run, sizes[0] != self._sizes[0]
            if relearned or sizes != self._sizes:
                self.judgments = store.judgments()
            if relearned:
                self.task = load_task(self._folder.root)
            if added:
                self._documents = store.documents()
                self._originals = worth_reading(self._documents, self.judgments)
            if relearned or added:
                self._order = ranked(self._documents, self.judgments, store.confidences() if latest else ())
        self._classes.update(dict.fromkeys([*self.task.seeds, *sorted(self.judgments.classes)]))
        self._sizes, self._run = sizes, run


def heading(document: Document) -> str:
    return (title_of(document) or unwrapped(document.text[: 4 * LONGEST_TITLE]).strip())[:LONGEST_TITLE]
