"""Telegram Desktop's JSON export, of one chat or of all: one session a chat."""

from collections.abc import Iterator

from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.people.conversation import write_conversation
from auditor.readers.people.saved_message import SavedMessage
from auditor.readers.saved_chat import SavedChat
from auditor.readers.transcript import Transcript

_MEDIA = ("photo", "file", "media_type", "poll", "location_information", "contact_information", "invoice_information")
BOOKKEEPING = (
    *_MEDIA,
    *("text_entities", "reactions", "inline_bot_buttons", "thumbnail", "file_name", "title", "performer", "href"),
    *("from", "forwarded_from", "saved_from", "author", "name", "place_name", "address", "contact_vcard"),
    *("about", "personal_information", "contacts", "frequent_contacts", "sessions", "web_sessions", "other_data"),
    *("stories", "profile_pictures"),
)


def read(log: LogInput) -> Iterator[Transcript]:
    def chats(record: JsonRecord) -> Iterator[SavedChat]:
        everything = [*listed(dig(record.value, "chats", "list")), *listed(dig(record.value, "left_chats", "list"))]
        for export in map(fields, everything or [record.value]):
            if "messages" in export:
                meta = scalars({"chat": export.get("name"), "chat_type": export.get("type")})
                chat = SavedChat(label(export.get("id")), meta=meta)
                if everything:
                    chat.holds(export["messages"], record.inner_line, f"/chats/{chat.id}/messages", is_event=True)
                bot = label(export.get("name")) if word(export.get("type")) == "bot_chat" else None
                write_conversation(chat, _messages(export, chat, record.inner_line), log.options, bot=bot)
                if bot and chat.name(bot) in chat.speakers:
                    _take_owner(chat, export, chat.name(bot))
                yield chat

    return per_record(log.records(), chats, "a Telegram export")


def _messages(export: Fields, chat: SavedChat, line: int | None) -> Iterator[SavedMessage]:
    for value in listed(export["messages"]):
        message = fields(value)
        # What is forwarded was said by its author. A deleted account has an id and no name.
        sender = label(first(message, "forwarded_from", "from", "from_id"))
        if word(message.get("type")) == "service":
            chat.leaves(value)
        elif sender:
            parts = listed(message.get("text")) or [message.get("text")]
            text = "".join(str(part if isinstance(part, str) else dig(part, "text") or "") for part in parts)
            has_media = any(key in message for key in _MEDIA)
            yield SavedMessage(sender, text, (), line, label(message.get("id")), message.get("date"), has_media)


def _take_owner(chat: SavedChat, export: Fields, bot: str) -> None:
    """In a chat with a bot, the bot is the agent and the person who exported it is the principal."""
    own = (message for message in map(fields, listed(export["messages"])) if not message.get("forwarded_from"))
    people = dict.fromkeys(chat.name(name) for message in own if (name := label(message.get("from"))))
    chat.agent, chat.users = bot, [name for name in people if name != bot]
    chat.principals, chat.lacks_principal = tuple(chat.users), False
