"""Tell what kind of query a text is, and find its matches. Only the kinds that need the parse load it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from bootstrap.analysis.markup import Markup
from bootstrap.analysis.matches import Matches
from bootstrap.analysis.phrases import find_phrase
from bootstrap.errors import BootstrapError
from bootstrap.progress import Watcher
from bootstrap.store.snapshot import Snapshot
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

if TYPE_CHECKING:
    from bootstrap.analysis.parsed import Matcher

_SLOT = re.compile(r"<(subject|object|noun)>", re.IGNORECASE)
_CLASS = re.compile(r"\[([^\[\]]+)\]")


@dataclass(frozen=True)
class Finder:
    corpus: Snapshot
    task: Callable[[], Task]  # words need none, so a fault in it does not stop them
    cache: Path
    watcher: Watcher
    marked_by: str | None = None

    @cached_property
    def _markup(self) -> Markup:
        return Markup(self.corpus, self.task, self.marked_by)

    def kind_of(self, query: str) -> str:
        """Patterns write a class in square brackets. "[sic]" is words, unless there is such a class."""
        names = _CLASS.findall(query)
        classed = any(name.lower() in BUILT_IN_CLASSES or self._markup.find_class(name) for name in names)
        if classed and _CLASS.fullmatch(query):
            return "class"
        return "pattern" if classed or _SLOT.search(query) else "words"

    def by_words(self, query: str) -> Matches:
        return find_phrase(self.corpus, query)

    def by_class(self, query: str) -> Matches:
        name = bracketed[1] if (bracketed := _CLASS.fullmatch(query)) else query
        if name.lower() in BUILT_IN_CLASSES:
            from bootstrap.analysis.parsed import built_in_runs

            return self._by_parse(partial(built_in_runs, self.task().language), name.lower())
        return self._markup.matches(name)

    def by_pattern(self, query: str) -> Matches:
        if not self.corpus.learned:
            raise BootstrapError(
                f"{query!r} is a pattern, and nothing has been learned yet. Run `bootstrap learn` first."
            )
        from bootstrap.analysis.parsed import pattern_runs, words_of_pattern
        from bootstrap.pipeline.extraction import usable_model

        model = usable_model(self.corpus.model(), self.task().home, self.watcher)
        return self._by_parse(partial(pattern_runs, model), query, words_of_pattern(query), model.task)

    def by_rule(self, query: str) -> Matches:
        from bootstrap.analysis.parsed import rule_runs
        from bootstrap.pipeline.extraction import usable_model

        task, corpus = self.task(), self.corpus
        model = usable_model(corpus.model(), task.home, self.watcher) if corpus.learned else None
        return self._by_parse(partial(rule_runs, task, model), query, task=model.task if model else task)

    def _by_parse(
        self, matcher: Matcher, query: str, needed: Collection[str] = (), task: Task | None = None
    ) -> Matches:
        from bootstrap.analysis.parsed import find_runs
        from bootstrap.language.reading import Reader

        reader = Reader(task or self.task(), self.cache, self.watcher)
        return find_runs(self.corpus, reader, matcher, query, needed)


KINDS: dict[str, Callable[[Finder, str], Matches]] = {
    "words": Finder.by_words,
    "class": Finder.by_class,
    "pattern": Finder.by_pattern,
    "rule": Finder.by_rule,
}
