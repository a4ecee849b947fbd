"""Turn the likely offers of each document into templates, each filler with its evidence."""

from dataclasses import replace

import numpy as np

from bootstrap.arrays import Floats
from bootstrap.discourse.drafts import Draft, Rulings
from bootstrap.discourse.merging import Merger
from bootstrap.discourse.partials import Gatherer
from bootstrap.results import Filler, Template


class Assembler(Gatherer):
    def pattern_of(self, sighting: int) -> str:
        contexts = self.index.contexts
        links = contexts.links(self.views.sightings.head[sighting])
        return contexts.pattern[links[0]] if links else ""

    def evidence_of(self, offer: int) -> int:
        """The offer's sighting that is nearest a trigger, and is no pronoun."""
        seen = self.views.sightings
        own = range(*np.searchsorted(self.offers.owner, [offer, offer + 1]))
        return min(own, key=lambda sighting: (seen.gap[sighting], seen.distance[sighting]))

    def templates(
        self, chances: Floats, cut: float, merger: Merger, rulings: Rulings
    ) -> list[tuple[Template, ...]]:
        """For each document."""
        found: list[list[Template]] = [[] for _ in self.index.tokens.documents]
        for story in self.stories(chances, merger.cuts(cut, self.roles, self.events), rulings):
            for draft, confidence in merger.events(story, self.events):
                # Merging can give a filler the very type that the user denied.
                fills = [
                    f for f in draft.fills if f.confirmed or (f.offer, draft.event) not in rulings.no_event
                ]
                if fills:
                    found[story.document].append(
                        self._template(replace(draft, fills=tuple(fills)), confidence)
                    )
        return [tuple(sorted(some, key=lambda template: template.sentence)) for some in found]

    def _template(self, draft: Draft, confidence: float) -> Template:
        tokens, seen = self.index.tokens, self.views.sightings
        fillers = []
        for fill in draft.fills:
            shown = self.evidence_of(fill.offer) if seen.pronoun[fill.sighting] else fill.sighting
            name = self.index.text(self.offers.best[fill.offer])
            start, end = tokens.extent(seen.start[shown], seen.end[shown])
            fillers.append(
                Filler(fill.slot, name, fill.value, start, end, fill.chance, self.pattern_of(fill.sighting))
            )
        token = self.hits.token[draft.signals[0].hit] if draft.signals else draft.fills[0].start
        return Template(
            self.events[draft.event].name,
            confidence,
            tuple(fillers),
            tokens.sentence_extent(token),
            tokens.extent(token, token + 1) if draft.signals else None,
            draft.modality,
            confidence == 1 and all(fill.confirmed for fill in draft.fills),
        )
