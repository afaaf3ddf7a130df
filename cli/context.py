"""What commands have in common: their options, and opening Hangar."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from .completion import complete_names
from .output import progress_line, say, warn

if TYPE_CHECKING:
    from ..core.hangar import Hangar
    from ..core.meaning.service import Meaning
    from ..core.model.progress import RefreshReport

Answer = TypeVar("Answer")

_DEMO, _NO_REFRESH = "hangar.demo", "hangar.no_refresh"


def _remember(context: click.Context, parameter: click.Parameter, value: bool) -> None:
    if value:
        context.meta[f"hangar.{parameter.name}"] = True


demo_option = click.option(
    "--demo",
    is_flag=True,
    expose_value=False,
    callback=_remember,
    help="Use a made-up history in a temporary folder.",
)
no_refresh_option = click.option(
    "--no-refresh",
    is_flag=True,
    expose_value=False,
    callback=_remember,
    help="Use the cache as it is, without looking for changes.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
workspace_option = click.option(
    "--workspace", "-w", metavar="W", shell_complete=complete_names, help="Only this workspace."
)
no_redact_option = click.option("--no-redact", is_flag=True, help="Leave secrets in.")


class QueryCommand(click.Command):
    """Takes `-word` as part of its query, while a mistyped `--option` is still wrong usage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        def is_text(argument: str) -> bool:
            is_option = argument.startswith("--") and " " not in argument.partition("=")[0]
            return argument.startswith("-") and len(argument) > 2 and not is_option

        takes_value = {
            name for each in self.params if not getattr(each, "is_flag", True) for name in each.opts
        }
        # A leading space hides it from the parser, and means nothing in a query.
        spaced = [
            f" {argument}" if is_text(argument) and before not in takes_value else argument
            for before, argument in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, spaced)


def open_hangar(demo: bool = False) -> Hangar:
    context = click.get_current_context()
    if demo or is_demo():
        from ..core.demo import demo_hangar

        return context.with_resource(demo_hangar())
    from ..core.hangar import Hangar

    return Hangar()


def is_demo() -> bool:
    return bool(click.get_current_context().meta.get(_DEMO))


def wants_refresh() -> bool:
    return not click.get_current_context().meta.get(_NO_REFRESH)


def refreshed_hangar(wait_seconds: float = 30) -> Hangar:
    """Hangar, up to date unless the user said otherwise, with anything amiss reported."""
    hangar = open_hangar()
    fresh_answer(hangar, lambda: hangar, wait_seconds)
    return hangar


def fresh_answer(hangar: Hangar, ask: Callable[[], Answer], wait_seconds: float) -> Answer:
    """The answer to a question that changes nothing, as of a refresh. It may be asked twice."""
    warn(hangar.upkeep.setup_problems())
    answer = None
    if wants_refresh():
        with progress_line("Reading") as progress:
            refresh, answer = hangar.upkeep.refresh_beside(ask, progress, wait_seconds)
            report_refresh(refresh)
    return ask() if answer is None else answer


def with_model(hangar: Hangar) -> Meaning:
    """Searching by meaning, once its model is there."""
    files = hangar.meaning.files()
    files.check()
    if not files.are_present():
        say("Downloading the model (23 MB) from huggingface.co…")
        files.fetch()
    return hangar.meaning


def report_refresh(refresh: RefreshReport) -> None:
    warn(refresh.problems)
    warn(refresh.failures)
    if refresh.postponed:
        warn(["another Hangar is still indexing, so recent sessions may be left out"])
    for notice in refresh.notices:
        say(notice)


def warn_about_workspaces(hangar: Hangar) -> None:
    """Say why there are no workspaces, in a command that can do its work without them."""
    if error := hangar.library().workspaces_error:
        warn([error])
