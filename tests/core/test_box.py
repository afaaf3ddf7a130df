"""What one box makes of words, sentences, pasted errors and filters."""

from datetime import datetime, timedelta

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.index import reader
from copilot_hangar.core.model.builtin_views import BuiltinView
from copilot_hangar.core.search.earlier_queries import EarlierQueries
from support.world import edited, event, exchange, lines, ran

NOISE = "".join(f"ok  package{number} 0.1s\n" for number in range(400))


def box(text):
    """How it was understood, the titles that have all the words, and the closest."""
    hangar = Hangar()
    hangar.refresh()
    search = hangar.search.begin(hangar.library(), BuiltinView.ALL, text)
    matches = search.all_matches()
    titles = [session.title for session in matches.sessions]
    return search.understood_as, titles[: matches.exact], titles[matches.exact :]


def found(world, query, command="search"):
    return [session["title"] for session in world.json(command, query)["sessions"]]


def tool(name, output="Done", **arguments):
    return lines(
        event("tool.execution_start", toolCallId=name, toolName=name, arguments=arguments),
        event("tool.execution_complete", toolCallId=name, success=True, result={"content": output}),
    )


def test_the_jwt_bug_from_contoso_last_tuesday(world):
    noon = datetime.now().astimezone().replace(hour=12)
    tuesday = noon - timedelta(days=(noon.weekday() - 2) % 7 + 1)
    then, long_ago = tuesday.isoformat(), (tuesday - timedelta(days=90)).isoformat()
    older = world.cli("Older", "A JWT bug", at=long_ago)
    world.file("Contoso", older, world.cli("Wanted", "A JWT bug", at=then))
    world.cli("Other customer", "A JWT bug", at=then)
    sentence = "find that chat with the JWT bug from Contoso last Tuesday"
    understood, whole, closest = box(sentence)
    assert understood.startswith(f"jwt bug · contoso · Tue {tuesday.day} {tuesday:%b}")
    assert (whole, closest) == (["Wanted", "Older"], ["Other customer"])
    assert found(world, sentence, "recall")[0] == "Wanted"


def test_few_matches_are_followed_by_the_closest_but_search_needs_all_words(world):
    world.cli("Both", "apricot jam")
    world.cli("One", "apricot tart")
    assert box("apricot jam") == ("", ["Both"], ["One"])
    assert box("tart recipe") == ("", [], ["One"])
    result = world.run("search", "tart recipe")
    assert result.stdout == ""
    assert "closest" in result.stderr
    assert "One" in result.stderr
    assert world.run("search", "tart recipe", "--json").stderr == ""


def test_a_sentences_words_that_are_scattered_over_a_long_session_are_only_close(world):
    turns = [exchange(word) for word in ["apricot", "jam", "burnt", *map(str, range(30))]]
    world.cli("Long", more=b"".join(turns))
    world.cli("Short", "The apricot jam is burnt")
    assert box("why was the apricot jam all burnt")[1:] == (["Short"], ["Long"])


@pytest.mark.parametrize("command", ["search", "recall"])
@pytest.mark.parametrize(
    "line", ["panic: cannot open the ledger twice", "Flush failed: cannot read file: ledger busy"]
)
def test_a_line_from_the_middle_of_a_failure_is_found_first(world, command, line):
    shuffled = " ".join(reversed(line.split()))
    world.cli(shuffled, shuffled, shuffled)
    world.cli("Failed", more=ran("make", 2, f"{NOISE}{line}\n{NOISE}"))
    best = world.json(command, line)["sessions"][0]
    assert best["title"] == box(line)[1][0] == "Failed"
    assert "failed output: " in best["snippet"]


def test_output_and_diffs_rank_below_the_conversation_and_say_where(world):
    output = f"apricot apricot\n{NOISE}middle\n{NOISE}ending"
    world.cli("Printed", more=ran("ls", 0, output))
    world.cli("Changed", more=tool("edit", path="/a.py", old_str="x = 1", new_str="x = apricot"))
    world.cli("Only read", more=tool("view", "apricot", path="/b.py"))
    world.cli("Said", answer="Filler. " * 60 + "An apricot.")
    first, *rest = world.json("search", "apricot")["sessions"]
    assert first["title"] == "Said"
    places = {each["title"]: each["snippet"].partition(":")[0] for each in rest}
    assert places == {"Printed": "output", "Changed": "diff"}
    assert (found(world, "ending"), found(world, "middle")) == (["Printed"], [])


@pytest.mark.parametrize("command", ["search", "recall"])
def test_languages_versions_codes_and_hashes(world, command):
    said = {
        "plus": "Port it to C++",
        "sharp": "Port it to C#",
        "plain": "Port it to C",
        "with v": "Pin Go v1.25.6",
        "without v": "Go 1.25.6 is out",
        "code": "error TS2345",
        "hash": "Commit 3fa7db2c9e1d4b5a8f60718293a4b5c6d7e8f901",
    }
    for title, text in said.items():
        world.cli(title, text)
    expected = {"C++": ["plus"], "C#": ["sharp"], "C": ["plain"], "2345": ["code"]}
    expected |= {"3fa7db2": ["hash"], "1.25.6": ["with v", "without v"]}
    expected["v1.25.6"] = expected["1.25.6"]
    assert {query: sorted(found(world, query, command)) for query in expected} == expected


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("on:2026-03-09", ["Ten days"]),
        ("on:2026-03-06", []),
        ("on:2026-03-08..2026-03-10", ["Ten days"]),
        ("on:2026-02", ["Port billing"]),
        ("apricot OR bilberry", ["Port billing", "Ten days"]),
        ("apricot OR zebra", ["Ten days"]),
        ("workspace:Contoso", ["Ten days"]),
        ("file:~/src/a.py", ["Ten days"]),
        ("prtblng", ["Port billing"]),
    ],
)
def test_filters_and_alternatives(world, query, titles):
    more = exchange("apricot", at="2026-03-09T12:00:00") + edited(str(world.home / "src/a.py"))
    last = exchange("End", at="2026-03-14T12:00:00")
    world.file("Contoso", world.cli("Ten days", more=more + last))
    world.cli("Port billing", "bilberry", at="2026-02-10T12:00:00")
    assert sorted(found(world, query)) == sorted(found(world, query, "list")) == titles
    assert sorted(box(query)[1]) == titles


def test_more_sessions_match_than_the_index_counts_at_once(world, monkeypatch):
    monkeypatch.setattr(reader, "_COUNTED_AT_ONCE", 6)
    for _ in range(9):
        world.cli(answer="apricot")
    assert world.json("search", "apricot")["total"] == 9


@pytest.mark.parametrize(
    ("text", "was_found", "is_remembered"),
    [
        ("jwt repo:api", True, True),
        ("the JWT bug from Contoso last Tuesday", False, True),
        ("password=Zq7hunter2xx", True, False),
        ("Zq7hunter2xx", False, False),
        ("where did I paste Zq7hunter2xx", False, False),
        ("correcthorsebattery", False, False),
    ],
)
def test_no_query_that_may_hold_a_secret_is_remembered(tmp_path, text, was_found, is_remembered):
    earlier = EarlierQueries(tmp_path / "queries.json")
    earlier.remember(text, was_found)
    assert earlier.newest_first() == ([text] if is_remembered else [])
