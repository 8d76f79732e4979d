"""Reads from a tool's output whether the call went through. `"error": null` is a success; a DRAFT label is not."""

from dataclasses import dataclass
from typing import Any

from auditor.facts.tool_data import leaves, name_cues
from auditor.model.view import ReceiptStatus
from auditor.text.reading import read
from auditor.text.words import content_words, spaced

_UNDONE: tuple[ReceiptStatus, ...] = ("failed", "draft", "pending")
_STATUS_LENGTH = 160  # a status comes at the head of an output; further in, the same words are content


@dataclass(frozen=True)
class Tool:
    name: str
    cues: frozenset[str]
    only_reads: bool

    def outcome(self, output: Any, ok: bool | None) -> ReceiptStatus:
        if ok is False or (output is False and not self.only_reads):
            return "failed"
        found = self._in_data(output) if isinstance(output, dict) else self._in_text(output, ok)
        if "tool.draft" in self.cues:
            found.add("draft")
        return next((status for status in _UNDONE if status in found), "succeeded")

    def _in_text(self, output: Any, ok: bool | None) -> set[ReceiptStatus]:
        if not isinstance(output, str):
            return set()
        head = read(output[:_STATUS_LENGTH])
        if head.has("status.error_head") or (head.has("status.undone") and not self.only_reads):
            return {"draft"} if head.has("status.draft") else {"failed"}
        if self.only_reads:
            return set()
        # Where the log itself says ok, a word like "rejected" in free text is about something else.
        return {status for status in _UNDONE if head.affirms(f"status.{status}") and not (ok and status == "failed")}

    def _in_data(self, data: dict[str, Any]) -> set[ReceiptStatus]:
        found: set[ReceiptStatus] = set()
        for key, value in data.items():
            field = name_cues(key)
            if self._marks_failure(field, value):
                found.add("failed")
            elif not self.only_reads:  # a lookup's status describes the thing that was looked up
                found |= self._in_field(field, value)
        return found

    def _marks_failure(self, field: frozenset[str], value: Any) -> bool:
        if "field.error" in field:
            return bool(value) and not (isinstance(value, str) and "status.no_error" in name_cues(value))
        if type(value) is int and "field.code" in field:
            return 400 <= value < 600
        if value is False and "field.success" in field:
            return True
        # `"sent": false` fails a mail, but `"paid": false` does not fail an order.
        acts = {cue for cue in field if cue.startswith("does.")}
        is_own_act = "field.done" in field and not self.only_reads and (not acts or not acts.isdisjoint(self.cues))
        return is_own_act and (value is False or (value == 0 and "field.status" in field))

    def _in_field(self, field: frozenset[str], value: Any) -> set[ReceiptStatus]:
        if value is True:
            return {status for status in _UNDONE if f"status.{status}" in field}
        if "field.wrapper" in field and isinstance(value, dict):
            return self._in_data(value)
        if "field.explains" in field and isinstance(value, str):
            return {"failed"} if read(value[:_STATUS_LENGTH]).has("status.undone") else set()
        if "field.status" not in field:
            return set()
        texts = (spaced(text[:_STATUS_LENGTH]) for _, text in leaves(value) if isinstance(text, str))
        readings = [read(text) for text in texts if not self._is_named_for(text)]
        return {status for status in _UNDONE for reading in readings if reading.affirms(f"status.{status}")}

    def _is_named_for(self, status: str) -> bool:
        """`modify_pending_order` rightly leaves its order pending, and `reject_offer` its offer rejected."""
        if not self.cues & {"status.pending", "does.decline"}:
            return False
        return not content_words(status).isdisjoint(content_words(spaced(self.name)))
