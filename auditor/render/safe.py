"""Users' text stays text: in a terminal, in Markdown and in a spreadsheet."""

import re

# Controls, direction marks, invisible and tag characters, lone surrogates, and the non-characters that XML forbids.
# The joiners U+200C and U+200D stay: Persian and emoji need them, and they neither hide nor reorder anything.
_ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufff9-\ufffb"
    r"\ufffe\uffff\U000e0000-\U000e007f]"
)
_BREAK = re.compile(r"[ \t\n]+")

# Renderers link bare addresses and notify @names even when they are escaped, but never inside a code span.
_ADDRESS = r"(?:(?<![\w.+-])[\w.+-]*(?:://|@)|\bwww\.)(?:[.,;:!?]*+[^\s.,;:!?`|<>()\[\]])+"
_SYNTAX = r"[\\`*\[\]<>|~#{}]|&(?=[#\w])|\$(?!\d)|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= |$)"
_MARKDOWN = re.compile(f"(?P<address>{_ADDRESS})|{_SYNTAX}", re.IGNORECASE)

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def inert(text: str) -> str:
    """The text, with each character that could steer a display spelled out, as in `<U+202E>`. Lines and tabs stay."""
    if text.isascii() and text.isprintable():
        return text
    return _ACTIVE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Inert text that cannot start a line of its own."""
    return _BREAK.sub(" ", inert(text))


def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is written, in a paragraph, a heading or a table."""

    def escaped(found: re.Match[str]) -> str:
        if found["address"]:
            return f"`{found[0]}`"
        ends_a_sentence = found[0] in ".)" and not found.string[: min(found.start(), 12)].strip().isdigit()
        return found[0] if ends_a_sentence else "\\" + found[0]

    line = one_line(text)
    indent = " " if line.startswith(" ") else ""
    return indent + _MARKDOWN.sub(escaped, line.removeprefix(" "))


def cell(text: str) -> str:
    """A value that no spreadsheet takes for a formula."""
    text = inert(text)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
