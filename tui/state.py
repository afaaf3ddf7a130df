"""Everything that the app knows about where the user is. Actions change it; the screen shows it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from ..core.library.last_view import LastView, view_id
from ..core.library.library import Library, View
from ..core.library.ordering import Order
from ..core.model.builtin_views import BuiltinView
from ..core.model.session import Session
from ..core.search.dates import Period
from ..core.search.matches import MatchCounts, Matches
from ..core.workspaces.changes import Change
from ..core.workspaces.snapshot import SavedView, Workspace

Focus = Literal["search", "workspaces", "sessions", "preview"]
Mode = Literal["welcome", "search", "workspaces", "sessions", "preview", "zoomed"]
"""Which keys are heard: those of the focused part, unless one thing has the whole screen."""


class ListRequest(Struct, frozen=True):
    """What the user asked the session list to show."""

    view_id: str | int = BuiltinView.ALL.name
    text: str = ""
    order: Order = "recent"


class Listing(Struct, frozen=True, eq=False):
    """The answer to a ListRequest."""

    request: ListRequest = field(default_factory=ListRequest)
    matches: Matches = field(default_factory=Matches)
    offered: int = 0
    """How many sessions there were to choose from."""
    is_ranked: bool = False
    """Whether words were searched for, so that the best match comes first."""
    is_final: bool = True
    """False while it holds only the matches by title."""
    is_whole: bool = True
    """False while it holds only the best of very many matches."""
    snippets: dict[str, str] = {}
    """By session id. More are added as their rows come into view."""
    dividers: Mapping[int, str] = {}
    """Headings, by the index of the session that each stands above."""
    error: str = ""
    understood_as: str = ""
    """How a sentence was read."""


class ReaderStatus(Struct, frozen=True):
    """What the preview reports about itself, by which the footer chooses its keys."""

    has_search: bool = False
    """Whether a search was typed in the reader."""
    copies: str = ""
    """What copying would give, such as "code"."""
    toggle: Literal["", "open", "fold"] = ""
    """What opening the item under the reader's cursor would do."""
    section: Literal["", "prompt", "file"] = ""
    """What the reader steps between, if there are several."""


class AppState(Struct, eq=False):
    library: Library
    view: View = BuiltinView.ALL
    order: Order = "recent"
    is_library_partial: bool = False
    """Whether the library holds only the newest sessions, so that nothing can be counted."""
    search_text: str = ""
    listing: Listing = field(default_factory=Listing)
    match_counts: MatchCounts | None = None
    """Where else the search has matches. None without a search."""
    has_earlier_queries: bool = False

    session: Session | None = None
    """The session under the cursor."""
    clipboard_label: str = ""
    """What copying that session would give, such as "link"."""
    marked: frozenset[str] = frozenset()
    """The ids of the marked sessions."""
    cursor_keeps_session: bool = False
    """Whether the cursor follows its session into the next listing, or goes to the top."""

    focus: Focus = "sessions"
    is_zoomed: bool = False
    reader: ReaderStatus = field(default_factory=ReaderStatus)
    previews_overview: bool = False
    """Whether the preview is about the view, rather than the session under the cursor."""
    period: Period | None = None
    """What the overview is limited to."""
    shows_details: bool = False
    shows_secrets: bool = False
    shows_first_prompts: bool = False
    shows_sidebar: bool = True
    shows_preview: bool = True

    has_refreshed: bool = False
    """Whether the first look at the agents' history has ended, even in failure."""
    undoable: list[Change] = []
    """The changes made since the app started, oldest first."""
    unsaved_changes: int = 0
    """How many changes were asked for and are still being made."""

    @property
    def mode(self) -> Mode:
        if self.has_no_history:
            return "welcome"
        if self.is_zoomed:
            return "zoomed"
        return self.focus

    @property
    def has_no_history(self) -> bool:
        library = self.library
        if not (self.has_refreshed and library.was_scanned):
            return False
        return not (library.workspaces or any(map(library.listed, BuiltinView)))

    @property
    def workspace(self) -> Workspace | None:
        """The workspace in view, if the view is one."""
        return self.view if isinstance(self.view, Workspace) else None

    @property
    def saved_view(self) -> SavedView | None:
        return self.view if isinstance(self.view, SavedView) else None

    @property
    def can_back_out(self) -> bool:
        """Whether Escape has more to do than to return to the view of all sessions."""
        return bool(self.is_zoomed or self.focus == "search" or self.marked or self.search_text)

    @property
    def list_request(self) -> ListRequest:
        return ListRequest(view_id(self.view), self.search_text, self.order)

    def is_hidden(self, pane: Focus) -> bool:
        """A pane that the user has hidden still appears while it has the focus."""
        is_shown = {"workspaces": self.shows_sidebar, "preview": self.shows_preview}.get(pane, True)
        return not is_shown and self.focus != pane

    def to_remember(self) -> LastView:
        """The part of the state that the next start begins with."""
        return LastView(
            view_id(self.view),
            self.order,
            self.shows_first_prompts,
            self.shows_sidebar,
            self.shows_preview,
        )

    def current_session(self) -> Session:
        """The session under the cursor, for an action that needs one and so knows that there is."""
        assert self.session is not None
        return self.session

    def current_workspace(self) -> Workspace:
        """The workspace in view, for an action that needs one and so knows that there is."""
        assert self.workspace is not None
        return self.workspace

    def marked_sessions(self) -> list[Session]:
        return [session for session in self.library.sessions if session.id in self.marked]

    def chosen_sessions(self) -> list[Session]:
        """The marked sessions, or else the one under the cursor."""
        return self.marked_sessions() if self.marked else [self.current_session()]

    def open_view(self, view: View) -> None:
        if view_id(view) != view_id(self.view):
            self.marked = frozenset()
        self.view = view

    def set_library(self, library: Library) -> None:
        """Stay in the same view, under its new name if it has one, or go to All if it is gone."""
        self.library, self.is_library_partial = library, False
        same = (view for view in library.views if view_id(view) == view_id(self.view))
        self.open_view(next(same, BuiltinView.ALL))
        self.marked = frozenset(each for each in self.marked if each in library.by_id)
