"""Getting back into a session, or taking it elsewhere."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ..core.clipboard import copy_text
from ..core.model import Session
from ..core.sources.base import Pointer
from ..core.wording import state_explanation
from .flows import Flows

_SECONDS_TO_SELECT_BY_HAND = 12
_LONG_TEXT = 100_000


class Resuming(Flows):
    def copy_pointer(self, session: Session) -> None:
        pointer = self.hangar.pointer(session)
        if warning := state_explanation(session):
            pointer = replace(pointer, advice=f"It may not resume. {warning}")
        self.start(partial(self.copy, pointer))

    def copy_markdown(self, session: Session) -> None:
        from ..core.export.markdown import session_markdown

        self._copy_written(
            "the session, as Markdown,", lambda: session_markdown(*self.hangar.read(session))
        )

    async def copy(self, pointer: Pointer) -> None:
        app = self.browser.app
        app.copy_to_clipboard(pointer.text)
        copied = await asyncio.to_thread(copy_text, pointer.text, asked_terminal=True)
        shown = "" if "\n" in pointer.text else f"{pointer.text}\n\n"
        app.clear_notifications()
        app.notify(
            f"{shown}{copied.report(pointer.what)} {pointer.advice}",
            timeout=None if copied.clipboard else _SECONDS_TO_SELECT_BY_HAND,
            markup=False,
        )

    def _copy_written(self, what: str, write: Callable[[], str]) -> None:
        async def run() -> None:
            text = await asyncio.to_thread(write)
            advice = "Terminals may drop this much text: export it instead." * (
                len(text) > _LONG_TEXT
            )
            await self.copy(Pointer(text, "", what, advice))

        self.start(run)
