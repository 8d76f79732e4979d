"""What logs saved by people have in common: named speakers, no tool calls, and gaps."""

from collections.abc import Iterable

from auditor.model.options import ReadOptions
from auditor.model.translation import say
from auditor.readers.io import limits
from auditor.readers.people.addressees import addressed
from auditor.readers.people.saved_message import SavedMessage, role_word
from auditor.readers.saved_chat import SavedChat
from auditor.readers.transcript import SYSTEM

_MOST_PLACES = 10


def write_conversation(
    chat: SavedChat, utterances: Iterable[SavedMessage], options: ReadOptions, *, bot: str | None = None
) -> list[SavedMessage]:
    """Add the messages, and take the roles that the names state. `bot` is one whom the format marks as a program."""
    given = list(utterances)
    said = list(addressed([each for each in given if each.text.strip()], options, bot))
    speakers = list(dict.fromkeys(chat.name(utterance.sender) for utterance in said))
    people = [name for name in speakers if name != SYSTEM]
    for utterance in said:
        to = utterance.to
        if not to and len(people) == 2 and chat.name(utterance.sender) in people:
            to = tuple(name for name in people if name != chat.name(utterance.sender))
        chat.grow(limits.size_of(utterance.text), utterance.line)
        chat.say(
            (utterance.line, utterance.ref, utterance.ts), utterance.sender, to, utterance.text, lines=utterance.lines
        )
    chat.partial = True
    _take_roles(chat, people, options, bot)
    _mention_media(chat, [each for each in given if each.has_media])
    return said


def _take_roles(chat: SavedChat, people: list[str], options: ReadOptions, bot: str | None) -> None:
    agents = [name for name in people if role_word(name) == "agent" or (bot and name == chat.name(bot))]
    principals = [name for name in people if role_word(name) == "principal"]
    if len(agents) == 1:
        chat.agent = agents[0]
    chat.principals = (*principals, *([SYSTEM] if SYSTEM in chat.speakers else []))
    chat.users = people if len(people) == 2 else principals  # of two, whichever is not the agent
    is_told = principals or options.principal or options.user_is or options.every_party
    chat.lacks_principal = not is_told and len(people) > 1


def _mention_media(chat: SavedChat, with_media: list[SavedMessage]) -> None:
    places = [
        say("{name}, message {id}", name=each.sender, id=each.ref)
        if each.ref or not each.line
        else say("{name}, line {line}", name=each.sender, line=each.line)
        for each in with_media[:_MOST_PLACES]
    ]
    if places:
        listed = "; ".join(places) + ("; …" if len(with_media) > len(places) else "")
        chat.incomplete_because(say("Pictures, recordings or files were not read ({places}).", places=listed))
