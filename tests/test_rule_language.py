"""What each form of the rule language matches and does, and how its mistakes are reported."""

import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootstrap.errors import BootstrapError
from bootstrap.rules.board import Board
from bootstrap.rules.learning.lesson import rules_of
from bootstrap.rules.matcher import find, matches
from bootstrap.task.config import load_task
from bootstrap.task.rules import writing
from bootstrap.task.rules.parsing import parse_query
from bootstrap.task.rules.syntax import Test
from bootstrap.task.spec import Task
from tests.ruling import board_after, tags, tokens_of

STORY = (
    "Armed rebels kidnapped two aid workers and a driver in Kabul on Monday. "
    "The mayor's son was kidnapped by gunmen. A car bomb exploded.\n\n"
    "Speaker: Dr. Ana Ruiz\n\nCall 412-555-0100 about the joint-venture that Acme Corp. has set up."
)
EVENTS = """
[events.kidnapping.slots]
Perpetrator = "@person"
Victim = "@person"
Place = "@place"
"""


def found(query, *texts, task=None):
    tokens = tokens_of(*texts or [STORY])
    return [tokens.text(*run) for run in zip(*find(query, tokens, task or Task()), strict=True)]


@pytest.mark.parametrize(
    ("query", "expected"),
    {
        "explode": ["exploded"],
        '"CAR BOMB" | "aid workers"': ["aid workers", "car bomb"],
        '"joint-venture"': ["joint-venture"],
        '"412-555-0100"': ["412-555-0100"],
        r"/\d{3}-\d{3}-\d{4}/": ["412-555-0100"],
        "/idnap/": [],
        '"Dr." <[pos=PROPN]+>': ["Ana Ruiz"],
        "[shape=Xx word=/K.*/]": ["Kabul"],
        "[lemma=KIDNAP before.lower!=was] <[]{2}>": ["two aid"],
        "kidnap ... <[@place]>": ["Kabul"],
        "rebel ... mayor": [],
        "[@name] call": [],
        "<[@name]> $ call": ["Dr. Ana Ruiz"],
        "^ [case=title]": ["Armed", "Speaker", "Call"],
        "[@name line=speaker first.lower=dr. length=3]": ["Dr. Ana Ruiz"],
        "[@noun_group some.pos=NUM last.suffix=ers]": ["two aid workers"],
        "[@verb_group lemma=set]": ["has set up"],
        "[chunk=verb pos=AUX]": ["was", "has"],
        "[@noun dep=nsubj head.lemma=explode]": ["car bomb"],
        "[@entity is!=@date every.entity=GPE]": ["Kabul"],
        "[class=@date]": ["Monday"],
        '[role="kidnapped by <noun>"]': ["gunmen"],
        "kidnap <object>": ["aid workers", "driver"],
        "<subject> was kidnapped": ["son"],
        "<subject> (kidnap | explode)": ["Armed rebels", "car bomb"],
        "<noun>'s son": ["mayor"],
        "<noun> bomb": ["car"],
        "<subject> kidnap on <noun [@date]>": ["Armed rebels", "Monday"],
        "<[@noun]> -nsubjpass-> kidnap <-agent- by <-pobj- gunman": ["son"],
    }.items(),
)
def test_a_pattern_finds(query, expected):
    assert found(query) == expected


def test_a_match_never_leaves_its_document():
    assert found('"a" $ "b"', "x a", "b x", "a\n\nb") == ["a b"]


def test_a_broad_class_matches_its_parts():
    task = Task(narrower={"Setting": ("@place", "@date")})
    assert found("[Setting]", task=task) == ["Kabul", "Monday"]


def test_every_learned_pattern_is_a_frame_that_finds_what_it_found():
    board = Board(tokens_of(STORY + " Their leader, Luis Paz, fled."), Task(), ())
    contexts = board.text.contexts
    assert len(set(contexts.relation.tolist())) == 8
    for argument, pattern in zip(contexts.argument, contexts.pattern.take(slice(None)), strict=True):
        _, start, end = matches(board, parse_query(pattern.replace(">", " []>"))).targets()
        assert (argument, argument + 1) in zip(start, end, strict=True), pattern


