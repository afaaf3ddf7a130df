"""Installs, uninstalls, and reports what is wired up."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from ...core.agent_access.clients import AgentClients, McpConfig
from ...core.errors import StorageError, cause_of
from ...core.system.files import make_private_folder, read_file, write_atomically
from ...core.system.locations import Locations
from .plan import InstallPlan, OwnFile, holds_only_hangars_hooks
from .registration import Registration

_RUNS_TWICE = "beside hangar.json it makes every hook run twice"
_PREDECESSOR = "copilot-workspaces is registered too, and its tools have the same names. Remove it"


class Registered(Struct):
    label: str
    section: str
    added_section: bool = False
    added_document: bool = False


class Receipt(Struct):
    """What installing brought into being, so that uninstalling removes that and no more."""

    version: int = 1
    files: dict[str, str] = {}
    """The hash of each file of Hangar's own."""
    created: set[str] = set()
    """The folders and config files that did not exist before."""
    configs: dict[str, Registered] = {}


class InstallReport(Struct):
    changes: list[str] = []
    warnings: list[str] = []
    failures: list[str] = []


class Wiring(Struct):
    path: str
    what: str
    installed: bool
    detail: str = ""


class Installer:
    def __init__(self, clients: AgentClients, locations: Locations, dry_run: bool = False) -> None:
        self._plan, self._dry_run = InstallPlan(clients), dry_run
        self._receipt_file = locations.data_folder / "installed.json"
        self._receipt = Receipt()
        with suppress(OSError, ValueError):
            self._receipt = msgspec.json.decode(read_file(self._receipt_file), type=Receipt)
        self._outcome = InstallReport()

    @property
    def finds_agents(self) -> bool:
        return bool(self._plan.configs())

    def install(self, auto_recall: bool) -> InstallReport:
        steps = [(each.path, partial(self._register, each)) for each in self._plan.configs()]
        for file in self._plan.files():
            was_installed = file.path.exists() or (file.supersedes and file.supersedes.exists())
            if auto_recall or not file.is_hook or was_installed:
                steps.append((file.path, partial(self._write_own, file)))
        return self._run(steps)

    def uninstall(self) -> InstallReport:
        # The receipt also knows the files that were written under other variables.
        configs = {str(c.path): Registered(c.label, c.section) for c in self._plan.configs()}
        steps = [
            (Path(name), partial(self._unregister, Path(name), registered))
            for name, registered in (configs | self._receipt.configs).items()
        ]
        planned = {str(file.path): _hash(file.content) for file in self._plan.files()}
        superseded = [file.supersedes for file in self._plan.files() if file.supersedes]
        steps += [(path, partial(self._remove_superseded, path)) for path in superseded]
        for name in planned | self._receipt.files:
            if Path(name) in superseded:
                continue
            steps.append((Path(name), partial(self._remove_own, Path(name), planned.get(name))))
        return self._run([*steps, (self._receipt_file, self._remove_empty_folders)])

    def wiring(self) -> list[Wiring]:
        found = []
        for config in self._plan.configs():
            try:
                text = _read(config.path)
                registration = Registration(config.path.name, config.section, text)
                is_there = registration.entry() is not None
                is_stale = is_there and registration.added(config.entry) != text
                detail = "runs another copy of Hangar, or with other folders" if is_stale else ""
                detail = _PREDECESSOR if registration.has_predecessor() else detail
            except (OSError, ValueError) as error:
                is_there, detail = False, cause_of(error)
            found.append(Wiring(str(config.path), f"{config.label}'s MCP server", is_there, detail))
        for file in self._plan.files():
            with suppress(OSError):
                text = _read(file.path)
                detail = "" if text in (None, file.content) else "not as Hangar would write it"
                found.append(Wiring(str(file.path), file.what, text is not None, detail))
            if file.supersedes and file.supersedes.exists():
                detail = f"{_RUNS_TWICE}; `hangar install` removes it"
                found.append(Wiring(str(file.supersedes), "older hooks", True, detail))
        return found

    def _run(self, steps: Sequence[tuple[Path, Callable[[], None]]]) -> InstallReport:
        before = msgspec.json.encode(self._receipt, order="sorted")
        for path, step in steps:
            try:
                step()
            except (OSError, ValueError) as error:
                self._outcome.failures.append(f"{path}: {cause_of(error)}; left alone")
        if (
            after := msgspec.json.encode(self._receipt, order="sorted")
        ) != before and not self._dry_run:
            try:
                make_private_folder(self._receipt_file.parent)
                write_atomically(self._receipt_file, after)
            except OSError as error:
                raise StorageError(f"{self._receipt_file}: {cause_of(error)}") from error
        return self._outcome

    def _register(self, config: McpConfig) -> None:
        text, name = _read(config.path), str(config.path)
        registration = Registration(config.path.name, config.section, text)
        if registration.has_predecessor():
            self._outcome.warnings.append(f"{name}: {_PREDECESSOR}")
        if (added := registration.added(config.entry)) == text:
            return
        is_new = registration.entry() is None
        self._write(
            config.path,
            added,
            f"{'add the server to' if is_new else 'renew the server in'} {config.label}",
        )
        if text is None:
            self._receipt.created.add(name)
        if is_new:
            lacked = (registration.servers() is None, registration.is_blank)
            self._receipt.configs[name] = Registered(config.label, config.section, *lacked)

    def _unregister(self, path: Path, registered: Registered) -> None:
        text, name = _read(path), str(path)
        registration = Registration(path.name, registered.section, text)
        removed = registration.removed(registered.added_section, registered.added_document)
        if text is not None and removed != text:
            is_spent = name in self._receipt.created and not removed
            self._write(
                path, None if is_spent else removed, f"take the server out of {registered.label}"
            )
        self._receipt.created.discard(name)
        self._receipt.configs.pop(name, None)

    def _write_own(self, file: OwnFile) -> None:
        text = _read(file.path)
        if text not in (None, file.content) and _hash(text or "") != self._receipt.files.get(
            str(file.path)
        ):
            self._outcome.warnings.append(f"{file.path}: not as Hangar wrote it; left alone")
            if "hook prompt" not in (text or ""):
                return  # The superseded file may be the only one that still runs the hooks.
        else:
            if text != file.content:
                self._write(file.path, file.content, f"write {file.what}")
            self._receipt.files[str(file.path)] = _hash(file.content)
        if file.supersedes:
            self._remove_superseded(file.supersedes)

    def _remove_superseded(self, path: Path) -> None:
        text, written_hash = _read(path), self._receipt.files.get(str(path))
        if text is not None and written_hash:
            is_untouched = _hash(text) == written_hash
        else:  # The receipt may have been lost.
            is_untouched = text is None or holds_only_hangars_hooks(text)
        if not is_untouched:
            self._outcome.warnings.append(f"{path}: edited; left alone, though {_RUNS_TWICE}")
            return
        if text is not None:
            self._write(path, None, "remove the second copy of the hooks")
        self._receipt.files.pop(str(path), None)

    def _remove_own(self, path: Path, planned_hash: str | None) -> None:
        text, written_hash = _read(path), self._receipt.files.pop(str(path), None)
        if text is not None and _hash(text) in (written_hash, planned_hash):
            self._write(path, None, "remove")
        elif text is not None and written_hash:
            self._outcome.warnings.append(f"{path}: edited since Hangar wrote it; left alone")

    def _remove_empty_folders(self) -> None:
        for name in sorted(self._receipt.created, reverse=True) if not self._dry_run else ():
            with suppress(OSError):
                Path(name).rmdir()
                self._receipt.created.discard(name)

    def _write(self, path: Path, text: str | None, action: str) -> None:
        """Write a file or, given None, remove it."""
        if not self._dry_run and text is None:
            path.resolve().unlink()  # A link to it is the user's.
        elif not self._dry_run and text is not None:
            self._receipt.created.update(str(each) for each in path.parents if not each.exists())
            make_private_folder(path.parent)
            write_atomically(path, text.encode("utf-8", "surrogateescape"))
        self._outcome.changes.append(f"{action}: {path}")


def _read(path: Path) -> str | None:
    """Text that encodes back to the very same bytes."""
    try:
        return read_file(path).decode("utf-8", "surrogateescape")
    except FileNotFoundError:
        return None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()
