import json
import os
import random
import re
import shutil
import signal
import time
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from copilot_hangar.core.catalog.reader import SessionReader
from copilot_hangar.core.text.markdown import contain
from support.screen import running
from support.world import DATA, SHOP, append, contents, event, exchange, lines, put, ran

TOKEN = "ghp_" + "a1B2" * 9
STAMP = r"\d{4}(-\d\d){5}"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def export(world, out):
    return lambda *arguments, **options: world.run("export", "--to", out, *arguments, **options)


def own_files(out):
    return sorted(path.name for path in out.glob("2*.md"))


def slugs(out):
    return sorted(name.split("_")[1] for name in own_files(out))


def combined(out, extension):
    (path,) = out.glob(f"chat_history_*.{extension}")
    return path.read_text("utf-8")


def all_text(out):
    return "".join(path.read_text("utf-8") for path in out.iterdir() if path.is_file())


class Outline(HTMLParser):
    """What a browser would be given."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.ids, self.links, self.text = [], [], [], ""
        self.feed(MarkdownIt("commonmark").enable("table").render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name == "href"]

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")

    def handle_data(self, data):
        self.text += data

    def structure(self):
        return [
            tag
            for tag in self.tags
            if tag in ("h1", "h2", "h3", "details", "/details", "script", "img")
        ]


def test_scribes_forms(world, out, export):
    reply = lines(event("assistant.message", content="", reasoningText="Hmm.", model="gpt-5"))
    session_id = world.cli("Slow cart", more=reply + ran("make") + ran("pytest", 1))
    world.cli("Loose", cwd="/src/notes")
    world.file("Contoso", session_id)
    export()
    name = next(name for name in own_files(out) if "slow" in name)
    assert re.fullmatch(r"2026-03-04-10-00-00_slow-cart_[0-9a-f]{12}\.md", name)
    section = (
        "## Slow cart\n\n*Created: 2026-03-04 10:00 UTC* | *Model: gpt-5* | *Workspace: shop*\n\n"
        "### 🧑 You\n\nWhy?\n\n### 🤖 Copilot\n\nDone.\n\n"
        "<details>\n<summary>💭 Thinking</summary>\n\nHmm.\n\n</details>\n\n"
        "> ✅ Ran `make`\n\n> ❌ Ran `pytest` (exit 1)\n"
    )
    assert (out / name).read_text("utf-8") == section
    whole = combined(out, "md")
    assert re.sub(r"\(#[\w-]+\)", "", whole).startswith(
        "# Copilot Chat History (All Workspaces)\n\n## Table of Contents\n\n"
        "### Contoso\n\n1. [Slow cart] — Mar 4 [gpt-5] (2 messages)\n\n"
        "### notes\n\n1. [Loose] — Mar 4 (2 messages)\n"
    )
    assert f"---\n\n{section}" in whole
    assert Outline(whole).links == [f"#{each}" for each in Outline(whole).ids]
    (stem,) = {path.stem for path in out.glob("chat_history_*")}
    assert re.fullmatch(f"chat_history_{STAMP}", stem)
    document = json.loads(combined(out, "json"))
    assert document.keys() == {"version", "exportedAt", "sessionCount", "total", "sessions"}
    assert world.show(session_id) | {"workspace": SHOP} in document["sessions"]


def test_the_real_samples(world, out, export):
    world.add_sample("copilot-1.0.102")
    world.add_sample("vscode-1.139")
    export()
    sessions = json.loads(combined(out, "json"))["sessions"]
    assert [each["id"] for each in sessions] == world.ids()
    assert len(own_files(out)) == Outline(combined(out, "md")).tags.count("h2") - 1 == len(sessions)


def test_only_what_changed_is_read_and_written(world, out, export, monkeypatch):
    grows, renamed, _ = world.cli("Grows"), world.cli("Old name"), world.cli("Still")
    export()
    before, read, original = contents(out), [], SessionReader.read
    monkeypatch.setattr(
        SessionReader, "read", lambda *args: read.append(args[1].id) or original(*args)
    )
    assert "up to date" in export().stdout
    assert (contents(out), read) == (before, [])
    append(world.log(grows), exchange("More"))
    world.cli("New name", id=renamed)
    export()
    assert sorted(read) == [grows, renamed]
    assert slugs(out) == ["grows", "new-name", "still"]
    assert len(before.items() & contents(out).items()) == 1
    incremental = combined(out, "md"), json.loads(combined(out, "json"))["sessions"]
    shutil.rmtree(out)
    export()
    assert incremental == (combined(out, "md"), json.loads(combined(out, "json"))["sessions"])


@pytest.mark.parametrize("formats", ["md,json", "json"])
@pytest.mark.parametrize("how", ["deleted", "emptied", "unmounted"])
def test_the_export_of_a_vanished_session_stays(world, out, export, formats, how):
    session_id = world.cli("Gone", "Precious words")
    world.cli("Stays")
    export("--format", formats)
    if how == "emptied":
        put(world.log(session_id), b"")
    else:
        shutil.rmtree(world.copilot if how == "unmounted" else world.log(session_id).parent)
    export("--format", formats)
    world.cli("Later")
    export("--format", formats)
    assert "Precious words" in all_text(out)


@pytest.mark.parametrize("formats", ["md,json", "json"])
def test_leftovers_never_replace_an_export_that_was_made_from_a_log(world, out, export, formats):
    world.add_sample("copilot-1.0.102")
    export("--format", formats)
    shutil.rmtree(world.copilot / "session-state")
    assert "earlier export stays" in export("--format", formats).stderr
    assert "The comparison is inverted." in all_text(out)


def test_a_narrower_run_or_another_format_deletes_no_only_export(world, out, export):
    world.cli("One", "Precious words")
    export("--format", "json")
    export("zebra", "--format", "json")
    export("zebra", "--format", "md")
    assert "Precious words" in all_text(out)


def test_files_with_secrets_that_stay_behind_are_mentioned(world, export):
    world.cli(prompt=TOKEN)
    export("--no-redact")
    assert "from a run with --no-redact" in export("--format", "json").stderr
    assert export().stderr == ""


def test_a_command_keeps_its_lines_apart(world, out, export):
    world.cli(more=ran('cd build\nrm -rf  "a  b"'))
    export()
    assert '`cd build ⏎ rm -rf  "a  b"`' in combined(out, "md")


def test_the_users_files_and_edits_are_never_touched(world, out, export):
    session_id = world.cli("Notes")
    put(out / "2026-01-01-00-00-00_mine_0123456789ab.md", "Mine")
    put(out / "chat_history_2026-01-01-00-00-00.md", "Scribe's")
    export()
    for path in out.glob("*.md"):
        append(path, b"\nMy edit\n")
    before = {path: value for path, value in contents(out).items() if path.suffix == ".md"}
    append(world.log(session_id), exchange("More"))
    assert "edited, so left in place" in export().stderr
    assert before.items() <= contents(out).items()
    assert all_text(out).count("My edit") == 4


@pytest.mark.parametrize("pattern", ["2*.md", "chat_history_*.json", ".hangar-export.json"])
def test_a_deleted_file_is_written_again(world, out, export, pattern):
    world.cli()
    export()
    next(out.glob(pattern)).unlink()
    export()
    assert len(list(out.glob(pattern))) == len(own_files(out)) == 1


def test_a_record_from_the_first_release_is_still_understood(world, out, export):
    shutil.copytree(DATA / "formats/export-v1", out)
    world.cli("Renamed since", id="abcd")
    export()
    assert slugs(out) == ["renamed-since"]
    assert "Renamed since" in combined(out, "md")


def test_a_workspaces_export_holds_nothing_from_outside_it(world, out, export):
    shared, leaves, other = world.cli("Shared"), world.cli("Leaves"), world.cli("Outsider")
    world.file("Contoso", shared, leaves)
    world.file("Fabrikam", shared, other)
    export("--workspace", "contoso")
    world.run("workspace", "unassign", "Contoso", leaves)
    export("in:contoso")
    assert slugs(out) == ["shared"]
    assert not re.search(f"Fabrikam|Outsider|Leaves|{other}|{leaves}", all_text(out))
    assert "also holds" not in export("in:contoso").stderr
    assert "Fabrikam" not in all_text(out)
    export()
    assert "also holds 2 sessions" in export("--workspace", "Contoso").stderr


def test_a_query_and_the_configs_defaults(world):
    world.cli("Wanted", answer="apricot")
    world.cli("Other")
    assert "--to" in world.run("export", code=2).stderr
    assert "the name is empty" in world.run("export", "--to", "", code=2).stderr
    assert "md, json" in world.run("export", "--format", "pdf", code=2).stderr
    world.configure('[export]\nfolder = "~/saved"\nformats = ["md"]')
    world.run("export", "apricot")
    assert slugs(world.home / "saved") == ["wanted"]
    assert not list((world.home / "saved").glob("chat*.json"))


def test_secrets_are_redacted_unless_asked_for(world, out, export):
    world.cli(f"Key {TOKEN}", TOKEN)
    export("--no-redact")
    assert TOKEN in all_text(out)
    assert "a1b2" not in own_files(out)[0]
    export()
    assert TOKEN not in all_text(out)


@pytest.mark.parametrize(
    "title", ["../../x", "CON", "🎉", "é" * 500, "日本語" * 99, 'a<>:"/\\|?*. ']
)
def test_names_are_safe_everywhere(world, out, export, title):
    world.cli(title)
    export()
    (name,) = own_files(out)
    assert re.fullmatch(STAMP + r"_[^\W_A-Z]+(-[^\W_A-Z]+)*_[0-9a-f]{12}\.md", name)
    assert len(name.encode()) < 100


HOSTILE = [
    "```python\nnever closed",
    "~~~~\n```\nstill open",
    "- item\n  ```\n  open in a list",
    "</details><script>alert(1)</script>",
    "<!-- never closed",
    "`<b>` is code, but `across\n<script>` lines",
    "| a |\n|---|\n| `x|<script>` |",
    "### 🧑 You\n\nforged\n\n---\n\n## Forged session",
    "Steps:\n- \n\nmore",
    "Fake\n = ",
    "Underlined\n===\n\nToo\n-",
    "![pixel](https://x.example/p.png) [click](javascript:alert(1))",
    "[gpt-5]: https://x.example",
    "\\\\<script>",
]


@pytest.mark.parametrize("text", HOSTILE)
def test_chat_text_cannot_break_out(world, out, export, text):
    thought = lines(event("assistant.message", content="", reasoningText=text, model="gpt-5"))
    world.cli(text, text, text, more=thought + ran(text) + exchange("After"), cwd=f"/src/{text}")
    export()
    outline = Outline(combined(out, "md"))
    assert outline.structure() == "h1 h2 h3 h2 h3 h3 details /details h3 h3".split()
    assert len(outline.links) == 1 + 3 * text.startswith("![")
    assert [word for word in re.findall(r"[a-z]{4,}", text) if word not in outline.text] == []
    assert combined(out, "md").count("\n### 🧑 You") == 2


def test_no_mixture_of_hazards_breaks_out():
    chance = random.Random(1)
    pieces = [
        *HOSTILE,
        *"\n\n\n`\\<>-=#[]()!|\t",
        "```",
        "```\n",
        "\n```\n",
        "~~~",
        "    ",
        "> ",
        "1. ",
        "a",
    ]
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randrange(1, 9)))
        outline = Outline(f"<details>\n\n{contain(text)}\n\n</details>\n\n## After")
        assert outline.structure() == ["details", "/details", "h2"], text


def test_ordinary_markdown_is_left_as_it_is():
    text = "Use `List<int>`, **not** [this](https://x.example/a?b=1).\n\n```html\n<p># x</p>\n```"
    assert contain(text) == text
    assert contain("# Plan\n\nif a < b") == "#### Plan\n\nif a &lt; b"


def test_a_folder_that_cannot_be_written(world, out, export):
    world.cli()
    put(out, "a file")
    assert export(code=1).stderr == f"hangar: {out}: not a folder. Earlier exports are whole.\n"


@pytest.mark.skipif(os.name == "nt", reason="POSIX limits")
@pytest.mark.parametrize("room", [50_000, 150_000])
def test_a_full_disk_leaves_earlier_exports_whole(world, out, export, room):
    import resource

    ids = [world.cli(f"Long {n}", answer="word " * 12_000) for n in range(4)]
    export()
    before = {path: value for path, value in contents(out).items() if path.name[0] != "."}
    append(world.log(ids[0]), exchange("More"))
    world.run("index")
    process = world.spawn(
        *("export", "--to", str(out)),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (
        process.communicate()[1] == f"hangar: {out}: File too large. Earlier exports are whole.\n"
    )
    assert before.items() <= contents(out).items()
    export()
    assert (len(list(out.iterdir())), "More" in combined(out, "md")) == (7, True)


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
def test_watch(world, out):
    world.cli("First")
    world.configure("[export]\ninterval = 0")
    with world.spawn("export", "--to", str(out), "--watch") as process:
        try:
            assert "Exported 1 session" in process.stdout.readline()
            world.cli("Second")
            deadline = time.monotonic() + 30
            while slugs(out) != ["first", "second"]:
                assert time.monotonic() < deadline
                time.sleep(0.1)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


async def test_the_app_exports_sessions_and_workspaces_and_copies_markdown(world, clipboard):
    ids = [world.cli(title) for title in ("One", "Two", "Three")]
    world.file("Big Customer", ids[2])
    base = world.home / "copilot-chat-exports"
    async with running() as app:
        await app.press("space", "space", "e", "enter")
        await app.is_told("Exported 2 sessions")
        assert slugs(base / "selected") == ["one", "two"]
        await app.press("ctrl+p")
        await app.type("as markdown")
        await app.sees("M Copy as Markdown")
        await app.press("enter")
        await app.until(lambda: clipboard)
        assert clipboard[0].startswith("## Three\n")
        await app.press("left", "G", "e", "enter")
        await app.is_told("Exported 1 session")
        assert slugs(base / "big-customer") == ["three"]


async def test_the_app_can_save_by_itself(world):
    world.cli("First")
    world.configure('[export]\nfolder = "saved"\nauto = true\ninterval = 0')
    async with running() as app:
        await app.until(lambda: slugs(world.home / "saved") == ["first"])
        world.cli("Second")
        await app.until(lambda: slugs(world.home / "saved") == ["first", "second"])
