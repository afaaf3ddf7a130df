"""The zoomed reader: moving through one session, opening its calls, searching it and copying."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from textual.app import App

from ...core.resume.resumer import ClipboardText
from ...core.text.cleaning import counted
from ..notices import Notices
from ..panes.preview.pane import PreviewPane
from ..panes.preview.request import Tab
from .copy import Clipboard
from .tasks import TaskQueue


class ReaderActions:
    def __init__(
        self,
        pane: PreviewPane,
        tasks: TaskQueue,
        notices: Notices,
        clipboard: Clipboard,
        app: App[Any],
    ) -> None:
        self._pane, self._tasks, self._notices = pane, tasks, notices
        self._clipboard, self._app = clipboard, app

    async def action_next_prompt(self) -> None:
        await self._pane.step_section(1)

    async def action_previous_prompt(self) -> None:
        await self._pane.step_section(-1)

    def action_next_screen(self) -> None:
        self._pane.action_page_down()

    def action_previous_screen(self) -> None:
        self._pane.action_page_up()

    def action_half_page_down(self) -> None:
        self._pane.scroll_lines(max(1, self._pane.size.height // 2))

    def action_half_page_up(self) -> None:
        self._pane.scroll_lines(-max(1, self._pane.size.height // 2))

    async def action_next_item(self) -> None:
        await self._pane.settled()
        self._pane.step_cursor(1)

    async def action_previous_item(self) -> None:
        await self._pane.settled()
        self._pane.step_cursor(-1)

    async def action_open_item(self) -> None:
        if not await self._pane.toggle():
            self._notices.tell("This does not open. Move the cursor to a call, or click on one.")

    async def action_changes(self) -> None:
        await self._toggle_tab("changes")

    async def action_plan(self) -> None:
        await self._toggle_tab("plan")

    async def action_find_next(self) -> None:
        await self._step_to_match(1)

    async def action_find_previous(self) -> None:
        await self._step_to_match(-1)

    # The keys that step through the list's search also work outside the reader.
    action_next_match, action_previous_match = action_find_next, action_find_previous

    async def action_find(self) -> None:
        pane = self._pane
        await pane.settled()
        before, place = pane.reading, pane.place

        async def typed(text: str) -> str:
            is_found = await pane.find(text, before, place)
            return "" if is_found or not text.strip() else "no match"

        async def closed(is_accepted: bool) -> None:
            if not is_accepted:
                await pane.find("", before, place)

        await self._ask("/", "Search this session", typed, pane.step_to_match, closed)

    async def action_go_to_turn(self) -> None:
        pane = self._pane
        await pane.show_tab("conversation")
        place, count = pane.place, pane.conversation.turn_count if pane.conversation else 0
        complaint = ""

        async def typed(text: str) -> str:
            nonlocal complaint
            digits, complaint = text.strip().removeprefix("#").replace(",", ""), ""
            if digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= count:
                await pane.go_to_turn(int(digits))
                return ""
            pane.go_to(place)
            if digits:
                complaint = f"There is no turn {digits}: this session has {counted(count, 'turn')}."
            return "no such turn" if digits else ""

        async def closed(is_accepted: bool) -> None:
            if not is_accepted:
                pane.go_to(place)
            elif complaint:
                self._notices.tell(complaint)

        await self._ask("Turn", f"1 to {count:,}", typed, pane.step_section, closed)

    async def action_outline(self) -> None:
        pane, outline = self._pane, self._pane.outline
        await pane.show_tab("conversation")
        place = pane.place

        async def typed(text: str) -> str:
            outline.filter(text)
            if text.strip() and outline.current:
                await pane.go_to_turn(outline.current)
            else:
                pane.go_to(place)
            return "" if outline.rows else "no such prompt"

        async def stepped(step: int) -> None:
            outline.move_to(outline.cursor + step)

        async def closed(is_accepted: bool) -> None:
            outline.remove_class("-filtering")
            outline.filter("")
            pane.go_to(pane.place if is_accepted else place)

        outline.add_class("-filtering")
        await self._ask("Prompts", "Words to filter by", typed, stepped, closed)

    async def action_copy_item(self) -> None:
        await self._pane.settled()
        item = self._pane.cursor
        if self._pane.text_selection:
            self.action_copy_selection()
        elif item and item.text:
            self._copy(item.text, f"the {item.noun}")
        else:
            self._notices.tell("Move the cursor to a prompt, an answer, some code or a call first.")

    def action_copy_selection(self) -> None:
        if selected := self._pane.screen.get_selected_text():
            self._copy(selected, "the selection")
            self._pane.screen.clear_selection()
        else:
            self._app.action_help_quit()

    async def action_copy_answer(self) -> None:
        pane = self._pane
        await pane.settled()
        is_in_turn = pane.cursor and pane.reading.tab == "conversation"
        number = pane.cursor.position.section if pane.cursor and is_in_turn else pane.turn
        if pane.conversation and (answer := pane.conversation.turn(number).answer):
            self._copy(answer, f"the answer of turn {number:,}")
        else:
            self._notices.tell("This turn has no answer.")

    async def _step_to_match(self, step: int) -> None:
        if not await self._pane.step_to_match(step):
            self._notices.tell("Nothing here matches.")

    async def _toggle_tab(self, tab: Tab) -> None:
        await self._pane.show_tab("conversation" if self._pane.reading.tab == tab else tab)

    def _copy(self, text: str, what: str) -> None:
        wanted = ClipboardText(text, "", what, "")
        self._tasks.start(partial(self._clipboard.copy, wanted, shows_text=False))

    async def _ask(
        self,
        label: str,
        placeholder: str,
        typed: Callable[[str], Awaitable[str]],
        stepped: Callable[[int], Awaitable[object]],
        closed: Callable[[bool], Awaitable[None]],
    ) -> None:
        from ..dialogs.input_line import InputLine

        self._notices.clear()
        await self._app.push_screen(InputLine(label, placeholder, typed, stepped, closed))
