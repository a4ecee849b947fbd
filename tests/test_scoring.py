import gzip
import json
import random
from dataclasses import astuple
from itertools import permutations

import pytest
from rich.console import Console

from bootstrap.cli.screens.scores import show
from bootstrap.errors import BootstrapError
from bootstrap.scoring import score, score_files
from bootstrap.scoring.slots import SlotCounts


def template(event="attack", **slots):
    """A filler is one name, or several joined by `|`."""
    return {
        "type": event,
        "slots": {slot: [f.split("|") for f in fillers] for slot, fillers in slots.items()},
    }


def one(layer, gold, predicted):
    return getattr(score([{"id": "a", layer: gold}], [{"id": "a", layer: predicted}]), layer)


def span(start, end, label):
    return {"start": start, "end": end, "label": label}


def clusters(*groups):
    """Each letter is a mention."""
    return [[[ord(letter), ord(letter) + 1] for letter in group] for group in groups]


def test_labels_and_average_precision():
    gold = [{"id": n, "label": label} for n, label in enumerate(["relevant", "irrelevant", "relevant"])]
    predicted = [
        {"id": 2, "label": "irrelevant", "relevance": 0.2},
        {"id": 0, "label": "relevant", "relevance": 0.9},
        {"id": 1, "label": "irrelevant", "relevance": 0.4},
    ]
    labels = score(gold, predicted).to_json()["labels"]
    assert (labels["precision"], labels["recall"], labels["f1"]) == pytest.approx((1, 1 / 2, 2 / 3))
    assert labels["average_precision"] == pytest.approx((1 + 2 / 3) / 2)


def test_a_span_needs_the_exact_offsets_and_class():
    gold = [span(0, 3, "Person"), span(5, 9, "Person"), span(10, 14, "Place")]
    predicted = [span(0, 3, "Person"), span(5, 8, "Person"), span(10, 14, "Person"), span(0, 3, "Person")]
    spans = one("spans", gold, predicted)
    assert astuple(spans.classes["Person"]) == (1, 3, 1, 2)
    assert astuple(spans.classes["Place"]) == (0, 0, 0, 1)
    assert spans.total.f1 == pytest.approx(1 / 3)


def test_the_type_counts_as_one_more_slot():
    gold = [template(Victim=["Ana Ruiz|Ruiz", "Luis Paz"], Weapon=['the "car" bomb'])]
    predicted = [template(Victim=["RUIZ", "Eva Sol"], Weapon=["A car\nbomb."]), template("arson")]
    scores = one("templates", gold, predicted)
    assert astuple(scores.fillers) == (2, 3, 2, 3)
    assert astuple(scores.total) == (3, 5, 3, 4)


@pytest.mark.parametrize(("key", "f1"), [("bombing", 0), ("bombing / attack", 1), ("counterattack", 0)])
def test_only_templates_of_one_type_are_paired(key, f1):
    assert one("templates", [template(key, Victim=["Ana"])], [template(Victim=["Ana"])]).total.f1 == f1


def test_two_names_of_one_entity_are_both_right_but_muc_calls_one_spurious():
    scores = one("templates", [template(Victim=["Ana Ruiz|Ruiz"])], [template(Victim=["Ana Ruiz", "Ruiz"])])
    assert astuple(scores.fillers) == (2, 2, 1, 1)
    assert scores.slots["Victim"] == SlotCounts(correct=1, spurious=1)


def test_a_filler_gains_nothing_by_listing_many_guesses():
    assert one("templates", [template(Victim=["Ana"])], [template(Victim=["Ana|Luis|Eva"])]).fillers.f1 == 0


def test_a_repeated_gold_template_counts_once_and_a_repeated_prediction_twice():
    attack = template(Victim=["Ana"])
    assert astuple(one("templates", [attack, attack], [attack]).total) == (2, 2, 2, 2)
    assert astuple(one("templates", [attack], [attack, attack]).total) == (2, 4, 2, 2)


def test_the_muc_table():
    gold = [template(Victim=["Ana Ruiz", "Luis Paz", "Eva Sol"], Target=["bank"])]
    predicted = [template(Victim=["Luis", "Ana Ruiz", "Evan"]), template("arson", Victim=["Ana Ruiz"])]
    slots = one("templates", gold, predicted).to_json()["slots"]
    assert slots["Victim"] == pytest.approx(
        {"possible": 3, "actual": 4, "correct": 1, "partial": 1, "incorrect": 1, "spurious": 1, "missing": 0}
        | {"overgeneration": 1 / 4, "precision": 1.5 / 4, "recall": 1.5 / 3, "f1": 3 / 7}
    )
    assert (slots["Target"]["possible"], slots["Target"]["missing"]) == (1, 1)


def test_many_templates_are_paired_without_trying_every_order():
    gold = [template(Victim=[f"victim {n}"]) for n in range(60)]
    assert one("templates", gold, gold[::-1]).total.f1 == 1


def test_the_three_coreference_measures():
    scores = one("clusters", clusters("abc", "defg"), clusters("ab", "cd", "fghi", "e"))
    shares = {name: (tally.precision, tally.recall) for name, tally in scores.measures.items()}
    assert shares["muc"] == pytest.approx((2 / 5, 2 / 5))
    assert shares["b_cubed"] == pytest.approx(((4 / 2 + 2 / 2 + 4 / 4) / 8, (5 / 3 + 5 / 4) / 7))
    assert shares["ceaf_e"] == pytest.approx(((4 / 5 + 1 / 2) / 3, (4 / 5 + 1 / 2) / 2))
    assert scores.f1 == pytest.approx((2 / 5 + 5 / 11 + 13 / 25) / 3)


