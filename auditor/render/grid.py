"""Plain aligned tables. Rows are never cut or folded, so that they can be searched and copied."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from auditor.render.safe import one_line


def grid(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> list[str]:
    """The columns in `left` are aligned to the left, and the rest, being numbers, to the right."""
    cells = [[one_line(text) for text in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, text: str) -> str:
        gap = " " * (widths[column] - cell_len(text))
        return text + gap if column in left else gap + text

    return ["  " + "  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells]
