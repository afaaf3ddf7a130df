"""What the preview is asked to show, and how that becomes a document."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ....core.errors import HangarError
from ....core.model.session import Session
from ....core.text.highlight import Highlighter
from ....core.views.conversation import Conversation, Position
from ....core.views.matches import Matcher, TypedText, best_match
from ....core.views.recent import Read, RecentConversations
from .blocks import Block, Document, notice_block
from .folds import Folds

Tab = Literal["conversation", "changes", "plan"]

_MANY_TURNS = 500


class SessionRequest(Struct, frozen=True):
    session: Session
    read: Read
    reasons: Mapping[str, str] = {}
    """Why it is in each of its workspaces."""
    shows_details: bool = False
    shows_secrets: bool = False
    restore_key: str = ""


class PreviewRequest(Struct, frozen=True):
    """What the preview is asked to show."""

    identity: str = ""
    """While this stays the same, so does the reader's place."""
    title: str = ""
    subtitle: str = ""
    content: SessionRequest | Callable[[], Sequence[Block]] = tuple
    """A session, or a function that is called in a thread."""
    highlighter: Highlighter = Highlighter()
    seeks: bool = False
    """Whether to open at the best match."""


class Reading(Struct, frozen=True):
    """A request, and what the user has done with it since."""

    request: PreviewRequest = PreviewRequest()
    tab: Tab = "conversation"
    folds: Mapping[Tab, Folds] = {}
    typed: TypedText = TypedText()
    """The search within the session, which takes the place of the list's."""
    match: Position | None = None

    @property
    def matcher(self) -> Matcher:
        return self.typed or self.request.highlighter

    @property
    def tab_folds(self) -> Folds:
        return self.folds.get(self.tab, Folds(_shows_details(self.request)))

    def with_folds(self, folds: Sequence[Position], is_open: bool) -> Reading:
        return replace(self, folds={**self.folds, self.tab: self.tab_folds.changed(folds, is_open)})


def _shows_details(request: PreviewRequest) -> bool:
    return isinstance(request.content, SessionRequest) and request.content.shows_details


class Documents:
    """Turns a `Reading` into a document. Its methods may read files: call them in a thread."""

    def __init__(self) -> None:
        self._recent = RecentConversations()

    def build(
        self, reading: Reading, with_output: bool = False
    ) -> tuple[Document, Conversation | None]:
        """The document, and the conversation that it shows. A failure becomes a notice.

        Output and diffs are read only if they are asked for, or if something open shows them.
        """
        # Imported here, so that the list is drawn first.
        from .changes import ChangesDocument
        from .conversation import ConversationDocument
        from .plan import PlanDocument

        content = reading.request.content
        with_output = with_output or reading.tab == "changes" or reading.tab_folds.has_open_call
        try:
            if not isinstance(content, SessionRequest):
                return Document(content()), None
            redacted = not content.shows_secrets
            conversation = self._recent.open(content.read, content.session, redacted, with_output)
        except HangarError as error:
            return Document([notice_block(str(error))]), None
        if reading.tab == "changes":
            return ChangesDocument(conversation, reading.tab_folds), conversation
        if reading.tab == "plan":
            return PlanDocument(conversation.outcome), conversation
        folds = reading.tab_folds
        return ConversationDocument(
            content.session, conversation, content.reasons, folds, content.restore_key
        ), conversation

    def is_slow_to_open(self, request: PreviewRequest) -> bool:
        content = request.content
        return (
            isinstance(content, SessionRequest)
            and content.session.turns >= _MANY_TURNS
            and not self._recent.has(content.session)
        )

    def at_match(self, reading: Reading, match: Position | None) -> Reading:
        """The reading with a match as its current one, and with nothing folded over that."""
        folds = self.build(reading)[0].folds_over(match) if match else []
        return replace(reading.with_folds(folds, is_open=True), match=match)

    def renewed(self, reading: Reading, request: PreviewRequest) -> Reading:
        """The reading for a newer request about the same subject."""
        renewed = replace(reading, request=request)
        if not renewed.typed and request.highlighter != reading.request.highlighter:
            renewed = replace(renewed, match=None)
        if _shows_details(request) != _shows_details(reading.request):
            return self.at_match(replace(renewed, folds={}), renewed.match)
        return renewed

    def at_best_match(self, reading: Reading) -> Reading:
        """Output and diffs are read only if the rest lacks a word of the search."""
        highlighter, best = reading.request.highlighter, None
        for with_output in (False, True):
            if conversation := self.build(reading, with_output)[1]:
                best = best_match(conversation, highlighter, enough=len(highlighter.words))
            if best and best.words >= len(highlighter.words):
                break
        return self.at_match(reading, best.position if best else None)

    def next_match(self, reading: Reading, start: Position, step: int) -> Position | None:
        """The nearest match after a position, or before it, going round the end."""
        document, _ = self.build(reading, with_output=True)
        count = document.section_count
        first = min(start.section, count - 1)
        for distance in range(count + 1):
            for match in document.matches((first + step * distance) % count, reading.matcher)[
                ::step
            ]:
                if distance or (match > start if step > 0 else match < start):
                    return match
        return None
