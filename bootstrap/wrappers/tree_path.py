"""Learn a layout of paths and conditions on the page's tree, as in Lixto."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from bootstrap.wrappers.conditions import POSITIONS, Condition, Subject, conditions, exclusions
from bootstrap.wrappers.division import Division, divisions
from bootstrap.wrappers.examples import Lesson, Targets
from bootstrap.wrappers.fields import FieldLearner
from bootstrap.wrappers.judging import REFUSED, Scope
from bootstrap.wrappers.layouts import TreeLayout, names_of
from bootstrap.wrappers.likeness import lookalikes
from bootstrap.wrappers.naming import stem_of
from bootstrap.wrappers.page import Node
from bootstrap.wrappers.paths import TreePath
from bootstrap.wrappers.scan import Allowance, Scan, Unit
from bootstrap.wrappers.search import Mask, Space, mask_of, missed, search, strayed

MOST_UNLISTED = 60  # records of a page that help to choose among rules
MOST_NAMES = 12
COMPLETE = 0.65  # a page that lists this share of what looks like a record probably lists all of them
LEAST_COMPLETE = 5
OMITTED = 1.0  # the loss for selecting what such a page leaves out
GOOD_ENOUGH = 1.6  # the mean cost of a field, below which no other division is tried
RUN_COST = 0.5
NEARLY_ALL = 0.7  # of a record's values
LIST_SHARE = 0.25  # of a page's text


@dataclass(frozen=True)
class _Attempt:
    layout: TreeLayout
    cost: float
    errors: int


def learn_paths(type: str, lessons: Sequence[Lesson], is_list: bool | None = None) -> TreeLayout | None:
    """`is_list` says whether a page has many records. By default the examples and the pages decide."""
    scans = {Scan(lesson.given.page.tree): lesson for lesson in lessons}
    several = any(len(lesson.records) > 1 for lesson in lessons)
    if is_list or (is_list is None and (several or not _is_about_one(scans))):
        attempts: list[_Attempt] = []
        for division in divisions(scans):
            if is_list or several or _is_list(division, scans):
                attempts.append(_list(type, division, scans))
                if not attempts[-1].errors and attempts[-1].cost < GOOD_ENOUGH:
                    break
        if attempts or is_list or several:
            attempts = [attempt for attempt in attempts if attempt.layout.fields]
            return (
                _named(min(attempts, key=lambda one: (one.errors, one.cost)).layout, lessons)
                if attempts
                else None
            )
    listed = {scan.tree.nodes[0]: lesson.records[0] for scan, lesson in scans.items() if lesson.records}
    layout = _with_fields(TreeLayout(type, ()), scans, listed).layout
    return _named(layout, lessons) if layout.fields else None


def _is_about_one(scans: Mapping[Scan, Lesson]) -> bool:
    """Whether an example's value is the page's own heading."""
    for scan, lesson in scans.items():
        headings = scan.tree.tagged.get("h1", [])
        found = (o for record in lesson.records for ts in record.values() for t in ts for o in t.occurrences)
        if len(headings) == 1 and any(one.whole and headings[0].holds(one.node) for one in found):
            return True
    return False


def _is_list(division: Division, scans: Mapping[Scan, Lesson]) -> bool:
    """With one example a page: whether nearly all of it stands in one of several like units."""
    values = sum(
        len(targets) for lesson in scans.values() for one in lesson.records for targets in one.values()
    )
    if division.score < NEARLY_ALL * values:
        return False
    for one in division.listed:
        others = lookalikes(division, one.scan)
        length = sum(node.end - node.start for unit in [one.unit, *others] for node in unit)
        # Who gives several pages with one record each mostly has pages about one thing.
        if len(others) < 2 or (len(scans) > 1 and length < LIST_SHARE * len(one.scan.tree.text)):
            return False
        if not lookalikes(division, one.scan, NEARLY_ALL):
            return False
    return True


def _list(type: str, division: Division, scans: Mapping[Scan, Lesson]) -> _Attempt:
    path, spare, cost = _record_paths(type, division, scans)
    layout = TreeLayout(type, (), path, spare, run=division.runs is not None)
    attempt = _with_fields(layout, scans, {one.unit[0]: one.targets for one in division.listed})
    return replace(attempt, cost=attempt.cost + cost / 4 + RUN_COST * layout.run)


def _record_paths(
    type: str, division: Division, scans: Mapping[Scan, Lesson]
) -> tuple[TreePath, TreePath | None, float]:
    """The path of the records, a spare without names, and the cost of the first."""
    starts = {one.unit[0] for one in division.listed}
    tag = division.listed[0].unit[0].tag
    refused = {
        _record_around(lesson.given.node(number), starts)
        for lesson in scans.values()
        for number in lesson.given.refused_records
    }
    alike = {unit[0] for scan in scans for unit in lookalikes(division, scan)} - refused
    space = Space(
        [(scan, node) for scan in scans for node in scan.tree.tagged.get(tag, ())],
        len(starts | alike),
        len(scans),
    )
    bounds = {unit[0] for units in (division.runs or {}).values() for unit in units}

    def among(nodes: set[Node]) -> Mask:
        return mask_of(bit for bit, (_, node) in enumerate(space.members) if node in nodes)

    right, likely, banned = among(starts), among(alike), among(refused)
    wrong = among({node for _, node in space.members if node.start < node.end or bounds} - starts - alike)
    complete = len(starts) >= max(LEAST_COMPLETE, COMPLETE * len(starts | alike))

    @cache
    def loss(mask: Mask) -> float:
        total = missed((right & ~mask).bit_count(), len(starts)) + REFUSED * bool(mask & banned)
        total += strayed((wrong & mask).bit_count(), space.wanted)
        if complete:
            return total + OMITTED * bool(likely & mask)
        return total + missed((likely & ~mask).bit_count(), space.wanted) / 2

    data = {t.text for one in division.listed for targets in one.targets.values() for t in targets}
    subject, rivals = (
        Subject(type, data, len(scans) > 1),
        sorted(refused | alike, key=lambda n: n not in refused),
    )
    seeds = []
    for one in division.listed[:: max(len(division.listed) - 1, 1)]:
        seed = one.unit[0]
        kin = [node for _, node in space.members if node.parent is seed.parent and node not in starts | alike]
        offered = [*conditions(one.scan, seed, subject, False), *exclusions(seed, [*kin[:5], *rivals[:10]])]
        seeds.append((seed, [condition for condition in offered if _suits_records(condition, bool(bounds))]))
    best = min((search(space, seed, offered, loss) for seed, offered in seeds), key=lambda found: found.cost)
    if not best.path.names:
        return best.path, None, best.cost
    seed, offered = seeds[0]

    def difference(mask: Mask) -> float:
        lost, gained = (best.mask & ~mask).bit_count(), (mask & ~best.mask).bit_count()
        return missed(lost, space.wanted) + 2 * strayed(gained, space.wanted)

    spare = search(space, seed, [one for one in offered if not (one.test and one.test.name)], difference)
    return best.path, spare.path if spare.mask == best.mask else None, best.cost


def _record_around(node: Node, starts: set[Node]) -> Node:
    """A record that was refused while it had fewer fields may have been a smaller element then."""
    trails = {start.trail for start in starts}
    around = next((one for one in node.lineage() if one.trail in trails), node)
    return node if around in starts else around


def _suits_records(condition: Condition, run: bool) -> bool:
    """The next page has more records or fewer, with other words in them."""
    test = condition.test
    if not test or condition.level:
        return not test or test.kind != "starts"
    if test.kind in POSITIONS:
        return test.negated or (run and test.kind != "nth")
    return test.kind not in ("after", "before", "contains") and not (test.kind == "digits" and test.negated)


def _with_fields(
    layout: TreeLayout, scans: Mapping[Scan, Lesson], listed: Mapping[Node, Targets]
) -> _Attempt:
    units: dict[Scan, Sequence[Unit]] = {scan: layout.units(scan) for scan in scans}
    scopes = []
    for scan, lesson in scans.items():
        refused = defaultdict(list)
        for refusal in lesson.given.refused:
            refused[refusal.field].append(refusal.match)
        doubted = {scan.owners[lesson.given.node(one.match.node or 0).index] for one in lesson.given.refused}
        scopes += [
            Scope(scan, unit, number, listed.get(unit[0]), refused)
            for number, unit in enumerate(units[scan])
            if unit[0] in listed or number < MOST_UNLISTED or number in doubted
        ]
    records = [record for lesson in scans.values() for record in lesson.records]
    totals = Counter(name for record in records for name, targets in record.items() for _ in targets)
    placed = Counter(
        name for scope in scopes for name, targets in (scope.targets or {}).items() for _ in targets
    )
    learner = FieldLearner(scopes, units, layout.is_list)
    learned = [learner.learn(name) for name in totals if placed[name]]
    fields = tuple(entry for one in learned for entry in one.fields)
    if layout.run:  # the last run takes in whatever follows the list
        fields = tuple(replace(one, keep="first") if one.keep == "neighbours" else one for one in fields)
    own = {one.name for one in fields if not one.above}
    fewest = min((sum(bool(targets.get(name)) for name in own) for targets in listed.values()), default=1)
    # A path without names may select other things too, so more is asked of what it finds.
    least = max((fewest + (not layout.path.names)) // 2, 1) if layout.path else 1
    return _Attempt(
        replace(layout, fields=fields if own else (), least=least),
        sum(one.cost for one in learned) / max(len(learned), 1),
        sum(one.errors for one in learned) + (totals - placed).total(),
    )


def _named(layout: TreeLayout, lessons: Sequence[Lesson]) -> TreeLayout:
    """Note the names that every example page has around its values, those that the rules need first."""
    if not layout.spare and not any(one.spare for one in layout.fields):
        return layout
    paths = [*filter(None, [layout.path]), *(rule.path for one in layout.fields for rule in one.rules)]
    names, pages = [name for path in paths for name in path.names], [lesson.given.page for lesson in lessons]
    for record in layout.records(pages[0], Allowance())[:1]:
        nodes = [pages[0].tree.nodes[matches[0].node or 0] for matches in record.fields.values() if matches]
        names += [name for node in nodes for near in islice(node.lineage(), 2) for name in names_of(near)[:1]]
    shared = set.intersection(
        *({name for node in page.tree.nodes for name in names_of(node)} for page in pages)
    )
    lasting = [name for name in dict.fromkeys(names) if name in shared and stem_of(name[1:]) == name[1:]]
    return replace(layout, names=tuple(lasting[:MOST_NAMES]))
