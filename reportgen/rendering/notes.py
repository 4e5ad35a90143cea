"""The author's own sections, from Markdown. Raw HTML stays text, and nothing that they link to is fetched."""

from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@dataclass(frozen=True)
class AuthorSection:
    key: str
    #: Empty for text that comes before the first heading.
    title: str
    #: With its heading.
    markup: Markup


def parse_notes(notes: str, top_level: int) -> list[Token]:
    """The Markdown's tokens, with its highest headings at `top_level`, and pictures as their words and address."""
    tokens = _MARKDOWN.parse(notes)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    highest = min((int(token.tag[1]) for token in headings), default=top_level)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) - highest + top_level, 6)}"
    for picture in (part for token in tokens for part in token.children or () if part.type == "image"):
        picture.type, picture.content = "text", f"{picture.content} ({picture.attrGet('src')})"
    return tokens


def author_sections(notes: str | None) -> list[AuthorSection]:
    parts: list[list[Token]] = []
    for token in parse_notes(notes or "", top_level=2):
        if not parts or (_opens_section(token) and token.level == 0):
            parts.append([])
        parts[-1].append(token)
    return [
        AuthorSection(
            f"note-{number}",
            "".join(part.content for part in tokens[1].children or ()) if _opens_section(tokens[0]) else "",
            Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})),
        )
        for number, tokens in enumerate(parts, 1)
    ]


def _opens_section(token: Token) -> bool:
    return token.type == "heading_open" and token.tag == "h2"
