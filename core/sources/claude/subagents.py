"""Finding the logs of a Claude Code session's sub-agents."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from ..parsing.jsonl import parse_document, read_bytes
from ..parsing.values import as_dict, as_text


class SubagentLogs:
    """Hands out each log once, since a sub-agent that is called again goes on in the same one."""

    def __init__(self, parent_log: Path) -> None:
        # Older releases put them beside the parent's log.
        self._folders = (parent_log.with_suffix("") / "subagents", parent_log.parent)
        self._agents: dict[str, str] = {}
        """The agent that each call started, where a file beside its log says so."""
        self._taken: set[str] = set()
        for description in self._folders[0].glob("agent-*.meta.json"):
            with suppress(OSError, ValueError):  # The call's result names the agent too.
                fields = as_dict(parse_document(read_bytes(str(description))))
                agent_id = description.name.removeprefix("agent-").removesuffix(".meta.json")
                self._agents[as_text(fields.get("toolUseId"))] = agent_id

    def take(self, call_id: str, agent_id: str = "") -> Path | None:
        agent_id = agent_id or self._agents.get(call_id, "")
        if not re.fullmatch(r"[\w-]{1,200}", agent_id) or agent_id in self._taken:
            return None
        self._taken.add(agent_id)
        logs = (folder / f"agent-{agent_id}.jsonl" for folder in self._folders)
        return next(filter(Path.exists, logs), None)
