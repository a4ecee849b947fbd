import json
import os
import re
import sqlite3
import sys
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from bootstrap import BootstrapError, Document, Project
from bootstrap.findings import Findings
from bootstrap.judgments import Answer, SpanQuestion
from bootstrap.language.reading import Reader
from bootstrap.language.spelling import Spelling, most_tokens, phrase_keys
from bootstrap.language.terms import TOKEN
from bootstrap.language.tokens import Tokens
from bootstrap.results import Span
from bootstrap.store import Judgment, Layer


def matches(project, query, **options):
    return [line.match for line in project.search(query, **options).lines]


def places(found):
    return {(line.document, line.start, line.end) for line in found}


def mark(project, id, *spans):
    with project.store() as store:
        store.merge([Judgment(Layer("spans", id), tuple(Span(*span) for span in spans))])


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("car bomb", "a Car Bomb, car-bombs, a carbomb", ["Car Bomb", "car-bombs", "carbomb"]),
        ("CAR-BOMBS", "a car\r\nbomb, a car-\nbomb, a car\xa0bomb", ["car bomb", "car- bomb", "car bomb"]),
        ("car bomb", "a car. Bomb; car, bomb; car\r\n\r\nbomb; car - bomb; scar bomb; car bomber", []),
        ("bomb", "a bo\xadmb, a car-bomb, the bomb's", ["bo\xadmb", "bomb", "bomb"]),
        ("city", "cities, a city, citys", ["cities", "city", "citys"]),
        ("churches", "a church", ["church"]),
        ("US army", "the U.S. Army", ["U.S. Army"]),
        ("st louis", "St. Louis or ST. LOUIS", ["St. Louis", "ST. LOUIS"]),
        ("approx. ten", "approx. ten or approx ten", ["approx. ten", "approx ten"]),
        ("aid", "aid for AIDS patients", ["aid"]),
        ("AIDS", "aid for AIDS patients", ["AIDS"]),
        ("aids", "aid for AIDS patients", ["aid", "AIDS"]),
        ("gun", "POLICE FOUND GUNS.", ["GUNS"]),
        ("GUNS", "a gun", ["gun"]),
        ("15", "1.5 or 1-5 or 15 or 15,000", ["15"]),
        ("1-5", "1.5 or 1–5 or 15", ["1–5"]),
        ("café", "cafe, cafe\u0301s, CAFÉ", ["cafe\u0301s", "CAFÉ"]),
        ("straße", "STRASSE", ["STRASSE"]),
        ("o'neill", "O’Neill", ["O’Neill"]),
        ("οδος", "ΟΔΟΣ", ["ΟΔΟΣ"]),
        ("炸弹", "汽车炸弹爆炸了", ["炸弹"]),
        ("ガス", "毒ｶﾞｽです", ["ｶﾞｽ"]),
        ("ระเบิด", "เกิดระเบิดขึ้น", ["ระเบิด"]),
        ("कम", "कमी कम", ["कम"]),
        ("폭탄", unicodedata.normalize("NFD", "차량 폭탄"), [unicodedata.normalize("NFD", "폭탄")]),
        ("قنبلة", "انفجرت قنبلة أمس", ["قنبلة"]),
        ("a OR b", "a, b, a or b", ["a or b"]),
        ('say "b*"', 'say bomb, say "b*"', ['say "b*"']),
        ("50%_", "500 50%_", ["50%_"]),
        ("[sic]", "sic [sic]", ["[sic]"]),
        ("caf\udce9", "caf\ufffd", ["caf\ufffd"]),
        ("C++", "C, C++", ["C++"]),
    ],
)
def test_words_match_as_seeds_do_before_anything_is_learned(empty, query, text, expected):
    empty.add([text])
    assert matches(empty, query) == expected


def test_any_words_copied_from_a_text_are_found_there(empty):
    pieces = st.sampled_from([*"aAsS15.-—,'\"*_ \n\0é\u0301炸ิß…´", "AIDS", "ies", "St", "\n\n", ". "])

    @settings(max_examples=120, derandomize=True, deadline=None, database=None)
    @given(st.lists(pieces, max_size=14).map("".join), st.data())
    def check(text, data):
        tokens = [token for token in TOKEN.finditer(text) if token.group()[0].isalnum()]
        if tokens:
            first, last = sorted(data.draw(st.tuples(*[st.integers(0, len(tokens) - 1)] * 2)))
            start, end = tokens[first].start(), tokens[last].end()
            with empty.store() as store:
                [placed] = store.add([Document("d", text)])
            found = empty.search(text[start:end], by="words").lines
            assert any(one.document == placed.id and one.start == start and one.end >= end for one in found)

    check()


