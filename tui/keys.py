"""The table of actions. The bindings, the footer, the help and the palette all come from it.

To add an action, add a row here and a method `action_<name>` to a class in `actions/`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msgspec import Struct
from textual.binding import Binding, BindingType

from ..core.model.builtin_views import BuiltinView
from .state import AppState, Mode

Condition = Callable[[AppState], object]
Modes = tuple[Mode, ...]

NO_KEY = "unbound"
"""A key that no keyboard has. Binding an action to it lets the user's keymap give it a real one."""

SIDEBAR: Modes = ("workspaces",)
LIST: Modes = ("sessions", "preview")
PANES: Modes = (*SIDEBAR, *LIST)
READER: Modes = ("zoomed",)
READING: Modes = (*LIST, "zoomed")
BROWSING: Modes = (*PANES, "zoomed")


class Need(Struct, frozen=True):
    """Something that must be true for an action to run."""

    is_met: Condition
    otherwise: str
    """What the user is told when it is not."""


class Hint(Struct, frozen=True):
    """An action's place in the footer, which shows it only while the action applies."""

    label: str | Callable[[AppState], str]
    modes: Modes
    rank: int
    """The lowest come first, and are the last to be left out of a narrow footer."""
    when: Condition = lambda state: True


class Action(Struct, frozen=True):
    name: str
    """Its name under `[keys]` in config.toml."""
    keys: str
    """Separated by commas. An action with none is found in the palette."""
    description: str
    modes: Modes = BROWSING
    """Where its keys are heard. Elsewhere they are free to mean something else."""
    need: Need | None = None
    """An action that has one is run only when the list answers all that was typed."""
    hint: Hint | None = None
    in_palette: bool = True
    is_risky: bool = False
    """Whether it can change the user's data or start a program, as a stray word must not."""

    def refusal(self, state: AppState) -> str:
        """Why the action cannot run now, or nothing if it can."""
        return self.need.otherwise if self.need and not self.need.is_met(state) else ""

    def applies(self, state: AppState) -> bool:
        return state.mode in self.modes and not self.refusal(state)


_NO_SESSION = "There is no session under the cursor."
_NO_WORKSPACE = "Choose a workspace first, in the left pane."

SESSION = Need(lambda state: state.session, _NO_SESSION)
READABLE = Need(lambda state: state.is_zoomed or state.session, _NO_SESSION)
SESSIONS = Need(lambda state: state.marked or state.session, _NO_SESSION)
WORKSPACE = Need(lambda state: state.workspace, _NO_WORKSPACE)
OWN_VIEW = Need(lambda state: state.workspace or state.saved_view, _NO_WORKSPACE)
MERGEABLE = Need(
    lambda state: state.workspace and len(state.library.workspaces) > 1,
    "Choose a workspace first, and have another to merge it into.",
)
ARCHIVABLE = Need(
    lambda state: state.workspace if state.mode == "workspaces" else SESSIONS.is_met(state),
    "Choose a session, or a workspace in the left pane.",
)
ARCHIVED_WORKSPACES = Need(
    lambda state: any(each.archived for each in state.library.workspaces),
    "No workspace is archived.",
)
QUERY = Need(
    lambda state: state.search_text.strip() and not state.listing.error, "Type a search first."
)
PERIOD = Need(lambda state: state.period, "Choose a period for the overview first.")
DAMAGE = Need(
    lambda state: state.library.workspaces_error,
    "Your workspaces are sound. To go back all the same, run `hangar backup restore`.",
)
MEMBERS = Need(
    lambda state: state.workspace and SESSIONS.is_met(state),
    "Choose a workspace in the left pane, and a session in it.",
)
SEVERAL = Need(
    lambda state: state.marked or (state.workspace and state.library.listed(state.view)),
    "Choose a workspace that has sessions, or mark some.",
)
EXPORTABLE = Need(lambda state: state.mode == "workspaces" or SESSIONS.is_met(state), _NO_SESSION)
SEARCHED = Need(
    lambda state: state.reader.has_search or state.listing.matches.highlighter,
    "Search for a word first.",
)
NEARBY = Need(
    lambda state: state.library.listed(BuiltinView.HERE),
    "No session was started in this project's folder.",
)
MISSING = Need(
    lambda state: state.library.missing(state.workspace),
    "Nothing to prune: no session here has lost its log.",
)
WAITING = Need(lambda state: state.library.waiting(), "No session is waiting for you.")
INTERRUPTED = Need(lambda state: state.library.interrupted(), "No session was interrupted.")
CHANGES = Need(lambda state: state.undoable or state.unsaved_changes, "Nothing to undo.")

