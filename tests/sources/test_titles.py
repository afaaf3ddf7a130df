"""No prompt may become a title, since it can hold a secret."""

import pytest

from copilot_hangar.core.model.transcript import Message, Speech, Transcript
from copilot_hangar.core.sources.parsing.titles import real_title
from support.world import event, exchange, lines, put, sql

PROMPT = "Log in  with hunter2 as the password, and then deploy the shop\nThanks"


def transcript_of(*prompts):
    return Transcript(tuple(Message("user", (Speech(prompt),)) for prompt in prompts))


@pytest.mark.parametrize("position", [0, 5, 5000])
@pytest.mark.parametrize(
    "echo",
    [
        "Log in with hunter2 as the password, and then deploy the shop Thanks",
        "Log in with hunter2 as the password, and then deploy the shop",
        "Log in with hunter2…",
        "Log in with hunter2 as the pas",
        "Log in with ****** as the password",
        "Log in with [REDACTED] as the password, and...",
        "with hunter2 as the password, and then deploy the shop",
        "<current_datetime>2026</current_datetime> Log in with hunter2",
        'Log in <pasted_content file="a" />',
    ],
)
def test_an_echo_at_any_position_gives_way(echo, position):
    prompts = [f"Log in number {number}" for number in range(position)]
    transcript = transcript_of(*prompts, PROMPT, "Bye")
    assert real_title([echo, "Log in"], transcript) == "Log in"


@pytest.mark.parametrize("title", ["Shop deployment", "deploy", "Log in with hunter2 as the"])
def test_a_title_may_share_words_with_a_prompt(title):
    assert real_title([title], transcript_of(PROMPT)) == title


@pytest.mark.parametrize("named_in", ["store", "yaml"])
def test_an_undone_prompt_that_the_store_still_has(world, named_in):
    session_id = world.cli()
    summary = "'key hunter2'" if named_in == "store" else "NULL"
    sql(
        world.copilot / "session-store.db",
        f"""CREATE TABLE sessions (id, summary); CREATE TABLE turns (session_id, user_message);
        INSERT INTO sessions VALUES ('{session_id}', {summary});
        INSERT INTO turns VALUES ('{session_id}', '<reminder>Hm</reminder> key hunter2');""",
    )
    if named_in == "yaml":
        put(world.log(session_id).with_name("workspace.yaml"), "name: key hunter2")
    assert world.show(session_id)["title"] == "(unnamed 0001abc)"


def test_a_name_is_not_trusted_once_the_first_prompt_was_undone(world):
    rewound = lines(event("session.info", infoType="rewind"))
    put(world.log("undone1"), rewound + exchange("Afresh", at="2026-03-05T10:00:00Z"))
    put(world.log("undone1").with_name("workspace.yaml"), "name: key hunter2")
    assert world.show("undone1")["title"] == "(unnamed undone1)"
