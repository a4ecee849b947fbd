"""A beam search for the path whose conditions are least likely to fail and least likely to mislead.

The nodes that a path might select are the bits of one integer, so trying a condition is one `and`.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import NamedTuple

from bootstrap.wrappers.conditions import CONTENTS, Condition
from bootstrap.wrappers.page import Node
from bootstrap.wrappers.paths import Step, Test, TreePath
from bootstrap.wrappers.scan import Scan

BEAM = 6
MOST_CONDITIONS = 7
LEVEL_FRAGILITY = 0.08  # each parent that a path names
LEVEL_LOOSENESS = 0.85
RISK = 3.0  # the cost of a path that nothing but luck keeps from other nodes
LEAST_LOOSENESS = 0.1
TAG_LOOSENESS = {"h1": 0.25, "title": 0.4}  # a page has one of each, mostly

Mask = int
Loss = Callable[[Mask], float]
_Option = tuple[Condition, Mask, float]  # with the nodes that meet it, and its looseness


@dataclass(frozen=True)
class Found:
    path: TreePath
    cost: float  # with the loss
    mask: Mask


def mask_of(bits: Iterable[int]) -> Mask:
    flags = bytearray()
    for bit in bits:
        flags.extend(bytes(max((bit >> 3) + 1 - len(flags), 0)))
        flags[bit >> 3] |= 1 << (bit & 7)
    return int.from_bytes(flags, "little")


def missed(count: int, total: int) -> float:
    """The loss for examples that a path does not select."""
    return 1.5 + 12 * count / total if count else 0.0


def strayed(count: int, total: int) -> float:
    """The loss for wrong nodes. It grows slowly, so that a path on its way to excluding them is kept."""
    return 1.2 + 2 * math.log1p(count / total) if count else 0.0


class Space:
    """The nodes with one tag among which a path has to choose, in page order."""

    def __init__(self, members: Sequence[tuple[Scan, Node]], wanted: int, trials: int) -> None:
        """About `wanted` of them are right. A path is tried on so many records or pages, which lowers its risk."""
        self.members, self.wanted, self.risk = members, max(wanted, 1), RISK / max(trials / 3, 1) ** 0.3
        self._ancestors: list[list[Node | None]] = [[node for _, node in members]]
        self._groups: dict[int, dict[str, dict[tuple[Scan, Node], list[int]]]] = {}
        self._masks: dict[tuple[int, str, Test | None], Mask] = {}
        self._pages: dict[Scan, tuple[int, list[int]]] = {}
        for bit, (scan, node) in enumerate(members):
            self._pages.setdefault(scan, (bit, []))[1].append(node.index)

    def passing(self, level: int, tag: str, test: Test | None) -> Mask:
        """Those whose ancestor at that level passes. At level -1, any ancestor may."""
        key = level, tag, test
        if key not in self._masks:
            self._masks[key] = (
                self._inside(tag, test)
                if level < 0
                else mask_of(
                    bit
                    for (scan, node), bits in self._grouped(level)[tag].items()
                    if test is None or scan.passes(node, test)
                    for bit in bits
                )
            )
        return self._masks[key]

    def _grouped(self, level: int) -> dict[str, dict[tuple[Scan, Node], list[int]]]:
        while len(self._ancestors) <= level:
            self._ancestors.append([node and node.parent for node in self._ancestors[-1]])
        if level not in self._groups:
            groups = self._groups[level] = defaultdict(dict)
            for bit, node in enumerate(self._ancestors[level]):
                if node:
                    groups[node.tag].setdefault((self.members[bit][0], node), []).append(bit)
        return self._groups[level]

    def _inside(self, tag: str, test: Test | None) -> Mask:
        mask = 0
        for scan, (offset, numbers) in self._pages.items():
            for node in scan.select(TreePath((Step(tag, (test,) if test else ()),))):
                first, last = bisect_right(numbers, node.index), bisect_right(numbers, node.last)
                mask |= ((1 << last - first) - 1) << offset + first
        return mask


class _State(NamedTuple):
    cost: float
    chosen: tuple[Condition, ...]
    depth: int  # of the parents that it names
    ceiling: float  # the level of its far condition
    mask: Mask
    fragility: float
    looseness: float


def search(
    space: Space, seed: Node, conditions: Sequence[Condition], loss: Loss, looseness: float = 1.0
) -> Found:
    """The best path that is made of the seed's conditions. `looseness` is what a rule has without any."""
    tags = seed.trail[::-1]
    chains = [space.passing(0, seed.tag, None)]
    for level in range(1, max((one.level for one in conditions), default=0) + 1):
        chains.append(chains[-1] & space.passing(level, tags[level], None))
    options = [_option(space, one, chains) for one in conditions]
    looseness *= TAG_LOOSENESS.get(seed.tag, 1.0)
    best = _State(space.risk * looseness + loss(chains[0]), (), 0, math.inf, chains[0], 0.0, looseness)
    beam = [best]
    for _ in range(MOST_CONDITIONS):
        grown: dict[Mask, _State] = {}
        for state in beam:
            for option in options:
                new = _grown(state, option, space.risk, loss, best.cost)
                if new and (new.mask not in grown or new.cost < grown[new.mask].cost):
                    grown[new.mask] = new
        beam = sorted(grown.values(), key=lambda state: state.cost)[:BEAM]
        best = min([best, *beam[:1]], key=lambda state: state.cost)
    masks = {condition: mask for condition, mask, _ in options}
    # What the examples' texts happen to hold is demanded of others only where nothing else tells them apart.
    for idle in (one for one in best.chosen if one.test and one.test.kind in CONTENTS and not one.is_sure):
        rest = tuple(one for one in best.chosen if one is not idle)
        if reduce(and_, map(masks.__getitem__, rest), chains[best.depth]) == best.mask:
            best = best._replace(chosen=rest)
    return Found(_path(tags, best), best.cost, best.mask)