def test_every_place_of_a_seed_is_found(learned_once):
    task = learned_once.task
    with learned_once.store() as store:
        documents = store.documents()
    tokens = Tokens(documents, Reader(task, learned_once.folder.cache).parse([one.text for one in documents]))
    spelling, compared = Spelling(tokens), 0
    for phrase in (seed.phrase for seeds in task.seeds.values() for seed in seeds):
        seen = places(map(tokens.passage, *spelling.find(phrase_keys([phrase]), most_tokens([phrase]))))
        assert places(learned_once.search(phrase).lines) == seen
        compared += len(seen)
    assert compared > 100


def test_all_matches_are_sorted_and_counted_before_the_limit(empty):
    empty.add(["gun", "a zinc gun broke", "the éclair gun ached, a Fine gun"])
    found = empty.search("gun", sort="left", limit=2)
    assert [line.left for line in found.lines] == ["the éclair ", "the éclair gun ached, a Fine "]
    assert (found.total, found.documents) == (4, 3)
    assert [line.right[:6] for line in empty.search("gun", sort="right").lines] == [
        " ached",
        " broke",
        "",
        "",
    ]
    assert empty.search("gun", limit=0).lines == ()
    assert empty.search("broke", width=10).lines[0].left == "zinc gun "


def test_a_class_has_the_users_latest_spans_and_the_models_elsewhere(small):
    assert [(one.match, one.class_name, one.confidence) for one in small.search("[victim]").lines] == [
        ("Ana Ruiz", "Victim", 0.9)
    ]
    small.add(Document("c", "A judge and a rifle."))
    mark(small, "c", (2, 7, "Victim"), (14, 19, "Firearm"))
    assert matches(small, "Victim", by="class") == ["Ana Ruiz", "judge"]
    assert matches(small, "[Victim]", marked_by="user") == ["judge"]
    assert matches(small, "[Victim]", marked_by="model") == ["Ana Ruiz"]
    mark(small, "007", (0, 6, "Victim"))
    mark(small, "007")
    assert matches(small, "[Victim]") == ["judge"]
    with small.store() as store:
        store.retract(Layer("spans", "007"))
    assert matches(small, "[Victim]") == ["Rebels", "judge"]


def test_a_class_takes_in_its_narrower_ones_before_and_after_learning(empty):
    (empty.folder.root / "seeds" / "Firearm.txt").write_text("pistol\n")
    (empty.folder.root / "seeds" / "Weapon.txt").write_text("knife\n")
    (empty.folder.root / "bootstrap.toml").write_text('[classes]\nWeapon = ["Firearm"]\n')
    empty.add(Document("a", "A rifle and an axe."))
    mark(empty, "a", (2, 7, "Firearm"), (15, 18, "Weapon"))
    assert matches(empty, "[Weapon]", sort="match") == ["axe", "rifle"]
    with empty.store() as store:
        store.save_run(b"model", Findings({}, 1, 5), [], empty.task, store.judgments())
    assert (matches(empty, "[Weapon]"), matches(empty, "[Firearm]")) == (["rifle", "axe"], ["rifle"])


def test_each_kind_of_learned_pattern_finds_its_own_examples(learned_once):
    with learned_once.store() as store:
        patterns = store.findings().patterns
    kinds = {(one.method, "[" in one.pattern): one for one in patterns if one.examples and not one.slot}
    assert len(kinds) >= 3
    for pattern in kinds.values():
        assert places(pattern.examples) <= places(learned_once.search(pattern.pattern, by="pattern").lines)


def test_a_pattern_may_name_one_form_of_its_verb_and_reads_new_documents(learned):
    learned.add(Document("new", "Rebels hugged the mayor on Monday. They often hug judges."))
    assert matches(learned, "hug <object>") == ["mayor", "judges"]
    assert matches(learned, "Hugged  <object>") == ["mayor"]
    assert matches(learned, "yodel <object>") == []
    assert [line.match for line in learned.search("[@date]").lines if line.document == "new"] == ["Monday"]


def test_removed_words_leave_the_index_and_their_places_are_not_inherited(empty):
    empty.add(Document("kept", "A bomb."), Document("gone", "Zyxwald's bomb."))
    empty.remove("gone")
    assert b"zyxwald" not in empty.folder.database.read_bytes().lower()
    empty.add(Document("next", "Only one more bomb."))
    assert places(empty.search("bomb").lines) == {("kept", 2, 6), ("next", 14, 18)}


