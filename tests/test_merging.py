"""Merging, on partial templates that are written out by hand."""

from dataclasses import replace
from itertools import count
from math import inf

import pytest
from pydantic import TypeAdapter

from bootstrap.discourse import partitions
from bootstrap.discourse.drafts import Draft, Fill, Key, Rulings, Signal
from bootstrap.discourse.kinship import Kinship
from bootstrap.discourse.merging import STRATEGIES, Merger
from bootstrap.discourse.partials import Story
from bootstrap.discourse.teaching import taught_merger
from bootstrap.task.spec import Event, Slot

SLOTS = (
    *(Slot(name, (name,)) for name in ("Doer", "Victim", "Target")),
    Slot("Place", ("@place",), max=1),
    Slot("Date", ("@date",), max=1),
)
EVENTS = (
    Event("attack", ("attack",), SLOTS),
    Event("bombing", ("bomb",), SLOTS),
    Event("hiring", ("hire",), (Slot("Person", ("@person",), max=1), Slot("Post", ("Post",)), SLOTS[-1])),
    Event("causes", ("cause",), (Slot("Drug", ("Drug",), max=1), Slot("Harm", ("Harm",), max=1))),
)
ATTACK, BOMBING, HIRING, CAUSES = range(4)
KINSHIP = Kinship(vaguer=((ATTACK, BOMBING),), doers=("Doer",))
OFFERS, HITS = {}, count()


def offer(value):
    return OFFERS.setdefault(value, len(OFFERS))


def fill(slot, value, chance=0.9, **more):
    return Fill(offer(value), slot, value, chance, **more)


def partial(event, sentence, *fills, **values):
    fills = [*fills, *(fill(slot, value) for slot, value in values.items())]
    fills = (replace(one, sentences=one.sentences or frozenset([sentence])) for one in fills)
    return Draft(event, sentence, (Signal(next(HITS), event, sentence),), tuple(fills))


def story(*partials, document=0, idle=()):
    return Story(document, 0.25, partials, [*idle, *(one.signals[0] for one in partials)])


def rows(told, merger="auto"):
    merger = Merger(merger, KINSHIP) if isinstance(merger, str) else merger
    found = merger.events(told, EVENTS)
    return sorted((EVENTS[d.event].name, *sorted(one.value for one in d.fills)) for d, _ in found)


@pytest.mark.parametrize("method", STRATEGIES)
def test_one_event_over_several_sentences_takes_its_most_specific_type(method):
    told = story(
        partial(ATTACK, 0, Doer="rebels", Target="bank"),
        partial(BOMBING, 1, Target="bank", Place="Lima"),
        partial(ATTACK, 3, Victim="guard", Target="bank"),
    )
    assert rows(told, method) == [("bombing", "Lima", "bank", "guard", "rebels")]


@pytest.mark.parametrize("method", STRATEGIES)
def test_events_in_two_places_stay_apart(method):
    told = story(
        partial(BOMBING, 0, Target="bank", Place="Lima"), partial(BOMBING, 1, Target="mill", Place="Cusco")
    )
    assert rows(told, method) == [("bombing", "Cusco", "mill"), ("bombing", "Lima", "bank")]


def test_a_specific_trigger_with_no_fillers_still_gives_the_type():
    told = story(partial(ATTACK, 0, Target="bank"), idle=[Signal(next(HITS), BOMBING, 1)])
    assert rows(told) == [("bombing", "bank")]


def test_separate_events_share_the_doer_but_an_earlier_one_keeps_its_date_and_gets_none():
    told = story(
        partial(BOMBING, 0, Doer="rebels", Target="bank"),
        partial(BOMBING, 2, Target="mill", Place="Cusco"),
        partial(BOMBING, 6, fill("Date", "2015", old=True), Victim="judge"),
    )
    assert rows(told) == [
        ("bombing", "2015", "judge"),
        ("bombing", "Cusco", "mill", "rebels"),
        ("bombing", "bank", "rebels"),
    ]


def test_one_weak_filler_late_in_a_story_is_no_event_unless_the_user_confirmed_it():
    weak = fill("Victim", "man", 0.3)
    assert rows(story(partial(ATTACK, 9, weak))) == []
    confirmed = story(partial(ATTACK, 9, replace(weak, confirmed=True)))
    assert [chance for _, chance in Merger().events(confirmed, EVENTS)] == [1]


@pytest.mark.parametrize("method", STRATEGIES)
def test_what_the_user_accepted_as_one_template_is_one_and_keeps_its_type(method):
    accepted = {"confirmed": True, "keys": frozenset([0])}
    told = story(
        partial(ATTACK, 0, fill("Target", "bank", **accepted)),
        partial(ATTACK, 20, fill("Target", "mill", **accepted), Place="Lima"),
        idle=[Signal(next(HITS), BOMBING, 0)],
    )
    assert rows(told, method) == [("attack", "Lima", "bank", "mill")]


