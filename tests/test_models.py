"""The pretrained models: where they come from, what a folder may hold, and what a new version changes."""

import asyncio
import json
import shutil
import socket
from dataclasses import replace

import pytest

from bootstrap import BootstrapError, Project
from bootstrap.disk import downloads
from bootstrap.language import models
from bootstrap.language.models import ENCODER_FILES, find_encoder, find_parser
from bootstrap.task.spec import Task
from tests.killing import STORY


@pytest.fixture
def offline(monkeypatch):
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("Network is unreachable")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return attempts


def test_a_project_with_its_own_models_can_be_moved_and_a_newer_model_reparses(empty, tmp_path):
    root, standard = empty.folder.root, find_parser(Task())
    shutil.copytree(standard.folder, root / "models" / "parser")
    for name, file in zip(ENCODER_FILES, (standard.encoder.graph, standard.encoder.tokenizer), strict=True):
        (root / "models" / "encoder" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / "models" / "encoder" / name)
    (root / "bootstrap.toml").write_text('parser = "models/parser"\nencoder = "models/encoder"\n')
    (root / "seeds" / "Victim.txt").write_text("mayor\n")
    empty.label(relevant=[STORY], irrelevant=["Shares rose."])
    empty.learn()
    before = list(empty.extract([STORY]))

    moved = Project(root.rename(tmp_path / "elsewhere"))
    assert moved.status().model.stale == ()
    assert list(moved.extract([STORY])) == before
    assert str(tmp_path).encode() not in moved.folder.database.read_bytes()

    meta, cache = moved.folder.root / "models" / "parser" / "meta.json", moved.folder.cache / "layers.db"
    meta.write_text(json.dumps(json.loads(meta.read_bytes()) | {"description": "Trained again."}))
    with pytest.raises(BootstrapError, match="bootstrap learn"):
        list(moved.extract([STORY]))
    assert cache.read_bytes().count(b"Gunmen\n") == 1
    assert moved.learn().status.answers["document"] == 2
    assert cache.read_bytes().count(b"Gunmen\n") == 2
    assert [result.relevant for result in moved.extract()] == [True, False]


def test_no_python_file_in_a_project_is_run(learned, command):
    root = learned.folder.root
    for name in ("joblib", "multiprocessing", "spacy", "sitecustomize", "en_core_web_md"):
        (root / f"{name}.py").write_text("open('ran', 'w')")
    command("-C", root, "learn")
    assert not (root / "ran").exists()


def test_a_folder_with_a_default_models_name_is_not_used(tmp_path, monkeypatch):
    standard = find_parser(Task())
    for name in ("en_core_web_md", models.ENGLISH_ENCODER):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert find_parser(Task(home=tmp_path)) == standard


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('factory = "ner"', 'source = "some_package"'),
        ('factory = "ner"', 'factory = "transformer"'),
        ('factory = "ner"', "factory = ${paths.train}"),
        ('lang = "en"', 'lang = "en.examples"'),
        ("spacy.MaxoutWindowEncoder.v2", "spacy.TorchBiLSTMEncoder.v1"),
        ("before_creation = null", 'before_creation = {"@callbacks": "spacy.copy_from_base_model.v1"}'),
        ("moves = null", 'moves = [{"@readers": "srsly.read_json.v1"}]'),
        ("[nlp]", "[nlp"),
    ],
)
def test_a_parsers_folder_may_name_only_standard_parts(tmp_path, old, new):
    config, task = (find_parser(Task()).folder / "config.cfg").read_text(), Task(parser="own", home=tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "config.cfg").write_text(config.replace(old, new))
    with pytest.raises(BootstrapError, match=r"could run code|not a spaCy model's"):
        find_parser(task)


def test_once_the_models_are_here_the_network_is_left_alone(learned, offline):
    assert next(iter(learned.extract([STORY]))).templates
    assert offline == []


def test_a_missing_encoder_says_how_to_supply_it(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(BootstrapError, match=r"all-MiniLM-L6-v2.*set `encoder`"):
        find_encoder(Task())


def test_a_missing_parser_says_how_to_supply_it_in_a_notebook_too(monkeypatch, tmp_path):
    monkeypatch.setenv("BOOTSTRAP_DOWNLOADS", str(tmp_path))
    monkeypatch.setattr(downloads, "CHANNEL", (tmp_path / "no-channel").as_uri())

    async def cell():
        find_parser(replace(Task(), parser="xx_absent_sm"))

    with pytest.raises(BootstrapError, match=r"xx_absent_sm.*set `parser`") as failure:
        asyncio.run(cell())
    assert "event loop" not in str(failure.value)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
