"""From a key to the redrawn screen, in the real app without a terminal."""

from __future__ import annotations

import asyncio
import os

from harness import History, memory_of, spread
from stopwatch import PAUSE_SECONDS, Stopwatch, at_rest, changed

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.tui.app import HangarApp


async def content_listed(app: HangarApp) -> None:
    """Of very many matches, the best are listed first, and the rest when typing pauses."""
    state = app.state
    while not (state.listing.is_final and state.listing.request == state.list_request):
        await asyncio.sleep(0.001)


async def measure(queries: list[str]) -> None:
    app = HangarApp(Hangar())
    watch = Stopwatch(app)
    rows, content, totals, previews = [], [], [], []
    async with app.run_test(size=(140, 40)) as pilot:
        await at_rest(app)
        main = app.main
        for _ in range(100):
            watch.press("j")
            previews.append(await watch.until(changed(main.preview, "subject")))
            await asyncio.sleep(PAUSE_SECONDS)
        for query in queries:
            await pilot.press("/")
            for key in query:
                watch.press(key)
                first = await watch.until(changed(main.sessions, "listing"))
                if main.sessions.listing.matches.by_title:
                    rows.append(first)
                content.append(await watch.until(content_listed(app)))
                await asyncio.sleep(PAUSE_SECONDS)
            totals.append(await watch.until(main.search.finished()))
            await pilot.press("escape")
        print(f"keystroke to title matches: {spread(rows)}")
        print(f"keystroke to content matches: {spread(content)}")
        print(f"last keystroke to the whole list and its count: {spread(totals)}")
        print(f"cursor move to preview: {spread(previews)}")
        print(f"memory: {memory_of(os.getpid()):.0f} MB")


history = History.from_arguments(__doc__)
history.output("hangar", "index")
os.environ.update(history.variables)
chosen = history.truth()[:6]
titles = [" ".join(each["title"].lower().split()[1:3]) for each in chosen]
asyncio.run(measure([*titles, *(each["word"] for each in chosen[:3]), "databse migraton"]))
