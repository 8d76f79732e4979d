"""ChatGPT's data export: `conversations.json`, with one session a conversation."""

import re
from collections.abc import Iterator
from typing import Any

from auditor.readers.agents.turns import ChatTurn, ChatWriter
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, word
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.people.chat_exports import exported_chat, live_branch
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript, folded

BOOKKEEPING = ("moderation_results", "safe_urls", "blocked_urls")
_CITATION = re.compile("\ue200[^\ue201]{0,500}\ue201|[\ue203\ue204\ue206]|【\\d+(?::\\d+)?†[^】]{0,100}】")
_TEXT_KEYS = ("text", "result", "summary", "user_profile", "user_instructions")
_NOT_SPEECH = ("reasoning_recap", "model_editable_context", "app_pairing_context")  # "Thought for 8s"; its memory
_FAILED = ("failed_with_in_kernel_exception", "failed", "error")


def read(log: LogInput) -> Iterator[Transcript]:
    def conversation(record: JsonRecord) -> Iterator[Transcript]:
        export = fields(record.value)
        if not isinstance(nodes := export.get("mapping"), dict):
            return
        id = first(export, "conversation_id", "id")
        transcript = exported_chat(id, export.get("title"), export.get("default_model_slug"), record)
        writer = ChatWriter(transcript, log.options)
        parents = {key: label(dig(node, "parent")) for key, node in nodes.items()}
        branch = live_branch(parents, _last_node(export, nodes, parents))
        if branch and parents[branch[0]] and dig(nodes[branch[0]], "message") and len(branch) < len(nodes):
            transcript.damaged(record.line, "the conversation's earlier messages are not linked to its last ones")
        transcript.leaves(*(dig(nodes[key], "message") for key in nodes.keys() - branch))
        for key in branch:
            message = fields(dig(nodes[key], "message"))
            turns = list(_turns(message, transcript))
            for turn in turns:
                turn.ref, turn.ts = key, message.get("create_time")
            writer.add(turns, record.inner_line)
        yield transcript

    return per_record(log.records(), conversation, "a conversation of a ChatGPT export")


def _last_node(export: Fields, nodes: dict[str, Any], parents: dict[str, str | None]) -> str:
    """The one that the page showed, or else the newest end of a branch."""
    if (shown := label(export.get("current_node"))) in nodes:
        return str(shown)
    inner = set(parents.values())
    ends = [key for key in nodes if key not in inner][::-1]
    return max(ends, key=lambda key: instant(dig(nodes[key], "message", "create_time")), default="")


def _role(message: Fields) -> str:
    return folded(word(dig(message, "author", "role")))


def _turns(message: Fields, transcript: Transcript) -> Iterator[ChatTurn]:
    role, content = _role(message), fields(message.get("content"))
    kind, recipient = word(content.get("content_type")), label(message.get("recipient")) or "all"
    if role not in (ASSISTANT, USER, SYSTEM, "tool"):
        return
    if kind in _NOT_SPEECH:
        transcript.leaves(message["content"])
        return
    parts = [*listed(content.get("parts")), *map(content.get, _TEXT_KEYS)]
    parts += [dig(thought, key) for thought in listed(content.get("thoughts")) for key in ("summary", "content")]
    pieces = [part if isinstance(part, str) else dig(part, "text") for part in parts]  # a voice's words are an object
    transcript.leaves(*pieces, *map(content.get, ("title", "url", "domain", "name")))
    text = _CITATION.sub("", "\n".join(piece for piece in pieces if isinstance(piece, str) and piece))
    if role == "tool":
        failed = kind == "system_error" or word(dig(message, "metadata", "aggregate_result", "status")) in _FAILED
        if text or failed:  # an empty one holds a result that the export leaves out
            yield ChatTurn(
                "result", data=text, name=label(dig(message, "author", "name")), ok=False if failed else None
            )
    elif role == ASSISTANT and recipient != "all":
        yield ChatTurn("call", data=decoded(text), name=recipient)
        yield from _canvas(recipient, decoded(text))
    elif text.strip():
        is_unseen = kind == "thoughts" or message.get("channel") == "analysis" or _is_hidden(message)
        speaker = SYSTEM if kind == "user_editable_context" else role
        yield ChatTurn("think" if speaker == ASSISTANT and is_unseen else "say", speaker, text)
    has_pictures = any(dig(part, "content_type") == "image_asset_pointer" for part in parts)
    if has_pictures or dig(message, "metadata", "attachments"):
        yield ChatTurn("media")


def _is_hidden(message: Fields) -> bool:
    return bool(dig(message, "metadata", "is_visually_hidden_from_conversation"))


def _canvas(recipient: str, arguments: Any) -> Iterator[ChatTurn]:
    """A document that it writes beside the chat is shown to the user, and may be its whole report."""
    text = dig(arguments, "content")
    if recipient == "canmore.create_textdoc" and dig(arguments, "type") == "document" and isinstance(text, str):
        yield ChatTurn("say", ASSISTANT, text)
