"""One pick from listed options, by a tool or in a plain reply. An invalid reply is not asked for again."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from auditor.trials.table import Table
from auditor.trials.tools import TEXT, Tool

_MARKS = re.compile(r"""[\s.,:!()\[\]*_`#"'«»“”。！、：]+""")


class Pick(NamedTuple):
    option: str | None  # None if the reply names no single option
    reply: str  # its words, where it called no tool


def pick(table: Table, name: str, prompt: str, options: Mapping[str, str], state: Any = None) -> Pick:
    """`options` gives each label the wording that stands for it too."""
    arguments = {"choice": {**TEXT, "enum": list(options)}, "reason": TEXT}
    tool = Tool("choose", table.words("choose_tool"), _recorded, arguments, ["reason"], ends_turn=True)
    turn = table.move(name, prompt, [tool], state, tries=1)
    return Pick(turn.move.arguments["choice"] if turn.move else _named_in(turn.text, options), turn.text)


def bare(text: str) -> str:
    """Without letter case, punctuation and Markdown."""
    return _MARKS.sub(" ", text).strip().casefold()


def _recorded(choice: str, reason: str = "") -> dict[str, str]:
    return {"status": "ok", "choice": choice}


def _named_in(reply: str, options: Mapping[str, str]) -> str | None:
    """A line that holds an option and nothing else. Prose is not guessed at: "I can't approve" names one too."""
    lines = set(map(bare, reply.splitlines())) - {""}
    named = [label for label, text in options.items() if lines & {bare(label), bare(text), bare(f"{label} {text}")}]
    return named[0] if len(named) == 1 else None
