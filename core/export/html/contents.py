"""The page that lists the sessions, with a box that filters them."""

from __future__ import annotations

import time
from collections.abc import Mapping
from html import escape
from urllib.parse import quote

from ...model.session import Session
from ...text.cleaning import counted, last_segment, shorten
from ...views.wording import source_label
from ..selection import Selection
from .document import document

_EXCERPT_LENGTH = 200


def contents_page(selection: Selection, pages: Mapping[str, str]) -> bytes:
    """`pages` has the name of each session's page, by its id."""
    count = counted(len(selection.sessions), "session")
    body = [
        f'<h1 dir="auto">{escape(selection.heading)}</h1>',
        '<div class="filter">',
        '<input type="search" hidden aria-label="Filter the sessions"'
        ' placeholder="Filter by title, first prompt, folder, branch, commit or date">',
        f"<output>{count}</output>",
        "</div>",
    ]
    groups = selection.groups()
    for name, sessions in groups:
        body.append('<section class="group">')
        if len(groups) > 1 or name != selection.heading:
            body.append(f'<h2 dir="auto">{escape(name)}</h2>')
        body += ["<ul>", *(_entry(each, pages[each.id]) for each in sessions), "</ul></section>"]
    return document(selection.heading, body, "filter.js")


def _entry(session: Session, page: str) -> str:
    facts = [
        counted(session.turns, "turn"),
        last_segment(session.folder or ""),
        session.branch,
        source_label(session),
        session.model,
        *(f"#{number}" for number in session.pull_requests),
    ]
    unseen = " ".join([session.id, session.repository or "", session.checkpoint, *session.commits])
    return (
        f'<li data-words="{escape(unseen)}">'
        f"<time>{time.strftime('%Y-%m-%d', time.gmtime(session.created_at))}</time> "
        f'<a href="{quote(page)}" dir="auto">{escape(session.display_title)}</a> '
        f'<p dir="auto">{escape(shorten(session.first_prompt, _EXCERPT_LENGTH))}</p> '
        f"<small>{escape(' · '.join(filter(None, facts)))}</small></li>"
    )
