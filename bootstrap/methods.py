"""The names that `learn --method` takes."""

from collections.abc import Iterable
from dataclasses import dataclass

from bootstrap.errors import BootstrapError

AUTO = "auto"


@dataclass(frozen=True)
class Method:
    stage: str
    name: str
    summary: str
    source: str = ""


METHODS = (
    Method(
        "relevance", AUTO, "Document vectors, triggers and naive Bayes with EM, cut at the estimated share."
    ),
    Method("relevance", "naive-bayes", "Multinomial naive Bayes on the labels alone.", "Nigam et al. 2000"),
    Method("relevance", "nb-em", "Naive Bayes, then EM over unlabelled documents.", "Nigam et al. 2000"),
    Method(
        "lexicon", AUTO, "Self-training on patterns, spelling and vectors, against found negative classes."
    ),
    Method("lexicon", "mutual", "Adds all that the best pattern extracts.", "Riloff and Jones 1999"),
    Method("lexicon", "meta", "Restarts `mutual`, keeping its five best phrases.", "Riloff and Jones 1999"),
    Method("lexicon", "basilisk", "Judges a phrase by all of its patterns.", "Thelen and Riloff 2002"),
    Method("patterns", AUTO, "ExDisco from the triggers and the filter, and more triggers by likeness."),
    Method("patterns", "autoslog", "One pattern for each filler that you have labelled.", "Riloff 1993"),
    Method("patterns", "autoslog-ts", "Ranks every pattern by the relevant documents.", "Riloff 1996"),
    Method("patterns", "exdisco", "Grows event patterns and relevant documents.", "Yangarber et al. 2000"),
    Method("patterns", "qdie", "Ranks the subtrees of retrieved documents by TF-IDF.", "Sudo et al. 2003"),
    Method("tagging", AUTO, "Mentions in context, from the lexicons; with mark-up, stacked under a CRF."),
    Method("tagging", "lookup", "The lexicon's longest matches."),
    Method("tagging", "hmm", "Each class generates words, backing off to their forms.", "Bikel et al. 1997"),
    Method("tagging", "hmm-em", "`hmm`, then EM over the text that is not marked.", "Merialdo 1994"),
    Method(
        "tagging", "maxent", "Classifies each token, with other taggers as features.", "Borthwick et al. 1998"
    ),
    Method("tagging", "memm", "`maxent`, given the state of the token before.", "McCallum et al. 2000"),
    Method("tagging", "crf", "A linear-chain conditional random field.", "Lafferty et al. 2001"),
    Method("tagging", "tree", "A decision tree gives each token's chances.", "Sekine et al. 1998"),
    Method("tagging", "brill", "A sequence of rules, each removing the most error.", "Day et al. 1997"),
    Method("tagging", "whisk", "Rules grown from one example; multi-slot.", "Soderland 1999"),
    Method("tagging", "grid", "Rules grown from what all examples share most.", "Xiao et al. 2003"),
    Method("tagging", "srv", "Relational rules vote with rote and naive Bayes.", "Freitag 1998"),
    Method("tagging", "rapier", "Rules that generalise examples least.", "Califf and Mooney 1999"),
    Method("tagging", "crystal", "Unifies similar rules while errors are few.", "Soderland et al. 1995"),
    Method("tagging", "palka", "Rules whose classes move along the hierarchy.", "Kim and Moldovan 1995"),
    Method("tagging", "liep", "Rules from the syntactic paths between fillers.", "Huffman 1995"),
    Method("tagging", "hasten", "The nearest stored example, by weighted likeness.", "Krupka 1995"),
    Method("coreference", AUTO, "The sieve, corrected by the user's answers."),
    Method("coreference", "sieve", "Rules for names, heads, apposition and pronouns.", "Lee et al. 2013"),
    Method(
        "coreference", "resolve", "A decision tree over pairs, from answers.", "McCarthy and Lehnert 1995"
    ),
    Method("merging", AUTO, "Weighs what partial templates share, and merges the likeliest first."),
    Method("merging", "unify", "Merges partial templates that do not conflict.", "Hobbs et al. 1997"),
    Method("merging", "wrap-up", "A decision tree decides each merge.", "Soderland and Lehnert 1994"),
    Method("merging", "kehler", "The likeliest partition, from pairwise probabilities.", "Kehler 1997"),
    Method("terms", AUTO, "Contrast with general language, topic and wholeness, with a cut of its own."),
    Method("terms", "c-value", "Length and frequency, less the uses in longer terms.", "Frantzi et al. 2000"),
    Method("terms", "nc-value", "C-value, and the words that stand beside terms.", "Frantzi et al. 2000"),
)
WRAPPER_METHODS = (  # for `wrap learn`
    Method("wrappers", AUTO, "`tree-path`, unless `hlrt` gives back far more of the examples."),
    Method("wrappers", "lr", "A left and a right delimiter for each field.", "Kushmerick et al. 1997"),
    Method("wrappers", "hlrt", "The same, between a head and a tail.", "Kushmerick et al. 1997"),
    Method("wrappers", "tree-path", "Paths and conditions on the page's tree.", "Baumgartner et al. 2001"),
    Method("wrappers", "roadrunner", "Compares pages, with no examples.", "Crescenzi et al. 2001"),
)


def choose(names: Iterable[str]) -> dict[str, str]:
    """Give each stage its method: the one named, or the default."""
    stages = {method.name: method.stage for method in METHODS if method.name != AUTO}
    chosen = dict.fromkeys(stages.values(), AUTO)
    for name in names:
        if name == AUTO:
            continue
        if name not in stages:
            raise BootstrapError(f"There is no method called {name!r}. Choose from: {', '.join(stages)}.")
        stage = stages[name]
        if chosen[stage] not in (AUTO, name):
            raise BootstrapError(
                f"{chosen[stage]!r} and {name!r} are both {stage} methods. Name one of them."
            )
        chosen[stage] = name
    return chosen
