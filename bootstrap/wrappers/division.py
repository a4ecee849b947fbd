"""Guess which nodes are the example records, by which of them keep each record's values together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from bootstrap.wrappers.examples import Lesson, Targets
from bootstrap.wrappers.naming import lasting_classes
from bootstrap.wrappers.page import TEXT, Node
from bootstrap.wrappers.scan import Scan, Unit

MOST_ELEMENTS, MOST_RUNS = 4, 2  # ways of dividing that are tried
MOST_TRAILS = 30
PART = 0.25  # more than a value loses by being only part of a text
TIE = 0.05  # scores that differ by less are equal
KIN_SHARE = 0.6  # of the best record's score, that one at another depth needs
LEAD_IN = 5  # siblings before a value, that may start its run
LEAST_SHARE = 0.45  # of the best division's score, that another needs to be worth trying
_NOT_RECORDS = ("html", "head", "body", "title", "meta")

Marks = list[dict[Node, float]]  # for each value of a record, the weight with which each node holds it
Kind = Callable[[Scan, Node], Hashable]


@dataclass(frozen=True)
class Listed:
    """An example record, at its place."""

    scan: Scan
    unit: Unit
    targets: Targets


@dataclass(frozen=True)
class Division:
    listed: Sequence[Listed]
    score: float
    runs: Mapping[Scan, Sequence[Unit]] | None = None  # if records are runs of siblings, all such runs


@dataclass(frozen=True, eq=False)
class _Sought:
    scan: Scan
    targets: Targets
    marks: Marks
    scores: Mapping[Node, float]


def divisions(lessons: Mapping[Scan, Lesson]) -> list[Division]:
    """The likeliest first: elements that hold all of a record, then runs, then elements that hold less."""
    sought = [_sought(scan, targets) for scan, lesson in lessons.items() for targets in lesson.records]
    elements = _by_element(sought)
    best = elements[0].score if elements else 0
    runs = [one for one in _by_run(sought, list(lessons)) if one.score > best + TIE or len(sought) == 1]
    found = sorted([*elements, *runs[:MOST_RUNS]], key=lambda one: -round(one.score, 3))
    return [one for one in found if one.score >= LEAST_SHARE * found[0].score]


def _sought(scan: Scan, targets: Targets) -> _Sought:
    marks: Marks = []
    scores: dict[Node, float] = defaultdict(float)
    for values in targets.values():
        for target in values:
            weights: dict[Node, float] = {}
            for one in target.occurrences:  # the heaviest come first
                for node in one.node.lineage():
                    if node in weights:
                        break
                    weights[node] = one.weight
                    scores[node] += one.weight
            marks.append(weights)
    return _Sought(scan, targets, marks, scores)


def _assigned(offers: Mapping[_Sought, Mapping[Node, float]]) -> dict[_Sought, tuple[Node, float]]:
    """A node for each record and never one for two, the best matches first."""
    pairs = [(score, node, one) for one, scores in offers.items() for node, score in scores.items()]
    pairs.sort(key=lambda pair: (-round(pair[0], 3), pair[1].index))
    chosen: dict[_Sought, tuple[Node, float]] = {}
    taken = set()
    for score, node, one in pairs:
        if one not in chosen and node not in taken:
            chosen[one] = node, score
            taken.add(node)
    return chosen


def _by_element(sought: Sequence[_Sought]) -> list[Division]:
    @cache
    def trail(node: Node | None) -> int:
        return hash((node.tag, trail(node.parent))) if node else 0

    offers: dict[int, dict[_Sought, dict[Node, float]]] = defaultdict(lambda: defaultdict(dict))
    for one in sought:
        for node, score in sorted(one.scores.items(), key=lambda item: item[0].index):
            if trail(node) and node.tag not in _NOT_RECORDS:
                offers[trail(node)][one][node] = score
    groups = [_assigned(group) for group in offers.values()]
    groups.sort(key=lambda group: -sum(score for _, score in group.values()))
    groups = [_with_kin(group, sought) for group in groups[:MOST_TRAILS]]
    found = [
        Division(
            [Listed(one.scan, [node], one.targets) for one, (node, _) in group.items()],
            sum(score for _, score in group.values()),
        )
        for group in groups
    ]

    def size(division: Division) -> int:
        nodes = (one.unit[0] for one in division.listed)
        return sum(node.last - node.index + 2 * (node.tag == TEXT) for node in nodes)

    # Of an element and its ancestors that hold no more of the records, the element is enough.
    kept: list[Division] = []
    for division in sorted(found, key=lambda one: (-round(one.score, 3), size(one))):
        if len(division.listed) >= min(len(sought), 2) and not any(
            _adds_nothing(division, one) for one in kept
        ):
            kept.append(division)
    return [_lifted(division) for division in kept[:MOST_ELEMENTS]]


def _adds_nothing(division: Division, better: Division) -> bool:
    pairs = [
        (one.unit[0], o.unit[0]) for one in division.listed[:3] for o in better.listed if o.scan is one.scan
    ]
    same = abs(division.score - better.score) < TIE
    return any(outer.holds(inner) or (same and inner.holds(outer)) for outer, inner in pairs)


def _with_kin(
    group: dict[_Sought, tuple[Node, float]], sought: Sequence[_Sought]
) -> dict[_Sought, tuple[Node, float]]:
    """Records may stand at different depths, as replies do. Each takes the smallest node of the same kind."""

    def kind(node: Node) -> tuple[str, ...]:
        return node.tag, *(lasting_classes(node)[:1] or [node.parent.tag if node.parent else ""])

    wanted = Counter(kind(node) for node, _ in group.values()).most_common(1)[0][0]
    taken, joined = {node for node, _ in group.values()}, dict(group)
    least = KIN_SHARE * max(score for _, score in group.values())
    for one in sought:
        if one in group and group[one][1] >= least:
            continue
        kin = [n for n, s in one.scores.items() if s >= least and n.tag == wanted[0] and kind(n) == wanted]
        kin = [
            node for node in kin if node not in taken and (node.classes or node.tag not in ("div", "span"))
        ]
        node = min(kin, key=lambda node: (-round(one.scores[node], 3), node.last - node.index), default=None)
        if node:
            joined[one] = node, one.scores[node]
            taken.add(node)
    return joined


def _lifted(division: Division) -> Division:
    """A record with one field is the row and not the cell, if each example is at the same place in its row."""
    if any(sum(map(bool, one.targets.values())) > 1 for one in division.listed):
        return division
    listed = division.listed
    while True:
        nodes = [one.unit[0] for one in listed]
        parents = [node.parent for node in nodes if node.parent and node.parent.tag not in _NOT_RECORDS]
        places = {one.scan.around.place(one.unit[0]).nth for one in listed}
        several = len(listed) > len({one.scan for one in listed})
        if len(set(parents)) < len(nodes) or len(places) > 1:
            break
        if not several and (nodes[0].tag == "tr" or {"td", "th"}.isdisjoint(nodes[0].trail[-3:])):
            break
        listed = [replace(one, unit=[parent]) for one, parent in zip(listed, parents, strict=True)]
    return replace(division, listed=listed)


_KINDS: tuple[Kind, ...] = (
    lambda scan, node: node.tag,
    lambda scan, node: (node.tag, *lasting_classes(node)[:1]),
    lambda scan, node: (node.tag, *(inner.tag for inner in scan.tree.below(node)[1:4])),
    lambda scan, node: (node.tag, len(scan.tree.children(node))),
    lambda scan, node: (node.tag, (other := scan.around.sibling(node, 1)) and other.tag),
    lambda scan, node: (node.tag, scan.tree.text_of(node)[:40].partition(":")[0]),
)


def _by_run(sought: Sequence[_Sought], scans: Sequence[Scan]) -> list[Division]:
    """Try each kind of sibling that holds a value, or comes just before one, as what starts a record."""
    found: dict[tuple[Node, ...], Division] = {}
    for parent, scan in _shared_parents(sought):
        one = next(one for one in sought if one.scan is scan and parent in one.scores)
        siblings = scan.tree.children(parent)
        rarest = min((marks for marks in one.marks if parent in marks), key=len)
        at = next((at for at, node in enumerate(siblings) if node in rarest), None)
        if at is None:
            continue
        trail = parent.trail
        parents = {
            each: [n for n in each.tree.tagged.get(parent.tag, ()) if n.trail == trail] for each in scans
        }
        for start in siblings[max(at - LEAD_IN, 0) : at + 1][::-1]:
            for kind in _KINDS:
                runs = {each: _runs(each, parents[each], kind, kind(scan, start)) for each in scans}
                if (key := tuple(unit[0] for units in runs.values() for unit in units)) not in found:
                    found[key] = _in_runs(sought, runs)
    usable = [one for key, one in found.items() if len(key) > 1 and any(len(o.unit) > 1 for o in one.listed)]
    return sorted(usable, key=lambda one: (-round(one.score, 3), sum(len(o.unit) for o in one.listed)))


def _shared_parents(sought: Sequence[_Sought]) -> Iterator[tuple[Node, Scan]]:
    """The smallest nodes that hold as much of a record as the page does."""
    seen = set()
    for one in sought[:3]:
        most = max(one.scores.values())
        parent = max(
            (node for node, score in one.scores.items() if score > most - PART), key=lambda n: len(n.trail)
        )
        if parent.trail not in seen:
            seen.add(parent.trail)
            yield parent, one.scan


def _runs(scan: Scan, parents: Sequence[Node], kind: Kind, wanted: Hashable) -> list[Unit]:
    starts = [node for parent in parents for node in scan.tree.children(parent) if kind(scan, node) == wanted]
    return scan.units(starts, run=True)


def _in_runs(sought: Sequence[_Sought], runs: Mapping[Scan, Sequence[Unit]]) -> Division:
    units = {node: unit for each in runs.values() for unit in each for node in unit}
    offers: dict[_Sought, dict[Node, float]] = {}
    for one in sought:
        offers[one] = defaultdict(float)
        for marks in one.marks:
            held = sorted(
                (weight, units[node][0].index, units[node][0])
                for node, weight in marks.items()
                if node in units
            )
            for start, weight in {start: weight for weight, _, start in held}.items():
                offers[one][start] += weight
    chosen = _assigned(offers)
    listed = [Listed(one.scan, units[start], one.targets) for one, (start, _) in chosen.items()]
    return Division(listed, sum(score for _, score in chosen.values()), runs)
