"""Claude.ai's data export: `conversations.json`, with one session a conversation."""

from collections.abc import Iterator

from auditor.readers.agents.content_blocks import content_turns
from auditor.readers.agents.turns import ChatTurn, ChatWriter
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, word
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.people.chat_exports import exported_chat, live_branch
from auditor.readers.transcript import ASSISTANT, USER, Transcript

# What the page shows while a tool runs, and the headings that it gives to reasoning.
BOOKKEEPING = (
    "display_content",
    "message",
    "summaries",
    "citations",
    "integration_name",
    "approval_options",
    "context",
)
_UPLOAD = "uploaded_file"


def read(log: LogInput) -> Iterator[Transcript]:
    def conversation(record: JsonRecord) -> Iterator[Transcript]:
        export = fields(record.value)
        if "chat_messages" not in export:
            return
        transcript = exported_chat(export.get("uuid"), export.get("name"), export.get("model"), record)
        writer = ChatWriter(transcript, log.options)
        messages, shown = listed(export["chat_messages"]), dict(_shown(export))
        transcript.leaves(export.get("summary"), *(each for index, each in enumerate(messages) if index not in shown))
        for message in shown.values():
            transcript.leaves(message.get("text"))
            role = USER if word(message.get("sender")) in ("human", USER) else ASSISTANT
            turns = list(_turns(message, role))
            for turn in turns:
                turn.ref, turn.ts = label(message.get("uuid")), message.get("created_at")
            writer.add(turns, record.inner_line)
        yield transcript

    return per_record(log.records(), conversation, "a conversation of a Claude export")


def _shown(export: Fields) -> list[tuple[int, Fields]]:
    """The live branch. An older export does not link its messages, and then they all count."""
    messages = list(enumerate(map(fields, listed(export["chat_messages"]))))
    by_id = {str(message.get("uuid")): (index, message) for index, message in messages}
    parents = {id: label(message.get("parent_message_uuid")) for id, (_, message) in by_id.items()}
    if len(by_id) < len(messages) or not any(parent in by_id for parent in parents.values()):
        return messages
    last = label(export.get("current_leaf_message_uuid"))
    if last not in by_id:
        inner = set(parents.values())
        ends = [id for id in reversed(by_id) if id not in inner] or list(by_id)
        last = max(ends, key=lambda id: instant(by_id[id][1].get("created_at")))
    return [by_id[id] for id in live_branch(parents, str(last))]


def _turns(message: Fields, role: str) -> Iterator[ChatTurn]:
    # What is attached may be another's words, such as the supplier's mail: evidence, and no instruction.
    for attachment in map(fields, listed(message.get("attachments"))):
        if text := label(attachment.get("extracted_content")):
            yield ChatTurn("call", data={"name": attachment.get("file_name")}, name=_UPLOAD)
            yield ChatTurn("result", data=text, name=_UPLOAD)
    if first(message, "files", "files_v2") and len(listed(message.get("files"))) > len(
        listed(message.get("attachments"))
    ):
        yield ChatTurn("media")
    # `text` repeats the blocks, with a placeholder for each tool.
    for turn in content_turns(listed(message.get("content")), role) or content_turns(message.get("text"), role):
        yield turn
        is_document = turn.kind == "call" and turn.name == "artifacts" and dig(turn.data, "type") == "text/markdown"
        if is_document and (text := label(dig(turn.data, "content"))):
            yield ChatTurn("say", ASSISTANT, text)  # it is shown beside the chat, and may be the whole report
