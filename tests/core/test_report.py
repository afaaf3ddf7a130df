"""What was done in a period, and what it cost."""

import os
import time

import pytest

from support.world import SHOP, edited, event, exchange, lines, ran

WEEK = ("--since", "2026-03-02", "--before", "2026-03-09")
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def at(day, hour=12):
    return f"2026-03-{day:02}T{hour:02}:00:00.000Z"


def spent(day, tokens, credits=None, model="gpt-5"):
    usage = {"model": model, "inputTokens": tokens, "outputTokens": tokens // 10}
    usage |= {"copilotUsage": {"totalNanoAiu": credits * 10**9}} if credits else {}
    return lines(event("session.usage_record", at(day), usage=usage))


def committed(commit, subject):
    return ran(f"git commit -m {commit}", output=f"[main {commit}] {subject}\n 1 file changed")


@pytest.fixture
def long_session(world):
    """A turn before the week, two in it and one after."""
    more = [
        spent(1, 1000, 1) + committed("aaaaaaa", "Too early") + edited(f"{SHOP}/early.py"),
        exchange("Go on", at=at(3)) + spent(3, 200, 2) + edited(f"{SHOP}/src/cart.py"),
        committed("bbbbbbb", f"Use {SECRET}"),
        exchange("Ship it", "The pull request is open.", at(8)) + spent(8, 30, model="mini"),
        ran("gh pr create", output="https://github.com/contoso/shop/pull/42\n"),
        exchange("Later", at=at(10)) + spent(10, 4000, 4),
    ]
    session = world.cli("Checkout", at=at(1), more=b"".join(more))
    world.file("Contoso", session)
    return session


def test_only_the_turns_inside_the_period_count(world, long_session):
    report = world.json("report", "-w", "Contoso", *WEEK)
    assert (report["sessionCount"], report["turns"]) == (1, 2)
    assert report["usage"] == {"inputTokens": 230, "outputTokens": 23, "credits": 2}
    assert [(day["date"], day["turns"]) for day in report["days"]] == [
        ("2026-03-03", 1),
        ("2026-03-08", 1),
    ]
    (session,) = report["sessions"]
    assert (session["commits"], session["pullRequests"]) == (["bbbbbbb"], ["42"])
    assert (session["files"], session["standing"]) == (["src/cart.py"], "The pull request is open.")
    assert report["models"][1] == {"model": "mini", "usage": {"inputTokens": 30, "outputTokens": 3}}
    assert report["unknown"] == ["Credits are unknown for 1 of 2 turns."]
    assert world.json("report")["usage"] == world.show(long_session)["usage"]


def test_the_markdown_is_fit_to_send(world, long_session):
    world.file("Fabrikam", long_session)
    world.run("label", long_session, "--note", "they pay late", "--title", "<b>Cart</b> | *x*")
    world.run("archive", long_session)
    text = world.run("report", "-w", "Contoso", "--on", "2026-03-02..2026-03-08").stdout
    assert text.startswith("# Contoso: Mon 2 Mar to Sun 8 Mar 2026\n")
    for wanted in ("at least 2 credits", "## Tue 3 Mar", "`bbbbbbb` Use ", "#42", "█", "unknown |"):
        assert wanted in text
    text += world.run("report", "-w", "Contoso", "--json").stdout.replace("<b>", "")
    for unwanted in (SECRET, "Fabrikam", "pay late", "<b>", "Too early", "$"):
        assert unwanted not in text
    overview = world.run("workspace", "show", "Contoso", "--on", "2026-03-03").stdout
    assert "Made bbbbbbb" in overview and "#42" not in overview


def test_without_a_workspace_they_are_compared(world, long_session):
    world.file("Fabrikam", long_session, world.cli("Other", at=at(4)))
    world.cli("Loose", at=at(4))
    report = world.json("report", *WEEK)
    rows = [(each["name"], each["turns"]) for each in report["workspaces"]]
    assert (rows, report["turns"]) == ([("Fabrikam", 3), ("Contoso", 2), (None, 1)], 4)
    assert report["workspaces"][2]["usage"] == {}
    assert "counts in each" in world.run("report", *WEEK).stdout


@pytest.mark.skipif(os.name == "nt", reason="needs tzset")
def test_days_are_local(world, monkeypatch):
    world.cli(at=at(4, 20))
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "NZST-12")
            time.tzset()
            assert world.json("report", "--since", "2026-03-05")["days"][0]["date"] == "2026-03-05"
            assert world.json("report", "--before", "2026-03-05")["turns"] == 0
    finally:
        time.tzset()


def test_a_total_for_several_days_is_never_split_or_overcounted(world):
    metrics = {"gpt-5": {"usage": {"inputTokens": 900, "outputTokens": 90}}}
    shutdown = lines(event("session.shutdown", at(5), modelMetrics=metrics))
    world.cli(at=at(1), more=exchange("More", at=at(3)) + shutdown)
    whole = world.json("report")
    assert whole["usage"]["inputTokens"] == 900
    assert not any("Tokens are unknown" in each for each in whole["unknown"])
    for period in (WEEK, ("--before", "2026-03-02")):
        part = world.json("report", *period)
        assert part["usage"] == {}
        assert any("reaches outside" in each for each in part["unknown"])


@pytest.mark.parametrize(
    "sample", ["copilot-1.0.102-states", "opencode-1.19.5", "codex-0.177.3", "vscode-1.139"]
)
def test_real_sessions_add_up_and_a_forks_turns_count_once(world, sample):
    world.add_sample(sample)
    listed, report = world.sessions(), world.json("report")
    tokens = sum(each.get("usage", {}).get("inputTokens", 0) for each in listed)
    assert report["usage"]["inputTokens"] == tokens
    assert sum(day["turns"] for day in report["days"]) == report["turns"]
    assert report["turns"] < sum(each["turns"] for each in listed)


def test_an_empty_or_backward_period_and_a_lost_session_are_explained(world, long_session):
    assert "Nothing was done" in world.run("report", "--on", "2025").stdout
    assert "empty" in world.run("report", "--since", "2026-04", "--before", "2026", code=1).stderr
    world.delete(long_session)
    assert "unreadable: 1 session" in world.run("report", "-w", "Contoso").stdout