def random_templates(chance):
    def fillers():
        return chance.sample(["ana", "ana ruiz", "luis", "eva", "bank"], chance.randrange(3))

    events = chance.choices(["attack", "arson"], k=chance.randrange(1, 5))
    return [template(event, Victim=fillers(), Target=fillers()) for event in events]


def random_document(chance):
    letters = "".join(chance.sample("abcdefghij", 7))
    return {
        "id": "a",
        "spans": [span(n, n + 1, chance.choice("XY")) for n in chance.sample(range(6), 3)],
        "templates": random_templates(chance),
        "clusters": clusters(letters[:2], letters[2:6], letters[6:]),
    }


@pytest.mark.parametrize("seed", range(20))
def test_properties_of_random_documents(seed):
    chance = random.Random(seed)
    gold, predicted = random_document(chance), random_document(chance)
    scores, perfect = score([gold], [predicted]).to_json(), score([gold], [gold]).to_json()
    swapped = score([predicted], [gold]).to_json()
    for layer in ("spans", "templates", "clusters"):
        assert perfect[layer]["f1"] == pytest.approx(1)
        assert 0 <= scores[layer]["f1"] <= 1
    for layer in ("spans", "clusters"):
        assert scores[layer]["precision"] == pytest.approx(swapped[layer]["recall"])
    assert (
        one("templates", gold["templates"][::-1], predicted["templates"][::-1]).to_json()
        == scores["templates"]
    )
    table, fillers = scores["templates"]["all_slots"], scores["templates"]["fillers"]
    assert (table["possible"], table["actual"]) == (fillers["gold"], fillers["predicted"])


@pytest.mark.parametrize("seed", range(20))
def test_no_other_pairing_scores_better(seed):
    chance = random.Random(seed)
    gold = list({str(key): key for key in random_templates(chance)}.values())
    predicted = random_templates(chance)
    right = [[one("templates", [key], [guess]).total.right for guess in predicted] + [0] * 3 for key in gold]
    orders = permutations(range(len(predicted) + 3), len(gold))
    best = max(sum(row[column] for row, column in zip(right, order, strict=True)) for order in orders)
    assert one("templates", gold, predicted).total.right == best


def test_unmatched_documents_are_counted_and_unknown_layers_are_not_scored():
    spans = [span(0, 1, "X")]
    gold = [{"id": "a", "spans": spans, "templates": []}, {"id": "b", "spans": spans}, {"id": "c"}]
    scores = score(gold, [{"id": name, "spans": spans} for name in "acde"])
    assert astuple(scores.spans.total) == (1, 1, 1, 2)
    assert scores.to_json().keys() == {"spans", "documents"}
    assert scores.to_json()["documents"] == {"matched": 2, "only_gold": 1, "only_predicted": 2}


def test_files_may_be_gzipped(tmp_path):
    line = json.dumps({"id": "a", "templates": [template(Victim=["Ana"])]}).encode()
    (tmp_path / "gold.jsonl.gz").write_bytes(gzip.compress(line))
    (tmp_path / "out.jsonl").write_bytes(line + b"\n\n")
    assert score_files(tmp_path / "gold.jsonl.gz", tmp_path / "out.jsonl").templates.total.f1 == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b", ', "line 2 is not valid JSON"),
        ('{"spans": []}', 'line 2 has no "id"'),
        ('{"id": "a"}', "line 2 repeats the id 'a'"),
        ('{"id": "b", "label": "sport"}', "line 2 has the label 'sport'"),
        ('{"id": "b", "relevance": "high"}', "line 2 has the relevance 'high'"),
        ('{"id": "b", "spans": [{"start": 4, "end": 2, "label": "X"}]}', "line 2 has the offsets 4 to 2"),
        ('{"id": "b", "templates": [{"type": "t", "slots": {"Victim": ["Ana"]}}]}', "line 2 has .*Ana"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "gold.jsonl"
    path.write_text(f'{{"id": "a", "spans": []}}\n{line}\n')
    with pytest.raises(BootstrapError, match=f"gold.jsonl {message}"):
        score_files(path, path)


@pytest.mark.parametrize("name", ["absent.jsonl", "table.db"])
def test_a_file_that_cannot_be_read_is_named(tmp_path, name):
    (tmp_path / "table.db").touch()
    with pytest.raises(BootstrapError, match=name):
        score_files(tmp_path / name, tmp_path / name)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [({"id": "b", "spans": []}, "share no document id"), ({"id": "a", "clusters": []}, "no layer in common")],
)
def test_nothing_to_compare_is_an_error(predicted, message):
    with pytest.raises(BootstrapError, match=message):
        score([{"id": "a", "spans": []}], [predicted])


def test_the_tables_show_every_layer_and_the_unmatched_documents():
    document = random_document(random.Random(0)) | {"label": "relevant", "relevance": 1}
    document["spans"] = [span(0, 1, "[bold]X")]
    console = Console(width=80)
    with console.capture() as shown:
        show(score([document, {"id": "b"}], [document, {"id": "c"}]), console)
    for part in (
        "Average precision: 100.00",
        "[bold]X",
        "all slots",
        "CoNLL mean",
        "1 gold document",
        "Left out",
    ):
        assert part in shown.get()
