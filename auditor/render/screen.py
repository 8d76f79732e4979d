"""Wrapped, indented lines on a console, whatever its width, colours and encoding."""

from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from auditor.render.safe import one_line

_WIDEST = 100  # longer lines are hard to read
_NARROWEST = 12
_LONGEST_WORD, _GUTTER = 14, 2  # in a table, a longer word is folded
_PLAIN = {"│": "|", "·": "-", "“": '"', "”": '"', "«": '"', "»": '"', "‘": "'", "’": "'", "–": "-", "—": "--"}
_PLAIN |= {"…": "...", "×": "x", "÷": "/", "−": "-", "\xa0": " ", "\u202f": " "}

Piece = tuple[str, str]  # text, and its style


class Screen:
    """Collects lines. Every piece of text is made inert here, so no caller can forget to."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._lines: list[Text] = []
        self._colourless = console.color_system is None or console.no_color

    def gap(self) -> None:
        self._lines.append(Text())

    def line(self, *pieces: Piece | str, indent: int = 0, lead: Piece = ("", "")) -> None:
        """A paragraph, which hangs from `lead`."""
        head = Text.assemble(" " * indent, self._text(lead))
        for number, row in enumerate(self._wrap(self._text(*pieces), head.cell_len)):
            self._lines.append(Text.assemble(" " * head.cell_len if number else head, row))

    def unbroken(self, text: str) -> None:
        """A command, which must be copied as one line."""
        self._lines.append(Text.assemble("  ", self._text((text, "bold"))))

    def quote(self, pieces: list[tuple[str, bool]], *, indent: int, mark: str = "") -> None:
        """Quoted words behind a bar. Where there is no colour, carets stand under the marked ones."""
        bar = Text.assemble(" " * indent, self._text(("│ ", "dim")))
        text = self._text(*((words, mark if marked else "") for words, marked in pieces))
        for row in self._wrap(text, bar.cell_len):
            self._lines.append(Text.assemble(bar, row))
            if self._colourless and (carets := _carets(row)):
                self._lines.append(Text.assemble(bar, carets))

    def table(self, rows: list[list[Piece]]) -> None:
        """The first row has the headings. Cells wrap; where the columns cannot fit, each row becomes a paragraph."""
        cells = [[self._text(piece) for piece in row] for row in rows]
        widths = [max(text.cell_len for text in column) for column in zip(*cells, strict=True)]
        room = min(self._console.width, _WIDEST) - _GUTTER * (len(widths) - 1)
        floors = [min(max(map(_longest_word, column)), _LONGEST_WORD) for column in zip(*cells, strict=True)]
        while sum(widths) > room and (loose := [at for at, floor in enumerate(floors) if widths[at] > floor]):
            widths[max(loose, key=widths.__getitem__)] -= 1
        if sum(widths) > room:
            for name, *values in rows[1:]:
                self.line(name, lead=("- ", ""))
                for (heading, _), value in zip(rows[0][1:], values, strict=True):
                    self.line((heading and f"{heading}: ", "dim"), value, indent=2)
            return
        for row in cells:
            folded = [text.wrap(self._console, width, overflow="fold") for text, width in zip(row, widths, strict=True)]
            for pieces in zip_longest(*folded, fillvalue=Text()):
                line = Text()
                for piece, width in zip(pieces, widths, strict=True):
                    piece.rstrip()
                    line.append(piece).append(" " * (width + _GUTTER - piece.cell_len))
                line.rstrip()
                self._lines.append(line)

    def show(self) -> None:
        self._console.print(Text("\n").join(self._lines), soft_wrap=True)

    def _wrap(self, text: Text, margin: int) -> list[Text]:
        width = max(min(self._console.width, _WIDEST) - margin, _NARROWEST)
        rows = [text] if text.cell_len <= width else list(text.wrap(self._console, width, overflow="fold"))
        for row in rows:
            row.rstrip()
        return rows

    def _text(self, *pieces: Piece | str) -> Text:
        styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
        return Text.assemble(*((self._encodable(one_line(words)), style) for words, style in styled))

    def _encodable(self, text: str) -> str:
        try:
            text.encode(self._console.encoding)
        except UnicodeEncodeError:
            if len(text) > 1:
                return "".join(map(self._encodable, text))
            return _PLAIN.get(text) or text.encode("ascii", "backslashreplace").decode()
        return text


def _longest_word(text: Text) -> int:
    return max(map(cell_len, text.plain.split()), default=0)


def _carets(row: Text) -> str:
    carets = ""
    for span in sorted(row.spans):
        carets = carets.ljust(cell_len(row.plain[: span.start])) + "^" * cell_len(row.plain[span.start : span.end])
    return carets.rstrip()
