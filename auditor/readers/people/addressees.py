"""Whom the agent speaks to, in a chat of several people that does not say."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from auditor.model.options import ReadOptions
from auditor.readers.io.vocabulary import words
from auditor.readers.people.saved_message import SavedMessage, role_word
from auditor.readers.people.speakers import is_among
from auditor.readers.transcript import folded

_OPENING = re.compile(r"(?:(?P<greeting>[^\W\d]+),? )??(?P<name>[^\W\d]+)[,!，！]")
_MENTION = re.compile(r"@([^\W\d]{1,40})")


def addressed(said: list[SavedMessage], options: ReadOptions, bot: str | None = None) -> Iterator[SavedMessage]:
    """The one whom it calls by name, or who answers its question. Otherwise, the checks take whoever spoke last."""
    people = {folded(each.sender): each.sender for each in said}
    by_first_name: dict[str, list[str]] = {}
    for key, name in people.items():
        by_first_name.setdefault(key.partition(" ")[0], []).append(name)
    flagged = set(map(str.casefold, options.agent))
    agents = {name for name in people if is_among(name, flagged)}
    if not agents and not options.every_party:
        agents = {name for name in people if role_word(name) == "agent" or name == folded(bot or "")}
    for each, after in zip_longest(said, said[1:]):
        if len(people) < 3 or each.to or folded(each.sender) not in agents or len(agents) > max(len(flagged), 1):
            yield each
            continue
        named = by_first_name.get(_called(each.text), [])
        answering = [after.sender] if after and each.text.rstrip().endswith(("?", "？")) else []
        to = [name for name in (named if len(named) == 1 else answering) if folded(name) not in agents]
        yield replace(each, to=tuple(to))


def _called(text: str) -> str:
    if mention := _MENTION.match(text):
        return folded(mention[1])
    found = _OPENING.match(text[:80])
    if found and folded(found["name"]) in words()["greetings"]:  # "Hello, Pavel!"
        found = _OPENING.match(text[found.end() :][:80].lstrip())
    greeted = found and (not found["greeting"] or folded(found["greeting"]) in words()["greetings"])
    return folded(found["name"]) if found and greeted else ""
