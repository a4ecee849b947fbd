"""GRID (Xiao, Chua and Liu 2003): grow each rule from what is commonest around all the uncovered examples."""

from collections.abc import Iterator

import numpy as np

from bootstrap.arrays import Bools
from bootstrap.rules.learning.covering import Found, cover
from bootstrap.rules.learning.lesson import Lesson
from bootstrap.rules.learning.table import Table
from bootstrap.rules.learning.views import SYNTAX, surface

MOST_OFFERED = 250


def spans(lesson: Lesson) -> Iterator[str]:
    table = lesson.table((*surface(lesson.board.task), *SYNTAX))
    return lesson.written(table, global_rules(table))


def global_rules(table: Table) -> list[Found]:
    spent = np.zeros(len(table.examples), bool)  # covered by a rule that was tried, even if not kept

    def propose(_: int, uncovered: Bools) -> Found | None:
        left = uncovered & ~spent
        if not (offered := table.commonest(left, MOST_OFFERED)):
            return None
        found = table.found(table.specialised(offered, table.among(left), table.bad))
        spent[found.hits] = True
        return found

    return cover(len(table.examples), propose)
