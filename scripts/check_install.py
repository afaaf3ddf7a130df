"""Proves that the demo works when installed from a wheel, and from a git URL, far from here."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from environment import PROJECT, clean_variables, programs_of, run

DEMO = """
import asyncio, sys
from copilot_hangar.core.demo import demo_hangar
from copilot_hangar.tui import app

async def look():
    with demo_hangar() as hangar:
        async with app.HangarApp(hangar).run_test() as pilot:
            while not pilot.app.main.preview.subject.identity:
                await pilot.pause(0.05)
            assert "JWT" in pilot.app.export_screenshot()

assert app.__file__.startswith(sys.prefix), app.__file__
asyncio.run(asyncio.wait_for(look(), 120))
"""


def copy_as_repository(target: Path) -> None:
    """The working tree, so that what is checked is what would be committed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=PROJECT, text=True).split("\0"):
        if (PROJECT / name).is_file() and not name.startswith("tests/"):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, target / name)
    git = ["git", "-c", "user.name=Check", "-c", "user.email=check@example.invalid"]
    for step in ("init --quiet", "add --all", "commit --quiet --no-gpg-sign --message check"):
        run([*git, *step.split()], folder=target)


def compare_with_folders(wheel: Path, source: Path) -> None:
    """The wheel must hold every file of the four source folders, and nothing else."""
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    expected = {
        f"copilot_hangar/{path.relative_to(source).as_posix()}"
        for folder in ("agent", "cli", "core", "tui")
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    if packed != expected:
        sys.exit(f"The wheel and the folders differ in: {', '.join(sorted(packed ^ expected))}")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        source, wheels, home = scratch / "source", scratch / "wheels", scratch / "home"
        home.mkdir()
        copy_as_repository(source)
        run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels, source])
        wheel = next(wheels.glob("*.whl"))
        compare_with_folders(wheel, source)
        venv.create(scratch / "venv", with_pip=True)
        programs = programs_of(scratch / "venv")
        pip = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        variables = clean_variables(home, programs)
        for origin in (wheel, f"git+{source.as_uri()}"):
            run([*pip, "install", origin], folder=home)
            run([programs / "hangar", "--demo", "list", "--limit", "1"], variables, home)
            run([programs / "python", "-c", DEMO], variables, home)
            run([*pip, "uninstall", "--yes", "copilot-hangar"], folder=home)


if __name__ == "__main__":
    main()
