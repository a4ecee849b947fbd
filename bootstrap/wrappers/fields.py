"""Learn one field: the best rule, others that agree with it on different grounds, and a spare."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from bootstrap.wrappers.conditions import POSITIONS, Condition, Subject, conditions, exclusions
from bootstrap.wrappers.examples import Target
from bootstrap.wrappers.judging import Judge, JudgeAbove, Scope, Wanted, is_refused, is_target
from bootstrap.wrappers.layouts import Field, Keep, Values
from bootstrap.wrappers.paths import Test, TreePath
from bootstrap.wrappers.profiles import is_figure, shape
from bootstrap.wrappers.readings import is_captioned, is_container
from bootstrap.wrappers.rules import Reading, Rule
from bootstrap.wrappers.scan import Scan, Unit
from bootstrap.wrappers.search import TAG_LOOSENESS, Space, search
from bootstrap.wrappers.seeds import Seed, seeds

MOST_RULES = 3  # that vote
MOST_ENTRIES = 4  # for a field whose values no one rule finds
MOST_GUARDS = 3
CAPTIONED_CUT = 0.3  # the looseness of a rule that cuts its value after a caption
VOTER_MARGIN = 1.0  # how much more than the best rule another may cost
SLIPS = 0.07  # so small a share of the examples may be mistakes, and gets no entry of its own
ABOVE_COST = 3.0
INSIDE = 0.7  # a field with fewer of its values inside their records stands above them

Column = Mapping[Scope, Values]


@dataclass(frozen=True)
class Learned:
    fields: tuple[Field, ...]
    cost: float
    errors: int  # on the examples


@dataclass(frozen=True)
class _Choice:
    rule: Rule
    cost: float
    seed: Seed


@dataclass(frozen=True)
class _Problem:
    subject: Subject
    above: bool
    wanted: Mapping[Scope, Wanted]
    cautious: bool = False
    settled: frozenset[str] = frozenset()
    judges: dict[tuple[Reading, str], Judge | JudgeAbove] = field(default_factory=dict)


class FieldLearner:
    """Learns the fields of one way of dividing the pages into records."""

    def __init__(self, scopes: Sequence[Scope], units: Mapping[Scan, Sequence[Unit]], is_list: bool) -> None:
        self.scopes, self.units, self.is_list = scopes, units, is_list
        self.data = {
            t.text for scope in scopes for targets in (scope.targets or {}).values() for t in targets
        }
        self._shapes: dict[str, set[str]] = defaultdict(set)
        for scope in scopes:
            for name, targets in (scope.targets or {}).items():
                self._shapes[name] |= {shape(target.text) for target in targets}
        self._spaces: dict[tuple[str, bool], Space] = {}

    def learn(self, name: str) -> Learned:
        bold = self._covering(name, cautious=False)
        if not bold.errors:
            return bold
        return min(bold, self._covering(name, cautious=True), key=lambda learned: learned.errors)

    def _covering(self, name: str, cautious: bool) -> Learned:
        """Entry after entry, each for the examples that those before it left."""
        given = {scope: (scope.targets or {}).get(name) for scope in self.scopes}
        pairs = [(scope, target) for scope, targets in given.items() for target in targets or ()]
        above = sum(any(map(scope.has, target.occurrences)) for scope, target in pairs) < INSIDE * len(pairs)
        varied = len({target.text for _, target in pairs}) > 1 or (self.is_list and not above)
        problem = _Problem(
            Subject(name, self.data, varied, self._foreign_shapes(name) if self.is_list else ()),
            above,
            given,
            cautious,
        )
        entries: list[Field] = []
        cost, errors = ABOVE_COST * above, len(pairs)
        while len(entries) < MOST_ENTRIES and any(problem.wanted.values()):
            if not (choices := self._choices(problem, seeds(problem.wanted, problem.subject, above))):
                break
            several = any(len(targets or ()) > 1 for targets in problem.wanted.values())
            keeps: list[Keep] = ["all"] if several else ["neighbours", "first"]
            options = [Field(name, (choices[0].rule,), keep=keep, above=above) for keep in keeps]
            counts = [self._errors([*entries, option], given) for option in options]
            if entries and errors - min(counts) <= SLIPS * len(pairs):
                break
            errors, cost = min(counts), cost + choices[0].cost
            found = self._values(entry := options[counts.index(errors)])
            entries.append(_spaced(self._seconded(entry, choices, problem, found), found, given))
            left = {
                scope: targets and tuple(t for t in targets if not _has(found[scope], t, scope))
                for scope, targets in problem.wanted.items()
            }
            settled = problem.settled | {match.value for matches in found.values() for match in matches}
            problem = _Problem(problem.subject, above, left, cautious, settled)
        return Learned(tuple(entries), cost, errors)

    def _choices(
        self, problem: _Problem, starts: Iterable[Seed], allowed: Callable[[Condition], bool] = bool
    ) -> list[_Choice]:
        """The best rule from each seed, the best first."""
        found = []
        for seed in starts:
            space = self._space(seed.node.tag, problem.above)
            if (key := (seed.reading, seed.node.tag)) not in problem.judges:
                given = space, seed.reading, problem.subject.name, problem.wanted
                problem.judges[key] = (
                    JudgeAbove(*given) if problem.above else Judge(*given, problem.settled, problem.cautious)
                )
            judge = problem.judges[key]
            offered = conditions(seed.scan, seed.node, problem.subject, self.is_list and not problem.above)
            looseness = 1.0
            if is_captioned(seed.reading):  # which of its captions a text starts with is then of no account
                looseness = CAPTIONED_CUT
                offered = [one for one in offered if not one.test or one.test.kind != "starts"]
            best = search(space, seed.node, list(filter(allowed, offered)), judge, looseness)
            if wrong := best.mask & (judge.wrong | judge.refused):
                rivals = (space.members[bit][1] for bit in range(wrong.bit_length()) if wrong >> bit & 1)
                offered += exclusions(seed.node, list(islice(rivals, 5)))
                best = search(space, seed.node, list(filter(allowed, offered)), judge, looseness)
            path = _guarded(best.path, problem.subject.foreign)
            found.append(_Choice(Rule(**vars(seed.reading), path=path), best.cost + seed.cost, seed))
        return sorted(found, key=lambda choice: choice.cost)

    def _seconded(self, entry: Field, choices: list[_Choice], problem: _Problem, found: Column) -> Field:
        """Add rules that give just what the best one gives, on every record of the example pages."""
        texts, bound = _texts(found), choices[0].cost + VOTER_MARGIN
        echo = _Problem(problem.subject, problem.above, {s: tuple(map(Target, texts[s])) for s in found})
        starts, voters = [choice.seed for choice in choices if choice.cost < bound][:8], choices[:1]

        def agrees(rule: Rule, keep: Keep) -> bool:
            return _texts(self._values(replace(entry, rules=(rule,), keep=keep))) == texts

        def is_fresh(condition: Condition) -> bool:
            used = {test.value for voter in voters for test in voter.rule.path.tests} - {""}
            return condition.is_sure and not (condition.test and condition.test.value in used)

        while len(voters) < MOST_RULES:
            options = [one for one in self._choices(echo, starts, is_fresh) if one.cost < bound]
            # A value that the page repeats elsewhere is a better witness than another way to the same node.
            options.sort(key=lambda one: any(_overlap(one.seed, voter.seed) for voter in voters))
            new = (one for one in options if _may_vote(one, voters))
            if not (voter := next((one for one in new if agrees(one.rule, "all")), None)):
                break
            voters.append(voter)
        if (link := voters[0].seed.node).tag == "a":  # on another page the value may be no link
            holders = (one for one in choices if one.seed.node is link.parent and _may_vote(one, voters))
            voters += islice((one for one in holders if agrees(one.rule, "all")), 1)
        rules, spare = tuple(voter.rule for voter in voters), None
        if all(rule.names for rule in rules):
            nameless = self._choices(echo, starts[:4], lambda one: not (one.test and one.test.name))
            spare = next((o.rule for o in nameless if not o.rule.names and agrees(o.rule, entry.keep)), None)
        return replace(entry, rules=rules, spare=spare)

    def _foreign_shapes(self, name: str) -> list[str]:
        """The figures that other fields have, if this one has no such value."""
        own = self._shapes[name]
        others = {shape for shapes in self._shapes.values() for shape in shapes if is_figure(shape)}
        return sorted(others - own)[:MOST_GUARDS] if len(own) == 1 or not any(map(is_figure, own)) else []

    def _space(self, tag: str, above: bool) -> Space:
        if (tag, above) not in self._spaces:
            kept = {(scope.scan, scope.number) for scope in self.scopes}
            members = [
                (scan, node)
                for scan in self.units
                for node in scan.tree.tagged.get(tag, ())
                if above or (scan, scan.owners[node.index]) in kept
            ]
            self._spaces[tag, above] = Space(members, len(self.scopes), 1 if above else len(self.scopes))
        return self._spaces[tag, above]

    def _values(self, entry: Field) -> Column:
        found = {scan: entry.values(scan, units) for scan, units in self.units.items()}
        return {scope: found[scope.scan][scope.number] for scope in self.scopes}

    def _errors(self, entries: list[Field], given: Mapping[Scope, Wanted]) -> int:
        columns, errors = [self._values(entry) for entry in entries], 0
        for scope, targets in given.items():
            found = tuple(match for column in columns for match in column[scope])
            errors += sum(is_refused(match, scope, entries[0].name) for match in found)
            if targets is not None:
                errors += sum(not _has(found, target, scope) for target in targets)
                errors += len({m.value for m in found if not any(t.is_nearly(m.value) for t in targets)})
        return errors


def _may_vote(choice: _Choice, voters: Sequence[_Choice]) -> bool:
    """Only if it names the value's own node: any other rule might fill a missing field with its neighbour."""
    scan, node, steps = choice.seed.scan, choice.seed.node, choice.rule.path.steps
    if choice.rule.read != "node" or choice.rule.item or is_container(scan, node):
        return False
    # Two ways to one other place would outvote the best rule whenever that place differs.
    rivals = [voter for voter in voters if voter.seed.node is not voters[0].seed.node]
    if any(choice.rule == one.rule for one in voters) or any(
        _overlap(choice.seed, one.seed) for one in rivals
    ):
        return False
    alone = node.parent and steps[-1].child and scan.tree.text_of(node.parent) == scan.tree.text_of(node)
    tests = (test for step in steps[-2 if alone else -1 :] for test in step.tests)
    return node.tag in TAG_LOOSENESS or any(test.kind != "record" for test in tests)


