import os
import sys

from copilot_hangar.core.system.programs import find_program
from support.world import put

NAME = "copilot.bat" if sys.platform == "win32" else "copilot"


def test_a_program_never_comes_from_the_current_folder(tmp_path):
    for folder in ("", "bin", "installed"):
        put(tmp_path / folder / NAME, "").chmod(0o755)
    relative = os.pathsep.join(["", ".", "bin"])
    assert find_program("copilot", {"PATH": relative}) is None
    assert find_program(f".{os.sep}copilot", {"PATH": str(tmp_path)}) is None
    installed = tmp_path / "installed" / NAME
    path = f"{relative}{os.pathsep}{installed.parent}"
    assert find_program("copilot", {"PATH": path}) == str(installed)
    assert find_program(str(installed), {"PATH": ""}) == str(installed)
