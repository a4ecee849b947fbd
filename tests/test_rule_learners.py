"""Each learner keeps the idea that sets it apart."""

import random
import re

import numpy as np
import pytest

from bootstrap.evidence import Marks
from bootstrap.judgments import KeyTemplate
from bootstrap.rules import actions
from bootstrap.rules.board import Board
from bootstrap.rules.learning import LEARNERS, learn_spans, learn_templates
from bootstrap.rules.learning.lesson import rules_of
from bootstrap.task.spec import Event, Slot, Task
from tests.ruling import board_after, marked, tags, tokens_of

PEOPLE = ["Ana Ruiz", "Luis Paz", "Marta Oduya", "Samuel Adeyo", "Edith Vale", "Omar Haddad"]
FORM = [
    line
    for speaker, host in zip(PEOPLE, reversed(PEOPLE), strict=True)
    for line in (f"Speaker: {{Speaker {speaker}}}", f"Host: {host}")
]
NEW_FORM = "Speaker: Nora Quist\n\nHost: Ivan Brandt"
WEAPONS = """
"rifle" | "pistol" => create Firearm
"knife" | "sword" => create Blade
"grenade" | "bomb" => create Explosive
"camera" => create Tool
"rebels" | "gunmen" | "pirates" => create Attacker
"""
ATTACK = Task(
    seeds=dict.fromkeys(["Attacker", "Blade", "Explosive", "Firearm", "Tool"], ()),
    events=(Event("attack", (), (Slot("Who", ("Attacker",)), Slot("With", ("Weapon", "Tool")))),),
    narrower={"Weapon": ("Firearm", "Blade", "Explosive")},
)


def learned(method, *lines):
    tokens, names, marks = marked(*lines)
    return learn_spans(method, tokens, Task(), names, marks)


def patterns(text, verb="create"):
    return [rule.text.split(" => ")[0] for rule in rules_of(text) if rule.actions[0].verb == verb]


def filling(method, events, others=()):
    """Each sentence is a document. One in `events` is an attack by its second word with its last."""
    keys = {number: [] for number in range(len(events) + len(others))}
    for number, words in enumerate(sentence[:-1].split() for sentence in events):
        keys[number] = [KeyTemplate("attack", {"Who": ((words[1],),), "With": ((words[-1],),)})]
    return learn_templates(
        method, Board(tokens_of(*events, *others), ATTACK, list(ATTACK.seeds)), WEAPONS, keys
    )


def fills(rules, text):
    board = board_after(WEAPONS + rules, text, task=ATTACK)
    return [[board.tokens.text(fill.start, fill.end) for fill in one.fills] for one in board.fillings]


def test_brill_tags_broadly_and_then_corrects_the_exceptions():
    places = ["Paris", "Lima", "Kabul", "Madrid", "Berlin", "Cairo", "Tokyo", "Rome", "Oslo", "Delhi"]
    forms = ["They flew to {}.", "We love {} in spring.", "{} is large."]
    lines = [form.format(f"{{Place {place}}}") for place in places for form in forms]
    rules = learned("brill", *lines, *(f"They cheered for {{Team {place}}}." for place in places[:3]))
    assert patterns(rules, "relabel")
    assert tags(rules, "They cheered for Dublin.\n\nThey flew to Dublin.") == [
        "Team Dublin",
        "Place Dublin",
    ]


def test_whisk_grows_a_rule_from_an_example_of_each_kind():
    rules = learned("whisk", *(f"Who: {{Speaker {name}}}" for name in PEOPLE[:2]), *FORM)
    assert len(patterns(rules)) == 2
    assert tags(rules, f"{NEW_FORM}\n\nWho: Ivan Brandt") == ["Speaker Nora Quist", "Speaker Ivan Brandt"]


def test_grid_takes_the_test_that_covers_most_examples_first():
    lines = [f"{cue}: {{Speaker {name}}} speaks" for cue in ("Who", "Guest") for name in PEOPLE[:3]]
    rules = learned("grid", *lines, *(f"Host: {name} sleeps" for name in PEOPLE))
    assert len(patterns(rules)) == 1
    assert tags(rules, "Visitor: Nora Quist speaks") == ["Speaker Nora Quist"]


def test_whisk_fills_several_slots_with_one_rule():
    events = [
        "The rebels fired a rifle.",
        "The gunmen then fired an old pistol.",
        "The pirates fired one rifle.",
    ]
    rules = filling("whisk", events, ["The rebels sold a rifle.", "The gunmen lost a pistol."])
    assert fills(rules, "The pirates suddenly fired a new pistol.") == [["pirates", "pistol"]]
    assert fills(rules, "The pirates sold a pistol.") == []


