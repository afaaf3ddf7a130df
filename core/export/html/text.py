"""Chat text and code as HTML. Whatever they hold stays text, and nothing in them is fetched."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

_LONGEST_PARSED = 200_000
_LONGEST_COLOURED = 50_000
_LINKED = ("https://", "http://")
_CLASSES = {
    Comment: "c",
    Keyword: "k",
    Operator.Word: "k",
    String: "s",
    Number: "n",
    Name.Function: "f",
    Name.Class: "f",
    Name.Tag: "f",
    Name.Decorator: "n",
    Name.Builtin: "n",
    Generic.Inserted: "s",
    Generic.Deleted: "k",
}


def prose(markdown: str) -> str:
    if len(markdown) > _LONGEST_PARSED:
        return plain(markdown)
    return f'<div class="prose" dir="auto">{_parser().render(markdown)}</div>'


def plain(text: str) -> str:
    """Text just as it was typed."""
    return f'<div class="plain" dir="auto">{escape(text)}</div>'


def code(text: str, language: str = "") -> str:
    lines = coloured_lines(text.removesuffix("\n"), language)
    return "<pre><code>" + "\n".join(lines) + "</code></pre>"


def coloured_lines(text: str, language: str) -> list[str]:
    """The HTML of each line. The language may be a file's extension."""
    lexer = _lexer(language.lower()) if len(text) <= _LONGEST_COLOURED else None
    tokens = list(lexer.get_tokens(text + "\n")) if lexer else []
    if "".join(value for _, value in tokens) != text + "\n":  # Some lexers drop what they dislike.
        return escape(text).split("\n")
    lines = [""]
    for kind, value in tokens:
        name = _class_of(kind)
        for number, piece in enumerate(escape(value).split("\n")):
            if number:
                lines.append("")
            lines[-1] += f'<span class="{name}">{piece}</span>' if name and piece else piece
    return lines[:-1]


@cache
def _class_of(kind: Any) -> str:
    return next((name for family, name in _CLASSES.items() if kind in family), "")


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@cache
def _parser() -> MarkdownIt:
    # Without `reference`, a line such as "[1]: failed" is not swallowed as a link's definition.
    parser = MarkdownIt("js-default", {"breaks": True}).disable("reference")
    for name in ("fence", "code_block"):
        parser.add_render_rule(name, _render_code)
    for name in ("heading_open", "heading_close"):
        parser.add_render_rule(name, _render_heading)
    parser.add_render_rule("image", _render_image)
    parser.add_render_rule("link_open", _render_link)
    return parser


def _render_code(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    return code(tokens[index].content, next(iter(tokens[index].info.split()), ""))


def _render_heading(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    """A heading in a chat sits below the page's own."""
    level = min(6, int(tokens[index].tag[1]) + 2)
    return f"<h{level}>" if tokens[index].nesting == 1 else f"</h{level}>"


def _render_image(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    source = str(tokens[index].attrs["src"])
    shown = source.partition(",")[0] if source.startswith("data:") else source
    return escape(f"![{tokens[index].content}]({shown})")


def _render_link(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    """Only a link to the web can be followed. Any other shows where it pointed."""
    address = str(tokens[index].attrs["href"])
    if address.lower().startswith(_LINKED):
        return f'<a href="{escape(address)}" rel="noopener noreferrer">'
    return f'<a title="{escape(address)}">'
