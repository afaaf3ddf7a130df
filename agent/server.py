"""The MCP server. Each agent session starts its own, over stdio."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ..core.agent_access import activity
from ..core.agent_access.access import AgentAccess, Caller
from ..core.agent_access.freshness import Freshness
from ..core.agent_access.pages import page_of
from ..core.errors import HangarError
from ..core.hangar import Hangar
from ..core.model.detail import BRIEF, FULL
from ..core.resume.resumer import Resumer
from ..core.text.markdown import inline
from . import answers, guidance
from .warm_up import warming_up

_PATIENCE_SECONDS = 20

Request = Context[Any, Any]
Name = Annotated[str, Field(description="The workspace's name.")]
Id = Annotated[str, Field(description="A session's id, or its first four or more characters.")]
Text = Annotated[str, Field(min_length=1, max_length=20_000)]


class Tools:
    """The server's tools. Each docstring is all that Copilot CLI's model is told of its tool."""

    def __init__(
        self, access_for: Callable[[Caller], AgentAccess], resumer: Resumer, freshness: Freshness
    ) -> None:
        self._access_for, self._resumer, self._freshness = access_for, resumer, freshness

    def recall(
        self,
        context: Request,
        query: Annotated[Text, Field(description="A question in plain words, or key words.")],
        workspace: str | None = None,
        limit: Annotated[int, Field(ge=1, le=20)] = 5,
    ) -> str:
        """Search the user's earlier conversations with coding agents.

        Use it whenever a request points to earlier work ("last time", "again", "how did we"), or
        before solving a problem that may have come up before. Gives the best sessions, with the
        passages that matter.
        """
        return self._answer(
            context, lambda access: answers.recall_hits(access.recall(query, workspace, limit))
        )

    def read_session(
        self,
        context: Request,
        sessionId: Id,
        query: str | None = None,
        offset: int = 0,
        full: Annotated[bool, Field(description="Add the tools' output and diffs.")] = False,
    ) -> str:
        """Read an earlier conversation: a page from an offset, or the part around a query."""

        def read(access: AgentAccess) -> str:
            session = access.find(sessionId)
            transcript = access.read(session, FULL if full else BRIEF)
            return answers.page(session, page_of(session, transcript, query, offset, full), full)

        return self._answer(context, read)

    def file_history(self, context: Request, path: Text) -> str:
        """Find the earlier sessions that read or changed a file: their change, and why."""
        return self._answer(
            context, lambda access: answers.touches(activity.file_history(access, path))
        )

    def find_command(self, context: Request, query: Text) -> str:
        """Find shell commands that were really run before, with their exit codes and output.

        Give words of the command, or an error's text to learn what was run next that worked.
        """

        def find(access: AgentAccess) -> str:
            return answers.commands(
                activity.recoveries(access, query), activity.commands_like(access, query)
            )

        return self._answer(context, find)

    def workspaces_list(self, context: Request) -> str:
        """List the user's workspaces, which are named groups of sessions."""
        return self._answer(context, answers.workspaces)

    def workspaces_show(self, context: Request, name: Name) -> str:
        """List the sessions in a workspace."""

        def show(access: AgentAccess) -> str:
            workspace = access.workspace(name)
            return answers.workspace(workspace.name, access.members(workspace))

        return self._answer(context, show)

    def workspaces_resume(self, context: Request, name: Name, sessionId: Id) -> str:
        """Get the commands with which the user can resume a session of a workspace."""

        def resume(access: AgentAccess) -> str:
            workspace, session = access.workspace(name), access.find(sessionId)
            if workspace.name not in session.workspaces:
                raise HangarError(
                    f'That session is not in "{workspace.name}". See workspaces_show.'
                )
            return answers.ways_to_resume(self._resumer, session)

        return self._answer(context, resume)

    def workspaces_create(self, context: Request, name: Name) -> str:
        """Create an empty workspace."""
        return self._answer(context, lambda access: inline(access.create(name).summary))

    def workspaces_assign(self, context: Request, name: Name, sessionId: Id | None = None) -> str:
        """Put a session in a workspace. Leave out sessionId to add this very session."""
        return self._answer(context, lambda access: inline(access.assign(name, sessionId).summary))

    def workspaces_unassign(self, context: Request, name: Name, sessionId: Id) -> str:
        """Take a session out of a workspace. The session itself is untouched."""
        return self._answer(
            context, lambda access: inline(access.unassign(name, sessionId).summary)
        )

    def workspaces_delete(self, context: Request, name: Name) -> str:
        """Delete a workspace. Its sessions are untouched."""
        return self._answer(context, lambda access: inline(access.delete(name).summary))

    def workspaces_prune(self, context: Request, name: Name | None = None) -> str:
        """Remove sessions whose logs are gone, from one workspace or from all."""
        return self._answer(context, lambda access: answers.pruned(*access.prune(name)))

    def _answer(self, context: Request, compose: Callable[[AgentAccess], str]) -> str:
        caveat = self._freshness.refresh(_PATIENCE_SECONDS)
        try:
            answer = compose(self._access_for(self._caller(context)))
        except HangarError as error:
            raise ToolError(f"{error} {caveat}".rstrip()) from error
        return f"{answer}\n\n{caveat}" if caveat else answer

    def _caller(self, context: Request) -> Caller:
        # VS Code's word comes first: an editor started from a Copilot shell inherits the variable.
        chat = dict(context.request_context.meta or {}).get("vscode.conversationId")
        if isinstance(chat, str) and chat:
            return Caller(chat, "vscode")
        if session_id := os.environ.get("COPILOT_AGENT_SESSION_ID"):
            return Caller(session_id, "copilot", os.getcwd())
        return Caller()


def history(question: str) -> str:
    """Ask your history a question."""
    return guidance.history_prompt(question)


def serve(hangar: Hangar) -> None:
    server = MCPServer(
        "hangar",
        instructions=guidance.WHEN_TO_RECALL,
        version=version("copilot-hangar"),
        log_level="WARNING",
    )
    freshness = Freshness(hangar.upkeep)
    tools = Tools(hangar.access_for, hangar.resumer, freshness)
    reading = (
        *(tools.recall, tools.read_session, tools.file_history, tools.find_command),
        *(tools.workspaces_list, tools.workspaces_show, tools.workspaces_resume),
    )
    adding = (tools.workspaces_create, tools.workspaces_assign)
    removing = (tools.workspaces_unassign, tools.workspaces_delete, tools.workspaces_prune)
    for tool in (*reading, *adding, *removing):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=tool in removing, open_world_hint=False
        )
        # Structured output as well would reach Copilot's model twice.
        server.add_tool(tool, annotations=hints, structured_output=False)
    server.prompt()(history)
    with nullcontext() if hangar.is_demo else warming_up(hangar):
        server.run()
