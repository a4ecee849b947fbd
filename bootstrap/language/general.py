"""What is known of a language apart from any corpus: its words' stems, and how common each word is."""

from collections.abc import Sequence

import numpy as np
import Stemmer

from bootstrap.arrays import Floats

RAREST = 1e-8  # the share of running text that is assumed for a word that no list has


def stems(words: Sequence[str], language: str) -> list[str]:
    """Snowball's stems. In a language that it lacks, each word is its own."""
    try:
        return Stemmer.Stemmer(language).stemWords(words)
    except KeyError:
        return list(words)


def zipf(words: Sequence[str], language: str) -> Floats | None:
    """The log of each word's uses in a billion words of general text, if the language has a list."""
    import wordfreq

    if language not in wordfreq.available_languages():
        return None
    shares = wordfreq.get_frequency_dict(language)
    return 9 + np.log10([shares.get(word.casefold(), RAREST) for word in words])
