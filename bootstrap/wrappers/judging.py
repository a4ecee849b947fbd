"""How well the nodes that a path selects would serve as one field's values."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bootstrap.wrappers.examples import Target, Targets
from bootstrap.wrappers.finding import Occurrence
from bootstrap.wrappers.naming import lasting_classes
from bootstrap.wrappers.page import Node
from bootstrap.wrappers.profiles import is_figure
from bootstrap.wrappers.rules import Match, Reading
from bootstrap.wrappers.scan import Scan, Unit, shape_of
from bootstrap.wrappers.search import Mask, Space, mask_of, missed, strayed
from bootstrap.wrappers.surroundings import COLONS

ONLY_FIRST = 1.3  # the loss where wrong nodes follow the right one, so that only the first can be kept
UNFILLED = 1.5  # where no record without an example gets a value
OVERFILLED = 1.5  # where all of them get more than any example has, and of another kind
SUSPECT = 3.0  # where all of them get a node of a kind that the examples only ever refuse
REFUSED = 20.0
CAUTION = 0.4

Wanted = tuple[Target, ...] | None  # None where nothing is known


@dataclass(frozen=True, eq=False)
class Scope:
    """One record of an example page, or the whole page."""

    scan: Scan
    unit: Unit
    number: int  # among the records that the scan has marked
    targets: Targets | None = None  # None if the user did not list it
    refused: Mapping[str, Sequence[Match]] = field(default_factory=dict)

    def holds(self, node: Node) -> bool:
        return self.scan.owners[node.index] == self.number

    def has(self, found: Occurrence) -> bool:
        """A value may span the siblings of a run, and is then held by their parent."""
        first = self.unit[0]
        spans = found.node is first.parent and not found.attribute
        return first.start <= found.start < self.unit[-1].end if spans else self.holds(found.node)


def is_target(target: Target, match: Match, scan: Scan) -> bool:
    if match.value not in target.spellings:
        return False
    node = scan.tree.nodes[match.node or 0]
    return target.pin is None or target.pin.holds(node) or node.holds(target.pin)


def is_refused(match: Match, scope: Scope, name: str) -> bool:
    tree = scope.scan.tree
    return any(match.extent(tree) == refusal.extent(tree) for refusal in scope.refused.get(name, ()))


class Judge:
    """The loss of each set of nodes, for a field that stands inside its records."""

    def __init__(
        self,
        space: Space,
        reading: Reading,
        name: str,
        wanted: Mapping[Scope, Wanted],
        settled: Collection[str],
        cautious: bool,
    ) -> None:
        """`settled` are values that another rule of the field finds, which are neither right nor wrong.

        A `cautious` judge would rather leave values to another rule than take a wrong one.
        """
        self.cautious = cautious
        scopes = {(scope.scan, scope.number): scope for scope in wanted}
        hits: dict[tuple[Scope, int], list[int]] = defaultdict(list)
        filled: dict[Scope, list[int]] = defaultdict(list)
        wrong, refused, surplus = list[int](), list[int](), list[int]()
        for bit, (scan, node) in enumerate(space.members):
            if not (matches := reading.matches(scan, node)):
                continue
            scope = scopes[scan, scan.owners[node.index] or 0]
            filled[scope].append(bit)
            if scope.refused and any(is_refused(match, scope, name) for match in matches):
                refused.append(bit)
            if (targets := wanted[scope]) is None:
                others = (t for targets in (scope.targets or {}).values() for t in targets)
                if any(match.value in other.spellings for other in others for match in matches):
                    wrong.append(bit)
                continue
            right = [n for n, t in enumerate(targets) for match in matches if is_target(t, match, scan)]
            for number in right:
                hits[scope, number].append(bit)
            if any(
                m.value not in settled and not any(t.is_nearly(m.value) for t in targets) for m in matches
            ):
                (surplus if right else wrong).append(bit)
        self.total = max(sum(len(targets or ()) for targets in wanted.values()), 1)
        self.most = max(len(targets or ()) for targets in wanted.values())
        self.hits = [mask_of(bits) for bits in hits.values()]
        self.right = mask_of(bit for bits in hits.values() for bit in bits) & ~mask_of(surplus)
        self.wrong, self.refused = mask_of([*wrong, *surplus]), mask_of(refused)
        self.listed = [mask_of(bits) for scope, bits in filled.items() if wanted[scope] is not None]
        unlisted = [scope for scope, targets in wanted.items() if targets is None and scope.targets is None]
        self.unlisted = [mask_of(filled[scope]) for scope in unlisted]
        unknown = [bit for scope, bits in filled.items() if wanted[scope] is None for bit in bits]
        self.trusted, self.suspect = _by_kind(
            space, [bit for bits in hits.values() for bit in bits], wrong, unknown
        )
        self._losses: dict[Mask, float] = {}

    def __call__(self, mask: Mask) -> float:
        if mask not in self._losses:
            self._losses[mask] = self._loss(mask)
        return self._losses[mask]

    def _loss(self, mask: Mask) -> float:
        loss = missed(self.total - sum(1 for hit in self.hits if hit & mask), self.total)
        loss *= CAUTION if self.cautious else 1
        loss += REFUSED * bool(mask & self.refused)
        if strays := (mask & self.wrong).bit_count():
            firsts = (inside & -inside for scope in self.listed if (inside := scope & mask))
            only_first = self.most == 1 and all(first & self.right for first in firsts)
            full = strayed(strays, self.total) / (CAUTION if self.cautious else 1)
            loss += ONLY_FIRST + 0.2 * math.log1p(strays / self.total) if only_first else full
        if suspects := (mask & self.suspect).bit_count():
            loss += 0.5 + SUSPECT * min(suspects / max(len(self.unlisted), 1), 1)
        if self.unlisted:
            taken = [scope & mask & ~self.suspect for scope in self.unlisted]
            overfilled = sum(one.bit_count() > self.most and bool(one & ~self.trusted) for one in taken)
            loss += (UNFILLED * taken.count(0) + OVERFILLED * overfilled) / len(taken)
        return loss


class JudgeAbove:
    """The loss for a field that records share, where each takes the last match before its end."""

    def __init__(self, space: Space, reading: Reading, name: str, wanted: Mapping[Scope, Wanted]) -> None:
        read = [
            (bit, scan, node, reading.matches(scan, node)) for bit, (scan, node) in enumerate(space.members)
        ]
        self.cases, self.wrong, self.refused = [], 0, 0
        for scope, targets in wanted.items():
            own = [(bit, node, found) for bit, scan, node, found in read if found and scan is scope.scan]
            if scope.refused:
                self.refused |= mask_of(bit for bit, _, found in own if is_refused(found[0], scope, name))
            if targets:
                earlier = mask_of(bit for bit, node, _ in own if node.index <= scope.unit[-1].last)
                right = mask_of(bit for bit, _, found in own if is_target(targets[0], found[0], scope.scan))
                self.cases.append((mask_of(bit for bit, *_ in own), earlier, right))

    def __call__(self, mask: Mask) -> float:
        absent = shadowed = 0
        for page, earlier, right in self.cases:
            taken = 1 << (mask & earlier).bit_length() >> 1 or mask & page & -(mask & page)
            absent += not mask & right
            shadowed += not taken & right
        total = max(len(self.cases), 1)
        return missed(absent, total) + 2 * strayed(shadowed, total) + REFUSED * bool(mask & self.refused)


def _by_kind(space: Space, right: list[int], wrong: list[int], unknown: list[int]) -> tuple[Mask, Mask]:
    """Among the nodes of records without examples, those that look only like right nodes, and like wrong ones."""
    if not unknown:
        return 0, 0
    kinds = {bit: _kind(*space.members[bit]) for bit in (*right, *wrong, *unknown)}
    good, bad = {kinds[bit] for bit in right}, {kinds[bit] for bit in wrong}
    trusted, shunned = good - bad, bad - good
    return mask_of(b for b in unknown if kinds[b] in trusted), mask_of(
        b for b in unknown if kinds[b] in shunned
    )


def _kind(scan: Scan, node: Node) -> tuple[object, ...]:
    caption = scan.around.caption(scan.around.heading(node))
    named = node if node.classes else node.parent or node
    figure = is_figure(shape_of(scan, node))
    return named.tag, *lasting_classes(named)[:1], caption.endswith(COLONS) and caption, figure