def _guarded(path: TreePath, shapes: Sequence[str]) -> TreePath:
    """A path that counts siblings would take the next field's value where its own is missing. Cells stay put."""
    *parents, last = path.steps
    kinds = {test.kind for test in last.tests}
    if kinds.isdisjoint(POSITIONS) or not kinds <= {*POSITIONS, "record"} or last.tag in ("td", "th"):
        return path
    guards = (Test("like", shape, negated=True) for shape in shapes)
    return TreePath((*parents, replace(last, tests=(*last.tests, *guards))))


def _overlap(one: Seed, other: Seed) -> bool:
    return one.node.holds(other.node) or other.node.holds(one.node)


def _has(found: Values, target: Target, scope: Scope) -> bool:
    return any(is_target(target, match, scope.scan) for match in found)


def _texts(found: Column) -> dict[Scope, list[str]]:
    return {scope: [match.value for match in matches] for scope, matches in found.items()}


def _spaced(entry: Field, found: Column, given: Mapping[Scope, Wanted]) -> Field:
    """Follow the examples if they put spaces between texts that touch."""
    pairs = [
        (len(target.text.split()), len(match.value.split()))
        for scope, targets in given.items()
        for target in targets or ()
        for match in found[scope]
        if match.value in target.spellings and match.value.replace(" ", "") == target.text.replace(" ", "")
    ]
    if 2 * sum(wanted > got for wanted, got in pairs) <= len(pairs):
        return entry
    rules = tuple(replace(rule, spaced=not rule.attribute) for rule in entry.rules)
    return replace(
        entry, rules=rules, spare=entry.spare and replace(entry.spare, spaced=not entry.spare.attribute)
    )
