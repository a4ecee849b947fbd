"""Where a rule's pattern matches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Array, Floats, Ints, apart, covered, matching
from bootstrap.evidence import Marks
from bootstrap.language.contexts import NONE, Relation
from bootstrap.language.runs import heads
from bootstrap.language.tokens import Tokens
from bootstrap.rules.board import NONE_TAGGED, Board
from bootstrap.rules.phrases import Phrases
from bootstrap.rules.series import CAPTURES, END, POINTS, SKIPPED, START, SeriesMatcher
from bootstrap.task.rules.names import check_pattern
from bootstrap.task.rules.parsing import parse_query, placing, query_file
from bootstrap.task.rules.syntax import Role, Rule, Step, Tree
from bootstrap.task.rules.vetting import weight_of
from bootstrap.task.spec import Task

MOST_WAYS = 64  # of matching a tree from one word. Lists of subjects and of objects multiply.


@dataclass(frozen=True)
class Matches:
    rule: Rule
    ways: Ints  # in the columns of `series`

    def __len__(self) -> int:
        return len(self.ways)

    def __getitem__(self, rows: Array) -> "Matches":
        return Matches(self.rule, self.ways[rows])

    @property
    def start(self) -> Ints:
        return self.ways[:, START]

    @property
    def end(self) -> Ints:
        return self.ways[:, END]

    @property
    def likeness(self) -> Floats:
        total = weight_of(self.rule)
        return np.minimum(self.ways[:, POINTS] / total, 1) if total else np.ones(len(self))

    @property
    def captures(self) -> Ints:
        """Match by capture by start and end. A capture that took nothing does not end after its start."""
        return self.ways[:, CAPTURES:].reshape(len(self), (self.ways.shape[1] - CAPTURES) // 2, 2)

    def preferred(self) -> "Matches":
        """One for each start, though all of a tree's."""
        if isinstance(self.rule.pattern, Tree):
            return self
        order = np.lexsort((-self.ways[:, POINTS], self.start))
        return self[order[np.diff(self.start[order], prepend=-1) > 0]]

    def apart(self) -> "Matches":
        """Of preferred matches that overlap, the one with the shortest gaps, and then the first."""
        if isinstance(self.rule.pattern, Tree):
            return self
        found = self.preferred()
        order = np.lexsort((found.start, found.ways[:, SKIPPED], -found.ways[:, POINTS]))
        return found[apart(found.start, found.end, order)]

    def targets(self, name: str = "") -> tuple[Ints, Ints, Ints]:
        """The match, start and end of the captures with this name, or else with none, or else of whole matches."""
        names = [capture.name for capture in self.rule.captures]
        wanted = name if name in names else ""
        if wanted not in names:
            return np.arange(len(self)), self.start, self.end
        runs = self.captures[:, [one == wanted for one in names]]
        match, capture = np.nonzero(runs[..., 1] > runs[..., 0])
        return match, runs[match, capture, 0], runs[match, capture, 1]


def matches(board: Board, rule: Rule) -> Matches:
    """Every way in which the rule's pattern matches."""
    matcher, pattern = SeriesMatcher(board, rule), rule.pattern
    if pattern is None:
        return Matches(rule, np.zeros((0, CAPTURES), int))
    found = Matches(
        rule, _tree(board, matcher, pattern) if isinstance(pattern, Tree) else matcher.ways(pattern)
    )
    return found[(found.likeness >= rule.likeness) & (found.likeness > 0)]


def find(
    query: str, tokens: Tokens, task: Task, names: Sequence[str] = (), marks: Marks = NONE_TAGGED
) -> tuple[Ints, Ints]:
    """The starts and ends of what a rule's left side extracts, or of its whole matches if it has no plain <...>.

    `marks` are the phrases that [Class] finds, and their labels are positions in `names`.
    """
    rule = parse_query(query)
    with placing(query_file(query)):
        check_pattern(rule, task, names)
    _, start, end = matches(Board(tokens, task, names, marks), rule).preferred().targets()
    found = Phrases.of(tokens, (start, end))
    return found[apart(*found.runs, np.arange(len(found)))].runs


def _tree(board: Board, matcher: SeriesMatcher, tree: Tree) -> Ints:
    tokens, nodes = board.tokens, [matcher.ways(item) for item in tree.items]
    headed = [_by_head(tokens, ways) for ways in nodes]
    at = np.flatnonzero(headed[0] >= 0)[:, None]  # for each way, the head of each node so far
    for parent, link, headed_by in zip(tree.parents, tree.links, headed[1:], strict=True):
        source, target = _links(board, matcher, link)
        known = np.flatnonzero(headed_by[target] >= 0)
        known = known[np.argsort(source[known], kind="stable")]
        known = known[_early(source[known])]
        way, pair = matching(at[:, parent], source[known])
        at = np.column_stack([at[way], target[known[pair]]])
        at = at[_early(at[:, 0])]
    parts = np.stack(
        [ways[row[at[:, node]]] for node, (ways, row) in enumerate(zip(nodes, headed, strict=True))]
    )
    ways = parts.max(axis=0)
    ways[:, START], ways[:, POINTS] = parts[..., START].min(axis=0), parts[..., POINTS].sum(axis=0)
    # A path may come back to where it has been, but one phrase does not fill two captures.
    starts = np.sort(ways[:, CAPTURES::2], axis=1)
    ways = ways[~((starts[:, 1:] == starts[:, :-1]) & (starts[:, 1:] >= 0)).any(axis=1)]
    return ways[np.argsort(ways[:, START], kind="stable")]


def _early(ordered: Ints) -> Array:
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered) < MOST_WAYS


def _by_head(tokens: Tokens, ways: Ints) -> Ints:
    """For each token, the longest way that it heads, or -1."""
    order = np.argsort(ways[:, START] - ways[:, END], kind="stable")
    head, first = np.unique(heads(tokens.depth, ways[order, START], ways[order, END]), return_index=True)
    found = np.full(tokens.size, -1)
    found[head] = order[first]
    return found


def _links(board: Board, matcher: SeriesMatcher, link: Step | Role) -> tuple[Ints, Ints]:
    tokens = board.tokens
    if isinstance(link, Step):
        below = np.flatnonzero(tokens.dep.isin(link.dep))
        return (below, tokens.head[below]) if link.up else (tokens.head[below], below)
    contexts = board.text.contexts
    found = contexts.relation == Relation[link.relation]
    if link.marker:
        markers = matcher.ways(link.marker)
        found &= (contexts.marker != NONE) & covered(tokens.size, markers[:, START], markers[:, END])[
            contexts.marker
        ]
    return contexts.governor[found], contexts.argument[found]
