"""Makes the virtual environments that the other scripts run in. Needs nothing but Python."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import time
import venv
from contextlib import suppress
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
_KEPT_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "CI", "TERM")


def prepare(name: str, extras: str = "") -> Path:
    """The folder of programs of an environment that has this checkout installed."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Hangar needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    folder = PROJECT / name
    python = hashlib.sha256(f"{PROJECT}{sys.version}".encode()).hexdigest()
    recipe = hashlib.sha256((PROJECT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    receipt, wanted = folder / "installed", f"{python} {recipe}"
    installed = receipt.read_text() if receipt.exists() else ""
    if installed != wanted:
        print(f"Installing Hangar in {name}...", file=sys.stderr)
        # Windows removes no file of a running `hangar mcp`, so an environment is kept if it can be.
        if not installed.startswith(python):
            venv.create(folder, with_pip=True, clear=True, symlinks=os.name != "nt")
        _move_aside(programs_of(folder) / "hangar.exe")
        pip = [programs_of(folder) / "python", "-m", "pip", "--disable-pip-version-check"]
        run([*pip, "install", "--quiet", "--editable", f"{PROJECT}{extras}"])
        receipt.write_text(wanted)
    return programs_of(folder)


def _move_aside(program: Path) -> None:
    """A program that is running cannot be replaced on Windows, but it can be renamed."""
    if program.exists():
        program.rename(program.with_name(f"{program.name}.{time.time_ns()}.old"))
    for old in program.parent.glob(f"{program.name}.*.old"):
        with suppress(OSError):
            old.unlink()


def programs_of(environment: Path) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin")


def clean_variables(home: str | Path, programs: Path) -> dict[str, str]:
    """An environment in which nothing can reach the real home folder."""
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "TMP"), str(home))
    path = os.pathsep.join([str(programs), kept.get("PATH", os.defpath)])
    return {**kept, **homes, "PATH": path, "LANG": "C.UTF-8"}


def run(
    command: list[str | Path], variables: dict[str, str] | None = None, folder: Path = PROJECT
) -> None:
    if code := subprocess.call(command, cwd=folder, env=variables):
        sys.exit(code)
