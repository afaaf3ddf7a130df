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


def commands(group=hangar, prefix="hangar"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield pytest.param(f"{prefix} {name}", command, id=f"{prefix} {name}")


@pytest.mark.parametrize(("name", "command"), list(commands()))
def test_every_command_and_option_is_documented(name, command):
    assert name in doc("commands.md")
    for option in (each for each in command.params if isinstance(each, click.Option)):
        assert max(option.opts, key=len) in doc("commands.md")


def test_every_action_and_setting_is_documented():
    assert [name for name in ACTIONS if f"`{name}`" not in doc("app.md")] == []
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
