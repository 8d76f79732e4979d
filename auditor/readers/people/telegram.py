"""Telegram Desktop's JSON export, of one chat or of all: one session a chat."""

from collections.abc import Iterator

from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.people.conversation import SavedMessage, write_conversation
from auditor.readers.transcript import Transcript


def read(log: LogInput) -> Iterator[Transcript]:
    def chats(record: JsonRecord) -> Iterator[Transcript]:
        for chat in map(fields, listed(dig(record.value, "chats", "list")) or [record.value]):
            if "messages" in chat:
                meta = scalars({"chat": chat.get("name"), "chat_type": chat.get("type")})
                transcript = Transcript(label(chat.get("id")), meta=meta)
                write_conversation(transcript, _messages(chat, record.inner_line), log.options)
                _take_bot(transcript, chat)
                yield transcript

    return per_record(log.records(), chats, "a Telegram export")


def _messages(chat: Fields, line: int | None) -> Iterator[SavedMessage]:
    for message in map(fields, listed(chat["messages"])):
        # What is forwarded was said by its author. A deleted account has an id and no name.
        sender = label(first(message, "forwarded_from", "from", "from_id"))
        if sender and word(message.get("type")) != "service":
            parts = listed(message.get("text")) or [message.get("text")]
            text = "".join(str(part if isinstance(part, str) else dig(part, "text") or "") for part in parts)
            yield SavedMessage(sender, text, line=line, ref=label(message.get("id")), ts=message.get("date"))


def _take_bot(transcript: Transcript, chat: Fields) -> None:
    """In a chat with a bot, the bot is the agent and the person who exported it is the principal."""
    bot = transcript.name(label(chat.get("name")) or "")
    if word(chat.get("type")) == "bot_chat" and bot in transcript.speakers:
        own = (message for message in map(fields, listed(chat["messages"])) if not message.get("forwarded_from"))
        people = dict.fromkeys(transcript.name(name) for message in own if (name := label(message.get("from"))))
        transcript.agent, transcript.users = bot, [name for name in people if name != bot]
        transcript.principals = tuple(transcript.users)
        transcript.warnings.clear()
