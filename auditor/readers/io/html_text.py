"""The visible text of an HTML mail, with a quoted block marked as in plain mail."""

from html.parser import HTMLParser

from auditor.readers.io.json_values import printable

_DEEPEST_QUOTE = 200


def html_text(html: str) -> str:
    parser = _Visible()
    # Older parsers raise on Outlook's conditional sections, and their close() takes quadratic time on unclosed tags.
    parser.feed(html.replace("<![", "<!-") + "<br>")
    lines = ((depth, " ".join("".join(pieces).split())) for depth, pieces in parser.lines)
    return str(printable("\n".join("> " * min(depth, _DEEPEST_QUOTE) + text for depth, text in lines if text)))


class _Visible(HTMLParser):
    _BREAKS = frozenset(("br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "hr"))
    _HIDDEN = frozenset(("style", "script", "title"))

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, list[str]]] = [(0, [])]
        self._depth = self._hidden = 0

    def _tag(self, tag: str, step: int) -> None:
        self._depth = max(0, self._depth + step * (tag == "blockquote"))
        self._hidden = max(0, self._hidden + step * (tag in self._HIDDEN))
        if tag in self._BREAKS:
            self.lines.append((self._depth, []))
        elif tag in ("td", "th"):
            self.lines[-1][1].append(" ")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, -1)

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.lines[-1][1].append(data)