MOVES = (
    Action("down", "down,j", "Down"),
    Action("up", "up,k", "Up"),
    Action("top", "g,home", "To the top"),
    Action("bottom", "G,end", "To the bottom"),
    Action("page_down", "pagedown", "A page down"),
    Action("page_up", "pageup", "A page up"),
)
# fmt: off
GROUPS = {
    "Find": (
        Action("filter", "/", "Search the sessions", PANES,
               hint=Hint("search", PANES, 2, lambda state: not state.search_text)),
        Action("accept", "enter", "Keep the filter", ("search", "workspaces"),
               hint=Hint("keep the filter", ("search",), 1), in_palette=False),
        Action("complete", "tab", "Complete a filter", ("search",),
               hint=Hint("complete", ("search",), 1)),
        Action("next_result", "down", "Next result, while typing", ("search",)),
        Action("previous_result", "up", "Previous result, while typing", ("search",)),
        Action("earlier_query", "ctrl+r", "An earlier search", ("search",), in_palette=False,
               hint=Hint("earlier", ("search",), 2, lambda state: state.has_earlier_queries)),
        Action("forget_queries", "", "Forget the earlier searches", PANES),
        Action("next_match", "]", "Next match", need=SEARCHED, hint=Hint("next match", LIST, 4)),
        Action("previous_match", "[", "Previous match", need=SEARCHED),
        Action("sort", "s", "Change the order", PANES),
        Action("sidebar", "<", "Hide or show the workspaces", PANES,
               hint=Hint("workspaces", LIST, 6, lambda state: not state.shows_sidebar)),
        Action("preview", ">", "Hide or show the preview", PANES,
               hint=Hint("preview", LIST, 6, lambda state: not state.shows_preview)),
        Action("here", ".", "This folder's sessions", PANES, NEARBY),
        Action("next_pane", "tab,right", "Next pane", PANES, in_palette=False),
        Action("previous_pane", "shift+tab,left", "Previous pane", PANES, in_palette=False),
        Action("back", "escape", "Back out", (*BROWSING, "search"), in_palette=False,
               hint=Hint("back", (*READING, "search"), 2, lambda state: state.can_back_out)),
    ),
    "Read": (
        Action("zoom", "z", "Open or leave the reader", need=READABLE, hint=Hint("read", LIST, 3)),
        Action("details", "t", "Show thinking and tools",
               hint=Hint(lambda state: "fold" if state.shows_details else "tools",
                         ("preview", "zoomed"), 5)),
        Action("first_prompts", "v", "Show first prompts", PANES),
        Action("secrets", "V", "Show secrets"),
    ),
    "Resume": (
        Action("resume", "enter", "Resume here, or go to it", LIST, SESSION,
               Hint(lambda state: "go to it" if state.current_session().live else "resume", LIST, 1,
                    lambda state: state.current_session().has_log)),
        Action("resume_in_window", "O", "Resume in a new window", LIST, SESSION, is_risky=True),
        Action("next_waiting", "i", "Next waiting session", PANES, WAITING,
               Hint("next waiting", PANES, 1)),
        Action("new_session", "ctrl+n", "Start a new session", PANES,
               hint=Hint("new session", SIDEBAR, 2, lambda state: state.workspace)),
        Action("new_session_with", "", "Start a session with another agent", PANES),
        Action("fork", "F", "Fork the session", LIST, SESSION, is_risky=True),
        Action("reopen_interrupted", "", "Reopen the interrupted sessions", PANES, INTERRUPTED),
        Action("copy", "c", "Copy /resume or a link", need=SESSION,
               hint=Hint(lambda state: f"copy {state.clipboard_label}", LIST, 1)),
        Action("copy_command", "C", "Copy the shell command", need=SESSION),
        Action("restore", "L", "Restore a lost chat", PANES, SESSIONS,
               Hint("restore", LIST, 0,
                    lambda state: state.session and state.session.needs_restoring)),
        Action("restore_to_copilot", "", "Restore to Copilot CLI", PANES, SESSIONS),
        Action("restore_to_vscode", "", "Restore to VS Code", PANES, SESSIONS),
        Action("reopen", "o", "Reopen in tabs", PANES, SEVERAL,
               Hint("reopen", PANES, 3, lambda state: state.marked or state.mode in SIDEBAR)),
    ),
    "In the reader": (
        Action("next_prompt", "J,}", "Next prompt, or changed file", READER,
               hint=Hint(lambda state: f"next {state.reader.section}", READER, 1,
                         lambda state: state.reader.section)),
        Action("previous_prompt", "K,{", "Previous prompt, or changed file", READER),
        Action("go_to_turn", ":", "Go to a turn by number", READER),
        Action("outline", "o", "Filter the prompts", READER, hint=Hint("outline", READER, 6)),
        Action("next_screen", "space,ctrl+f", "A page down", READER, in_palette=False),
        Action("previous_screen", "b,ctrl+b", "A page up", READER, in_palette=False),
        Action("half_page_down", "ctrl+d", "Half a page down", READER, in_palette=False),
        Action("half_page_up", "ctrl+u", "Half a page up", READER, in_palette=False),
        Action("find", "/", "Search this session", READER, hint=Hint("search", READER, 2)),
        Action("find_next", "n", "Next match", READER, SEARCHED, Hint("next match", READER, 0),
               in_palette=False),
        Action("find_previous", "N", "Previous match", READER, SEARCHED, in_palette=False),
        Action("next_item", "tab,right", "Next call, code or text", READER,
               hint=Hint("select", READER, 1), in_palette=False),
        Action("previous_item", "shift+tab,left", "Previous call, code or text", READER,
               in_palette=False),
        Action("open_item", "enter", "Open or fold a call", READER, in_palette=False,
               hint=Hint(lambda state: state.reader.toggle, READER, 1,
                         lambda state: state.reader.toggle)),
        Action("copy_item", "y", "Copy what the cursor is on", ("preview", "zoomed"),
               hint=Hint(lambda state: f"copy {state.reader.copies}", ("preview", "zoomed"), 1,
                         lambda state: state.reader.copies)),
        Action("copy_selection", "ctrl+c", "Copy the selection", ("preview", "zoomed"),
               in_palette=False),
        Action("copy_answer", "Y", "Copy this turn's answer", READER),
        Action("changes", "d", "Changes and commits", READER, hint=Hint("changes", READER, 4)),
        Action("plan", "p", "Plan and todos", READER, hint=Hint("plan", READER, 6)),
    ),
    "Export": (
        Action("export", "e", "Export", need=EXPORTABLE, hint=Hint("export", PANES, 6)),
        Action("period", "w", "Show what was done in a period", PANES,
               hint=Hint("period", SIDEBAR, 3)),
        Action("copy_report", "W", "Copy the report on that period", PANES, PERIOD,
               Hint("copy report", SIDEBAR, 0)),
        Action("back_up", "", "Back up the workspaces", PANES),
        Action("restore_backup", "B", "Restore the latest backup", (*PANES, "welcome"), DAMAGE,
               Hint("restore the latest backup", (*PANES, "welcome"), 0)),
        Action("handoff", "H", "Copy a hand-off brief", need=SESSION),
        Action("copy_markdown", "M", "Copy as Markdown", need=SESSION),
    ),
    "Organise": (
        Action("assign", "a", "Assign to a workspace", PANES, SESSIONS, Hint("assign", LIST, 2)),
        Action("unassign", "x", "Take out of this workspace", PANES, MEMBERS,
               Hint("take out", LIST, 2), is_risky=True),
        Action("mark", "space", "Mark several", PANES, SESSION, Hint("mark", LIST, 5)),
        Action("mark_range", "m", "Mark from the last mark to here", PANES, SESSION,
               Hint("mark to here", LIST, 3, lambda state: state.marked)),
        Action("mark_all", "+,ctrl+a", "Mark all", PANES, SESSION,
               Hint("mark all", LIST, 3, lambda state: state.marked or state.search_text)),
        Action("mark_none", "-", "Mark none", PANES),
        Action("pin", "*", "Pin to the top, or unpin", PANES, SESSIONS),
        Action("archive", "A", "Archive, or bring back", PANES, ARCHIVABLE, is_risky=True,
               hint=Hint("unarchive", PANES, 2, lambda state: state.view is BuiltinView.ARCHIVED
                         or (state.mode in SIDEBAR and state.current_workspace().archived))),
        Action("archived_workspaces", "", "Open an archived workspace", PANES, ARCHIVED_WORKSPACES),
        Action("save_view", "ctrl+s", "Save this search as a view", (*PANES, "search"), QUERY,
               Hint("save", (*LIST, "search"), 6)),
        Action("title", "T", "Give it your own title", need=SESSION),
        Action("note", "N", "Write a note on it", PANES, SESSION),
        Action("new_workspace", "n", "New workspace", PANES, hint=Hint("new", SIDEBAR, 1)),
        Action("suggest", "S", "Suggest workspaces", PANES,
               hint=Hint("suggest", SIDEBAR, 1, lambda state: not state.workspace)),
        Action("rename_workspace", "r", "Rename this workspace or view", PANES, OWN_VIEW,
               Hint("rename", SIDEBAR, 1)),
        Action("delete_workspace", "d", "Delete this workspace or view", PANES, OWN_VIEW,
               Hint("delete", SIDEBAR, 1)),
        Action("merge_workspace", "", "Merge this workspace into another", PANES, MERGEABLE),
        Action("rules", "R", "Edit this workspace's rules, or view's query", PANES, OWN_VIEW,
               Hint(lambda state: "rules" if state.workspace else "query", SIDEBAR, 2)),
        Action("keep", "K", "Keep copies, or stop", PANES, WORKSPACE, Hint("keep", SIDEBAR, 5),
               is_risky=True),
        Action("private", "P", "Make private, or open", PANES, WORKSPACE,
               Hint("private", SIDEBAR, 5), is_risky=True),
        Action("prune", "p", "Prune missing sessions", PANES, MISSING,
               Hint("prune", PANES, 2, lambda state: state.view is BuiltinView.MISSING)),
        Action("undo", "u", "Undo", PANES, CHANGES, Hint("undo", PANES, 3), is_risky=True),
    ),
    "Hangar": (
        Action("demo", "D", "Open the demo", ("welcome",), hint=Hint("demo", ("welcome",), 1)),
        Action("palette", "ctrl+p", "Command palette", (*BROWSING, "search", "welcome"),
               in_palette=False),
        Action("theme", "", "Change theme", (*BROWSING, "welcome")),
        Action("quit", "q", "Quit", (*BROWSING, "welcome"),
               hint=Hint("quit", (*BROWSING, "welcome"), 7)),
        Action("help", "?", "Help", (*BROWSING, "welcome"),
               hint=Hint("help", (*BROWSING, "welcome"), 8)),
    ),
}
# fmt: on
COMMANDS = tuple(action for group in GROUPS.values() for action in group)
ACTIONS = {action.name: action for action in (*MOVES, *COMMANDS)}


def bindings(actions: Iterable[Action], call: str = "{name}") -> list[BindingType]:
    """Textual's bindings. `call` is the Textual action that each runs, by default its namesake."""
    # Priority handles a key before the next is dispatched, so fast typing keeps its order.
    return [
        Binding(
            action.keys or NO_KEY,
            call.format(name=action.name),
            action.description,
            id=action.name,
            priority=True,
        )
        for action in actions
    ]


def footer(state: AppState) -> list[tuple[str, str]]:
    """The name and the label of each action that is worth showing now, most useful first."""
    shown = []
    for action in COMMANDS:
        hint = action.hint
        if hint and state.mode in hint.modes and action.applies(state) and hint.when(state):
            label = hint.label if isinstance(hint.label, str) else hint.label(state)
            shown.append((hint.rank, action.name, label))
    return [(name, label) for _, name, label in sorted(shown, key=lambda each: each[0])]
