"""A word typed without `/` first does no harm."""

import pytest

from copilot_hangar.core.resume.resumer import Reopened, Resumer
from copilot_hangar.tui.stray_words import PAUSE_SECONDS
from support.screen import running


@pytest.fixture
def launched(world, monkeypatch):
    world.file("W", *(world.cli(f"Chat {number}") for number in range(5)))
    calls = []
    monkeypatch.setattr(Resumer, "reopen", lambda *args: calls.append(args) or Reopened())
    monkeypatch.setattr(Resumer, "resume", lambda *args: calls.append(args))
    return calls


async def test_a_word_goes_to_the_search_box(world, launched, clipboard):
    words = "cors deploy dynamo xml url Kafka Postgres oyster search test Vault SQL ошибка".split()
    words += "migration index Orders Firefox Azure".split()
    async with running() as app:
        await app.open_view("W")
        app.burst("x")
        await app.until(lambda: app.state.undoable)
        remembered = app.state.to_remember()
        for word in words:
            app.burst(*word, "enter")
            await app.until(lambda word=word: app.state.listing.request.text == word)
            assert not app.state.marked
            await app.press("escape")
            await app.until(lambda: len(app.titles) == 4)
        assert len(app.state.undoable) == 1
        assert app.state.to_remember() == remembered
        assert not (app.state.shows_details or app.state.shows_secrets)
    assert launched == []
    assert world.workspaces() == {"W": 4}


async def test_a_slowly_typed_word_cannot_answer_a_question(world, launched, clipboard):
    async with running() as app:
        await app.open_view("W")
        for word in ("cors", "deploy"):
            for key in (*word, "enter"):
                await app.press(key)
                await app.pilot.pause(PAUSE_SECONDS * 1.2)
            await app.sees("that was not an answer")
            await app.press("escape")
    assert launched == []
    assert world.workspaces() == {"W": 5}


async def test_reopening_names_the_sessions_and_waits_for_a_yes(launched):
    async with running() as app:
        await app.open_view("W")
        await app.press("o")
        await app.sees("Start 4 agents")
        assert launched == []
        await app.press("y")
        await app.until(lambda: launched)
    assert len(launched[0][1]) == 4


async def test_commands_in_quick_succession_are_all_obeyed_in_order(world, launched, clipboard):
    async with running() as app:
        second = app.main.sessions.rows[1].id
        app.burst(*"jjkcaKafka", "enter")
        await app.until(lambda: app.state.undoable)
    assert clipboard == [f"/resume {second}"]
    assert world.ids("-w", "Kafka") == [second]


async def test_a_word_that_begins_with_e_exports_nothing(launched, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with running() as app:
        app.burst(*"error", "enter")
        await app.sees("New folder")
    assert not (tmp_path / "rror").exists()
