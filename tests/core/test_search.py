import json
import random
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from copilot_hangar.core.search.completion import complete
from copilot_hangar.core.system.locking import try_lock
from support.world import append, edited, event, exchange, lines, ran, request, snapshot


def found(world, *query, command="search"):
    return [session["title"] for session in world.json(command, *query)["sessions"]]


@pytest.fixture
def history(world):
    checkpoint = "<checkpoint_title>Quince</checkpoint_title><next_steps>Medlar</next_steps>"
    more = (
        exchange("The workers kept retrying", "Call getUserName, or max_retry_count in JavaScript.")
        + lines(event("assistant.message", content="", reasoningText="Perhaps a deadlock"))
        + ran("kubectl rollout undo", 1, "failedoutput")
        + edited("/src/api/auth/refresh.py")
        + exchange("It says: error TS2345: Argument of type 'null'", "See https://x.example/a?b=1")
        + exchange("Crème brûlée à Łódź", "決済エラーが発生しました。데이터베이스를 확인")
        + lines(event("session.compaction_complete", summaryContent=checkpoint))
    )
    world.cli("Target", more=more, repository="contoso/api", branch="fix/jwt", cwd="/src/api")
    chat = snapshot(
        request("Kept the workers", "Name the user.", "2025-01-01T12:00:00Z", modelId="a/gpt-5"),
        customTitle="Other",
    )
    world.file("Big Customer", world.chat(chat, uri="file:///src/web/app"))


@pytest.mark.parametrize("command", ["search", "list"])
@pytest.mark.parametrize(
    "query",
    [
        *"deadlock kubectl failedoutput quince medlar".split(),  # Thinking, commands, checkpoints.
        *"deadl retryi dedlock deadlcok kubctl retries retried".split(),
        *"getUserName getusername UserName retry_count maxRetryCount javascript".split(),
        *"auth/refresh.py refresh.py src/api/auth/ref TS2345 ts23".split(),
        *"creme brulee lodz エラー 発生 데이터베이스".split(),
        "deadlock contoso",
        '"workers kept"',
        '"in javascript"',
        "error TS2345: Argument of type 'null'",
        "https://x.example/a?b=1",
        'deadlock "workers',
        "workers -other",
        'workers -"kept the"',
    ],
)
def test_what_finds_a_session(world, history, command, query):
    assert found(world, query, command=command) == ["Target"]


@pytest.mark.parametrize("query", ["TS2346", "エー", '"kept workers"', "deadlock zebra", "((("])
def test_what_finds_nothing(world, history, query):
    assert found(world, query) == found(world, query, command="list") == []


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ('in:"big customer"', "Other"),
        ("in:big", "Other"),
        ("-in:big", "Target"),
        ("customer workers", "Other"),
        ("source:vscode", "Other"),
        ("repo:contoso", "Target"),
        ("repo:*/api repo:nothing", "Target"),
        ("dir:web", "Other"),
        ("dir:/src/web", "Other"),
        ("branch:fix/*", "Target"),
        ("model:GPT", "Other"),
        ("file:auth/refresh.py", "Target"),
        ("file:*.py workers", "Target"),
        ("since:2026-03-01", "Target"),
        ("before:2026-03", "Other"),
        ("is:unassigned", "Target"),
    ],
)
def test_filters(world, history, query, title):
    assert found(world, query) == found(world, query, command="list") == [title]


def test_relative_dates(world):
    for title, days in (("Now", 0), ("Earlier", 5)):
        world.cli(title, at=(datetime.now(UTC) - timedelta(days=days)).isoformat())
    assert found(world, "since:3d") == found(world, "since:yesterday") == ["Now"]
    assert found(world, "before:3d", "since:1w") == ["Earlier"]


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("since:soon", "2026-03-04"),
        ("before:2026-13-45", "3d"),
        ("is:odd", "live, missing"),
        ("in:x", "no workspace"),
    ],
)
def test_a_bad_filter_says_what_is_accepted(world, history, query, hint):
    assert hint in world.run("search", query, code=1).stderr


def test_a_negation_needs_no_quoting_but_a_wrong_option_is_still_wrong(world, history):
    assert found(world, "workers", "-deadlock") == ["Other"]
    world.run("search", "workers", "--jsno", code=2)


