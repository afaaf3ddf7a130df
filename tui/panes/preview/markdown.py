"""Rich's Markdown, made compact, themed, and unable to lose or act on any of the text."""

from __future__ import annotations

from functools import lru_cache
from typing import ClassVar

from markdown_it import MarkdownIt
from pygments import token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.style import Style
from rich.syntax import Syntax, SyntaxTheme, TokenType
from rich.theme import Theme

from ...themes import Ink

# Rich would drop HTML and images silently, so both are left as the text that they are.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["image", "entity", "reference"])
_BLANK = Markdown("", hyperlinks=False)


def _is(token_type: TokenType, kind: TokenType) -> bool:
    return token_type[: len(kind)] == kind


class _CodeColours(SyntaxTheme):
    def __init__(self, ink: Ink) -> None:
        self._ink = ink
        self._styles = (
            (token.Comment, ink.faint + Style(italic=True)),
            (token.Keyword, ink.secondary),
            (token.Operator.Word, ink.secondary),
            (token.String, ink.good),
            (token.Number, ink.accent),
            (token.Name.Function, ink.primary),
            (token.Name.Builtin, ink.primary),
            (token.Name.Tag, ink.primary),
            (token.Name.Class, ink.accent),
            (token.Name.Decorator, ink.accent),
            (token.Generic.Inserted, ink.good),
            (token.Generic.Deleted, ink.bad),
        )

    def get_style_for_token(self, token_type: TokenType) -> Style:
        return next((style for kind, style in self._styles if _is(token_type, kind)), Style())

    def get_background_style(self) -> Style:
        return self._ink.block


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme=self.theme, word_wrap=True, padding=(0, 1))


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class ChatMarkdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
    }

    def __init__(self, text: str, ink: Ink) -> None:
        vars(self).update(vars(_BLANK))  # Rich's own set-up builds a whole parser each time.
        self.code_theme = _CodeColours(ink)  # type: ignore[assignment]  # Syntax takes either.
        self.parsed = _PARSER.parse(text)
        for inline in self.parsed:
            for child in inline.children or ():
                if child.type == "softbreak":  # In a chat, a new line is meant.
                    child.type = "hardbreak"


@lru_cache(maxsize=4)
def markdown_theme(ink: Ink) -> Theme:
    heading = ink.primary + Style(bold=True)
    return Theme(
        {
            **{f"markdown.h{level}": heading for level in range(1, 7)},
            "markdown.code": ink.accent,
            "markdown.code_block": ink.block,
            "markdown.block_quote": ink.muted,
            "markdown.hr": ink.faint,
            "markdown.item.bullet": ink.primary,
            "markdown.item.number": ink.primary,
            "markdown.link": ink.primary,
            "markdown.link_url": ink.faint,
            "markdown.table.border": ink.faint,
            "markdown.table.header": Style(bold=True),
        }
    )