def test_a_database_without_the_index_gets_one(small):
    with closing(sqlite3.connect(small.folder.database)) as db:
        db.executescript("""
            DROP TABLE _places; DROP TABLE _terms; PRAGMA user_version = 1;
            DELETE FROM _sqlite_migrations WHERE name = '_full_text';
        """)
    assert matches(small, "rebel") == ["Rebels"]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (" - ", {}, "nothing to look for"),
        ("word " * 100, {}, "at most 300"),
        ("Wepon", {"by": "class"}, "The classes are Weapon"),
        ("[Weapon]", {}, "run `bootstrap learn` or mark"),
        ("kidnap <object>", {}, "Run `bootstrap learn`"),
        ("bomb", {"sort": "up"}, "left, match, right"),
        ("bomb", {"limit": -1}, "0 or more"),
        ("bomb", {"marked_by": "user"}, "--by class"),
    ],
)
def test_a_bad_query_gets_its_remedy(empty, query, options, message):
    (empty.folder.root / "seeds" / "Weapon.txt").write_text("bomb\n")
    empty.add(["A bomb."])
    with pytest.raises(BootstrapError, match=re.escape(message)):
        empty.search(query, **options)


def test_a_project_with_no_documents_says_so(empty):
    with pytest.raises(BootstrapError, match="bootstrap add"):
        empty.search("bomb")


@pytest.mark.parametrize("query", ["ana ruiz", "[Victim]"])
def test_the_command_writes_json_lines(small, command, query):
    done = command("-C", "small", "search", query, "--json")
    line = {"document": "007", "start": 17, "end": 25, "left": "Rebels kidnapped ", "match": "Ana Ruiz"}
    assert json.loads(done.stdout).items() >= line.items()
    assert "1 match in 1 document." in done.stderr


def test_a_word_that_starts_a_longer_spelling_is_counted_once(empty):
    empty.add(["bomb s, bombs, bom bs", "a bomb", "nothing"])
    found = empty.search("bombs")
    assert [line.match for line in found.lines] == ["bomb s", "bombs", "bom bs", "bomb"]
    assert (found.total, found.documents) == (4, 2)


def test_single_spans_amend_the_models_before_the_next_run(small):
    def found(marked_by=None):
        lines = matches(small, "[Victim]", marked_by=marked_by)
        [inside] = (one for one in small.contexts("Victim", marked_by=marked_by) if one.place == "inside")
        assert inside.spans == small.search("[Victim]", marked_by=marked_by).total == len(lines)
        return lines

    rebels, ana = SpanQuestion("007", 0, 6, "Victim"), SpanQuestion("007", 17, 25, "Victim")
    with small.store() as store:
        store.record(rebels, Answer(True))
        assert (found(), found("user"), found("model")) == (["Rebels", "Ana Ruiz"], ["Rebels"], ["Ana Ruiz"])
        store.record(ana, Answer(False))
        assert (found(), found("model")) == (["Rebels"], [])
        store.retract(rebels)
        assert found() == []
        store.record(SpanQuestion("007", 0, 6, "Captor"), Answer(True))
        assert matches(small, "[captor]") == ["Rebels"]


def test_matches_line_up_on_a_screen_and_the_text_cannot_drive_it(empty):
    pexpect = pytest.importorskip("pexpect")
    texts = ["汽车" * 40 + " bomb " + "爆炸" * 40, "cafe\u0301 \x1b[2J [red] bomb", "bomb " + "far " * 40]
    empty.add(*(Document("long-name-" * n + "x", text) for n, text in enumerate(texts)))
    arguments = ["-m", "bootstrap", "-q", "-C", str(empty.folder.root), "search", "bomb"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "70", "PYTHONUTF8": "1"}
    shown = pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8").read()
    rows = re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines()
    assert len(rows) == 3 and "\x1b" not in "".join(rows) and "[red]" in rows[1]
    assert len({cell_len(row.partition("bomb")[0]) for row in rows}) == 1
    assert max(map(cell_len, rows)) == 70


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[1] / "docs" / "analysis.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert Project("news").search("exploded").total == 1


def test_a_rule_finds_what_it_would_extract(learned_once):
    found = learned_once.search("kidnap <object>", by="rule")
    assert found.total and found.total >= learned_once.search("kidnapped <object>").total
    assert learned_once.search("[Weapon]", by="rule").total == learned_once.search("[Weapon]").total
