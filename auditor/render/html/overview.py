"""The page of a batch: its rates, a list of its sessions, and each session's own page packed inside."""

import json
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from auditor.model.options import SEVERITIES
from auditor.model.result import Result
from auditor.render.html.document import document
from auditor.render.html.packing import Shelf
from auditor.render.html.rates import Rates, labels_of
from auditor.render.html.session import SCRIPTS, STYLES, decidable_ids, scope
from auditor.render.safe import one_line
from auditor.render.wording import counted, kind_title

# Bytes for whole conversations. Sessions with nothing to look into have their own, so they cannot crowd out the rest.
NOTABLE_BUDGET = 10_000_000
QUIET_BUDGET = 2_000_000


def render_overview(results: Iterable[Result]) -> str:
    """Reads the results once, and keeps none of them."""
    rates, rows = Rates(), []
    notable, quiet = Shelf("notable", NOTABLE_BUDGET), Shelf("quiet", QUIET_BUDGET)
    for result in results:
        rates.add(result)
        shelf = notable if decidable_ids(result) or result.status == "incomplete" else quiet
        rows.append(_row(result, shelf.add(result)))
    kinds = {kind: one_line(kind_title(kind)) for row in rows for kind in row["kinds"]}
    return document(
        "overview.html",
        styles=[*STYLES, "overview.css"],
        scripts=[*SCRIPTS, "list.js", "overview.js"],
        title=counted(len(rows), "session"),
        scope=scope(name for row in rows for name in [row["name"], *row["ids"]]),
        rates=rates,
        kinds=kinds,
        abridged=notable.abridged + quiet.abridged,
        listing=_script_json({"rows": rows, "kinds": kinds}),
        groups=notable.groups() | quiet.groups(),
    )


def _row(result: Result, address: tuple[str, int]) -> dict[str, Any]:
    return {
        "name": one_line(result.session),
        "path": one_line(result.path or ""),
        "agent": one_line(result.roles.agent or ""),
        "status": result.status,
        "error": one_line(result.error or ""),
        "severity": max((SEVERITIES.index(finding.severity) + 1 for finding in result.findings), default=0),
        "findings": len(result.findings),
        "kinds": list(dict.fromkeys(finding.kind for finding in result.findings)),
        "review": len(result.review),
        "checked": sum(claim.verdict != "unchecked" for claim in result.claims),
        "ids": decidable_ids(result),
        "labels": labels_of(result),
        "at": address,
    }


def _script_json(value: object) -> Markup:
    """With no `<` in it, nothing in the data can end its element."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))
