"""A vector for each mention that says what kind of thing it names. A phrase's is the mean of its mentions'.

Its first part is the main axes of the mention's words, spelling and neighbours. The second is the axes on
which a phrase's own words agree with its contexts (canonical correlation), since that agreement is mostly
about kind and little about topic. The third is the topic of its document.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from bootstrap.arrays import Codes, Floats, Ints, in_chunks, thinned, unit
from bootstrap.language.columns import Features, average, incidence
from bootstrap.language.contexts import Relation
from bootstrap.language.index import Index
from bootstrap.language.space import principal_axes

MAIN_AXES = 96
SHARED_AXES = 32
TOPIC_AXES = 48
TOPIC_WEIGHT = 0.6
KIND = slice(MAIN_AXES + SHARED_AXES)  # the parts that are not about topic
ENDING_AXES = 48
NEIGHBOUR_AXES = 48
GOVERNOR_AXES = 24
SHRINKAGE = 0.02  # of the largest variance, added to each
ENDING_WEIGHT, ENTITY_WEIGHT, SHAPE_WEIGHT, NEIGHBOUR_WEIGHT = 0.4, 0.55, 0.3, 0.5
MOST_PHRASES = 15_000
MOST_MENTIONS = 20  # of one phrase, when the axes are fitted
ROLES = {Relation.SUBJECT: 0, Relation.PASSIVE_SUBJECT: 1, Relation.OBJECT: 1, Relation.MARKED: 2}


@dataclass(frozen=True)
class Profiles:
    endings: Codes
    ending_axes: Floats
    labels: Codes  # the parser's entity labels
    shapes: Codes
    centre: Floats
    axes: Floats
    usual_topic: Floats

    @classmethod
    def fit(cls, index: Index) -> "Profiles":
        rows = _sample(index)
        phrases, phrase = np.unique(index.mentions.phrase[rows], return_inverse=True)
        mean = average(phrase, len(phrases))
        weight = np.log2(1 + index.mentions.frequency[phrases])

        ending, label, shape = _spellings(index, index.long_form[rows])
        endings = ending.vocabulary(3)
        ending_axes = _main_axes(mean @ ending.matrix(endings))
        nothing = np.zeros(0, np.float32)
        draft = cls(
            endings, ending_axes, label.vocabulary(1), shape.vocabulary(20), nothing, nothing, nothing
        )

        own, neighbours = (mean @ view for view in draft._views(index, rows))
        both = np.hstack([own, neighbours])
        centre, main = principal_axes(both, MAIN_AXES)
        shared = _shared_axes(
            own, np.hstack([unit(neighbours), unit(mean @ _governors(index, rows))]), weight
        )
        shared = np.pad(shared, ((0, neighbours.shape[1]), (0, 0)))
        return replace(
            draft, centre=centre, axes=np.hstack([main, shared]), usual_topic=_topics(index).mean(axis=0)
        )

    def of(self, index: Index) -> Floats:
        """Every mention's profile, to be averaged and then passed through `direction`."""
        topics = _topics(index) - self.usual_topic
        topics *= TOPIC_WEIGHT / (np.linalg.norm(topics, axis=1, keepdims=True) + 0.05)
        every = np.arange(len(index.mentions))

        def profiles(rows: slice) -> Floats:
            kind = (np.hstack(self._views(index, every[rows])) - self.centre) @ self.axes
            return np.hstack([kind, topics[index.mentions.document[rows]]], dtype=np.float32)

        return in_chunks(profiles, len(every))

    def _views(self, index: Index, rows: Ints) -> tuple[Floats, Floats]:
        """What a mention is, and what stands beside it. An abbreviation is its long form."""
        mentions, vectors, meant = index.mentions, index.vectors, index.long_form[rows]
        ending, label, shape = _spellings(index, meant)
        own = [
            vectors[mentions.end[meant] - 1],
            index.mean_vectors(meant),
            ENDING_WEIGHT * unit(ending.matrix(self.endings) @ self.ending_axes),
            ENTITY_WEIGHT * label.matrix(self.labels).toarray(),
            SHAPE_WEIGHT * shape.matrix(self.shapes).toarray(),
        ]
        return np.hstack(own), NEIGHBOUR_WEIGHT * np.hstack(index.neighbours(rows, NEIGHBOUR_AXES))


