"""Trace a learned phrase back to a seed."""

from collections import defaultdict
from dataclasses import dataclass

from bootstrap.findings import Entry, Findings


@dataclass(frozen=True)
class Link:
    """`origin` led to the next phrase: through a pattern that extracts both, or else by resemblance."""

    origin: Entry
    pattern: str | None


class Chains:
    def __init__(self, findings: Findings) -> None:
        self._entries = {(e.class_name, e.phrase): e for e in findings.lexicon if e.accepted}
        self._support: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
        for pattern in findings.patterns:
            for phrase in pattern.support:
                if entry := self._entries.get((pattern.class_name or "", phrase)):
                    self._support[pattern.class_name, pattern.pattern].append(entry)

    def to(self, entry: Entry) -> list[Link]:
        """The links from a seed or an answer to `entry`, as far as they were recorded."""
        links = []
        while link := self._link(entry):
            links.append(link)
            entry = link.origin
        return links[::-1]

    def _link(self, entry: Entry) -> Link | None:
        if entry.source != "learned":
            return None

        def earlier(origin: Entry) -> bool:  # which also rules out a circle
            return origin.round < entry.round or not entry.accepted

        for pattern in entry.patterns:
            if origins := list(filter(earlier, self._support.get((entry.class_name, pattern), ()))):
                return Link(min(origins, key=lambda o: (o.round, o.phrase != entry.resembles)), pattern)
        like = self._entries.get((entry.class_name, entry.resembles or ""))
        return Link(like, None) if like and earlier(like) else None
