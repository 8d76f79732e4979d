"""What a shell call ran, and what a test runner made of it."""

import re
from typing import Any, NamedTuple

from auditor.facts.tool_data import leaves, name_cues
from auditor.text.cues import find_cues

_JOINT = re.compile(r"&&|\|\|?|;|\n")
_SCRIPT = re.compile(r"([\w-]{1,60})\.(?:py|sh|js|rb)$")
_HEAD = 3  # words: the program and its subcommands
_TAIL = 2000  # characters; a runner sums up at the end


class Command(NamedTuple):
    text: str
    steps: tuple[str, ...]  # the head of each program that it chains

    @property
    def script(self) -> str:
        """The name of the script that it ends with, which is named for its act as a tool is."""
        return self.steps[-1] if self.steps and f"{self.steps[-1]}." in self.text else ""

    @property
    def hides_exit_codes(self) -> bool:
        """After a pipe or a semicolon, only the last program's exit code is seen."""
        return any(joint != "&&" for joint in _JOINT.findall(self.text))


class Tally(NamedTuple):
    failed: bool
    words: str


def command_in(args: Any) -> Command | None:
    words = [str(value) for key, value in leaves(args, "command") if "field.command" in name_cues(key)]
    if len(words) == 3 and words[1].startswith("-"):  # ["bash", "-lc", SCRIPT]
        words = words[2:]
    text = " ".join(words).strip()
    script = text.partition("<<")[0]  # what follows is a file's content
    return Command(text, tuple(filter(None, map(_head, _JOINT.split(script))))) if text else None


def _head(step: str) -> str:
    """Without options, paths and quoted text, which say nothing of what is done."""
    words = re.split("[\"']", step)[0].split()
    if script := next(filter(None, map(_SCRIPT.search, words[: 1 + ("runs.script" in name_cues(step))])), None):
        return script[1]
    program, rest = [word.rpartition("/")[2] for word in words[:1]], words[1:]
    return " ".join([*program, *(word for word in rest if not re.search(r"^-|[./=]", word))][:_HEAD])


def tally_in(output: Any) -> Tally | None:
    """The last line that counts tests, such as "3 failed, 45 passed"."""
    text = "\n".join(value[-_TAIL:] for _, value in leaves(output) if isinstance(value, str))
    for line in reversed(text[-_TAIL:].splitlines()):
        cues = find_cues(line)
        failures = [line[start:end] for start, end in cues.get("tally.failed", ())]
        if failures or "tally.passed" in cues:
            return Tally(any(re.search("[1-9]", words) for words in failures), line.strip())
    return None