def _option(space: Space, condition: Condition, chains: list[Mask]) -> _Option:
    """A condition that many nodes meet says less than its kind promises."""
    mask = space.passing(-1 if condition.far else condition.level, condition.tag, condition.test)
    mask &= chains[0 if condition.far else condition.level]
    commonness = 1 - math.sqrt(min(space.wanted / max(mask.bit_count(), 1), 1))
    looseness = condition.trust.looseness
    return condition, mask, looseness + 0.7 * (1 - looseness) * commonness


def _grown(state: _State, option: _Option, risk: float, loss: Loss, bound: float) -> _State | None:
    condition, mask, looseness = option
    depth, ceiling, level = state.depth, state.ceiling, condition.level
    if condition.far:
        if level <= depth or ceiling < math.inf:
            return None
        ceiling = level
    elif level >= ceiling or (condition.test is None and level <= depth):
        return None
    depth = depth if condition.far else max(depth, level)
    fragility = state.fragility + condition.trust.fragility + LEVEL_FRAGILITY * (depth - state.depth)
    if fragility + risk * LEAST_LOOSENESS >= bound:
        return None
    mask &= state.mask
    if mask == state.mask and any(_echoes(condition, one) for one in state.chosen):
        return None
    looseness *= state.looseness
    risk *= max(looseness * LEVEL_LOOSENESS ** min(depth, 3), LEAST_LOOSENESS)
    chosen = (*state.chosen, condition)
    return _State(fragility + risk + loss(mask), chosen, depth, ceiling, mask, fragility, looseness)


def _echoes(one: Condition, other: Condition) -> bool:
    """Saying a thing twice makes a path no safer."""
    return one.level == other.level or bool(one.test and other.test and one.test.value == other.test.value)


def _path(tags: Sequence[str], state: _State) -> TreePath:
    steps = [Step(one.tag, (one.test,) if one.test else ()) for one in state.chosen if one.far]
    for level in range(state.depth, -1, -1):
        tests = [one.test for one in state.chosen if one.test and one.level == level and not one.far]
        tests.sort(key=lambda test: str(test).startswith(":"))
        steps.append(Step(tags[level], tuple(tests), child=level < state.depth))
    return TreePath(tuple(steps))
