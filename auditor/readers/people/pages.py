"""A chat copied from ChatGPT's or Claude's page, which brings the page's own words with it."""

import re

from auditor.readers.io.vocabulary import words
from auditor.readers.people.chat_lines import Head
from auditor.readers.people.saved_message import role_word
from auditor.readers.transcript import folded

_SHORT = 40
_TIME_SHOWN = re.compile(r"\d\d?:\d\d(?:\s?[ap]m)?", re.IGNORECASE)
_DURATION = re.compile(r"(?: ?\d{1,3} ?[^\W\d]{1,8}){1,3}\s*[>›]?")


def speaker_in(who: str) -> str | None:
    """The name in "You said" or "Claude responded"."""
    name, _, last = who.rpartition(" ")
    if name and last.casefold() in words()["said"]:
        return name
    verb = next((verb for verb in words()["page_said"] if who.casefold().endswith(verb)), None)
    return name if verb and role_word(name := who[: -len(verb)].strip()) else None


def page_turns(heads: dict[int, Head], announced: set[int]) -> dict[int, Head] | None:
    """A page has two speakers. "Dave said:" within an answer is the agent's claim, and not a word of Dave's."""
    turns = {number: head for number, head in heads.items() if number in announced and role_word(head.who)}
    return turns if any(folded(head.who) in words()["pages"] for head in turns.values()) else None


def is_page_top(line: str) -> bool:
    return folded(line[:_SHORT]) in words()["page_top"]


def is_page_foot(line: str) -> bool:
    return line[: _SHORT * 2].strip().casefold().startswith(tuple(words()["page_foot"]))


def without_page_words(body: list[str]) -> list[str]:
    """A message's lines, of which the first is what stood beside its speaker's name."""
    preview, *lines = body
    lines = [line for line in lines if not is_page_foot(line) and not _is_button(line)]
    written = [line for line in lines if line.strip()]
    if len(written) > 1 and _is_thinking_time(written[0]):
        lines.remove(written[0])
    if len(written) + bool(preview) > 1 and written and _TIME_SHOWN.fullmatch(written[-1].strip()):
        del lines[len(lines) - 1 - lines[::-1].index(written[-1])]
    # For screen readers, Claude's page gives the start of each message a second time.
    opening = " ".join(preview.split()).rstrip(".…。")
    is_repeated = any(" ".join(line.split()).startswith(opening) for line in lines)
    return lines if is_repeated else [preview, *lines]


def _is_button(line: str) -> bool:
    return len(line) < _SHORT and line.strip().casefold() in (*words()["page_buttons"], *words()["pages"])


def _is_thinking_time(line: str) -> bool:
    shown = line[: _SHORT * 2].strip().casefold()
    return any(shown.startswith(lead) and _DURATION.fullmatch(shown[len(lead) :]) for lead in words()["page_thought"])
