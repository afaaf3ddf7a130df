"""A session with no title is shown by a topic, which comes from no prompt."""

import json
import subprocess

import pytest

from support.agent import connected
from support.world import SHOP, edited, event, exchange, lines, put, ran

TOKEN = "ghp_" + "a1B2" * 9
EDITS = edited("/src/db.py") + edited("/src/auth.py") + edited("/lib/auth.py") + edited("/a.md")


def topic(world, **session):
    return world.show(world.cli(**session)).get("topic")


def checkpoint(title):
    summary = f"<checkpoint_title>{title}</checkpoint_title>"
    return lines(event("session.compaction_complete", success=True, summaryContent=summary))


def test_the_best_label_is_taken(world):
    commit = ran("git commit -m 'Send reminders in local time'")
    assert topic(world) is None
    assert topic(world, more=ran("cd app && pytest -q")) == "ran pytest"
    assert topic(world, more=EDITS, branch="main") == "edited auth.py and 2 more"
    assert topic(world, more=EDITS, branch="dana/fix-leak") == "fix-leak: edited auth.py and 2 more"
    assert topic(world, more=EDITS + commit, branch="fix/leak") == "Send reminders in local time"
    planned = world.cli(more=commit)
    put(world.log(planned).with_name("plan.md"), "# Plan: Let two tabs refresh\n\nFirst…")
    assert world.show(planned)["topic"] == "Let two tabs refresh"
    assert topic(world, more=commit + checkpoint("Old one") + checkpoint("New one")) == "New one"


@pytest.mark.parametrize(
    "command",
    [
        'git add -A && git commit -am "Keep the lock" -m "Because."',
        "git -C app commit --message='Keep the lock'",
        "git commit -m \"$(cat <<'EOF'\nKeep the lock\n\nBecause.\nEOF\n)\"",
        "git commit -F - <<EOF\nKeep the lock\nEOF",
        "git commit -m @'\nKeep the lock\n'@",
    ],
)
def test_a_commits_subject_is_found_however_it_was_given(world, command):
    assert topic(world, more=ran(command)) == "Keep the lock"


def test_a_failed_or_empty_commit_is_no_label(world):
    commits = ran("git commit -m 'Keep the lock'", exit_code=1) + ran("git commit -m wip")
    assert topic(world, more=commits + edited("/a.py")) == "edited a.py"


@pytest.mark.parametrize(
    "session",
    [
        {
            "prompt": "Commit as: rotate Acme's key",
            "more": ran('git commit -m "Rotate Acme\'s key"'),
        },
        {"more": checkpoint("Fix the Acme merger page") + exchange("fix the acme merger page")},
        {"prompt": "Price the Acme merger today", "branch": "copilot/price-the-acme-merger"},
    ],
    ids=["commit", "checkpoint", "branch"],
)
def test_a_label_that_repeats_a_prompt_is_passed_over(world, session):
    assert "acme" not in (topic(world, **session) or "").lower()


def test_a_topic_is_redacted_and_a_title_has_none(world):
    commit = ran(f"git commit -m 'Drop {TOKEN} from CI'")
    assert topic(world, more=commit) == "Drop [redacted:github-token] from CI"
    assert topic(world, title="Mine", more=commit) is None
    retitled = world.cli(more=commit)
    world.run("label", retitled, "--title", "Mine too")
    assert "topic" not in world.show(retitled)


async def test_it_is_marked_as_a_stand_in_wherever_a_title_would_be(world, tmp_path):
    session_id = world.cli(answer="An apricot.", more=EDITS)
    world.file("W", session_id)
    assert world.show(session_id)["title"].startswith("(unnamed ")
    commands = ["list", "search apricot", "recall apricot", "workspace show W"]
    commands += [f"show {session_id}", f"handoff {session_id}"]
    outputs = {command: world.run(*command.split()).stdout for command in commands}
    world.run("export", "--workspace", "W", "--to", tmp_path / "out")
    outputs["export"] = "".join(each.read_text("utf-8") for each in tmp_path.glob("out/**/*.md"))
    hook = world.spawn("hook", "session-start", stdin=subprocess.PIPE)
    told = hook.communicate(json.dumps({"sessionId": "new", "cwd": SHOP}))[0]
    outputs["hook"] = json.loads(told)["additionalContext"]
    async with connected() as agent:
        outputs["read_session"] = await agent.call("read_session", sessionId=session_id)
    for where, text in outputs.items():
        assert "~ edited auth.py and 2 more" in text, where
        assert "unnamed" not in text.replace("_unnamed", ""), where
