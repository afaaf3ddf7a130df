"""What the preview shows of a session, and whether it has the whole screen."""

from __future__ import annotations

from ..panes.preview.pane import PreviewPane
from ..state import AppState


class ReadingActions:
    def __init__(self, state: AppState, preview: PreviewPane) -> None:
        self._state, self._preview = state, preview

    async def action_zoom(self) -> None:
        state = self._state
        if state.is_zoomed:
            await self._preview.leave()
        state.is_zoomed = not state.is_zoomed
        state.focus = "preview" if state.is_zoomed else "sessions"
        state.previews_overview = False

    def action_details(self) -> None:
        self._state.shows_details = not self._state.shows_details

    def action_secrets(self) -> None:
        self._state.shows_secrets = not self._state.shows_secrets
