"""A private workspace reaches an agent only when the calling session is in it."""

import pytest

from copilot_hangar.agent.hooks import respond
from support.agent import connected
from support.screen import running
from support.world import edited, event, lines, put, ran

PROMPT = "quince medlar sloe"
READS = [
    ("recall", {"query": PROMPT}),
    ("recall", {"query": PROMPT, "workspace": "Shared"}),
    ("recall", {"query": PROMPT, "workspace": "Fabrikam"}),
    ("read_session", {"sessionId": "abcd-secret"}),
    ("file_history", {"path": "deal.py"}),
    ("find_command", {"query": "deploy"}),
    ("find_command", {"query": "refused outright"}),
    ("workspaces_show", {"name": "Shared"}),
    ("workspaces_show", {"name": "Fabrikam"}),
    ("workspaces_resume", {"name": "Shared", "sessionId": "abcd-secret"}),
    ("read_session", {"sessionId": "abcd"}),
]


@pytest.fixture(autouse=True)
def customers(world):
    checkpoint = event(
        "session.compaction_complete", summaryContent="<checkpoint_title>HUSH</checkpoint_title>"
    )
    more = ran("deploy HUSH", 1, "refused outright") + edited("/src/deal.py") + lines(checkpoint)
    world.cli("HUSH title", PROMPT, "HUSH answer", more=more, id="abcd-secret")
    for session_id in ("abcd-outsider", "abcd-insider", "abcd-gone"):
        world.cli(prompt=session_id, id=session_id)
    world.file("Fabrikam", "abcd-secret", "abcd-insider", "abcd-gone")
    world.file("Shared", "abcd-secret", "abcd-outsider", "abcd-gone")
    world.run("workspace", "set", "Fabrikam", "--private")
    world.delete("abcd-gone")
    world.run("index")


@pytest.mark.parametrize(
    "caller", [None, "abcd-outsider", "not-on-disk", "abcd-in", "abcd-insider"]
)
async def test_every_tool_and_hook(caller):
    async with connected(caller) as agent:
        answers = [(await agent.attempt(tool, **arguments))[0] for tool, arguments in READS]
        assert "HUSH" not in await agent.call("workspaces_list")
    payload = {"sessionId": caller or "", "cwd": "/home/dev/src/shop", "prompt": PROMPT}
    answers += [str(respond(name, payload)) for name in ("session-start", "prompt")]
    assert ["HUSH" in answer for answer in answers] == [caller == "abcd-insider"] * len(answers)


@pytest.mark.parametrize("caller", ["abcd-outsider", "abcd-insider"])
async def test_no_tool_changes_it(world, caller):
    changes = [
        ("workspaces_assign", {}, f"hangar workspace assign Fabrikam {caller}"),
        (
            "workspaces_unassign",
            {"sessionId": "abcd-secret"},
            "hangar workspace unassign Fabrikam abcd-secret",
        ),
        ("workspaces_prune", {}, "hangar prune --workspace Fabrikam"),
        ("workspaces_delete", {}, "hangar workspace delete Fabrikam"),
    ]
    async with connected(caller) as agent:
        for tool, arguments, command in changes:
            assert command in await agent.refused(tool, name="fabrikam", **arguments)
        assert "hangar prune" in await agent.call("workspaces_prune")
    assert world.workspaces() == {"Fabrikam": 3, "Shared": 3}


async def test_it_applies_at_once_and_fails_closed(world):
    world.run("workspace", "set", "Fabrikam", "--no-private")
    async with connected() as agent:
        assert "HUSH" in await agent.call("recall", query=PROMPT)
        world.run("workspace", "set", "Fabrikam", "--private")
        assert "HUSH" not in await agent.call("recall", query=PROMPT)
        for path in world.own.data_folder.glob("workspaces.db*"):
            put(path, b"rubbish" * 999)
        assert "damaged" in await agent.refused("recall", query=PROMPT)


async def test_a_session_in_two_private_workspaces_needs_both(world):
    world.run("workspace", "set", "Shared", "--private")
    async with connected("abcd-insider") as agent:
        assert "HUSH" not in await agent.call("recall", query=PROMPT)


async def test_a_fork_is_as_private_as_its_parent(world):
    world.add_sample("vscode-1.139")
    world.run("workspace", "assign", "Fabrikam", "546ab36b")
    async with connected("abcd-outsider") as agent:
        assert "doctype" not in await agent.call("recall", query="which doctype")
        assert "No session" in await agent.refused("read_session", sessionId="d93d50f2")


async def test_the_app_toggles_it(world):
    async with running() as app:
        await app.open_view("Shared")
        await app.press("P")
        await app.is_told('"Shared" is private')
    assert world.json("workspace", "list")["workspaces"][1]["private"] is True
