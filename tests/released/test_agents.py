"""Released MCP tools, the prompt and the hooks keep their names, arguments and meaning."""

import json
import re
import subprocess

import pytest

from support.agent import connected
from support.world import SHOP

from .history import ANSWERED, ASKED, CHAT, TOKENS, write_chat, write_cli_session

TEXT, NUMBER = "string", "integer"
REQUIRED = object()
NAME = {"name": (TEXT, REQUIRED)}
SESSION = {"sessionId": (TEXT, REQUIRED)}
# By tool and argument: the type and the default.
READING = {
    "recall": {"query": (TEXT, REQUIRED), "workspace": (TEXT, None), "limit": (NUMBER, 5)},
    "read_session": SESSION | {"query": (TEXT, None), "offset": (NUMBER, 0)},
    "file_history": {"path": (TEXT, REQUIRED)},
    "find_command": {"query": (TEXT, REQUIRED)},
    "workspaces_list": {},
    "workspaces_show": NAME,
    "workspaces_resume": NAME | SESSION,
}
WRITING = {
    "workspaces_create": NAME,
    "workspaces_assign": NAME | {"sessionId": (TEXT, None)},
    "workspaces_unassign": NAME | SESSION,
    "workspaces_delete": NAME,
    "workspaces_prune": {"name": (TEXT, None)},
}


@pytest.fixture(autouse=True)
def history(world):
    write_cli_session(world)
    write_chat(world)
    world.file("Contoso", TOKENS)


async def test_the_tools_and_their_arguments():
    async with connected() as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
    for name, arguments in (READING | WRITING).items():
        schema = tools[name].input_schema
        assert tools[name].annotations.read_only_hint is (name in READING), name
        required = {each for each, (_, default) in arguments.items() if default is REQUIRED}
        assert set(schema.get("required", ())) <= required, name
        for argument, (kind, default) in arguments.items():
            offered = schema["properties"][argument]
            assert kind in [each.get("type") for each in offered.get("anyOf", [offered])], name
            assert default is REQUIRED or offered["default"] == default, name


async def test_the_history_prompt():
    async with connected() as agent:
        prompt = await agent.client.get_prompt("history", {"question": ASKED})
    assert ASKED in prompt.messages[0].content.text
    assert "recall" in prompt.messages[0].content.text


async def test_the_tools_that_read(world):
    long = world.cli("Long", "Tell me", "The start. " + "More words. " * 3000 + "A zebra ends it.")
    async with connected() as agent:
        both = "leeway or pg_upgrade"
        recalled = await agent.call("recall", query=both, limit=20)
        assert (TOKENS in recalled, CHAT in recalled, ANSWERED in recalled) == (True, True, True)
        assert CHAT not in await agent.call("recall", query=both, workspace="Contoso")
        best = await agent.call("recall", query=both, limit=1)
        assert (TOKENS in best) != (CHAT in best)

        assert ANSWERED in await agent.call("read_session", sessionId=TOKENS[:4])
        first = await agent.call("read_session", sessionId=long)
        assert ("The start." in first, "zebra" in first) == (True, False)
        offset = int(re.search(r"offset=(\d+)", first)[1])
        assert "The start." not in await agent.call("read_session", sessionId=long, offset=offset)
        assert "A zebra ends it." in await agent.call("read_session", sessionId=long, query="zebra")
        await agent.refused("read_session", sessionId="ffff")

        assert TOKENS in await agent.call("file_history", path="auth.py")
        assert "pytest tests/auth" in await agent.call("find_command", query="pytest")
        assert "exit 0" in await agent.call("find_command", query="ExpiredSignatureError")
        assert "Contoso" in await agent.call("workspaces_list")
        assert "Fix token expiry" in await agent.call("workspaces_show", name="Contoso")
        resuming = await agent.call("workspaces_resume", name="Contoso", sessionId=TOKENS)
        assert f"/resume {TOKENS}" in resuming


async def test_the_tools_that_write(world):
    gone = world.cli()
    async with connected(TOKENS) as agent:
        await agent.call("workspaces_create", name="New")
        await agent.call("workspaces_assign", name="New")
        assert world.ids("-w", "New") == [TOKENS]
        await agent.call("workspaces_assign", name="New", chat=CHAT)
        await agent.call("workspaces_unassign", name="New", sessionId=TOKENS)
        assert world.ids("-w", "New") == [CHAT]
        for name in ("New", "Contoso"):
            await agent.call("workspaces_assign", name=name, sessionId=gone)
        world.delete(gone)
        await agent.call("workspaces_prune", name="New")
        assert world.show(gone)["workspaces"] == ["Contoso"]
        await agent.call("workspaces_prune")
        assert world.ids("is:missing") == []
        await agent.call("workspaces_delete", name="New")
    assert world.workspaces() == {"Contoso": 1}


def hook(world, event, **payload):
    process = world.spawn("hook", event, stdin=subprocess.PIPE)
    output, errors = process.communicate(json.dumps({"cwd": SHOP, **payload}))
    assert (process.returncode, errors) == (0, "")
    return json.loads(output) if output else None


@pytest.mark.parametrize(
    ("event", "vscode_event", "said"),
    [
        ("session-start", "SessionStart", "Fix token expiry"),
        ("prompt", "UserPromptSubmit", "leeway"),
    ],
)
def test_each_client_gets_its_form_of_hook_reply(world, event, vscode_event, said):
    prompt = "tokens expire early, is the leeway negative?"
    assert said in hook(world, event, sessionId="a", prompt=prompt)["additionalContext"]
    reply = hook(world, event, hook_event_name=vscode_event, session_id="b", prompt=prompt)
    assert reply["hookSpecificOutput"]["hookEventName"] == vscode_event
    assert said in reply["hookSpecificOutput"]["additionalContext"]


def test_a_hook_with_nothing_to_say_prints_nothing(world):
    assert hook(world, "prompt", sessionId="a", prompt="bake sourdough bread") is None
    assert hook(world, "prompt") is None
