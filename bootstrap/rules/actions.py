"""Run rules in order. Each sees what those before it made."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from scipy.special import expit

from bootstrap.arrays import Ints, apart, covered, locate
from bootstrap.language.runs import heads
from bootstrap.rules.board import NONE_TAGGED, Board, Capturing, Filling, Tagged
from bootstrap.rules.matcher import Matches, matches
from bootstrap.rules.phrases import key_of
from bootstrap.rules.votes import Votes
from bootstrap.task.rules.syntax import HIDDEN, Action, Rule


def run(board: Board, rules: Iterable[Rule]) -> None:
    """These rules beat whatever is on the board, and have hidden classes of their own."""
    board.settled, board.hidden, board.votes = len(board.rules), {}, {}
    for rule in rules:
        apply(board, rule)


def apply(board: Board, rule: Rule) -> None:
    found = matches(board, rule)
    board.rules.append(rule)
    board.counts.append(len(found.preferred()))
    for action in rule.actions:
        _ACTIONS[action.verb](board, action, found)


def _new(board: Board, action: Action, found: Matches) -> Tagged:
    match, start, end = found.targets(action.name)
    label = board.names.index(action.name)
    return Tagged.of(start, end, label, action.amount * found.likeness[match], len(board.rules) - 1)


def _create(board: Board, action: Action, found: Matches) -> None:
    if action.name.startswith(HIDDEN):
        _, start, end = found.preferred().targets(action.name)
        chosen = apart(start, end, np.lexsort((-end, start)))
        board.hide(action.name, start[chosen], end[chosen])
    else:
        board.put(_new(board, action, found.preferred()), yielding=True)


def _propose(board: Board, action: Action, found: Matches) -> None:
    board.hide(action.name, *found.targets(action.name)[1:])


def _aimed_at(board: Board, action: Action, found: Matches) -> tuple[Matches, Ints, Tagged]:
    """The phrases within the rule's targets, or that its earlier actions moved, each with its match and row."""
    found, own = found.preferred(), len(board.rules) - 1
    match, start, end = found.targets(action.name if action.verb == "relabel" else "")
    target, rows = board.tagged.overlapping(start, end)
    near = board.tagged[rows]
    within = ((start[target] <= near.start) & (near.end <= end[target])) | (near.rule == own)
    return found[match[target[within]]], rows[within], replace(near[within], rule=np.full(within.sum(), own))


def _expand(board: Board, action: Action, found: Matches) -> None:
    found, _, phrases = _aimed_at(board, action, found)
    start, end, lines = phrases.start, phrases.end, np.flatnonzero(board.tokens.opens_block)
    if action.name == "left":
        start = np.maximum(start - int(action.amount), lines[np.searchsorted(lines, start, side="right") - 1])
    elif action.name == "right":
        end = np.minimum(end + int(action.amount), lines[np.searchsorted(lines, end)])
    else:
        start, end = np.minimum(start, found.start), np.maximum(end, found.end)
    board.put(replace(phrases, start=start, end=end))


def _shrink(board: Board, action: Action, found: Matches) -> None:
    _, _, phrases = _aimed_at(board, action, found)
    left, right = (int(action.amount) * (action.name == side) for side in ("left", "right"))
    shrunk = replace(phrases, start=phrases.start + left, end=phrases.end - right)
    board.put(shrunk[shrunk.start < shrunk.end])


def _relabel(board: Board, action: Action, found: Matches) -> None:
    found, _, phrases = _aimed_at(board, action, found)
    label = np.full(len(found), board.names.index(action.name))
    board.put(replace(phrases, label=label, confidence=action.amount * found.likeness))


def _delete(board: Board, action: Action, found: Matches) -> None:
    board.remove(_aimed_at(board, action, found)[1])
    board.erased |= covered(board.tokens.size, *found.preferred().targets()[1:])


def _vote(board: Board, action: Action, found: Matches) -> None:
    votes = _new(board, action, found)
    tally = board.votes.setdefault(board.names.index(action.name), Votes())
    tally.add(votes.start, votes.end, votes.confidence, len(board.rules) - 1)


def _elect(board: Board, action: Action, found: Matches) -> None:
    elected = [NONE_TAGGED]
    while board.votes:
        label, votes = board.votes.popitem()
        start, end, totals, backers = votes.winners()
        elected.append(Tagged.of(start, end, label, expit(totals), backers))
    board.put(Tagged.joined(elected), yielding=True)


def _fill(board: Board, action: Action, found: Matches) -> None:
    """A filler that is a tagged phrase is no surer than that phrase."""
    found, tagged = found.apart(), board.tagged
    slots = {slot.name for event in board.task.events if event.name == action.name for slot in event.slots}
    names, runs = [str(capture.name) for capture in found.rule.captures], found.captures
    own = locate(key_of(runs[..., 0], runs[..., 1]), key_of(tagged.start, tagged.end))
    confidence = action.amount * found.likeness[:, None] * np.append(tagged.confidence, 1)[own]
    tops = heads(board.tokens.depth, found.start, found.end)
    for head, captured, chances in zip(tops.tolist(), runs.tolist(), confidence.tolist(), strict=True):
        fills = tuple(
            Capturing(name, start, end, chance)
            for name, (start, end), chance in zip(names, captured, chances, strict=True)
            if name in slots and start < end
        )
        if fills:
            board.fillings.append(Filling(action.name, len(board.rules) - 1, head, fills))


def _forget(board: Board, action: Action, found: Matches) -> None:
    names, tagged = list(map(str, action.names)), board.tagged
    board.forgotten.update(names)
    board.remove(np.isin(tagged.label, board.labels(names)) & (tagged.rule < board.settled))
    board.fillings = [one for one in board.fillings if one.event not in names or one.rule >= board.settled]


_ACTIONS: dict[str, Callable[[Board, Action, Matches], None]] = {
    "create": _create,
    "expand": _expand,
    "shrink": _shrink,
    "relabel": _relabel,
    "delete": _delete,
    "fill": _fill,
    "propose": _propose,
    "vote": _vote,
    "elect": _elect,
    "forget": _forget,
}
