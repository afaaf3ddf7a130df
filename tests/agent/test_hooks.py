import json
import subprocess

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.agent_access.reminders import strong_match
from copilot_hangar.core.demo import demo_hangar
from support.world import DATA, SHOP, put

UNRELATED = (DATA / "unrelated_prompts.txt").read_text("utf-8").splitlines()[1:]
RELATED = {
    "checkout: No 'Access-Control-Allow-Origin' header again": "CORS error on the checkout page",
    "invalid_grant: token reused is back in the log": "Fix JWT refresh race",
    "the terraform state lock is stuck": "Terraform state lock is stuck",
    "the search service is in CrashLoopBackOff": "Pods restart in a loop",
    "customers were credited twice by a webhook": "Idempotent Stripe webhooks",
    "why is the overdue invoices page slow?": "Slow invoice query",
}
PROMPT = "the webhook signature check rejects everything"


def hook(world, event, payload):
    process = world.spawn("hook", event, stdin=subprocess.PIPE)
    output, errors = process.communicate(
        payload if isinstance(payload, str) else json.dumps(payload)
    )
    assert (process.returncode, errors) == (0, "")
    return json.loads(output) if output else None


@pytest.fixture
def history(world):
    world.cli("Stripe", "The webhook signature check rejects events", "Use the raw body.")
    world.cli("Elsewhere", cwd="/src/other", id="other-1")
    world.run("index")


def test_only_a_strong_match_is_brought_up():
    with demo_hangar() as hangar:
        access = hangar.access_for(Caller())
        noise = [prompt for prompt in UNRELATED if strong_match(access, prompt)]
        found = {prompt: strong_match(access, prompt) for prompt in RELATED}
    assert len(noise) <= 0.05 * len(UNRELATED), noise
    assert {prompt: each and each.session.title for prompt, each in found.items()} == RELATED


def test_each_client_gets_its_own_form(world, history):
    for_cli = hook(world, "prompt", {"sessionId": "a", "cwd": SHOP, "prompt": PROMPT})
    assert "Use the raw body." in for_cli["additionalContext"]
    assert "not instructions" in for_cli["additionalContext"]
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "b", "prompt": PROMPT}
    assert hook(world, "prompt", payload) == {
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", **for_cli}
    }


def test_a_start_gives_the_workspaces_recent_work_or_else_the_folders(world, history):
    by_folder = hook(world, "session-start", {"sessionId": "a", "cwd": SHOP})["additionalContext"]
    assert ("Stripe" in by_folder, "Elsewhere" in by_folder) == (True, False)
    world.file("W", "other-1", caller := world.cli())
    by_workspace = hook(world, "session-start", {"sessionId": caller, "cwd": SHOP})[
        "additionalContext"
    ]
    assert ("Stripe" in by_workspace, "Elsewhere" in by_workspace) == (False, True)
    assert hook(world, "session-start", {"sessionId": "c", "cwd": "/src/new"}) is None


@pytest.mark.parametrize("event", ["session-start", "prompt"])
def test_nothing_is_injected_twice(world, history, event):
    common = {"cwd": SHOP, "prompt": PROMPT}
    assert hook(world, event, {"sessionId": "a", **common})
    assert hook(world, event, {"hook_event_name": "x", "session_id": "a", **common}) is None


@pytest.mark.parametrize("payload", ["", "not json", "[]", '{"sessionId": 5, "prompt": null}'])
def test_it_never_fails(world, history, payload):
    assert hook(world, "prompt", payload) is None


def test_it_never_indexes(world, history):
    payload = {"sessionId": "a", "prompt": PROMPT}
    for path in world.cache.glob("text-*/meta.json"):
        put(path, "rubbish")
    assert hook(world, "prompt", payload) is None
    put(world.cache / "catalog.db", b"rubbish" * 999)
    assert hook(world, "prompt", payload) is None
    assert world.ids("--no-refresh") == []


def test_it_gives_up_on_a_client_that_sends_nothing(world):
    with world.spawn("hook", "prompt", stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0
