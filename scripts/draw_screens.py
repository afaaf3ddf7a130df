"""Drives the demo and draws its screens as PNG files. `scripts/screenshots` runs this."""

from __future__ import annotations

import asyncio
import html
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rich.cells import split_graphemes
from rich.style import Style

from copilot_hangar.core.demo import demo_hangar
from copilot_hangar.tui.app import HangarApp

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 14
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@dataclass(frozen=True)
class Shot:
    name: str
    keys: tuple[str, ...] = ()
    size: tuple[int, int] = (150, 34)
    theme: str = "hangar-dark"


OPEN_LONG_SESSION = ("/", *"flask", "enter", "escape", "z")
SHOTS = (
    Shot("hangar", size=(176, 36)),
    Shot("activity", ("left", "j", "enter"), size=(150, 22)),
    Shot("filter", ("/", *"tokn", "enter"), theme="hangar-light"),
    Shot("reader", (*OPEN_LONG_SESSION, ":", *"56", "enter", "t", *["tab"] * 6, "enter", *"j" * 8)),
    Shot("changes", (*OPEN_LONG_SESSION, "d", "J", "J", "enter", "g"), size=(100, 28)),
    Shot("overview", ("left", "G", "k"), size=(150, 36)),
    Shot("suggestions", ("S",), size=(110, 28)),
    Shot("assign", ("j", "j", "space", "space", "a"), size=(80, 24)),
)


async def capture(app: HangarApp, shot: Shot) -> str:
    app.theme = shot.theme
    async with app.run_test(size=shot.size, notifications=True) as pilot:
        while not app.state.has_refreshed:
            await pilot.pause(0.05)
        for key in shot.keys:
            await pilot.press(key)
            await pilot.pause(0.1)
        await app.main.search.finished()
        await app.main.preview.settled()
        await pilot.pause(1)
        return screen_as_html(app)


def screen_as_html(app: HangarApp) -> str:
    """Each character in a box of its own, as in a terminal. Textual's SVG misplaces wide ones."""
    rows = []
    with app._context():
        strips = app.screen._compositor.render_strips()
    for strip in strips:
        cells = [
            f'<i style="width:{width * CELL_WIDTH}px;{css(style or Style())}">'
            f"{html.escape(text[start:end])}</i>"
            for text, style, _ in strip
            for start, end, width in split_graphemes(text)[0]
        ]
        rows.append(f"<div>{''.join(cells)}</div>")
    return (
        f"<meta charset=utf-8><style>body{{margin:{MARGIN}px;"
        f"background:{app.theme_variables['background']};"
        f"font:15px/{CELL_HEIGHT}px 'Fira Code','DejaVu Sans Mono',monospace}}"
        f"div{{display:flex;height:{CELL_HEIGHT}px}}"
        "i{flex:none;font-style:normal;white-space:pre;text-align:center}</style>" + "".join(rows)
    )


def css(style: Style) -> str:
    text, background = (
        (style.bgcolor, style.color) if style.reverse else (style.color, style.bgcolor)
    )
    rules = {
        f"color:{text and text.get_truecolor().hex}": text,
        f"background:{background and background.get_truecolor().hex}": background,
        "font-weight:bold": style.bold,
        "font-style:italic": style.italic,
        "text-decoration:underline": style.underline,
        "text-decoration:line-through": style.strike,
    }
    return ";".join(rule for rule, applies in rules.items() if applies)


def write_png(page: str, size: tuple[int, int], target: Path) -> None:
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        sys.exit(f"Screenshots need one of these on PATH: {', '.join(BROWSERS)}")
    width, height = size[0] * CELL_WIDTH + 2 * MARGIN, size[1] * CELL_HEIGHT + 2 * MARGIN
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "screen.html")
        source.write_text(page, "utf-8")
        flags = (
            "--headless --disable-gpu --hide-scrollbars --no-first-run --disable-quic"
            " --disable-sync --disable-background-networking --disable-component-update"
            f" --force-device-scale-factor=1.5 --window-size={width},{height}"
        ).split()
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [browser, *flags, f"--user-data-dir={folder}", f"--screenshot={target}"]
        subprocess.run([*command, source.as_uri()], check=True, capture_output=True)


def main() -> None:
    folder = Path(__file__).resolve().parents[1] / "screenshots"
    folder.mkdir(exist_ok=True)
    for shot in SHOTS:
        with demo_hangar() as hangar:
            page = asyncio.run(capture(HangarApp(hangar), shot))
        write_png(page, shot.size, folder / f"{shot.name}.png")
        print(f"screenshots/{shot.name}.png")


if __name__ == "__main__":
    main()
