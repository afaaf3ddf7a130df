"""Folder globs. The table's answers are those of release 0.1.0, under which rules were stored."""

import subprocess
import sys
from pathlib import Path

import pytest

from copilot_hangar.core.system.globs import FolderGlob, literal_glob

HOME = Path("/home/[dev]")
# A glob, folders that it covers, and folders that it does not.
CASES = [
    ("/", ["/", "/a/b"], []),
    ("/src/api", ["/src/api", "/src//api/", "/src/api/x", "src/api"], ["/src/api2", "/x/src/api"]),
    ("src/api", ["/src/api", "/x/src/api/y"], ["/xsrc/api", "/src/x/api"]),
    ("hr-*", ["/hr-", "/x/hr-pay/y"], ["/x/chr-pay", "/hr"]),
    ("/src/*", ["/src/a", "/src/.hidden", "/src/a/b"], ["/src"]),
    ("*", ["/a"], ["/"]),
    ("/src/**", ["/src", "/src/a/b"], ["/srcs"]),
    ("/src/**/api", ["/src/api", "/src/.a/b/api/c"], ["/src/xapi"]),
    ("/src/a**", ["/src/a", "/src/abc"], ["/src/b/a"]),
    ("/src/a**z", ["/src/abz"], ["/src/a/z"]),
    ("/***/api", ["/a/api"], ["/api", "/a/b/api"]),
    ("/**x", ["/ax"], ["/a/x"]),
    ("*-web", ["/a/../shop-web", "/a/./shop-web/..", "/a\nb/\n-web"], ["/shop-webs"]),
    ("/a/*/c", ["/a/../c", "/a/./c"], ["/a/c"]),
    ("/a?b", ["/a.b", "/aéb"], ["/a/b", "/ab"]),
    ("/v[0-9]", ["/v1"], ["/va", "/v10"]),
    ("/a[!x]b", ["/ayb"], ["/axb", "/a/b"]),
    ("/[^a]", ["/^", "/a"], ["/b"]),
    ("/[[:alpha:]]", ["/a]", "/:]"], ["/a", "/b"]),
    ("/[]x]", ["/]", "/x"], ["/[]x]"]),
    ("/[a/b]", ["/[a/b]"], ["/a", "/b"]),
    ("/[*]", ["/*"], ["/a"]),
    ("!old?", ["/!old1"], ["/new"]),
    ("/@(a|b)?", ["/@(a|b)1"], ["/a1"]),
    ("/{a,b}?", ["/{a,b}1"], ["/a1"]),
    ("~/s?c", ["/home/[dev]/src"], ["/home/d/src"]),
    ("~x?", ["/~x1"], ["/home/[dev]x1"]),
    ("/caf?/e\u0301*x", ["/cafe\u0301/éx"], ["/cafe/ex"]),
    ("/Src/S?op", ["/Src/Shop"], ["/src/shop"]),
    ("S[G-I]op", ["C:\\SHOP", "/mnt/d/shop", "\\\\server\\share\\Shop"], ["/shop"]),
    ("C:\\src\\*\\API", ["c:/SRC/x/api", "/mnt/c/src/x/api"], ["D:\\src\\x\\api"]),
    ("\\\\Server\\*\\hr", ["//server/Share/HR"], ["\\\\other\\share\\hr"]),
    ("/home/*/x", ["\\\\wsl$\\Ubuntu\\home\\dev\\x"], ["\\\\wsl$\\Ubuntu\\x"]),
]


def covers(glob, folder):
    return FolderGlob(glob, HOME).matches(folder)


@pytest.mark.parametrize(("glob", "covered", "others"), CASES)
def test_released_globs_match_what_they_matched(monkeypatch, glob, covered, others):
    covers("?", "/a")  # Libraries are imported before the platform is disguised.
    monkeypatch.setattr(sys, "platform", "linux")
    assert [folder for folder in covered + others if covers(glob, folder)] == covered


@pytest.mark.parametrize("glob", ["/users/dev/HR", "hr", "H*", "/USERS/*/[g-i]R", "[!A-Z]r"])
def test_case_is_ignored_on_macos(monkeypatch, glob):
    covers("?", "/a")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert covers(glob, "/Users/Dev/hr/Pay")
    assert not covers(glob, "/Users/Dev/Shop")


@pytest.mark.parametrize("name", ["[x]", "a*b?", "[!a]", "[^a]", "]["])
def test_a_literal_glob_matches_only_its_text(name):
    glob = literal_glob(f"/src/{name}")
    assert covers(glob, f"/src/{name}")
    assert not any(covers(glob, f"/src/{other}") for other in ("x", "a", "axbx", "^"))


@pytest.mark.parametrize(
    "glob",
    [
        "*a" * 40 + "*[b]",
        "*?" * 40 + "[b]",
        "*[ab]" * 40 + "[b]",
        "**/a*/" * 40 + "[b]",
        "**/*/" * 40 + "[b]",
        "**/" * 300 + "[b]",
        "*a*a*/" * 40 + "[b]",
        "**/*a*a/*a*/" * 30 + "[b]",
    ],
    ids=lambda glob: glob[:12],
)
def test_a_hostile_glob_gets_an_answer(glob):
    """A matcher that tried each way to share the text among the stars would never finish."""
    assert not covers(glob, f"/{'a' * 100}" * 100)


def test_the_usual_globs_need_no_slow_import():
    script = f"""
import sys
from {FolderGlob.__module__} import FolderGlob
for glob in ("~/src/shop", "~/src/sh*", "shop", "sh*", "other-*-web"):
    print(FolderGlob(glob, "/home").matches("/home/src/shop"))
print("wcmatch" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["True", "True", "True", "True", "False", "False"]


def test_the_usual_globs_need_no_compiling(monkeypatch):
    monkeypatch.setattr("copilot_hangar.core.system.globs._compiled", None)
    for glob in ("/src/shop", "shop*", "**/shop*", "~/shop"):
        assert FolderGlob(glob, Path("/src")).matches("/src/shop/api")
