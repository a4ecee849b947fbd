"""The tests that learners may put to a phrase. A view is a test without its value."""

from bootstrap.task.rules.syntax import CHUNKS, Test
from bootstrap.task.spec import BUILT_IN_CLASSES, Task

Views = tuple[Test, ...]


def views(keys: str) -> Views:
    """A view that has a value asks yes or no."""
    parts = (key.partition("=") for key in keys.split())
    return tuple(
        Test(tuple(key.split(".")[:-1]), key.split(".")[-1], (value,) if value else ())
        for key, _, value in parts
    )


# Where two tests do equally well, the earlier is kept, so the more general come first.
FILLER = views(
    """every.case every.entity every.pos first.case last.case first.entity last.entity first.tag last.tag length
    first.shape last.shape last.suffix first.lower last.lower"""
)
BEFORE = views(
    """before.case=title before.case before.pos before.entity before.shape before.lower first.line
    before.before.case before.before.pos before.before.lower before.before.before.lower"""
)
AFTER = views(
    """after.case=title after.case after.pos after.entity after.shape after.lower
    after.after.case after.after.pos after.after.lower"""
)
SYNTAX = views("dep role lemma head.pos head.lemma")
RELATIONS = views("head.dep head.head.lemma head.entity first.after.lower last.before.lower")


def kinds(task: Task) -> Views:
    """Whether a phrase is one of the parser's groups, of a built-in class, or of a class made only of those."""
    broad = [name for name in task.narrower if set(task.leaves(name)) <= set(BUILT_IN_CLASSES)]
    return tuple(
        Test((), "is", (name,)) for name in (*broad, *BUILT_IN_CLASSES, *CHUNKS) if name != "@verb_group"
    )


def surface(task: Task) -> Views:
    return (*kinds(task), *FILLER, *BEFORE, *AFTER)
