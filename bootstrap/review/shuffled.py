"""The queue's candidates in random order: the baseline that its choices are measured against."""

import random
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from bootstrap.pipeline.learning.run import Run
from bootstrap.review.askers import ASKERS
from bootstrap.review.live import Live
from bootstrap.review.orders import Listed


class Shuffled(Listed):
    """Every candidate is as likely as any other, whatever its kind. Nothing is refitted between questions."""

    def __init__(self, run: Run, kinds: Sequence[str], seed: int) -> None:
        with threadpool_limits(limits=1):
            live = Live(run)
            questions = [one.question for kind in sorted(kinds) for one in ASKERS[kind](live, run.judgments)]
        random.Random(seed).shuffle(questions)
        super().__init__(questions)
