"""Exports that can be sent: HTML pages, and what the options leave out."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import pytest

from copilot_hangar.core.model.session import Session
from copilot_hangar.core.views.relative_paths import RelativePaths
from support.world import SHOP, edited, event, lines, ran

ALL_FORMATS = ("--format", "md,json,html")
SECRETS = ["ghp_" + part * 3 + "f6G7h8" for part in ("a1B2c3D4e5", "z9Y8x7W6v5", "m1N2o3P4q5")]
HOSTILE = (
    "<script>alert(1)</script> <img src=x.png onerror=alert(1)> </title></style></pre><iframe>\n\n"
    '![logo](x.png) [click](javascript:alert(1)) [file](../x) [web](https://example.com/?a="b)\n\n'
    '# Heading\n\n```"><base href=x>\n<link rel=stylesheet href=x.css>\n```\n\n<!--'
)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    @property
    def links(self):
        return [attributes["href"] for _, attributes in self.tags if "href" in attributes]


def everything_in(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return "\n".join(f"{path.name}\n{path.read_text('utf-8')}" for path in files)


def thought(text):
    return lines(event("assistant.message", content="So.", reasoningText=text))


def test_chat_text_stays_text_and_loads_nothing(world):
    more = thought(HOSTILE) + ran(HOSTILE, output=HOSTILE) + edited(f"{SHOP}/<b>.py")
    session = world.cli(HOSTILE, HOSTILE, HOSTILE, more=more, branch='"><svg>')
    world.file('<img src="x">', session)
    world.run("export", "--to", "out", "--format", "html", "--full")
    index = Page(Path("out/index.html"))
    (link,) = index.links
    page = Page(Path("out", unquote(link)))
    for each, scripts in ((index, 1), (page, 0)):
        names = [tag for tag, _ in each.tags]
        assert not {"img", "iframe", "link", "base", "svg", "b"} & set(names)
        assert (names.count("script"), names.count("h1")) == (scripts, 1)
        assert not [name for _, found in each.tags for name in found if re.match("on|src", name)]
        assert "<script>alert(1)</script>" in each.text
    assert set(page.links) == {"../index.html", "#turn-1", "https://example.com/?a=%22b"}
    assert "![logo](x.png)" in page.text


def test_code_is_coloured_and_calls_and_diffs_are_folded(world):
    world.run("--demo", "export", "jwt refresh race", "--to", "out", "--format", "html", "--full")
    (path,) = Path("out/sessions").glob("*refresh-race*")
    page = Page(path)
    assert {"k", "added", "removed"} <= {found.get("class") for _, found in page.tags}
    assert {"open" in found for tag, found in page.tags if tag == "details"} == {False}


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_filter_works_in_a_browser(world, tmp_path):
    world.cli("Café menu")
    world.cli("Login")
    world.run("export", "--to", "out", "--format", "html")
    index = tmp_path / "out/index.html"
    index.write_text(index.read_text("utf-8").replace("<input ", '<input value="CAFE" '), "utf-8")
    offline = "--disable-background-networking --disable-component-update --disable-sync"
    flags = f"--headless --disable-gpu --no-first-run --virtual-time-budget=500 {offline}".split()
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["chromium", *flags, f"--user-data-dir={tmp_path}/profile", "--dump-dom"]
    shown = subprocess.run([*command, index.as_uri()], capture_output=True, timeout=100).stdout
    assert b"<output>1 of 2 sessions</output>" in shown
    assert re.findall(rb"<li [^>]*hidden.*?>(\w+)</a>", shown) == [b"Login"]


def test_the_options_apply_to_every_format_and_replace_earlier_files(world):
    output = f"{SHOP}/src/cart.py:3 via /home/dev/.venv and {world.home}/notes"
    more = thought("PONDERING") + ran(f"cd {SHOP} && make", output=output) + edited(f"{SHOP}/a.py")
    world.cli(f"Fix {SHOP}/a.py", f"See {SHOP}/a.py", more=more)
    world.cli("At home", cwd="/home/dev")
    world.cli("Remote", "Mend `/Users/dev/x.py`", more=edited("/Users/dev/x.py"))
    world.run("export", "--to", "out", *ALL_FORMATS, "--full")
    assert everything_in("out").count("PONDERING") >= 4
    options = ("--full", "--no-thinking", "--relative-paths")
    assert "still holds" in world.run("export", "--to", "out", *options).stderr
    assert "still holds" not in world.run("export", "--to", "out", *ALL_FORMATS, *options).stderr
    text = everything_in("out")
    assert not re.search(r"PONDERING|\bdev\b", text) and str(world.home) not in text
    assert text.count("src/cart.py:3 via ~/.venv and ~/notes") == 4
    (combined,) = Path("out").glob("chat_history_*.json")
    assert {each["folder"] for each in json.loads(combined.read_bytes())["sessions"]} == {
        "shop",
        "~",
    }
    assert "up to date" in world.run("export", "--to", "out", *ALL_FORMATS, *options).stdout


@pytest.mark.parametrize(
    ("folder", "text", "relative"),
    [
        (SHOP, f"cd {SHOP}; ls {SHOP}/ {SHOP}/.env.", "cd .; ls ./ .env."),
        (
            SHOP,
            f"{SHOP}-old/x {SHOP}.bak /home/devon",
            "~/src/shop-old/x ~/src/shop.bak /home/devon",
        ),
        (SHOP, f"(file://{SHOP}/a.py) -I{SHOP}/inc \\n{SHOP}/b", "(a.py) -Iinc \\nb"),
        (SHOP, f"diff --git a{SHOP}/x b{SHOP}/x", "diff --git a/x b/x"),
        (SHOP, "/home/dev/.claude/projects/-home-dev-src", "~/.claude/projects/~-src"),
        (SHOP, r"\\wsl.localhost\Ubuntu\home\dev\src\shop\a", "a"),
        (r"C:\Users\Ann Lee\Shop", r"c:\users\ann lee\shop\Src\A.cs", r"Src\A.cs"),
        (r"C:\Users\Ann Lee\Shop", r'"C:\\Users\\Ann Lee\\x"', r'"~\\x"'),
        (r"C:\Users\Ann Lee\Shop", "file:///c%3A/Users/Ann%20Lee/Shop/a /c/Users/Ann Lee", "a ~"),
        ("/app", "/app/x src/app/y /application", "x src/app/y /application"),
        ("/root/p", "/root/.ssh tree/root/x", "~/.ssh tree/root/x"),
        ("/", "/etc/hosts", "/etc/hosts"),
    ],
)
def test_every_spelling_of_a_path(folder, text, relative):
    session = Session("id", "id", "copilot", "", 0, 0, folder=folder)
    assert RelativePaths(session, [])(text) == relative


def test_it_says_how_many_secrets_it_redacted(world):
    more = ran(f"login {SECRETS[0]}", output=SECRETS[1]) + thought(SECRETS[2])
    world.cli(prompt=f"Use {SECRETS[0]}", more=more)
    for options, said in (
        ([], "2 secrets"),
        (["--full"], "3 secrets"),
        (["--no-thinking"], "1 secret."),
    ):
        for _ in range(2):
            assert f"Redacted {said}" in world.run("export", "--to", "out", *options).stdout
    assert "Redacted" not in world.run("export", "--to", "out", "--no-redact").stdout


def test_the_hangar_workspace_is_named_apart_from_scribes_line(world):
    world.file("Contoso", session := world.cli("One"))
    world.file("Fabrikam", session)
    world.run("export", "-w", "Contoso", "--to", "out", *ALL_FORMATS)
    text = everything_in("out")
    assert "*Workspace: shop*\n\n*Hangar workspace: Contoso*\n" in text and "Fabrikam" not in text


@pytest.mark.parametrize("later", ["md", "html"])
def test_a_session_that_is_taken_out_leaves_every_format(world, later):
    world.file("W", world.cli("Stays"), leaving := world.cli("MISFILED"))
    world.run("export", "-w", "W", "--to", "out", *ALL_FORMATS)
    world.run("workspace", "unassign", "W", leaving)
    world.run("export", "-w", "W", "--to", "out", "--format", later)
    assert "misfiled" not in everything_in("out").lower()
    assert len(Page(Path("out/index.html")).links) == 1


def test_an_index_of_the_users_own_is_left_alone(world):
    world.cli("One")
    world.run("export", "--to", "out", "--format", "html")
    Path("out/index.html").write_text("mine")
    assert "index-2.html" in world.run("export", "--to", "out", "--format", "html").stderr
    (page,) = Path("out/sessions").iterdir()
    assert (Path("out/index.html").read_text("utf-8"), Page(page).links[0]) == (
        "mine",
        "../index-2.html",
    )
