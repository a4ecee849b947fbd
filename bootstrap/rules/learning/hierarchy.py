"""Move a constraint on a phrase's class up and down the task's `[classes]`."""

from collections.abc import Callable, Iterator

from bootstrap.rules.learning.covering import Found
from bootstrap.task.spec import Task

Classes = tuple[str, ...]  # any one of them will do


def leaves(task: Task, classes: Classes) -> set[str]:
    return {leaf for name in classes for leaf in task.leaves(name) or (name,)}


def united(task: Task, *some: Classes) -> Classes:
    """The narrowest class that holds them all or, if there is none, their list."""
    listed = tuple(sorted({name for classes in some for name in classes}))
    holders = [name for name in task.narrower if leaves(task, listed) <= leaves(task, (name,))]
    if len(listed) == 1 or not holders:
        return listed
    return (min(holders, key=lambda name: len(task.leaves(name))),)


def climbed(task: Task, classes: Classes, trial: Callable[[Classes], Found]) -> Classes:
    """Go up to a broader class while that does no harm, and down to all but one of its parts where that helps."""

    def standing(option: Classes) -> tuple[float, int, int]:
        return trial(option).confidence, len(leaves(task, option)), -len(option)

    while (best := max([classes, *_moves(task, classes)], key=standing)) != classes:
        classes = best
    return classes


def _moves(task: Task, classes: Classes) -> Iterator[Classes]:
    for broad, parts in task.narrower.items():
        if broad in classes or set(parts) & set(classes):
            others = [name for name in classes if not leaves(task, (name,)) <= leaves(task, (broad,))]
            yield (*others, broad)
            for left_out in parts if len(parts) > 1 else ():
                yield (*others, *(part for part in parts if part != left_out))
