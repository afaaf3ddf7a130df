"""Makes chat text safe to place inside a Markdown document, while keeping its formatting.

It may hold no HTML, image or link definition, leave no block open, and have no heading that could
pass for one of the document's own.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from .cleaning import joined_lines, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SIMPLE_FENCE = re.compile(r"^```[\w+#.-]*\n(?:(?![ \t]*```).*+\n)*+```$", re.MULTILINE)
_RISKY_MARKS = ("<", "![", "]:", "](", "```", "~~~", "#")
_RULE_OR_UNDERLINE = re.compile(r"\n[ \t>]*+[-=][-= \t]*+(?:\n|$)")
_CODE_SPAN_OR_HAZARD = re.compile(
    r"\\[^<]|(?<!`)(`{1,8})(?!`).{1,2000}?(?<!`)\1(?!`)"
    r"|(?P<hazard>\\?<|!(?=\[)|(?<=\])(?::|\((?!https?://|[\w./#-]{1,500}\))))"
)
_ESCAPES = {"<": "&lt;", "\\<": "&lt;", "!": "\\!", ":": "\\:", "(": "\\("}
_INLINE_HAZARD = re.compile(r"[\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])|&(?=[#\w]+;)")
_HEADING_MARKS = re.compile(r"#{1,6}")
_SPEAKER_MARKS = ("🧑", "🤖")
_LONGEST_PARSED = 200_000


def contain(text: str) -> str:
    text = text.strip("\n")
    prose = _SIMPLE_FENCE.sub("", text) if "```" in text else text
    if not (any(mark in prose for mark in _RISKY_MARKS) or _RULE_OR_UNDERLINE.search(f"\n{prose}")):
        return text  # Parsing is slow, and most messages are plainly harmless.
    if len(text) <= _LONGEST_PARSED:
        tamed = _tame(text)
        if _is_contained(tamed):
            return tamed
    return code_block(text, "text")


def code_block(text: str, language: str) -> str:
    """Text in a fence that nothing in the text can close."""
    fence, body = "`" * max(3, _longest_run(text) + 1), text.removesuffix("\n")
    return f"{fence}{language}\n{body}\n{fence}"


def inline(text: str) -> str:
    """Text for a heading or a line of facts, with no formatting at all."""
    return _INLINE_HAZARD.sub(r"\\\g<0>", one_line(text)).replace("<", "&lt;")


def code_span(text: str) -> str:
    text = joined_lines(text)
    ticks, gap = "`" * (_longest_run(text) + 1), " " if "`" in text else ""
    return f"{ticks}{gap}{text}{gap}{ticks}"


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


@cache
def _parser(html: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": html}).enable("table")
    return parser if html else parser.disable(["reference", "inline"])


def _tame(text: str) -> str:
    lines = text.split("\n")
    code: set[int] = set()
    for token in _parser(html=False).parse(text):
        first, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            code.update(range(first, end))
            is_open = end - first < 2 or not lines[end - 1].strip().startswith(token.markup)
            if token.type == "fence" and not token.level and is_open:
                code.add(len(lines))
                lines.append(token.markup)
        elif token.type == "heading_open" and token.markup.startswith("#"):
            lines[first] = _demoted(lines[first])
        elif token.type == "heading_open":  # Underlined.
            lines[end - 1] = lines[end - 1].replace(token.markup, f"\\{token.markup}", 1)
        elif token.type == "hr" and not token.level:
            lines[first] = "***"
    return "\n".join(
        line if number in code else _CODE_SPAN_OR_HAZARD.sub(_escaped, line)
        for number, line in enumerate(lines)
    )


def _demoted(heading: str) -> str:
    if any(mark in heading for mark in _SPEAKER_MARKS):
        return heading.replace("#", "\\#")
    return _HEADING_MARKS.sub(lambda marks: "#" * min(6, len(marks[0]) + 3), heading, count=1)


def _escaped(match: re.Match[str]) -> str:
    return _ESCAPES[match["hazard"]] if match["hazard"] else match[0]


def _is_contained(text: str) -> bool:
    """Ask a real parser, with HTML on, what it makes of the text and a heading after it."""
    definitions: dict[str, Any] = {}
    tokens = _parser(html=True).parse(f"{text}\n\n# end", definitions)
    body, after = tokens[:-3], tokens[-3:]
    everything = [each for token in body for each in (token, *(token.children or ()))]
    return (
        [token.tag for token in after] == ["h1", "", "h1"]
        and not after[0].level
        and not definitions
        and not any(each.type in ("html_block", "html_inline", "image") for each in everything)
        and not any(each.tag in ("h1", "h2", "h3") for each in body)
    )
