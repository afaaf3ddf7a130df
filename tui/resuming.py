"""Getting back into a session."""

from __future__ import annotations

import asyncio
from functools import partial

from msgspec.structs import replace

from ..core.clipboard import copy_text
from ..core.model import Session
from ..core.sources.base import Pointer
from ..core.wording import state_explanation
from .flows import Flows

_SECONDS_TO_SELECT_BY_HAND = 12


class Resuming(Flows):
    def copy_pointer(self, session: Session) -> None:
        pointer = self.hangar.pointer(session)
        if warning := state_explanation(session):
            pointer = replace(pointer, advice=f"It may not resume. {warning}")
        self.start(partial(self.copy, pointer))

    async def copy(self, pointer: Pointer) -> None:
        app = self.browser.app
        app.copy_to_clipboard(pointer.text)
        copied = await asyncio.to_thread(copy_text, pointer.text, asked_terminal=True)
        app.clear_notifications()
        app.notify(
            f"{pointer.text}\n\n{copied.report(pointer.what)} {pointer.advice}",
            timeout=None if copied.clipboard else _SECONDS_TO_SELECT_BY_HAND,
            markup=False,
        )
