"""The schedule: which stage runs when, and what evidence it is handed.

The steps are `classes`, `rules`, `events` and `slots`, in that order. `learning` fits them to make a `model`,
`extraction` applies one, and both end in an `outcome`. `discovering` needs no model.
"""

from bootstrap.pipeline.extraction import extract
from bootstrap.pipeline.learning import Learned, learn

__all__ = ["Learned", "extract", "learn"]
