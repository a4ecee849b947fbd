"""Check the classes, events and slots that rules name against the task."""

from collections.abc import Collection, Iterator, Sequence

from bootstrap.phrasing import nearest
from bootstrap.task.rules.parsing import parse_rules, placing
from bootstrap.task.rules.syntax import CHUNKS, HIDDEN, NOTHING, Bracket, Mistake, Name, Rule, Words, parts
from bootstrap.task.rules.vetting import LABELLING
from bootstrap.task.spec import BUILT_IN_CLASSES, RuleFile, Task

REMEDIES = {HIDDEN: "Create it in an earlier rule, or use", "@": "Use"}  # by an unknown class's first letter


def created_classes(files: Sequence[RuleFile]) -> set[str]:
    """The classes of the output that these rules make."""
    labels = (label for file in files for rule in parse_rules(file) for label in _labels(rule))
    return {label for label in labels if not label.startswith(HIDDEN)}


def check_rules(task: Task) -> None:
    """A hidden class exists only below the first rule that makes it."""
    hidden: dict[str, None] = {}
    for file in task.rules:
        with placing(file):
            for rule in parse_rules(file):
                check_pattern(rule, task, hidden)
                _check_actions(rule, task)
                hidden |= dict.fromkeys(label for label in _labels(rule) if label.startswith(HIDDEN))


def check_pattern(rule: Rule, task: Task, others: Collection[str]) -> None:
    known = list(dict.fromkeys([*task.seeds, *task.narrower, *others, *BUILT_IN_CLASSES, *CHUNKS]))
    for part in parts(rule.pattern):
        for name in _classes(part) if isinstance(part, Bracket) else ():
            if name not in known:
                remedy = REMEDIES.get(name[:1], "Give it a file in seeds/, or use")
                raise _unknown(name, "class", known, remedy)
        for word in part.lemmas if isinstance(part, Words) else ():
            if word in known and (word.startswith(HIDDEN) or word != word.lower()):
                raise Mistake(
                    word.at, f'write [{word}] for a phrase of that class, or "{word}" for the word.'
                )


def _check_actions(rule: Rule, task: Task) -> None:
    slots = {event.name: [slot.name for slot in event.slots if slot.classes] for event in task.events}
    usable = list(_labels(rule))
    for action in rule.actions:
        if action.verb == "fill":
            if action.name not in slots:
                raise _unknown(
                    action.names[0], "event", slots, f"Add [events.{action.name}] to the task, or use"
                )
            usable += slots[action.name]
        for name in action.names if action.verb == "forget" else ():
            if name not in (known := [*task.seeds, *task.narrower, *slots]):
                raise _unknown(name, "class or event", known, "Use")
    for capture in rule.captures:
        if capture.name and capture.name not in usable:
            raise _unknown(capture.name, "slot or class of this rule's", usable, "Leave the name out, or use")


def _labels(rule: Rule) -> Iterator[str]:
    return (action.name for action in rule.actions if action.verb in LABELLING)


def _classes(bracket: Bracket) -> Iterator[str]:
    yield from bracket.classes
    for test in bracket.tests:
        if test.attribute in ("is", "class"):
            yield from (name for name in test.values if (test.attribute, name) != ("class", NOTHING))


def _unknown(name: str, kind: str, known: Collection[str], remedy: str) -> Mistake:
    return Mistake(
        name.at if isinstance(name, Name) else 0,
        f"there is no {kind} called {name!r}.{nearest(name, known)} "
        + (f"{remedy} one of: {', '.join(known)}." if known else f"{remedy.removesuffix(', or use')}."),
    )
