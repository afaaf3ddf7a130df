"""Matching by meaning, with the real model. `scripts/check --real` downloads it."""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from support.agent import connected
from support.world import append, exchange

MODEL = os.environ.get("HANGAR_TEST_MODEL")
PARAPHRASE = "customers get signed out unexpectedly"

needs_model = pytest.mark.skipif(not MODEL, reason="needs the model: scripts/check --real")


@pytest.fixture
def login(world):
    world.configure(f"rerank_model = '{MODEL}'")
    world.cli("Chart", "Draw a bar chart of revenue", "I used matplotlib.")
    world.cli("Docker", "The image is too large", "Use a multi-stage build.")
    return world.cli("Login", "Users lose their login session at random", "The cookie expires.")


@pytest.fixture
def embedded(monkeypatch):
    """The texts that this process embeds."""
    from copilot_hangar.core.meaning.model import Model

    texts, vector = [], Model.vector
    monkeypatch.setattr(Model, "vector", lambda *args: texts.append(args[1]) or vector(*args))
    return texts


def titles(world, *arguments):
    return [session["title"] for session in world.json("recall", *arguments)["sessions"]]


def vectors(world):
    with closing(sqlite3.connect(world.cache / "catalog.db")) as database:
        return dict(database.execute("SELECT id, vectors FROM vectors JOIN entries USING (key)"))


def test_it_is_off_until_asked_for_and_then_says_what_it_needs(world, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    world.cli("One", "CORS")
    assert titles(world, "CORS") == ["One"]
    assert not (world.own.cache_folder / "models").exists()
    assert "'.[rerank]'" in world.run("recall", "CORS", "--rerank", code=1).stderr
    world.configure("rerank = true")
    assert "'.[rerank]'" in world.run("index").stderr
    assert len(Hangar().search.closest("what about CORS?", None, 5)) == 1


@needs_model
def test_a_paraphrase_is_found_with_the_turn_that_means_it(world, login):
    assert titles(world, PARAPHRASE) == []
    world.run("index", "--rerank")
    best, *_ = world.json("recall", PARAPHRASE, "--rerank")["sessions"]
    assert best["snippet"] == "Users lose their login session at random → The cookie expires."
    assert titles(world, "multi-stage build", "--rerank")[0] == "Docker"


@needs_model
def test_only_what_changed_is_embedded_newest_first_and_redacted(world, login, embedded):
    world.cli("Newest", "password=Zq7hunter2xx", at="2026-05-01T00:00:00Z")
    world.run("index", "--rerank")
    assert len(embedded) == 4
    assert embedded[0].startswith("password=")
    assert "hunter2" not in embedded[0]
    append(world.log(login), exchange("One more", "Yes."))
    world.run("index", "--rerank")
    assert embedded[4:] == ["One more\nYes."]


@needs_model
def test_the_setting_embeds_in_the_background_for_the_apps_box(world, login):
    world.configure(f"rerank = true\nrerank_model = '{MODEL}'")
    world.run("list")
    deadline = time.monotonic() + 90
    while len(vectors(world)) < 3 and time.monotonic() < deadline:
        time.sleep(0.1)
    hangar = Hangar()
    matches = hangar.search.begin(hangar.library(), BuiltinView.ALL, PARAPHRASE).all_matches()
    assert (matches.sessions[0].id, matches.exact) == (login, 0)


@needs_model
@pytest.mark.parametrize("how", ["prune", "exclude"])
def test_vectors_leave_the_disk_with_the_text(world, login, how):
    world.run("index", "--rerank")
    vector = vectors(world)[login]
    if how == "prune":
        world.delete(login)
    else:
        world.configure("exclude = ['shop']")
    world.run("prune", "--yes")
    files = [path for path in world.own.cache_folder.rglob("*") if path.is_file()]
    assert not any(vector[:40] in path.read_bytes() for path in files)
    assert len(vectors(world)) == (2 if how == "prune" else 0)


@needs_model
async def test_agents_get_it_too_but_nothing_private(world, login):
    world.run("index", "--rerank")
    world.configure(f"rerank = true\nrerank_model = '{MODEL}'")
    async with connected() as agent:
        assert "cookie" in await agent.call("recall", query=PARAPHRASE)
        world.file("Secret", login)
        world.run("workspace", "set", "Secret", "--private")
        assert "cookie" not in await agent.call("recall", query=PARAPHRASE)


@needs_model
def test_a_wrong_or_damaged_model_folder_is_named(world, tmp_path):
    world.cli()
    world.configure(f"rerank_model = '{tmp_path / 'copy'}'")
    assert "has no tokenizer.json" in world.run("recall", "why", "--rerank", code=1).stderr
    shutil.copytree(MODEL, tmp_path / "copy")
    (tmp_path / "copy/onnx/model_quantized.onnx").write_bytes(b"rubbish")
    assert "copy is damaged" in world.run("recall", "why", "--rerank", code=1).stderr