def test_series_match_where_regular_expressions_do():
    chance = random.Random(0)
    letters = "".join(chance.choices("abc", k=60))
    board = Board(tokens_of(" ".join(letters)), Task(), ())

    def pattern(depth):
        if not depth:
            return chance.choice([('"a"', "a"), ('"b"', "b"), ("[]", "."), ("[lower!=a]", "[^a]")])
        (one, first), (other, second) = pattern(depth - 1), pattern(chance.randrange(depth))
        times = chance.choice(["?", "{1,3}", "{2}"])
        forms = [
            (f"({one} {other})", f"({first}{second})"),
            (f"({one} | {other})", f"({first}|{second})"),
            (f"({one}){times}", f"({first}){times}"),
        ]
        return chance.choice(forms)

    for _ in range(150):
        query, expression = pattern(3)
        runs = ((a, b) for a in range(60) for b in range(a + 1, min(a + 28, 61)))
        expected = {run for run in runs if re.compile(expression).fullmatch(letters, *run)}
        ways = matches(board, parse_query(query))
        assert set(zip(ways.start.tolist(), ways.end.tolist(), strict=True)) == expected, query


def test_ambiguous_repetition_does_not_blow_up():
    board = Board(tokens_of("a " * 200 + "a" * 100), Task(), ())
    assert len(matches(board, parse_query('("a" | [] | "a" "a")+ ... ...'))) <= 200 * 60
    assert not len(matches(board, parse_query("/(a+)+b/")))


@pytest.mark.parametrize(
    ("rules", "expected"),
    {
        '"Ruiz" => create P\n"Ana" <[P]> => expand': ["P Ana Ruiz"],
        '"Ana" => create P, expand left 9, expand right 9': ["P Speaker: Dr. Ana Ruiz"],
        '"Dr. Ana Ruiz" => create P\n[P first.lower=dr.] => shrink left, shrink right 5': ["P Ana Ruiz"],
        '"Kabul" | "Ruiz" => create P\n"in" <[P]> => relabel L': ["L Kabul", "P Ruiz"],
        '"car bomb" | "Kabul" => create W\n"bomb" | "in Kabul" => delete': ["W car bomb"],
        '"bomb" => create A\n"car bomb" => create B': ["B car bomb"],
        '"bomb" => create A 0.9\n"car bomb" => create B 0.8': ["A bomb"],
        '<A: "Ana"> <B: []> => create A, create B': ["A Ana", "B Ruiz"],
        '"car" => create _v\n[_v] bomb => create _w\n<[_w]> explode => create W': ["W car bomb"],
        '[@name] => vote P -1\n[@person] => vote P 0.6\n"Dr." <[@person]> => vote Q 1\n=> elect': [
            "Q Ana Ruiz"
        ],
        '"Kabul" => vote P 2\n"Kabul" | "Monday" => vote P -1\n=> elect': ["P Kabul"],
        "[@entity is=@place~2 before.lower=on~2 case=title~1] => create S if like 0.6": [
            "S Kabul",
            "S Monday",
        ],
        '"Kabul" => create "a b" 0.5, relabel "if" 0.5': ["if Kabul"],
        '"Kabul" => create "a b"\n["a b"] # a comment\n\n  "on" => expand': ["a b Kabul on"],
    }.items(),
)
def test_actions_run_in_order(rules, expected):
    assert tags(rules, STORY) == expected


def test_a_gap_fills_a_slot_with_the_nearest_phrase(tmp_path):
    (tmp_path / "bootstrap.toml").write_text(EVENTS)
    rule = "<Perpetrator: [@name]> ... kidnap ... <Victim: [@name]> => fill kidnapping"
    board = board_after(
        rule, "Ruiz said that Paz had kidnapped young Luis from Kabul.", task=load_task(tmp_path)
    )
    (filling,) = board.fillings
    assert [board.tokens.text(fill.start, fill.end) for fill in filling.fills] == ["Paz", "Luis"]


