"""The packaging and the docs agree with the code."""

import re

import click
import pytest

from copilot_hangar.cli.main import hangar
from copilot_hangar.core.config import Config
from copilot_hangar.tui.keys import ACTIONS
from support.world import PROJECT


def doc(name):
    return (PROJECT / "docs" / name).read_text("utf-8")


def commands(command=hangar, name="hangar"):
    """Every command that can be run, with its full name."""
    is_group = isinstance(command, click.Group)
    if not command.hidden and (not is_group or command.invoke_without_command):
        yield pytest.param(name, command, id=name)
    if is_group:
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from commands(command.get_command(context, each), f"{name} {each}")


def usages(name):
    """How the table of commands spells this one, and not one whose name only starts the same."""
    first_cells = " ".join(re.findall(r"(?m)^\| (`hangar.*?`) \|", doc("commands.md")))
    return re.findall(rf"`{name}(?: [^a-z`][^`]*)?`", first_cells)


@pytest.mark.parametrize(("name", "command"), list(commands()))
def test_every_command_is_documented_with_its_own_options(name, command):
    assert usages(name)
    documented = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(usages(name))))
    documented.add("--no-refresh")  # Explained once, below the table.
    options = [each for each in command.params if isinstance(each, click.Option)]
    offered = {flag for each in options for flag in (*each.opts, *each.secondary_opts)}
    assert documented - offered <= {"--no-refresh"}
    for option in options:
        assert documented.intersection(option.opts), option.opts
        assert documented.issuperset(option.secondary_opts)


def test_every_action_and_setting_is_documented():
    keys = doc("app.md") + doc("reading.md")
    assert [name for name in ACTIONS if f"`{name}`" not in keys] == []
    assert [name for name in Config.__struct_fields__ if name not in doc("configuration.md")] == []


@pytest.mark.parametrize(
    "page", [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
