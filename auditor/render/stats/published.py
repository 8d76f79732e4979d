"""Statistics as Markdown and LaTeX tables, ready for a paper. A group's name is never taken for markup."""

import re
from collections.abc import Sequence

from auditor.render.safe import markdown_text, one_line
from auditor.render.stats.panels import PARTLY, Panel, table_of

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*"}  # at the start of a row, these would be arguments of the row before
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", PARTLY: r"\dag{}"}
)
_MINUS = re.compile(r"(?<!\S)-(?=\d)")


def render_markdown(panels: Sequence[Panel], notes: Sequence[str]) -> str:
    blocks = []
    for panel in panels:
        (headings, *body), left = table_of(panel)
        rule = ["---" if column in left else "--:" for column in range(len(headings))]
        rows = [[*map(markdown_text, headings)], rule, *([*map(markdown_text, cells)] for cells in body)]
        blocks.append(f"**{markdown_text(panel.title)}.** {markdown_text(panel.basis)}")
        blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in rows))
    return "\n\n".join(filter(None, [*blocks, *map(markdown_text, notes)])) + "\n"


def render_latex(panels: Sequence[Panel], notes: Sequence[str]) -> str:
    """The notes go under the last table."""
    tables = [_latex_table(panel, notes if panel is panels[-1] else ()) for panel in panels]
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *tables]) + "\n"


def _latex_table(panel: Panel, notes: Sequence[str]) -> str:
    rows, left = table_of(panel)
    columns = "".join("l" if column in left else "r" for column in range(len(rows[0])))
    headings, *body = (" & ".join(map(_latex, cells)) + r" \\" for cells in rows)
    caption = _latex(f"{panel.title}. {panel.basis}")
    lines = [r"\begin{table}[ht]", r"\centering\footnotesize", rf"\caption{{{caption}}}"]
    lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", headings, r"\midrule", *body, r"\bottomrule"]
    lines.append(r"\end{tabular}")
    if notes:
        lines.append(rf"\par\smallskip\raggedright {_latex(' '.join(notes))}")
    return "\n".join([*lines, r"\end{table}"])


def _latex(text: str) -> str:
    return _MINUS.sub("$-$", one_line(text).translate(_LATEX)).replace("--", "-{}-")
