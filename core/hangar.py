"""The one door into the core: builds its parts, and hands each the collaborators that it needs.

Parts that most commands never use are imported only when they are asked for.
"""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .catalog.catalog import Catalog
from .catalog.reader import SessionReader
from .catalog.roots import HistoryRoots
from .catalog.scan import Scanner
from .config import Config
from .config.file import ConfigFile
from .library.forks import ForkSync
from .library.kept_sync import KeptSync
from .library.library import Library, View
from .library.loader import LibraryLoader
from .library.privacy import PrivacySync
from .library.upkeep import WAIT_SECONDS, Upkeep
from .meaning.service import Meaning
from .model.detail import BRIEF, Detail
from .model.progress import Progress, RefreshReport, no_progress
from .model.session import Session
from .model.transcript import Transcript
from .search.finder import Finder
from .search.service import SearchService
from .sources.base import Home
from .system.locations import Locations
from .workspaces.database import WorkspaceDatabase
from .workspaces.kept_checks import KeptChecks
from .workspaces.rotation import Rotation
from .workspaces.workspaces import Workspaces

if TYPE_CHECKING:
    from .agent_access.access import AgentAccess, Caller
    from .agent_access.clients import AgentClients
    from .catalog.following import Follower
    from .doctor import Checkup
    from .export.exporter import Exporter
    from .library.backups import Backups
    from .report.reporter import Reporter
    from .restore.restorer import Restorer
    from .resume.launching import Launcher
    from .resume.resumer import Resumer
    from .resume.starter import Starter
    from .views.overview import Overview
    from .watching import Watcher


class Hangar:
    """Its methods, and those of its parts, may be called from any thread."""

    def __init__(
        self,
        home: Home | None = None,
        locations: Locations | None = None,
        *,
        is_demo: bool = False,
        may_index: bool = True,
    ) -> None:
        """Without `may_index`, a search fails rather than wait for the index to be rebuilt."""
        self.home = home or Home(Path.home(), dict(os.environ))
        self.locations = locations or Locations.for_this_user()
        self.config_file = ConfigFile(self.locations)
        self.is_demo = is_demo
        self._roots = roots = HistoryRoots(self.home, self.config_file)
        self._database = database = WorkspaceDatabase(self.locations.workspaces_file)
        self._catalog = catalog = Catalog(self.locations.cache_folder, roots.exclusions)
        self._scanner = scanner = Scanner(roots, database)
        self._reader = reader = SessionReader(catalog, scanner)
        self._libraries = libraries = LibraryLoader(catalog, database, roots)
        checks = KeptChecks(database, catalog.folder)
        self._kept_sync = kept = KeptSync(database, libraries, scanner, reader, checks)
        self._rotation = rotation = Rotation(database, self.home.path)
        forks, privacy = ForkSync(database, libraries), PrivacySync(database, libraries)
        followers = [forks.sync, privacy.sync, kept.sync, rotation.follow]
        self.workspaces = Workspaces(database, kept.drop_unwanted, followers)
        self.meaning = Meaning(catalog, self.config_file, self.locations.cache_folder, self.home)
        self.upkeep = Upkeep(catalog, scanner, roots, self.workspaces, libraries, self.meaning)
        rebuild_index = self.upkeep.refresh if may_index else None
        self.search = SearchService(
            Finder(catalog, self.meaning, self.home.path), libraries, rebuild_index
        )

    @property
    def config(self) -> Config:
        return self.config_file.current().config

    def refresh(
        self, progress: Progress = no_progress, wait_seconds: float = WAIT_SECONDS
    ) -> RefreshReport:
        return self.upkeep.refresh(progress, wait_seconds)

    def library(self) -> Library:
        """Sessions and workspaces as they are now: the same object until either changes."""
        return self._libraries.current()

    def newest_only(self, count: int) -> Library:
        """A library of the newest sessions, to fill the screen while the rest loads."""
        return self._libraries.newest_only(count)

    def read(
        self, session: Session, redacted: bool = True, detail: Detail = BRIEF
    ) -> tuple[Session, Transcript]:
        """The session, with a title that is as redacted as its text, and its conversation."""
        return self._reader.read(session, redacted, detail)

    def follower(self) -> Follower:
        """A reader for a view that shows an open session as it grows."""
        from .catalog.following import Follower

        return Follower(self._reader)

    def usual_places(self) -> list[tuple[str, Path]]:
        """Where history was expected, with the name of the program that would have put it there."""
        return self._roots.usual_places()

    def overview(self, library: Library, view: View) -> Overview:
        from .views.overview import overview

        return overview(library, view, self._catalog.edited_files())

    def checkup(self, report: RefreshReport) -> Checkup:
        from .doctor import Doctor

        parts = (self._roots, self._scanner, self._catalog, self._database, self._kept_sync)
        return Doctor(*parts, self._rotation).examine(
            self.library(), self.upkeep.setup_problems(), report
        )

    def watcher(self) -> Watcher:
        from .watching import Watcher

        return Watcher(self.upkeep, self._libraries, self._catalog, self.locations)

    def access_for(self, caller: Caller) -> AgentAccess:
        """What one calling agent may see and change, as of now."""
        from .agent_access.access import AgentAccess

        parts = (self._reader, self.search, self.workspaces, self.upkeep)
        return AgentAccess(caller, self.home, self.library(), *parts)

    def agent_clients(self) -> AgentClients:
        from .agent_access.clients import AgentClients

        return AgentClients(self.home, self.config)

    @cached_property
    def resumer(self) -> Resumer:
        from .resume.resumer import Resumer

        return Resumer(self.home, self.config_file, self._reader, self._launcher)

    @cached_property
    def starter(self) -> Starter:
        from .resume.starter import Starter

        parts = (self.workspaces, self.upkeep, self.resumer, self._launcher)
        return Starter(self.home, self.config_file, self.library, *parts)

    @cached_property
    def _launcher(self) -> Launcher:
        from .resume.launching import Launcher

        return Launcher(self.home, self.is_demo)

    @cached_property
    def reporter(self) -> Reporter:
        from .report.reporter import Reporter

        return Reporter(self._reader, self.home.path)

    @cached_property
    def restorer(self) -> Restorer:
        from .restore.restorer import Restorer

        parts = (self._roots, self._libraries, self._reader, self.workspaces, self.upkeep)
        return Restorer(*parts, self.resumer, self.is_demo)

    @cached_property
    def backups(self) -> Backups:
        from .library.backups import Backups

        return Backups(self.workspaces, self._libraries, self.home.path)

    @cached_property
    def exporter(self) -> Exporter:
        from .export.exporter import Exporter

        return Exporter(
            self._libraries, self.search, self._reader, self._catalog.folder, self.home.path
        )
