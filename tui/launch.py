"""Starts the app in the user's terminal, and reports afterwards what went wrong inside it."""

from __future__ import annotations

import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

from ..core.config import AUTOMATIC_THEME
from ..core.hangar import Hangar
from .background.garbage import leave_modules_uncollected
from .terminal import Terminal, colours_on_offer, has_light_background


def run_app(hangar: Hangar, query: str = "") -> bool:
    """Run the app until the user quits. True if they asked for the demo."""
    is_automatic = hangar.config.theme == AUTOMATIC_THEME
    imported = threading.Event()
    with ThreadPoolExecutor(1) as pool:  # The terminal answers while Textual is being imported.
        is_light = pool.submit(lambda: is_automatic and has_light_background(imported.is_set))
        try:
            from .app import HangarApp
        finally:
            imported.set()

    leave_modules_uncollected()
    app = HangarApp(hangar, Terminal(colours_on_offer(), is_light.result()), query)
    # Python would print a thread's failure behind the app, where nobody sees it.
    usual_hook, threading.excepthook = threading.excepthook, app.thread_failed
    try:
        wants_demo = app.run()
    finally:
        threading.excepthook = usual_hook
    for bug in app.notices.bugs.values():
        traceback.print_exception(bug)
    if app.return_code:
        raise SystemExit(app.return_code)
    return bool(wants_demo)
