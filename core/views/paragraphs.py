"""Takes a message's Markdown apart into paragraphs, with its code blocks exactly as written."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Kind = Literal["text", "heading", "code", "table", "rule", "plain"]

QUOTE_BAR = "│ "
_LONGEST_PARSED = 300_000
_DEEPEST_NESTING = 20
_KINDS: dict[str, Kind] = {"paragraph_open": "text", "heading_open": "heading", "hr": "rule"}


class Paragraph(Struct, frozen=True):
    kind: Kind
    text: str
    """Inline Markdown. Code is as written, less its fence and the indentation of its list."""
    line: int
    """The line of the message on which `text` begins, from 0."""
    follows_gap: bool = False
    first_margin: str = ""
    """The bullets, numbers and quotation bars before its first line."""
    margin: str = ""
    """What comes before each of its other lines."""
    language: str = ""
    rows: tuple[tuple[str, ...], ...] = ()
    """A table's cells, with the headings first."""


@cache
def chat_parser() -> MarkdownIt:
    """A parser that leaves HTML, images, entities and link definitions as the text they are."""
    from markdown_it import MarkdownIt  # Slow to import.

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST_NESTING})
    return parser.enable(["table", "strikethrough"]).disable(["image", "entity", "reference"])


@lru_cache(maxsize=512)
def paragraphs_of(text: str) -> list[Paragraph]:
    """A text that is huge, or is nested so deeply that the parser drops some, is one plain one."""
    whole = [Paragraph("plain", text, 0)]
    if len(text) > _LONGEST_PARSED:
        return whole
    tokens: list[Token] = []
    chat_parser().block.parse(text, chat_parser(), {}, tokens)
    if any(token.level >= _DEEPEST_NESTING - 1 for token in tokens):
        return whole
    lines = text.split("\n")
    paragraphs: list[Paragraph] = []
    margins: list[str] = []
    for index, token in enumerate(tokens):
        if token.type == "blockquote_open":
            margins.append(QUOTE_BAR)
        elif token.type == "list_item_open":
            margins.append(f"{token.info}{token.markup} " if token.info else "• ")
        elif token.type in ("blockquote_close", "list_item_close"):
            margins.pop()
        if not (token.map and (content := _content(tokens, index))):
            continue
        kind, body = content
        start, end = token.map
        rows = _table_rows(tokens, index) if kind == "table" else ()
        if rows and _has_spare_cells(lines[start:end], len(rows[0])):
            kind, body, rows = "plain", "\n".join(lines[start:end]), ()
        first_margin = "".join(margins)
        margins = [each if each == QUOTE_BAR else " " * len(each) for each in margins]
        paragraph = Paragraph(
            kind,
            body,
            line=start + 1 if token.type == "fence" else start,
            follows_gap=bool(paragraphs) and not lines[start - 1].strip("> \t"),
            first_margin=first_margin,
            margin="".join(margins),
            language=token.info.strip().partition(" ")[0] if kind == "code" else "",
            rows=rows,
        )
        paragraphs.append(paragraph)
    return paragraphs


def _content(tokens: list[Token], index: int) -> tuple[Kind, str] | None:
    """The kind and the text of the paragraph that a token begins, if it begins one."""
    token = tokens[index]
    if token.type in ("fence", "code_block"):
        return "code", token.content.removesuffix("\n")
    if token.type == "table_open":
        return "table", ""
    if token.type == "list_item_open" and tokens[index + 1].type == "list_item_close":
        return "text", ""  # An answer of "42." is a list with one empty item.
    if token.type in _KINDS:
        return _KINDS[token.type], tokens[index + 1].content if token.nesting else ""
    return None


def _has_spare_cells(lines: list[str], columns: int) -> bool:
    """Whether a table has a row with more cells than headings. The parser would drop them."""
    return any(line.strip("> \t|").replace("\\|", "").count("|") >= columns for line in lines)


def _table_rows(tokens: list[Token], start: int) -> tuple[tuple[str, ...], ...]:
    rows: list[list[str]] = []
    for token in tokens[start:]:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return tuple(map(tuple, rows))
