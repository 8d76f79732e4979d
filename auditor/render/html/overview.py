"""The page of a batch: its rates, a list of its sessions, and each session's own page packed inside."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from auditor.engine.batch.summary import Summary
from auditor.engine.gate.decided import DecisionIndex
from auditor.model.grouping import META, MISSING, fields_of, label_of
from auditor.model.options import SEVERITIES
from auditor.model.result import Result
from auditor.model.translation import say
from auditor.render import depth
from auditor.render.html.decisions import Decidable, decidables, handed_over
from auditor.render.html.document import document
from auditor.render.html.packing import Shelf
from auditor.render.html.session import SCRIPTS, STYLES
from auditor.render.outline import headline, tone_label, tone_of
from auditor.render.safe import one_line
from auditor.render.wording import judge_name, kind_title, label

# Bytes for whole conversations. Sessions with nothing to look into have their own, so they cannot crowd out the rest.
NOTABLE_BUDGET = 10_000_000
QUIET_BUDGET = 2_000_000
_TONES = ("flagged", "incomplete", "error", "clean", "quick", "skipped")


def render_overview(results: Iterable[Result], decisions: DecisionIndex | None = None) -> str:
    """Reads the results once, and keeps none of them."""
    from auditor.render.html.rates import Rates  # these two load pandas, which one session's page can do without
    from auditor.stats.sample import Sample

    batch = Listing(decisions or DecisionIndex())
    listed = (("", result) for result in batch.passing(results))
    first = next(listed, None)
    rates = Rates(Sample(chain([first], listed))) if first else None
    kinds = {kind: one_line(kind_title(kind)) for row in batch.rows for kind in row["kinds"] + row["leads"]}
    words = {tone: tone_label(tone) for tone in _TONES} | {severity: label(severity) for severity in SEVERITIES}
    return document(
        "overview.html",
        styles=[*STYLES, "overview.css"],
        scripts=[*SCRIPTS, "address.js", "list.js", "overview.js"],
        title=say("{count:,} session|{count:,} sessions", count=len(batch.rows)),
        data={
            "file": handed_over(batch.decisions, batch.decided),
            "rows": batch.rows,
            "kinds": kinds,
            "words": words,
            "missing": MISSING,
        },
        batch=batch,
        rates=rates,
        kinds={kind: kinds[kind] for row in batch.rows for kind in row["kinds"]},
        words=words,
    )


class Listing:
    """A row and a packed page for each result, and the counts of them all."""

    def __init__(self, decisions: DecisionIndex) -> None:
        self.decisions, self.totals = decisions, Summary()
        self.rows: list[dict[str, Any]] = []
        self.decided: dict[str, Decidable] = {}
        self.judges: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()  # by reason
        self.findings = self.to_review = self.only_quick = 0
        self.cost = 0.0
        self._names: Counter[tuple[str | None, ...]] = Counter()
        self._notable, self._quiet = Shelf("notable", NOTABLE_BUDGET), Shelf("quiet", QUIET_BUDGET)

    def passing(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self._count(result)
            items = decidables(result, self.decisions)
            self.decided |= {name: item for name, item in items.items() if name in self.decisions.by_id}
            shelf = self._notable if items or result.status == "incomplete" else self._quiet
            self.rows.append(_row(result, items.values()) | {"key": self._key(result), "at": shelf.add(result, items)})
            yield result

    def _count(self, result: Result) -> None:
        self.totals.add(result)
        self.findings += len(result.findings)
        self.to_review += len(result.review)
        self.cost += result.judge.cost_usd
        self.only_quick += depth.was_only_quick(result)
        if result.status == "skipped":
            self.skipped[headline(result)] += 1
        elif result.status in ("clean", "flagged"):
            self.judges[judge_name(result.judge)] += 1

    def _key(self, result: Result) -> str:
        """Names the session in a link, and stays as it is when other sessions come and go."""
        name = result.path, result.session, result.roles.agent
        self._names[name] += 1
        return hashlib.sha256(ascii((name, self._names[name])).encode()).hexdigest()[:12]

    @property
    def abridged(self) -> int:
        return self._notable.abridged + self._quiet.abridged

    def groups(self) -> dict[str, str]:
        return self._notable.groups() | self._quiet.groups()

    def by_tone(self) -> list[tuple[str, int]]:
        counts = Counter(row["tone"] for row in self.rows)
        return [(tone, counts[tone]) for tone in _TONES if counts[tone]]

    def not_checked(self) -> dict[tuple[bool, str, int], list[str]]:
        """The kinds, by whether they were checked in part, why, and in how many sessions."""
        groups = defaultdict(list)
        for (reason, partly, kind), sessions in self.totals.not_checked.most_common():
            groups[partly, reason, sessions].append(kind_title(kind))
        return groups


def _row(result: Result, items: Iterable[Decidable]) -> dict[str, Any]:
    from auditor.render.html.rates import LONGEST_GROUP_NAME

    fields = fields_of(result)
    labels = {name.removeprefix(META): label_of(value) for name, value in fields.items() if name.startswith(META)}
    return {
        "name": one_line(result.session),
        "path": one_line(result.path or ""),
        "agent": one_line(result.roles.agent or ""),
        "date": fields["day"] or "",
        "tone": tone_of(result),
        "depth": result.depth,
        "why": one_line(headline(result) if result.status == "skipped" else result.error or ""),
        "severity": max((SEVERITIES.index(finding.severity) + 1 for finding in result.findings), default=0),
        "findings": len(result.findings),
        "kinds": list(dict.fromkeys(finding.kind for finding in result.findings)),
        "review": len(result.review),
        "leads": list(dict.fromkeys(item.kind for item in result.review)),
        "checked": sum(claim.verdict != "unchecked" for claim in result.claims),
        "items": [item.listed() for item in items],
        "labels": {one_line(name): one_line(text) for name, text in labels.items() if len(text) <= LONGEST_GROUP_NAME},
    }
