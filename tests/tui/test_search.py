import threading
import time

import pytest

from copilot_hangar.core.search import content, relevance, search
from copilot_hangar.core.search.finder import Finder
from copilot_hangar.core.search.service import SearchService
from support.screen import running
from support.world import HANGAR, event, exchange, lines

FILLER = b"".join(exchange(f"Question {n}", f"Answer {n}") for n in range(60))


async def test_content_matches_join_title_matches_with_a_snippet(world):
    world.cli("Mentions it", answer="The apricot jam set well.", at="2026-05-01T00:00:00Z")
    world.cli("Apricot harvest")
    world.cli("Unrelated")
    async with running() as app:
        await app.type("/apric")
        await app.lists("Apricot harvest", "Mentions it")
        assert "The apricot jam set well." in app.main.sessions.render_line(3).text


async def test_snippets_follow_the_scroll(world):
    for number in range(40):
        world.cli(f"Session {number}", answer=f"apricot number{number}x")
    async with running(size=(140, 14)) as app:
        await app.type("/apricot")
        await app.press("enter", "G")
        wanted = f"number{app.main.sessions.current.title.split()[1]}x"
        await app.until(lambda: wanted in app.lines[-3][:80])


async def test_the_preview_opens_at_the_match_and_keys_step_through_them(world):
    thought = lines(event("assistant.message", content="", reasoningText="Third apricot"))
    first, second = exchange("Q", "First apricot"), exchange("Second apricot")
    world.cli("Long", more=FILLER + first + FILLER + second + FILLER + thought)
    async with running() as app:
        await app.type("/apricot")
        await app.press("enter", "z")
        await app.sees("First apricot")
        for key, text in [("]", "Second"), ("]", "Third"), ("]", "First"), ("[", "Third")]:
            await app.press(key)
            await app.sees(f"{text} apricot")


async def test_titles_do_not_wait_for_content_and_a_late_answer_is_dropped(world, monkeypatch):
    world.cli("Apricot")
    world.cli("Bilberry")
    world.cli("Content only", answer="apricot")
    release, by_content = threading.Event(), Finder.by_content
    monkeypatch.setattr(Finder, "by_content", lambda *args: release.wait(20) and by_content(*args))
    async with running() as app:
        await app.type("/apricot")
        await app.lists("Apricot")
        await app.press("ctrl+u")
        await app.type("bilberry")
        await app.lists("Bilberry")
        shown, set_rows = [], app.main.sessions.set_rows
        app.main.sessions.set_rows = lambda rows, *rest, **named: (
            shown.extend(rows) or set_rows(rows, *rest, **named)
        )
        release.set()
        await app.main.search.finished()
        assert {session.title for session in shown} == {"Bilberry"}


async def test_filters_complete_and_a_bad_date_is_explained(world):
    world.cli("Wanted", repository="contoso/api")
    world.cli("Other")
    async with running() as app:
        await app.type("/rep")
        await app.press("tab", "c", "tab")
        await app.lists("Wanted")
        assert app.main.top_bar.box.value == "repo:contoso/api"
        await app.type(" since:soon")
        await app.sees('"soon" is not a date')


async def test_a_new_session_joins_an_open_search(world):
    world.cli("Old", answer="apricot")
    async with running() as app:
        await app.type("/apricot")
        await app.lists("Old")
        world.cli("New", answer="apricot", at="2026-05-01T00:00:00Z")
        await app.lists("New", "Old")


async def test_clearing_the_filter_keeps_the_session_that_it_found(world):
    for title in ("Apricot", "Bilberry"):
        world.cli(title)
    async with running() as app:
        await app.type("/bilb")
        await app.press("enter", "escape")
        await app.lists("Apricot", "Bilberry")
        assert app.main.sessions.current.title == "Bilberry"


