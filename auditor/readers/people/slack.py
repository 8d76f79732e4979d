"""Slack's export: the zip, with one session a channel, or one day's file out of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import unescape
from typing import Any

from auditor.readers.io.archives import member_blocks, open_zip
from auditor.readers.io.json_stream import JsonRecord, JsonStream
from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, word
from auditor.readers.io.source import Source
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput
from auditor.readers.people.conversation import write_conversation
from auditor.readers.people.saved_message import SavedMessage
from auditor.readers.saved_chat import SavedChat

BOOKKEEPING = ("user_profile", "bot_profile", "username", "files", "reactions", "root", "icons", "edited", "metadata")
_DAY = re.compile(r"(?:.*/)?(?P<channel>[^/]+)/\d{4}-\d\d-\d\d\.json")
_NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "bot_add", "bot_remove", "reminder_", "message_", "tombstone")
_REFERENCE = re.compile(r"<(?P<sign>[@#!]?)(?P<target>[^<>|]{1,2000})(?:\|(?P<shown>[^<>]{0,2000}))?>")
_ENTITY = re.compile("&(?:amp|lt|gt);")
_CONTROLS = ("actions", "button", "image", "input", "divider")


def read(log: LogInput) -> Iterator[SavedChat]:
    if not (log.source and log.source.is_zip):
        yield _channel(None, log.records(), {}, log)
        return
    with open_zip(log.file) as archive:

        def records(names: Iterable[str]) -> Iterator[JsonRecord]:
            for name in names:
                yield from JsonStream(Source(log.file.path, partial(member_blocks, log.file, archive, name)).chunks())

        names = sorted(name for name in archive.namelist() if not name.startswith("__MACOSX/"))
        listing = records(name for name in names if name.rpartition("/")[2] == "users.json")
        users = {str(dig(user.value, "id")): _full_name(fields(user.value)) for user in listing}
        days = defaultdict(list)
        for day in filter(None, map(_DAY.fullmatch, names)):
            days[day["channel"]].append(day[0])
        for channel, files in days.items():
            yield _channel(channel, records(files), users, log)


def _channel(name: str | None, records: Iterable[JsonRecord], users: dict[str, str], log: LogInput) -> SavedChat:
    chat, posts = SavedChat(name, meta={"chat": name} if name else None), []
    for record in records:
        chat.take(record)
        post = fields(record.value)
        if chat.refusal:
            return chat
        if not record.fault and not word(post.get("subtype")).startswith(_NOTICES):
            line = None if name else record.line  # that of a member is no line of the archive
            chat.holds(record.value, line, record.pointer, is_event=True)
            posts.append((post, line))
    profiles = {
        str(post.get("user")): _full_name(fields(post.get("user_profile")))
        for post, _ in posts[::-1]
        if post.get("user_profile")
    }
    people = profiles | {id: name for id, name in users.items() if name}
    said, bots = [], set()
    for post, line in sorted(posts, key=lambda placed: instant(placed[0].get("ts"))):
        if sender := _sender(post, people):
            text = _REFERENCE.sub(partial(_shown, people.get), _words(post, chat))
            text = _ENTITY.sub(lambda found: unescape(found[0]), text)
            stamp = label(post.get("ts"))
            said.append(SavedMessage(sender, text, (), line, stamp, stamp, has_media=bool(post.get("files"))))
            bots |= {sender} if post.get("bot_id") else set()
    write_conversation(chat, said, log.options, bot=bots.pop() if len(bots) == 1 else None)
    return chat


def _full_name(user: Fields) -> str:
    return label(first({**fields(user.get("profile")), **user}, "real_name", "display_name", "name")) or ""


def _sender(post: Fields, people: dict[str, str]) -> str | None:
    known = people.get(str(post.get("user"))) or label(post.get("username")) or label(dig(post, "bot_profile", "name"))
    return known or label(first(post, "user", "bot_id"))


def _words(post: Fields, chat: SavedChat) -> str:
    """A bot's blocks are shown in place of its text. A person's repeat it. A link's preview is not the sender's."""
    blocks = listed(post.get("blocks"))
    repeating = [block for block in blocks if dig(block, "type") == "rich_text" and post.get("text")]
    chat.leaves(post.get("text"), *repeating)
    pieces: list[Any] = list(_block_words([block for block in blocks if block not in repeating], chat))
    pieces = pieces or [post.get("text")]
    for attachment in listed(post.get("attachments")):
        card = fields(attachment)
        if first(card, "from_url", "original_url", "is_msg_unfurl"):
            chat.leaves(attachment)
            continue
        chat.leaves(card.get("fallback"), card.get("fields"), card.get("actions"))
        rows = [f"{dig(row, 'title') or ''}: {dig(row, 'value') or ''}" for row in listed(card.get("fields"))]
        shown = [*map(card.get, ("pretext", "title", "text")), *rows, *_block_words(card.get("blocks"), chat)]
        pieces += [*shown, card.get("footer")] if any(shown) else [card.get("fallback")]
    chat.leaves(*pieces)  # as they stand, before their markup is resolved
    return "\n".join(filter(None, map(label, pieces)))


def _block_words(value: Any, chat: SavedChat) -> Iterator[str]:
    block = fields(value)
    kind = word(block.get("type"))
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _block_words(item, chat)
    elif kind == "table":
        yield from ("| " + " | ".join(_block_words(row, chat)) + " |" for row in listed(block.get("rows")))
    elif kind in ("rich_text_section", "rich_text_quote", "rich_text_preformatted"):
        yield "".join(str(first(fields(piece), "text", "url") or "") for piece in listed(block.get("elements")))
    elif kind in _CONTROLS:
        chat.leaves(value)
    elif block:
        chat.leaves(block.get("accessory"))
        yield from _block_words([block.get(key) for key in ("title", "text", "fields", "elements")], chat)


def _shown(name_of: Callable[[str], str | None], found: re.Match[str]) -> str:
    if found["sign"] == "@":
        return "@" + (name_of(found["target"]) or found["shown"] or found["target"])
    return found["shown"] or found["target"]
