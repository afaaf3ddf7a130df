"""Makes the virtual environments that the other scripts run in. Needs nothing but Python."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
_KEPT_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "CI", "TERM")


def prepare(name: str, extras: str = "") -> Path:
    """The folder of programs of an environment that has this checkout installed."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Hangar needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    folder = PROJECT / name
    recipe = (PROJECT / "pyproject.toml").read_bytes() + f"{PROJECT}{sys.version}".encode()
    receipt, wanted = folder / "installed", hashlib.sha256(recipe).hexdigest()
    if not receipt.exists() or receipt.read_text() != wanted:
        print(f"Installing Hangar in {name}…", file=sys.stderr)
        venv.create(folder, with_pip=True, clear=True, symlinks=os.name != "nt")
        pip = [programs_of(folder) / "python", "-m", "pip", "--disable-pip-version-check"]
        run([*pip, "install", "--quiet", "--editable", f"{PROJECT}{extras}"])
        receipt.write_text(wanted)
    return programs_of(folder)


def programs_of(environment: Path) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin")


def clean_variables(home: str | Path, programs: Path) -> dict[str, str]:
    """An environment in which nothing can reach the real home folder."""
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "TMP"), str(home))
    path = os.pathsep.join([str(programs), kept.get("PATH", os.defpath)])
    return {**kept, **homes, "PATH": path, "LANG": "C.UTF-8", "PYTHONUTF8": "1"}


def run(
    command: list[str | Path], variables: dict[str, str] | None = None, folder: Path = PROJECT
) -> None:
    if code := subprocess.call(command, cwd=folder, env=variables):
        sys.exit(code)
