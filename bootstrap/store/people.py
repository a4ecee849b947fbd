"""What each person has said, whether or not another has since overridden it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bootstrap.judgments import Judgments, Question
from bootstrap.store.log import Judgment, Layer, gather

Histories = Mapping[Question | Layer, Sequence[Judgment]]


def by_person(histories: Histories) -> dict[str, Judgments]:
    """Each person's last word on each subject."""
    said: dict[str, list[Judgment]] = defaultdict(list)
    for history in histories.values():
        for who, judgment in _last_words(history).items():
            said[who].append(judgment)
    return {who: gather(said[who]) for who in sorted(said)}


def news(histories: Histories, incoming: Iterable[Judgment]) -> list[Judgment]:
    """The judgments that change what is in force, or what their author is on record as saying.

    One that only agrees with another person's is news too, or the log would hold nothing but disagreements.
    """
    offered: dict[Question | Layer, list[Judgment]] = defaultdict(list)
    for judgment in incoming:
        offered[judgment.subject].append(judgment)
    new = []
    for subject, some in offered.items():
        history = histories.get(subject, ())
        known, told = _last_words(history), _last_words(some)
        fresh = [one for who, one in told.items() if who not in known or known[who].value != one.value]
        # The last that came is to be in force, though its author may have said it before.
        overridden = _in_force([*history, *fresh]) != some[-1].value
        new += [*fresh, some[-1]] if overridden else fresh
    return new


def _last_words(history: Iterable[Judgment]) -> dict[str, Judgment]:
    """By person, the oldest first. A skip says nothing."""
    last: dict[str, Judgment] = {}
    for judgment in history:
        if judgment.value is not None:
            last.pop(judgment.who, None)
            last[judgment.who] = judgment
    return last


def _in_force(history: Sequence[Judgment]) -> object:
    return next((one.value for one in reversed(history) if one.value is not None), None)