def direction(profiles: Floats) -> Floats:
    """Scale the first two parts to count the same, and to make a unit vector together."""
    halves = unit(profiles[:, :MAIN_AXES]), unit(profiles[:, MAIN_AXES : KIND.stop])
    return np.hstack([*(half * np.float32(0.5**0.5) for half in halves), profiles[:, KIND.stop :]])


def _topics(index: Index) -> Floats:
    tokens = index.tokens
    content = np.flatnonzero(~tokens.stop_word & tokens.pos.isin("NOUN", "VERB", "ADJ"))
    words = incidence(tokens.document[content], content, (len(tokens.documents), tokens.size))
    return unit((words @ index.vectors)[:, :TOPIC_AXES])


def _sample(index: Index) -> Ints:
    """A few mentions each of the phrases that stand alone."""
    rows = np.flatnonzero(index.whole)
    phrases = np.unique(index.mentions.phrase[rows])
    rows = rows[np.isin(index.mentions.phrase[rows], thinned(phrases, MOST_PHRASES))]
    rows = rows[np.argsort(index.mentions.phrase[rows], kind="stable")]
    phrase = index.mentions.phrase[rows]
    rank = np.arange(len(rows)) - np.searchsorted(phrase, phrase)
    return rows[rank % (1 + np.bincount(phrase)[phrase] // MOST_MENTIONS) == 0]


def _spellings(index: Index, rows: Ints) -> tuple[Features, Features, Features]:
    last, head = index.mentions.end[rows] - 1, index.mentions.head[rows]
    ending, label, shape = Features(len(rows)), Features(len(rows)), Features(len(rows))
    for size, affixes in enumerate(index.tokens.affixes):
        ending.add(f"affix {size}", affixes[last])
    label.add("entity", index.tokens.entity.codes[head])
    shape.add("shape", index.tokens.shape.codes[head])
    shape.add("kind", index.kinds[head])
    return ending, label, shape


def _governors(index: Index, rows: Ints) -> Floats:
    """The vectors of the words that govern each mention, set apart by role."""
    contexts, size = index.contexts, index.tokens.size
    role = np.array([ROLES.get(relation, 3 + (relation > Relation.MODIFIER)) for relation in Relation])
    links = [np.flatnonzero(role[contexts.relation] == one) for one in np.unique(role)]
    governors = [incidence(contexts.argument[k], contexts.governor[k], (size, size)) for k in links]
    short = np.ascontiguousarray(index.vectors[:, :GOVERNOR_AXES])
    return np.hstack([of[index.mentions.head[rows]] @ short for of in governors])


def _main_axes(matrix: csr_array) -> Floats:
    if min(matrix.shape) <= 2 * ENDING_AXES:
        return principal_axes(matrix.toarray(), ENDING_AXES)[1]
    _, strength, axes = svds(matrix, ENDING_AXES, tol=1e-2, v0=np.ones(min(matrix.shape), np.float32))
    return (axes.T / np.sqrt(np.maximum(strength, 1e-3))).astype(np.float32)


def _shared_axes(own: Floats, context: Floats, weight: Floats) -> Floats:
    weight = (weight / max(weight.sum(), 1e-9)).astype(np.float32)[:, None]
    own, context = (view - (weight * view).sum(axis=0) for view in (own, context))

    def whitener(view: Floats) -> Floats:
        variance, axes = np.linalg.eigh(((view * weight).T @ view).astype(float))
        # With few phrases, chance agreement is large, and more shrinkage keeps it out.
        shrinkage = SHRINKAGE + view.shape[1] / max(len(view), 1) * 0.5
        return axes / np.sqrt(np.maximum(variance, 0) + shrinkage * max(variance.max(), 1e-9))

    left, right = whitener(own), whitener(context)
    axes, correlation, _ = np.linalg.svd(left.T @ ((own * weight).T @ context) @ right, full_matrices=False)
    return (left @ axes[:, :SHARED_AXES] * correlation[:SHARED_AXES]).astype(np.float32)
