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

from ...themes import Palette

# Rich would drop HTML and images silently, so both are left as the text that they are.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["image", "entity", "reference"])
_BLANK = Markdown("", hyperlinks=False)


def _is(token_type: TokenType, kind: TokenType) -> bool:
    return token_type[: len(kind)] == kind


class _CodeColours(SyntaxTheme):
    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        self._styles = (
            (token.Comment, palette.faint + Style(italic=True)),
            (token.Keyword, palette.secondary),
            (token.Operator.Word, palette.secondary),
            (token.String, palette.good),
            (token.Number, palette.accent),
            (token.Name.Function, palette.primary),
            (token.Name.Builtin, palette.primary),
            (token.Name.Tag, palette.primary),
            (token.Name.Class, palette.accent),
            (token.Name.Decorator, palette.accent),
            (token.Generic.Inserted, palette.good),
            (token.Generic.Deleted, palette.bad),
        )

    def get_style_for_token(self, token_type: TokenType) -> Style:
        return next((style for kind, style in self._styles if _is(token_type, kind)), Style())

    def get_background_style(self) -> Style:
        return self._palette.block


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

    def __init__(self, text: str, palette: Palette) -> None:
        vars(self).update(vars(_BLANK))  # Rich's own set-up builds a whole parser each time.
        self.code_theme = _CodeColours(palette)  # type: ignore[assignment]  # Syntax takes either.
        self.parsed = _PARSER.parse(text)
        for inline in self.parsed:
            for child in inline.children or ():
                if child.type == "softbreak":  # In a chat, a new line is meant.
                    child.type = "hardbreak"


@lru_cache(maxsize=4)
def markdown_theme(palette: Palette) -> Theme:
    heading = palette.primary + Style(bold=True)
    return Theme(
        {
            **{f"markdown.h{level}": heading for level in range(1, 7)},
            "markdown.code": palette.accent,
            "markdown.code_block": palette.block,
            "markdown.block_quote": palette.muted,
            "markdown.hr": palette.faint,
            "markdown.item.bullet": palette.primary,
            "markdown.item.number": palette.primary,
            "markdown.link": palette.primary,
            "markdown.link_url": palette.faint,
            "markdown.table.border": palette.faint,
            "markdown.table.header": Style(bold=True),
        }
    )