def saved(folder, data, name="mine.rules"):
    (folder / "bootstrap.toml").write_text(EVENTS)
    (folder / "rules").mkdir(exist_ok=True)
    (folder / "rules" / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_task(folder)


@pytest.mark.parametrize(
    ("rule", "column", "hint"),
    [
        ('"a" "b"\n\n# next\n"c" => delete', 8, "=> and an action"),
        ('"a => delete', 1, "never closed"),
        ("“a” => delete", 1, "curly"),
        ("(a | b => delete", 8, r"closing \)"),
        ("[pos=NOUN => delete", 11, "closing ]"),
        ("[pos=noun] => delete", 2, "Did you mean 'NOUN'"),
        ("[lema=a] => delete", 2, "Did you mean 'lemma'"),
        ("[next.pos=X] => delete", 2, "does not lead to a token"),
        ("[length=two] => delete", 2, "not a number"),
        ("[Persn] => create Person", 2, "Did you mean 'Person'"),
        ("[_later] => create _later", 2, "earlier rule"),
        ("Person say => create Person", 1, r"write \[Person\]"),
        ("a => Person", 6, "create Person"),
        ("a => create", 6, "as in: create Person"),
        ("a => create P 7", 15, "at most 1"),
        ("a => expand up", 6, "expand left"),
        ("a => create @x", 13, "built-in"),
        ("a => create P if like 0.5", 23, "weights"),
        ("=> delete", 4, "needs a pattern"),
        ("=> forget Nobody", 11, "no class or event"),
        ("a => fill kidnapping", 6, "names no slot"),
        ("<Victim: a> => fill kidnaping", 21, "Did you mean 'kidnapping'"),
        ("<Victm: a> => fill kidnapping", 2, "Did you mean 'Victim'"),
        ("/(?=a)/ => delete", 1, "look-around"),
        ("/a b/ => delete", 1, "cannot match a space"),
        ("a{3,1} => delete", 2, "smaller number first"),
        ("(a+)+{9} => delete", 6, "expected"),
        ("((a+)+)+ => delete", 8, "over 400 steps"),
        ("<a>+ => delete", 4, "cannot be repeated"),
        ("take <object> hostage => delete", 6, "no frame"),
        ("a <object>? => delete", 3, "cannot be optional"),
        ("a -dobj-> => delete", 3, "each side"),
    ],
)
def test_a_mistake_gets_its_line_and_column(tmp_path, rule, column, hint):
    with pytest.raises(BootstrapError, match=rf"rules/mine.rules line 3, column {column}: .*{hint}"):
        saved(tmp_path, f"# mine\nb => delete\n{rule}\n")


def test_a_mistake_in_a_query_gets_its_column():
    with pytest.raises(BootstrapError, match="The query, column 8: there is no class called 'Wepon'"):
        found("plant [Wepon]")


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from([*'[]()<>|=~?+^/"\\#,\n', " ", "a", "=>", "...", "<object>", "-a->", "create A"])
    )
)
def test_any_text_is_rules_or_a_clear_mistake(parts):
    try:
        rules = rules_of("".join(parts))
    except BootstrapError as error:
        assert re.search(r"line \d+, column \d+: ", str(error))
    else:
        assert all(rule.actions for rule in rules)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text(min_size=1).filter(lambda text: text.strip() and text[0] not in "@_"))
def test_any_word_or_name_reads_back_as_it_was_written(text):
    test = Test(("first",), "word", (text,))
    bracket = f"[{writing.named(text)} {writing.spelled(test)}]"
    (rule,) = rules_of(
        f"{writing.quoted(text)} {bracket} => create {writing.named(text)} {writing.comment(text)}"
    )
    words, phrase = rule.pattern.items
    assert (words.phrases, phrase.classes, phrase.tests, rule.actions[0].name) == (
        (text,),
        (text,),
        (test,),
        text,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_users_save_it_is_the_same_task(tmp_path, encoding):
    text = '# El niño pidió más café en la reunión.\n"año"\n    => create Señal\n'
    clean = saved(tmp_path, text)
    assert list(clean.seeds) == ["Señal"]
    assert saved(tmp_path, text.replace("\n", "\r\n").encode(encoding)) == clean


def test_a_file_with_another_ending_is_not_passed_over(tmp_path):
    assert saved(tmp_path, "", ".mine.rules.swp").rules == ()
    with pytest.raises(BootstrapError, match=r"mine\.rules\.txt is not a \.rules file"):
        saved(tmp_path, "", "mine.rules.txt")


def test_the_manuals_rules_are_sound(tmp_path):
    manual = (Path(__file__).parents[1] / "docs" / "rules.md").read_text(encoding="utf-8")
    rules = "\n".join(re.findall(r"```rules\n(.*?)```", manual, re.DOTALL))
    assert {"Victim aid workers", "Weapon car bomb"} <= set(tags(rules, STORY, task=saved(tmp_path, rules)))