def test_srv_lets_rules_memory_and_naive_bayes_vote():
    rules = learned("srv", *FORM)
    sections = re.split(r"# (?:The relational rules|The rote learner|Naive Bayes)\.", rules)[1:]
    assert [bool(patterns(section, "vote")) for section in sections] == [True] * 3
    assert tags(rules, NEW_FORM) == ["Speaker Nora Quist"]
    # Memory speaks for Ana Ruiz wherever she stands, and the others outvote it.
    assert '"ana ruiz"' in sections[1] and tags(rules, "Host: Ana Ruiz") == []


def test_rapier_generalises_a_pair_to_a_disjunction():
    cues = [(cue, name) for name in PEOPLE[:3] for cue in ("by", "with", "for", "about")]
    rules = learned(
        "rapier", *(f"A talk {c} {f'{{Speaker {n}}}' if c in ('by', 'with') else n}" for c, n in cues)
    )
    assert patterns(rules)[0].startswith("[lower=by|with] <[_Speaker")
    assert tags(rules, "A talk with Nora Quist\n\nA talk about Ivan Brandt") == ["Speaker Nora Quist"]


def test_crystal_unifies_frames_until_errors_come():
    events = ["The rebels fired a rifle.", "The gunmen drew a knife.", "The pirates fired a pistol."]
    assert patterns(filling("crystal", events), "fill") == [
        "<Who: subject [Attacker]> [] <With: object [Weapon]>"
    ]
    wary = filling("crystal", events, ["The rebels sold a rifle.", "The gunmen lost a knife."])
    assert patterns(wary, "fill") == ["<Who: subject [Attacker]> fire <With: object [Firearm]>"]


def test_palka_moves_a_class_up_the_hierarchy_and_down_again():
    events = ["The rebels used a rifle.", "The gunmen used a pistol.", "The pirates used a rifle."]
    up = filling("palka", events, ["The rebels used a camera."])
    assert patterns(up, "fill") == ["<Who: subject [Attacker]> use <With: object [Weapon]>"]
    down = filling("palka", events, ["The rebels used a grenade."])
    assert patterns(down, "fill") == ["<Who: subject [Attacker]> use <With: object [Firearm|Blade]>"]


def test_liep_follows_the_path_between_fillers_and_joins_its_words():
    rules = filling("liep", ["The rebels attacked with a rifle.", "The gunmen fought with a pistol."])
    assert patterns(rules, "fill") == [
        "<Who: [Attacker]> -nsubj-> (attack | fight) <-prep- with <-pobj- <With: [Weapon]>"
    ]
    assert fills(rules, "The pirates, who were angry, attacked the ship on Monday with a sword.")


def test_hasten_takes_the_nearest_example_and_is_less_sure_of_a_far_one():
    rules = learned("hasten", *FORM)
    assert all("~" in pattern for pattern in patterns(rules))
    board = board_after(rules, f"Speaker: Ana Ruiz\n\n{NEW_FORM}")
    assert [board.tokens.text(*run) for run in zip(board.tagged.start, board.tagged.end, strict=True)] == [
        "Ana Ruiz",
        "Nora Quist",
    ]


ODD = 'She said "a\\b" => [x] | y # z, <object> if /c/ ... ~2 ^ $ “ñ” 爆弾 \x7f 3:30.\n\nWas it subject to noun?'


@pytest.mark.parametrize("method", LEARNERS)
def test_any_marks_on_any_text_give_sound_rules(method):
    tokens, names, chance = tokens_of(ODD, ODD, "", ODD), ["if", "a b"], random.Random(0)
    task = Task(seeds=dict.fromkeys(names, ()), events=(Event("an event", (), (Slot("a slot", ("if",)),)),))
    size = tokens.first[1]
    for count in (0, 1, 4, 12):
        edges = np.sort(chance.sample(range(size), 2 * count)).astype(int).reshape(-1, 2)
        start, end = np.concatenate([edges, edges + size]).T
        spans = learn_spans(
            method, tokens, task, names, Marks(start, end, start % size % 2, np.ones(len(start)))
        )
        key = KeyTemplate("an event", {"a slot": tuple((tokens.text(*run),) for run in edges)})
        keys = {0: [key], 1: [key], 2: [key], 3: []}
        rules = spans + "\n" + learn_templates(method, Board(tokens, task, names), spans, keys)
        board = Board(tokens, task, names)
        actions.run(board, rules_of(rules))
        assert (board.tagged.end[:-1] <= board.tagged.start[1:]).all()
        assert ((board.tagged.confidence > 0) & (board.tagged.confidence <= 1)).all()
