import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from copilot_hangar.core.text.highlight import Highlighter


@pytest.fixture
def titles_for(world):
    world.cli("Fix JWT refresh", cwd="/src/api", repository="contoso/gateway", branch="fix/expiry")
    world.cli("Rotate signing keys", "The JWT keys are old", at="2026-03-05T10:00:00Z")
    world.cli("Café menu: getUserName", id="beef1234-0000")
    world.cli("決済エラーの修正")
    world.file("Northwind", world.cli("Database migration"))
    hangar = Hangar()
    hangar.refresh()

    def titles_for(query):
        library = hangar.library()
        matches = hangar.search.begin(library, BuiltinView.ALL, query).title_matches()
        return [session.title for session in matches.sessions]

    return titles_for


@pytest.mark.parametrize(
    "query",
    [
        "refresh jwt",
        "jwt refersh",
        "jtw refesh",
        "fix ref",
        "contso",
        "gatew",
        "expiry",
        "src/api",
        "REFRSH",
    ],
)
def test_it_forgives_typos_order_and_half_words(titles_for, query):
    assert titles_for(query) == ["Fix JWT refresh"]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("cafe", "Café menu: getUserName"),
        ("user name", "Café menu: getUserName"),
        ("beef12", "Café menu: getUserName"),
        ("beef1234-00", "Café menu: getUserName"),
        ("エラー", "決済エラーの修正"),
        ("northwnd", "Database migration"),
        ("migartio", "Database migration"),
        ("datba", "Database migration"),
    ],
)
def test_what_it_covers(titles_for, query, title):
    assert titles_for(query) == [title]


def test_one_letter_is_looked_for_in_titles_and_only_then_elsewhere(titles_for):
    assert titles_for("j") == ["Fix JWT refresh"]
    assert titles_for("rotate o") == ["Rotate signing keys"]


def test_a_title_outranks_a_newer_first_prompt(titles_for):
    assert titles_for("jwt") == ["Fix JWT refresh", "Rotate signing keys"]


def test_every_word_must_match(titles_for):
    assert titles_for("jwt zebra") == []


def test_it_follows_changes(titles_for, world):
    assert titles_for("northwind") == ["Database migration"]
    world.run("workspace", "rename", "Northwind", "Tailspin")
    assert (titles_for("northwind"), titles_for("tailspin")) == ([], ["Database migration"])


@pytest.mark.parametrize(
    ("word", "text", "marked"),
    [
        ("ref", "Refresh, prefer", ["Ref"]),
        ("cafe", "Straße Café", ["Café"]),
        ("cafe", "Cafe\u0301 noir", ["Cafe\u0301"]),
        ("user", "getUserName", ["User"]),
        ("エラー", "決済エラーの", ["エラー"]),
    ],
)
def test_highlights(word, text, marked):
    assert [text[start:end] for start, end in Highlighter(frozenset([word])).spans(text)] == marked