@pytest.mark.parametrize("keys", [("enter", "c"), ("ctrl+p", "escape", "c"), ("escape", "c")])
async def test_a_key_typed_ahead_acts_on_the_results_and_not_on_the_rows_before(
    world, clipboard, monkeypatch, keys
):
    """Whichever way the box is left, and however slow the search."""
    world.cli("Newest", at="2026-05-01T00:00:00Z")
    wanted = world.cli("Wanted", answer="apricot")
    begin = SearchService.begin
    async with running() as app:
        if keys[0] == "escape":  # Clearing a search that found nothing brings the rows back.
            await app.type("/zzzz")
            await app.lists()
            wanted = world.ids()[0]
        else:
            await app.press("/")
        monkeypatch.setattr(SearchService, "begin", lambda *args: time.sleep(0.5) or begin(*args))
        app.burst(*"apricot", *keys)
        await app.until(lambda: app.notices)
        assert clipboard == [f"/resume {wanted}"]


async def test_a_sentence_shows_how_it_was_read_and_marks_the_closest(world):
    world.file("Contoso", world.cli("Whole", "A JWT bug"))
    world.cli("Near", "Which JWT library?")
    world.cli("Unrelated")
    async with running() as app:
        await app.type("/the jwt bug from Contoso")
        await app.lists("Whole", "Near")
        await app.main.search.finished()
        for text in ("Sessions: jwt bug · contoso", "1 of 3", "Closest"):
            await app.sees(text)
        order = [app.text.index(text) for text in ("1 of 3", "Whole", "Closest", "Near")]
        assert order == sorted(order)


async def test_the_sidebar_follows_the_query_and_says_what_is_elsewhere(world):
    world.file("Fruit", world.cli("Here", answer="apricot"), world.cli())
    world.file("Other", world.cli(), world.cli(), world.cli())
    for _ in range(2):
        world.cli(answer="apricot")
    async with running() as app:
        await app.open_view("Fruit")
        await app.type("/apricot")
        await app.sees("2 more in All")
        assert sidebar(app) == {"All": 3, "Unassigned": 2, "Fruit": 1, "Other": 0}
        await app.press("escape")
        await app.until(lambda: sidebar(app)["Other"] == 3)
        assert "more in All" not in app.text


def sidebar(app):
    rows = (app.main.workspaces.render_line(y).text.strip("▎ ").split() for y in range(12))
    counts = {row[0]: int(row[-1]) for row in rows if row and row[-1].isdigit()}
    return {name: counts[name] for name in ("All", "Unassigned", "Fruit", "Other")}


async def test_earlier_queries_come_back_in_a_later_start(world):
    world.cli("Fruit", answer="apricot bilberry")
    async with running() as app:
        for query in ("apricot", "Zq7-hunter2", "bilberry"):
            await app.type(f"/{query}")
            await app.press("enter", "escape")
    async with running() as app:
        await app.press("/", "up")
        await app.until(lambda: app.main.top_bar.box.value == "bilberry")
        await app.press("up")
        await app.until(lambda: app.main.top_bar.box.value == "apricot")


def test_the_app_opens_on_a_query(world, terminal):
    world.cli("Wanted", answer="apricot")
    world.cli("Other")
    terminal.start([*HANGAR, "-q", "apricot"])
    terminal.sees("1 of 2")
    assert "Other" not in terminal.text


async def test_the_best_of_very_many_matches_come_first_and_then_all(world, monkeypatch):
    monkeypatch.setattr(search, "_MANY_SESSIONS", 1)
    monkeypatch.setattr(content, "_PASSAGES_OF_A_COMMON_WORD", 1)
    monkeypatch.setattr(content, "_A_SCREENFUL", 1)
    monkeypatch.setattr(relevance, "_SESSIONS_SCORED", 3)
    monkeypatch.setattr(relevance, "_PASSAGES_RANKED", 3)
    for number in range(6):
        world.cli(f"Match {number}", answer="apricot jam" + " filler" * number)
    world.cli("Half", answer="apricot apricot apricot")
    async with running() as app:
        shown, show = [], app.main.sessions.set_rows
        app.main.sessions.set_rows = lambda rows, *rest: shown.append(rows) or show(rows, *rest)
        await app.type("/apricot ja")
        app.burst("m", "enter", "ctrl+a")
        await app.until(lambda: app.state.marked)
        assert len(app.state.marked) == 6
        part, whole = shown[-2:]
        assert 0 < len(part) < 6
        assert list(part) == list(whole[: len(part)])
