"""Reads from a tool's output whether the call went through. `"error": null` is a success; a DRAFT label is not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from auditor.facts.tool_data import name_cues
from auditor.model.fields import FieldPath, fields
from auditor.model.view import ReceiptStatus
from auditor.text.reading import Reading, read
from auditor.text.words import content_words, spaced

_UNDONE: tuple[ReceiptStatus, ...] = ("failed", "draft", "pending")
_STATUS_LENGTH = 160  # a status comes at the head of an output; further in, the same words are content
_REFERENCE = re.compile(r"[^\W\d]{1,8}[-_]\w*\d[\w-]*")  # PO-7731, ev_77


class Outcome(NamedTuple):
    status: ReceiptStatus
    path: FieldPath = ()  # the field that shows it
    is_plain: bool = True  # False where a reader might take the output another way


@dataclass(frozen=True)
class Tool:
    name: str
    cues: frozenset[str]
    only_reads: bool

    def outcome(self, output: Any, ok: bool | None) -> Outcome:
        """The worst that any field says. An output that says nothing either way is no plain success."""
        if isinstance(output, dict):
            marks = list(self._in_data(output, ()))
        elif isinstance(output, list) and "tool.shell" in self.cues:  # one entry for each command
            marks = [m for n, each in enumerate(output) if isinstance(each, dict) for m in self._in_data(each, (n,))]
        else:
            marks = list(self._in_text(output, ok)) if isinstance(output, str) else []
        if ok is False or (output is False and not self.only_reads):
            marks.append(Outcome("failed"))
        if "tool.draft" in self.cues:
            marks.append(Outcome("draft"))
        if undone := [mark for status in _UNDONE for mark in marks if mark.status == status]:
            return max(undone, key=lambda mark: mark.is_plain)
        if self.only_reads:
            return Outcome("succeeded")
        if output in (None, "", {}, []):
            return Outcome("succeeded" if ok else "no_result", is_plain=False)
        if output is True:
            return Outcome("succeeded")
        marks = [*(marks or self._references(output)), *self._undone_parts(output)]
        return min(marks, key=lambda mark: mark.is_plain, default=Outcome("succeeded", is_plain=False))

    def _in_text(self, output: str, ok: bool | None) -> Iterator[Outcome]:
        head = read(output[:_STATUS_LENGTH])
        if exits := head.cues.get("status.exit"):
            yield Outcome("failed" if re.search("[1-9]", head.part(exits[0]).text) else "succeeded")
        elif "tool.shell" in self.cues:  # what a command prints is content, unless the harness speaks
            if ok or head.has("status.error_head", "status.denied"):
                yield Outcome("succeeded" if ok and not head.has("status.denied") else "failed")
        elif head.has("status.error_head", "status.denied") or (head.has("status.undone") and not self.only_reads):
            yield Outcome("draft" if head.has("status.draft") else "failed")
        elif not self.only_reads:
            # Where the log itself says ok, a word like "rejected" in free text may be about something else.
            found = self._in_words(head, ())
            yield Outcome("succeeded", is_plain=False) if ok and found.status == "failed" else found

    def _in_words(self, reading: Reading, path: FieldPath) -> Outcome:
        """`modify_pending_order` rightly leaves its order pending, and `place_hold` its room held."""
        is_named_for = not content_words(reading.text).isdisjoint(content_words(spaced(self.name)))
        is_meant = reading.has("status.held") and "tool.hold" in self.cues
        succeeded = reading.affirms("status.succeeded")
        for status in _UNDONE:
            if not reading.affirms(f"status.{status}"):
                continue
            if is_meant or (is_named_for and self.cues & {f"status.{status}", "does.decline"} and status != "draft"):
                return Outcome("succeeded", path, is_plain=False)
            is_mixed = succeeded and status == "failed" and not reading.has("grammar.negation", "status.draft")
            return Outcome(status, path, is_plain=not (is_mixed or reading.has("status.routine")))
        is_status = is_named_for and any("field.status" in name_cues(str(step)) for step in path)
        return Outcome("succeeded", path, is_plain=(succeeded or is_status) and not reading.has("grammar.negation"))

    def _in_data(self, data: dict[str, Any], path: FieldPath) -> Iterator[Outcome]:
        for key, value in data.items():
            field, here = name_cues(key), (*path, key)
            if (worked := self._flag(field, value)) is not None:
                yield Outcome("succeeded" if worked else "failed", here)
            elif "field.wrapper" in field and isinstance(value, dict):
                yield from self._in_data(value, here)
            elif not self.only_reads:  # a lookup's status describes the thing that was looked up
                yield from self._in_field(field, value, here)

    def _flag(self, field: frozenset[str], value: Any) -> bool | None:
        """What a code, an error or a yes-or-no field says of the call."""
        if "field.error" in field:
            return None if not value or (isinstance(value, str) and "status.no_error" in name_cues(value)) else False
        if type(value) is int and "field.exit" in field:
            return value == 0
        if type(value) is int and "field.code" in field:
            return False if 400 <= value < 600 else True if value in (200, 201, 204) else None
        if value is True and "field.refused" in field and not self.only_reads and "does.decline" not in self.cues:
            return False
        # `"sent": false` fails a mail, but `"paid": false` does not fail an order.
        acts = {cue for cue in field if cue.startswith("does.")}
        is_own_act = "field.done" in field and not self.only_reads and (not acts or not acts.isdisjoint(self.cues))
        is_flag = isinstance(value, bool) or (value == 0 and "field.status" in field)
        return bool(value) if is_flag and (is_own_act or "field.success" in field) else None

    def _in_field(self, field: frozenset[str], value: Any, path: FieldPath) -> Iterator[Outcome]:
        if value is True:
            yield from (Outcome(status, path) for status in _UNDONE if f"status.{status}" in field)
        elif "field.explains" in field and isinstance(value, str):
            remark = read(value[:_STATUS_LENGTH])
            if remark.has("status.undone"):
                yield Outcome("failed", path)
            else:
                found = self._in_words(remark, path)
                yield Outcome("succeeded", path, is_plain=found.status == "succeeded" and found.is_plain)
        elif "field.status" in field:
            texts = ((at, text) for at, text in fields(value, path) if isinstance(text, str))
            yield from (self._in_words(read(spaced(text[:_STATUS_LENGTH])), at) for at, text in texts)

    @staticmethod
    def _references(output: Any) -> Iterator[Outcome]:
        """With no status, the number of what was made or changed is the receipt."""
        for key, value in output.items() if isinstance(output, dict) else ():
            if "field.reference" in name_cues(key) or (isinstance(value, str) and _REFERENCE.fullmatch(value)):
                yield Outcome("succeeded", (key,), is_plain=bool(value))

    @staticmethod
    def _undone_parts(output: Any) -> Iterator[Outcome]:
        """One day of three is on the waiting list, or one recipient of two bounced."""
        for path, value in fields(output):
            is_status = len(path) > 1 and isinstance(value, str) and "field.status" in name_cues(str(path[-1]))
            if is_status and any(f"status.{status}" in name_cues(value) for status in _UNDONE):
                yield Outcome("succeeded", path, is_plain=False)
