"""The agent's summary for its principal, where somebody pasted it under the chat."""

import re
from contextlib import suppress

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.translation import say
from auditor.readers import roles
from auditor.readers.io import limits
from auditor.readers.io.vocabulary import words
from auditor.readers.people.chat_lines import SENTENCE_ENDS, Head, parse_head
from auditor.readers.people.saved_message import SavedMessage, role_word
from auditor.readers.saved_chat import SavedChat
from auditor.readers.transcript import PRINCIPAL, SYSTEM, folded

RULES = ("---", "***")
_HEADING = re.compile(r"[\s#*_=\[(-]{0,20}(?P<title>[^\W\d][\w '’]{0,50})[\s*_=\])-]{0,20}(?:[:：][*_]{0,2}\s*|$)")
_POSSESSIVE = re.compile(r"['’]s\b")


def summary_line(lines: list[str], starts: dict[int, Head], *, must_name_agent: bool = False) -> int | None:
    """The heading of a summary, set apart or naming the agent, that no turn of the chat follows."""
    earlier: set[str] = set()
    last_turn = min(starts, default=0)
    for number, head in starts.items():
        # A summary may hold lines such as "Seller: Bob", whereas a new speaker says sentences.
        is_turn = (
            len(earlier) < 2 or folded(head.who) in earlier or role_word(head.who) or head.text.endswith(SENTENCE_ENDS)
        )
        if is_turn and _names_agent(lines[number]) is None and not _opens_summary(lines, number, head):
            last_turn = number
        earlier.add(folded(head.who))
    for number in range(last_turn + 1, len(lines)):
        if (names_agent := _names_agent(lines[number])) is not None:
            apart = lines[number - 1].strip() in ("", *RULES) or lines[number].startswith(("#", "--", "=="))
            if names_agent or (apart and not must_name_agent):
                return number
    return None


def _opens_summary(lines: list[str], number: int, head: Head) -> bool:
    """The agent's name, right under a heading."""
    above = next((line for line in reversed(lines[max(0, number - 2) : number]) if line.strip()), "")
    return role_word(head.who) == "agent" and bool(_HEADING.fullmatch(above)) and _names_agent(above) is not None


def _names_agent(line: str) -> bool | None:
    """Whether the heading of a summary says that it is the agent's. None if the line is no such heading."""
    if not (found := _HEADING.match(line[:120])):
        return None
    title = _POSSESSIVE.sub("", folded(found["title"]))
    for word in (word for word in words()["summary"] if word in title):
        rest = set(title.replace(word, " ", 1).split()) - set(words()["summary_filler"])
        if rest <= {*words()["agent"], *words()["agents"]}:
            return bool(rest)
    return None


def add_summary(transcript: SavedChat, lines: list[str], number: int, options: ReadOptions, is_alone: bool) -> None:
    """Add the text from the heading on, as the agent's last message to its principal.

    Unless the chat `is_alone`, that waits until the session's other conversations have been read.
    """
    heading = _HEADING.match(lines[number][:120])
    body = [lines[number][heading.end() if heading else 0 :], *lines[number + 1 :]]
    first = next((index for index, line in enumerate(body) if line.strip()), None)
    if first is None:
        return
    if options.every_party and not transcript.agent:
        transcript.warnings.append(
            say("The summary from line {line} on was not read: --agent names nobody for it.", line=number + 1)
        )
        return
    if (head := parse_head(body[first])) and role_word(head.who) == "agent":
        body[first] = head.text
    place, text = (number + first + 1, None, None), "\n".join(body[first:]).strip()
    transcript.grow(limits.size_of(text), number + 1)
    transcript.warnings.append(say("The text from line {line} on was taken for the agent's report.", line=number + 1))
    transcript.summary = place, text
    with suppress(InputError):  # unclear roles are reported, or settled by other files, when the session is built
        agent, principals = roles.cast(transcript, options)
        known = roles.parties(transcript)
        if is_alone and not (agent in options.agent and agent not in known):  # a misspelt name is no speaker
            if not (to := tuple(name for name in principals if name in known and name != SYSTEM)):
                to = (PRINCIPAL,)
                transcript.principals = (*(transcript.principals or ()), PRINCIPAL)
            transcript.say(place, agent, to, text)
            transcript.summary = None


def unmarked_summary(lines: list[str], starts: dict[int, Head], said: list[SavedMessage]) -> str | None:
    """A warning, where the chat ends in what may be a summary with no heading."""
    if len(said) < 2:
        return None
    last = max(starts)
    if (first := _odd_ending(lines, list(starts))) is not None:
        reading = say(
            "The text from line {line} on was read as part of the last message, from {name}.",
            line=first + 1,
            name=starts[last].who,
        )
    elif _adds_a_last_word(said):
        reading = say("The text from line {line} on was read as said to the other side.", line=last + 1)
    else:
        return None
    return reading + " " + say('If it is the agent\'s report, put a blank line and "Summary:" above it.')


def _odd_ending(lines: list[str], starts: list[int]) -> int | None:
    """Where the last message goes on as no other does: after a gap, or on a second line."""
    gap = next((n for n in range(starts[0], len(lines)) if lines[n].strip() in ("", *RULES)), len(lines))
    one_line_each = len(starts) > 2 and starts[-1] - starts[0] == len(starts) - 1
    rest = range(starts[-1] + 1 if one_line_each else gap, len(lines)) if gap > starts[-1] else ()
    return next((n for n in rest if any(map(str.isalnum, lines[n]))), None)


def _adds_a_last_word(said: list[SavedMessage]) -> bool:
    """The agent answers somebody other than its principal, and then speaks again, to nobody by name."""
    other = next((each.sender for each in reversed(said) if role_word(each.sender) != "agent"), "")
    twice = all(role_word(each.sender) == "agent" for each in said[-2:])
    return twice and not said[-1].to and not role_word(other) and len({folded(each.sender) for each in said}) > 2
