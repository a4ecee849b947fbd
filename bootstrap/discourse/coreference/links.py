"""The user's judgments about runs of tokens, and the mentions that they mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Ints, locate
from bootstrap.discourse.coreference.mentions import IN_NAME, Form
from bootstrap.discourse.coreference.traits import Traits
from bootstrap.language.runs import Run, as_runs


@dataclass(frozen=True)
class Link:
    first: Run
    second: Run
    same: bool


def mentions_meant(traits: Traits, runs: Sequence[Run]) -> Ints:
    """For each run, the mention that has its edges, or else its head, or else holds it; or -1."""
    start, end = as_runs(runs)
    edges, first = np.unique(traits.mentions.start << 32 | traits.mentions.end, return_index=True)
    found = np.append(first, -1)[locate(start << 32 | end, edges)]
    for row in np.flatnonzero(found < 0):
        heads = start[row] + np.flatnonzero(traits.at[start[row] : end[row]] >= 0)
        if len(heads):
            found[row] = traits.at[heads[traits.tokens.depth[heads].argmin()]]
        elif end[row] > start[row] and traits.tokens.dep[end[row] - 1] in IN_NAME:
            found[row] = traits.at[traits.tokens.head[end[row] - 1]]
    return found


def judged_pairs(traits: Traits, links: Sequence[Link]) -> tuple[Ints, Ints, Bools]:
    """The antecedent, the anaphor and the answer, in the order of the text."""
    runs = [run for link in links for run in (link.first, link.second)]
    first, second = np.sort(mentions_meant(traits, runs).reshape(-1, 2), axis=1).T
    # "I" is the anaphor even where its speaker comes after it.
    participant = np.append(traits.mentions.form == Form.PARTICIPANT, False)
    ahead = participant[first] & ~participant[second]
    first[ahead], second[ahead] = second[ahead], first[ahead]
    same = np.array([link.same for link in links], bool)
    order = np.lexsort((same, first, second))
    kept = order[((first >= 0) & (second >= 0) & (first != second))[order]]
    return first[kept], second[kept], same[kept]
