"""What answers about pairs of mentions do to the model's clusters."""

from collections import defaultdict

from bootstrap.judgments import CoreferenceQuestion, Judgments
from bootstrap.results import Extent, Result


def links_of(judgments: Judgments, document: str) -> dict[CoreferenceQuestion, bool]:
    said = judgments.by_document.get(document, {})
    return {
        question: answer.yes for question, answer in said.items() if isinstance(question, CoreferenceQuestion)
    }


def clusters_of(guessed: Result, judgments: Judgments) -> tuple[tuple[Extent, ...], ...]:
    """The user's links, and then each of the model's that joins no two mentions which the user has parted."""
    document = guessed.document.id
    if document in judgments.clusters:
        return judgments.clusters[document]
    if not (links := links_of(judgments, document)):
        return guessed.clusters
    entities: dict[Extent, set[Extent]] = {}
    apart: dict[Extent, set[Extent]] = defaultdict(set)

    def both(first: Extent, second: Extent) -> list[set[Extent]]:
        return sorted((entities.setdefault(mention, {mention}) for mention in (first, second)), key=len)

    def join(smaller: set[Extent], larger: set[Extent]) -> None:
        if smaller is not larger:
            larger |= smaller
            entities.update(dict.fromkeys(smaller, larger))

    for question, same in links.items():
        first, second = question.mentions
        if same:
            join(*both(first, second))
        else:
            apart[first].add(second)
            apart[second].add(first)
    for cluster in guessed.clusters:
        leaders: list[Extent] = []
        for mention in cluster:
            for leader in leaders:
                smaller, larger = both(leader, mention)
                if smaller is larger or all(apart[one].isdisjoint(larger) for one in smaller):
                    join(smaller, larger)
                    break
            else:
                leaders.append(mention)
    distinct = {id(entity): entity for entity in entities.values() if len(entity) > 1}
    return tuple(sorted(tuple(sorted(entity)) for entity in distinct.values()))
