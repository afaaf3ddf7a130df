"""Repository names from git remotes."""

from __future__ import annotations


def repository_name(remote: str) -> str | None:
    """`owner/name` from a URL or an scp-like address, without any credentials in it."""
    address = remote.rpartition("://")[2].rpartition("@")[2].replace(":", "/")
    segments = [each for each in address.split("/")[1:] if each and each != "_git"]
    return "/".join(segments[-2:]).removesuffix(".git") or None
