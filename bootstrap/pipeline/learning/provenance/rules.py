"""Each rule that made a span or a filler, and the user's rules that did nothing."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bootstrap.findings import RankedPattern
from bootstrap.language.index import EXAMPLES
from bootstrap.pipeline.learning.run import Run
from bootstrap.rules.board import MODEL

MOST_NAMED = 5


def rule_patterns(run: Run) -> Iterator[RankedPattern]:
    if not (ruled := run.outcome.ruled):
        return
    board, tagged = ruled.board, ruled.board.tagged
    made: dict[tuple[int, str | None, str | None], list[tuple[int, int, float]]] = defaultdict(list)
    columns = (tagged.rule, tagged.label, tagged.start, tagged.end, tagged.confidence)
    for rule, label, start, end, confidence in zip(*(column.tolist() for column in columns), strict=True):
        if rule != MODEL:
            made[rule, board.names[label], None].append((start, end, confidence))
    for filling in board.fillings:
        made[filling.rule, None, filling.event] += [(f.start, f.end, f.confidence) for f in filling.fills[:1]]
    for (rule, class_name, event), runs in sorted(made.items(), key=lambda pair: -len(pair[1])):
        learned, precision = rule < ruled.learned, float(np.mean([confidence for *_, confidence in runs]))
        yield RankedPattern(
            board.rules[rule].text,
            precision * float(np.log2(len(runs))),
            run.methods["tagging"] if learned else board.rules[rule].place,
            int(learned),
            len(runs),
            precision,
            class_name,
            event,
            source="learned" if learned else "user",
            examples=tuple(
                board.tokens.passage(*one[:2]) for one in runs[:: 1 + (len(runs) - 1) // EXAMPLES]
            ),
        )


def rule_advice(run: Run) -> Iterator[str]:
    if not (ruled := run.outcome.ruled):
        return
    own = list(zip(ruled.board.rules, ruled.board.counts, strict=True))[ruled.learned :]
    if idle := [rule.place for rule, count in own if rule.pattern and not count]:
        more = f", and {len(idle) - MOST_NAMED:,} more" if len(idle) > MOST_NAMED else ""
        subject = "This rule matches" if len(idle) == 1 else "These rules match"
        yield f"{subject} nothing in the corpus: {', '.join(idle[:MOST_NAMED])}{more}."
