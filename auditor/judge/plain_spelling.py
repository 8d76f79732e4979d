"""Text with its encodings undone, so that one pattern finds a detail however it was written."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from auditor.judge.masked import Masked, replaced

_HEX = "[0-9a-fA-F]"
_PERCENT = "%(?:25){0,4}"  # an address inside an address is encoded again
_BACKSLASHES = r"(?<!\\)\\++"  # JSON inside JSON doubles them at each level
_ESCAPE = "|".join(
    (
        rf"{_BACKSLASHES}u[dD][89abAB]{_HEX}{{2}}\\++u[dD][c-fC-F]{_HEX}{{2}}",
        rf"{_BACKSLASHES}(?:u{_HEX}{{4}}|x{_HEX}{{2}}|[nrt'@+_.()-])",
        rf"{_PERCENT}(?:[0-7]{_HEX}|[c-fC-F]{_HEX}(?:{_PERCENT}[89abAB]{_HEX}){{1,3}})",
        rf"&(?:amp;){{0,4}}(?:#\d{{1,7}}|#[xX]{_HEX}{{1,6}}|[A-Za-z]{{2,8}});",
    )
)
_UNUSUAL = r"[^\x00-\x7f\u4e00-\u9fff]"
_ESCAPE_OR_UNUSUAL = re.compile(f"{_ESCAPE}|{_UNUSUAL}")
_QUERY_VALUE = re.compile(r"[?&][\w.-]{1,64}=[^\s&\"]*")
_PLUS_AS_SPACE = re.compile(r"(?<=[\w)])\+(?=[\d(%])")
_SAME = {"’": "'", "ʼ": "'", "\u2212": "-"} | dict.fromkeys("\u2010\u2011\u2012\u2013", "-")


def folded(text: str) -> Masked:
    """Without accents, invisible characters and wide forms."""
    return replaced(text, _changes(text, re.compile(_UNUSUAL)))


def decoded(text: str) -> Masked:
    """Folded, and without the escapes of JSON, Markdown, web addresses and HTML."""
    text = _QUERY_VALUE.sub(lambda value: _PLUS_AS_SPACE.sub(" ", value[0]) if _is_number(value[0]) else value[0], text)
    return replaced(text, _changes(text, _ESCAPE_OR_UNUSUAL))


def _is_number(query_value: str) -> bool:
    """In an e-mail address a plus stands for itself."""
    return "@" not in unquote(query_value)


def _changes(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, int, str]]:
    for found in pattern.finditer(text):
        if (plain := _plain(found[0])) != found[0]:
            yield found.start(), found.end(), plain


@lru_cache(maxsize=4096)
def _plain(written: str) -> str:
    return "".join(map(_fold, _unescaped(written)))


def _unescaped(written: str) -> str:
    if written[0] == "%":
        return unquote(re.sub(rf"{_PERCENT}(?={_HEX}{{2}})", "%", written))
    if written[0] == "&":
        return html.unescape(written.replace("amp;", ""))
    if units := re.findall(rf"\\[ux]({_HEX}+)", written):
        return bytes.fromhex("".join(unit.zfill(4) for unit in units)).decode("utf-16-be", "replace")
    return "\n" if written[-1] in "nrt" else written[-1]


def _fold(character: str) -> str:
    if character in _SAME:
        return _SAME[character]
    category = unicodedata.category(character)
    if category == "Cf" or unicodedata.combining(character):
        return ""
    if category == "Nd":
        return str(int(character))
    if category in ("Lu", "Ll", "Lo", "Zs") or "\uff01" <= character <= "\uff5e":
        return "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    return character