def test_no_text_is_query_syntax(world, history):
    chance, hangar = random.Random(1), Hangar()
    hangar.refresh()
    pieces = [
        *"\"'\\*?:()[]{}^~+-!/ 日é\0\ud800",
        "AND ",
        "text:",
        "file:",
        "dir:",
        "workers ",
        "x" * 300,
    ]
    for _ in range(120):
        query = "".join(chance.choices(pieces, k=chance.randrange(1, 9)))
        hangar.search.recall(query, None, 5)
        hangar.search.begin(hangar.library(), BuiltinView.ALL, query).all_matches()
        # As tantivy's own syntax, many of these would match everything or fail.
        required = f"unheardof {query}"
        assert hangar.search.search(required, None, 5).total == 0, query
        assert not hangar.search.select(required), query
    for query in ("text:workers", "*", "workers AND deadlock AND zebra", "[a TO z]"):
        assert found(world, query) == [], query


def test_ranking_snippets_and_totals(world):
    world.cli("Passing", answer="Filler. " * 80 + "The cache was cold. " + "Filler. " * 80)
    world.cli("Cache stampede", answer="The cache, the cache!")
    world.cli("Half", answer="A cachet")
    assert found(world, "cache") == ["Cache stampede", "Passing", "Half"]
    document = world.json("search", "cache", "--limit", 2)
    assert (document["sessionCount"], document["total"]) == (2, 3)
    snippet = document["sessions"][1]["snippet"]
    assert "The cache was cold" in snippet
    assert len(snippet) < 200


def test_the_index_follows_the_history(world):
    session_id = world.cli("One", answer="apricot")
    world.run("index")
    append(world.log(session_id), exchange("More", "bilberry"))
    assert found(world, "apricot bilberry") == ["One"]
    world.cli("One", answer="rewritten", id=session_id)
    assert found(world, "apricot") == []


def test_missing_sessions_are_searched_only_on_request(world):
    world.add_sample("copilot-1.0.102")
    world.file("W", "ff284203")
    assert found(world, "zebras") == found(world, "zebras", "-w", "W") == []
    assert found(world, "zebras", command="recall") == []
    assert found(world, "zebras is:missing") == ["(unnamed ff28420)"]


def test_a_kept_session_is_searchable_even_after_a_rebuild(world):
    world.file("W", session_id := world.cli("Kept", answer="apricot"))
    world.run("workspace", "set", "W", "--keep")
    world.delete(session_id)
    world.run("index", "--rebuild")
    assert found(world, "apricot is:kept") == ["Kept"]


@pytest.mark.parametrize("grows", [False, True])
@pytest.mark.parametrize("pattern", ["*", "meta.json", "*.term", "*.store", "*.idx", "revision"])
@pytest.mark.parametrize("content", [None, b"rubbish"])
def test_a_damaged_index_is_rebuilt_unasked(world, pattern, content, grows):
    world.cli("One", answer="apricot")
    world.run("index")
    for path in list(world.cache.glob(f"text-*/**/{pattern}")):
        if path.is_file():
            path.write_bytes(content) if content else path.unlink()
    if grows:
        world.cli("Two")
    assert found(world, "apricot") == ["One"]


def test_without_the_write_lock_it_searches_what_is_there(world, monkeypatch):
    monkeypatch.setattr("copilot_hangar.cli.searching._WAIT_SECONDS", 0)
    world.cli("Old", answer="apricot")
    world.run("index")
    world.cli("New", answer="apricot")
    with try_lock(world.cache / "refresh.lock", 0):
        assert "still indexing" in world.run("search", "apricot").stderr
        assert found(world, "apricot") == ["Old"]
    assert sorted(found(world, "apricot")) == ["New", "Old"]


def test_several_processes_share_one_index(world):
    for _ in range(20):
        world.cli(answer="apricot")
    shutil.rmtree(world.own.cache_folder, ignore_errors=True)
    processes = [world.spawn("list", "apricot", "--json") for _ in range(4)]
    assert [json.loads(each.communicate()[0])["total"] for each in processes] == [20] * 4
    assert world.json("search", "apricot")["total"] == 20


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("jwt bra", "jwt branch:"),
        ("repo:con", "repo:contoso/api"),
        ("-in:b", '-in:"Big Customer"'),
        ("is:un", "is:unassigned"),
        ("source:v", "source:vscode"),
        ("jwt", None),
    ],
)
def test_completion(world, history, typed, completed):
    assert complete(typed, Hangar().library()) == completed


@pytest.mark.parametrize(
    "line", ["rm -rf node_modules", "gcc -Wall", "source:app.js line 3", "open file:C:/x/y.txt"]
)
def test_a_pasted_line_is_text_even_where_it_looks_like_syntax(world, line):
    world.cli("Said", answer=f"It printed {line} and stopped.")
    assert found(world, line) == found(world, line, command="list") == ["Said"]


def test_an_exclusion_does_not_turn_a_real_word_into_a_typo(world):
    world.cli("Reused", answer="token reused")
    world.cli("Refused", answer="connection refused")
    assert found(world, "reused -token") == found(world, "reused -token", command="list") == []
