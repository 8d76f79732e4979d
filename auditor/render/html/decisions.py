"""What the page knows of decisions. Python matches them to items, so the page's script only looks up ids."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from auditor.engine.gate.decided import DecisionIndex, Identity, items_of
from auditor.model.result import Dismissal, Finding, Result
from auditor.store.decisions import FORMAT, VERSION, Decisions


@dataclass(frozen=True)
class Decidable:
    record: dict[str, Any]  # what a decision on it is saved with
    earlier: list[str]  # the ids that it had when it was decided before, the one that stands first

    def listed(self) -> dict[str, Any]:
        lead = {"lead": True} if self.record["item"] == "review" else {}
        return {"id": self.record["id"], **lead, **({"earlier": self.earlier} if self.earlier else {})}


def decidables(result: Result, decisions: DecisionIndex) -> dict[str, Decidable]:
    """By id: the findings, the review items, and whatever was set aside but has a decision that can be taken back."""
    matches, found = decisions.matches(result), dict[str, Decidable]()
    for item in items_of(result):
        matched = matches.get(item.id, [])
        if not isinstance(item, Dismissal):
            shape = "finding" if isinstance(item, Finding) else "review"
        elif matched:
            shape = matched[0].item
        else:
            continue
        record = {"id": item.id, "kind": item.kind, "item": shape, "claim": item.claim.model_dump()}
        earlier = [decision.id for decision in matched if decision.id != item.id]
        found.setdefault(item.id, Decidable(record | Identity.of(result)._asdict(), earlier))
    return found


def handed_over(decisions: DecisionIndex, items: Mapping[str, Decidable]) -> dict[str, Any]:
    """The whole file, so that the next Save keeps all of it, and its schema, so that Load refuses what we would."""
    entries = [decision.model_dump() for decision in decisions.by_id.values()]
    return {
        "format": FORMAT,
        "version": VERSION,
        "schema": Decisions.model_json_schema(),
        "entries": [_upgraded(entry, items.get(entry["id"])) for entry in entries],
        "digest": hashlib.sha256(ascii(entries).encode()).hexdigest()[:16] if decisions.from_a_file else "",
    }


def _upgraded(entry: dict[str, Any], item: Decidable | None) -> dict[str, Any]:
    """An entry of version 1 does not say which session it was made on, but an item with its very id does."""
    if item is None or entry["fingerprint"]:
        return entry
    return entry | {name: item.record[name] for name in Identity._fields}