@pytest.mark.parametrize(
    ("people", "posts"), [((1, 6), (3, 8)), ((3, 8), (1, 6))], ids=["posts after", "posts before"]
)
def test_a_list_of_people_is_a_list_of_events_each_with_its_own_post(people, posts):
    listed = [
        fill("Person", name, start=at, leader=1) for name, at in zip(("Ana", "Luis"), people, strict=True)
    ]
    held = [fill("Post", name, start=at) for name, at in zip(("chair", "clerk"), posts, strict=True)]
    hirer = fill("Person", "Eva", 0.4, start=0, leader=0)
    told = story(partial(HIRING, 0, hirer, *listed, *held, fill("Date", "2020", start=12)))
    assert rows(told) == [("hiring", "2020", "Ana", "chair"), ("hiring", "2020", "Luis", "clerk")]


def test_the_title_of_somebody_else_is_not_the_post():
    fills = fill("Person", "Ana", tokens=(3,)), fill("Post", "mayor", holder=1), fill("Post", "clerk")
    assert rows(story(partial(HIRING, 0, *fills))) == [("hiring", "Ana", "clerk")]


def test_the_ends_of_a_relation_pair_within_their_sentences():
    told = story(
        partial(CAUSES, 1, fill("Drug", "aspirin", 0.5), fill("Harm", "ulcer", 0.5)),
        partial(CAUSES, 2, fill("Drug", "lithium", 0.3), fill("Harm", "tremor", 0.3)),
    )
    assert rows(told) == [("causes", "aspirin", "ulcer"), ("causes", "lithium", "tremor")]


def test_unify_merges_whatever_does_not_conflict():
    told = story(partial(BOMBING, 0, Target="bank"), partial(BOMBING, 9, Target="mill", Place="Lima"))
    assert len(rows(told)) == 2
    assert rows(told, "unify") == [("bombing", "Lima", "bank", "mill")]


def test_kehler_undoes_a_merge_that_later_evidence_speaks_against():
    odds = [[0, 1, -inf], [1, 0, 3], [-inf, 3, 0]]
    assert partitions.best_link(odds) == [[0, 1], [2]]
    assert partitions.likeliest(odds) == [[0], [1, 2]]


def two_targets(number, gap):
    first, second = (f"{name} {number}" for name in ("bank", "mill"))
    return story(partial(BOMBING, 0, Target=first), partial(BOMBING, gap, Target=second), document=number)


@pytest.mark.parametrize("method", ["wrap-up", "auto", "kehler"])
def test_imported_templates_teach_when_to_merge(method):
    """This user takes targets in neighbouring sentences as one event, and all others as two."""
    stories = [two_targets(number, 1 if number % 2 else 8) for number in range(400)]
    imported = {}
    for told in stories:
        first, second = (frozenset([one.fills[0].offer]) for one in told.partials)
        keys = [first | second] if told.document % 2 else [first, second]
        imported[told.document] = [Key(BOMBING, offers) for offers in keys]
    merger = taught_merger(Merger(method), stories, EVENTS, Rulings(imported=imported))
    stored = TypeAdapter(Merger).validate_json(TypeAdapter(Merger).dump_json(merger))
    assert (stored.tree is not None) == (method == "wrap-up")
    assert [len(rows(two_targets(-1, gap), stored)) for gap in (1, 8)] == [1, 2]


def test_with_no_templates_wrap_up_learns_from_the_confident_decisions_of_the_default():
    again = [story(partial(BOMBING, 0, Target="bank"), partial(BOMBING, 4, Target="bank")) for _ in range(20)]
    apart = [two_targets(number, 30) for number in range(20)]
    merger = taught_merger(Merger("wrap-up"), again + apart, EVENTS, Rulings())
    assert merger.tree
    assert [len(merger.drafts(told, EVENTS)) for told in (again[0], apart[0])] == [1, 2]


def test_imported_documents_with_no_such_event_lower_the_confidence_of_others_like_them():
    stories = [story(partial(ATTACK, 0, Victim=f"man {number}"), document=number) for number in range(30)]
    merger = taught_merger(Merger(), stories, EVENTS, Rulings(imported=dict.fromkeys(range(1, 30), ())))
    ((_, before),) = Merger().events(stories[0], EVENTS)
    assert all(after < before - 0.2 for _, after in merger.events(stories[0], EVENTS))


@pytest.mark.parametrize("method", STRATEGIES)
def test_fills_that_were_accepted_together_stay_together_even_where_a_slot_conflicts(method):
    accepted = {"confirmed": True, "keys": frozenset([0])}
    told = story(
        partial(HIRING, 0, fill("Person", "Ruiz", **accepted)),
        partial(HIRING, 5, fill("Post", "clerk", **accepted), Person="Paz"),
    )
    assert ("hiring", "Ruiz", "clerk") in rows(told, method)
