"""What was learned, as a file for rules/."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from bootstrap.errors import BootstrapError
from bootstrap.export.files import format_of, whole
from bootstrap.findings import Findings, RankedPattern
from bootstrap.pipeline.model import Model
from bootstrap.rules.learning import LEARNERS
from bootstrap.rules.learning.lesson import rules_of
from bootstrap.store import Store
from bootstrap.task.rules.files import SUFFIX
from bootstrap.task.rules.syntax import HIDDEN, Tree
from bootstrap.task.rules.writing import comment, listed, named
from bootstrap.task.spec import Task

LEAST_PRECISION = 0.5  # a pattern under this is written as a comment
LEARNED = """\
# Learned by {method}. Put this file in rules/ and run `bootstrap learn`: the results are the same.
# `forget` sets aside what the model itself finds. The number after an action is its confidence.
"""
APPROXIMATE = (
    "The model weighs vectors and contexts, which rules cannot express. These rules hold only its lexicons and "
    "its patterns for classes and slots, so they give other results. For rules that give the same, learn with "
    "a rule learner, such as --method whisk."
)
HEADER = """\
# The lexicons and patterns of the model, as rules. The model also weighs vectors and contexts,
# which rules cannot express, so these give other results. In rules/, they overrule the model
# where they match. A pattern that is wrong more often than right is left as a comment.
"""


def write_rules(store: Store, output: Path | TextIO) -> tuple[int, tuple[str, ...]]:
    """Returns how many rules there are, and what the user should know of them."""
    if isinstance(output, Path):
        format_of(output, [SUFFIX])
    with store.transaction():
        findings, task, stored = store.findings(), store.task(), store.model()
    notes: tuple[str, ...] = ()
    if (method := findings.methods.get("tagging")) in LEARNERS:
        rules = Model.load(stored).rules
        text = f"{LEARNED.format(method=method)}\n{rules.learned if rules else ''}\n"
    else:
        text, notes = HEADER + "".join(f"{line}\n" for line in _approximation(findings, task)), (APPROXIMATE,)
    if task.rules:
        notes += ("Your own rules are not in it. Files in rules/ run in the order of their names.",)
    if isinstance(output, Path):
        with whole(output) as draft:
            draft.write_text(text, encoding="utf-8", newline="\n")
    else:
        output.write(text)
    return len(rules_of(text)), notes


def _approximation(findings: Findings, task: Task) -> Iterator[str]:
    patterns = [pattern for pattern in findings.patterns if _is_frame(pattern.pattern)]
    for name in dict.fromkeys(entry.class_name for entry in findings.lexicon):
        if name.startswith(("@", HIDDEN)):
            continue
        bands = defaultdict(list)
        for entry in findings.lexicon:
            if entry.class_name == name and entry.accepted:
                bands[max(round(entry.score, 1), 0.1)].append(entry.phrase)
        yield from ("", comment(name))
        for score, phrases in sorted(bands.items(), reverse=True):
            yield listed(phrases, f"create {named(name)} {min(score, 1)}")
        yield from (
            _rule(one, one.pattern, f"create {named(name)}") for one in patterns if one.class_name == name
        )
    for event in task.events:
        yield from ("", comment(event.name))
        for slot in event.slots:
            for one in (one for one in patterns if (one.event, one.slot) == (event.name, slot.name)):
                classes = "|".join(map(named, slot.classes))
                frame = one.pattern.replace("<", f"<{named(slot.name)}: ").replace(">", f" [{classes}]>")
                yield _rule(one, frame, f"fill {named(event.name)}")


def _rule(pattern: RankedPattern, left: str, action: str) -> str:
    text = f"{left} => {action} {min(max(pattern.precision, 0.01), 1):.2f}"
    return text if pattern.precision >= LEAST_PRECISION else comment(text)


def _is_frame(pattern: str) -> bool:
    """A pattern around an odd word, such as "and/or", is none. Nor is one of the user's own rules."""
    with suppress(BootstrapError):
        (rule,) = rules_of(f"{pattern} => delete")
        return isinstance(rule.pattern, Tree) and pattern.count("<") == pattern.count(">") == 1
    return False
