"""The nodes from which the search for a field's rule starts, each with its way of reading the value."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from bootstrap.wrappers import readings
from bootstrap.wrappers.conditions import Subject
from bootstrap.wrappers.examples import Target
from bootstrap.wrappers.finding import Occurrence
from bootstrap.wrappers.judging import Scope, Wanted
from bootstrap.wrappers.page import Node
from bootstrap.wrappers.rules import Cut, Reading
from bootstrap.wrappers.scan import Scan

MOST_SEEDS, MOST_SEEDS_A_NODE = 14, 3
MOST_VALUES, MOST_OCCURRENCES = 10, 14  # that suggest seeds
COVERAGE = 6.0  # what a seed gains in rank if its reading and its tags explain every example
FURNITURE_COST = 0.6
HEADING_GAIN = 0.2
LATENESS_COST = 0.2  # at the page's end

_FURNITURE = frozenset({"nav", "footer", "aside", "select", "input"})


@dataclass(frozen=True)
class Seed:
    scan: Scan
    node: Node
    reading: Reading
    cost: float


def seeds(wanted: Mapping[Scope, Wanted], subject: Subject, above: bool) -> list[Seed]:
    """Those whose reading explains the most examples, and then the cheapest."""
    examples = [(scope, target) for scope, targets in wanted.items() for target in targets or ()]
    sample = examples[:: -(-len(examples) // MOST_VALUES)]
    held = [list(_holders(scope, target, above)) for scope, target in sample]
    cuts: dict[Reading, dict[Cut, None]] = defaultdict(dict)
    for (scope, _), holders in zip(sample, held, strict=True):
        for one, node, base in holders:
            holder, offset, text = base.stretch(scope.scan, node)
            start = one.start - (0 if one.attribute else holder.start + offset)
            if start >= 0 and text.startswith(one.text, start):
                cuts[base] |= dict.fromkeys(readings.cuts(text, start, start + len(one.text), subject))
    several = [
        (scope.scan.tree.text, [one for target in targets for one in _occurrences(scope, target, above)])
        for scope, targets in wanted.items()
        if targets and len(targets) > 1
    ]
    ways = {base: _completed(base, list(found), readings.separators(several)) for base, found in cuts.items()}
    found: dict[tuple[object, ...], Seed] = {}
    explained: dict[tuple[Reading, object], set[int]] = defaultdict(set)
    for number, ((scope, target), holders) in enumerate(zip(sample, held, strict=True)):
        for node, base in dict.fromkeys((node, base) for _, node, base in holders):
            text, trail = base.stretch(scope.scan, node)[2], node.trail
            # A page about one thing has many like cells, which only their captions tell apart.
            around = scope.scan.around
            caption = "" if scope.unit[0].parent else around.caption(around.beside(node, -1))
            for reading in ways.get(base, ()):
                parts = [text[start:end] for start, end in reading.parts(text)]
                if not target.spellings.isdisjoint(parts) and len(parts) <= len(wanted[scope] or ()):
                    explained[reading, node.tag].add(number)
                    explained[reading, trail].add(number)
                    if (key := (reading, trail, caption, *node.classes[:1])) not in found:
                        found[key] = Seed(scope.scan, node, reading, _cost(scope.scan, node, reading))

    def rank(seed: Seed) -> float:
        covered = 2 * len(explained[seed.reading, seed.node.tag]) + len(
            explained[seed.reading, seed.node.trail]
        )
        return seed.cost - COVERAGE * covered / (3 * len(sample))

    return list(islice(_spread(sorted(found.values(), key=rank)), MOST_SEEDS))


def _holders(scope: Scope, target: Target, above: bool) -> Iterator[tuple[Occurrence, Node, Reading]]:
    for one in _occurrences(scope, target, above):
        for node, reading in readings.holders(scope.scan, one):
            if above or scope.holds(node):
                yield one, node, reading


def _occurrences(scope: Scope, target: Target, above: bool) -> list[Occurrence]:
    if above:
        end = scope.unit[-1].last
        near = sorted(
            target.occurrences, key=lambda o: (-o.weight, o.node.index > end, abs(o.node.index - end))
        )
        return near[:MOST_OCCURRENCES]
    return list(islice(filter(scope.has, target.occurrences), MOST_OCCURRENCES))


def _completed(base: Reading, cuts: list[Cut], separators: tuple[str, ...]) -> list[Reading]:
    """Only a field that has had several values in one text is split into several."""
    lists = [replace(cut, split=separators, item=0) for cut in cuts if separators]
    singles = [cut for cut in cuts if cut.item or not cut.split]
    # Where the next field is optional, a value ends at whichever delimiter comes first.
    ends: dict[str, dict[str, str]] = defaultdict(dict)
    for cut in sorted(singles, key=lambda cut: len(cut.before)):
        if len(mark := cut.before.strip()) == 1 and not mark.isalnum() and not cut.split:
            ends[cut.after][mark] = cut.before
    singles += [
        Cut(after, split=tuple(own.values()), item=1) for after, own in ends.items() if 1 < len(own) < 5
    ]
    return [replace(base, **vars(cut)) for cut in dict.fromkeys([*lists, *singles])]


def _spread(ranked: list[Seed]) -> Iterator[Seed]:
    uses = Counter[Node]()
    for seed in ranked:
        uses[seed.node] += 1
        if uses[seed.node] <= MOST_SEEDS_A_NODE:
            yield seed


def _cost(scan: Scan, node: Node, reading: Reading) -> float:
    tags, lateness = set(node.trail), node.index / len(scan.tree.nodes)
    place = (
        FURNITURE_COST * bool(tags & _FURNITURE) + LATENESS_COST * lateness - HEADING_GAIN * ("h1" in tags)
    )
    return readings.cost(scan, reading, node) + place
