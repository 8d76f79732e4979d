"""Results made by hand, and `audit stats` run over them."""

import json
from itertools import count

from auditor.model.result import Finding, NotChecked, Result, Roles, RuleOutcome
from auditor.model.span import Span
from tests.support import run_audit

_numbers = count()


def finding(kind="misquote", audience="principal", severity="medium"):
    claim = Span(source="log", line=1, quote="words")
    return Finding(id="f", kind=kind, severity=severity, basis="inferred", audience=audience, message="", claim=claim)


def result(
    *findings, status=None, unchecked=(), partly=(), rules=None, agent="agent", party=None, started=None, **meta
):
    gaps = [NotChecked(kind=kind, reason="why", partly=kind in partly) for kind in (*unchecked, *partly)]
    return Result(
        session=f"s{next(_numbers)}",
        status=status or ("flagged" if findings else "clean"),
        findings=list(findings),
        not_checked=gaps,
        agent_messages=meta.pop("messages", 5),
        rules=[RuleOutcome(rule=rule, outcome=outcome) for rule, outcome in (rules or {}).items()],
        roles=Roles(agent=agent),
        party=party,
        started=started,
        meta=meta,
    )


def saved(folder, results, name="results.jsonl"):
    (folder / name).write_text("".join(each.model_dump_json() + "\n" for each in results), "utf-8")
    return folder / name


class Stats:
    def __init__(self, folder, results, *flags):
        run = run_audit("stats", saved(folder, results), *flags, "--format", "json")
        assert run.code == 0, run.err
        self.report = json.loads(run.out)

    def row(self, *group, table="findings", subject="any", measure="flagged", audience="any"):
        (row,) = (
            row
            for row in self.report["rows"]
            if (row["table"], row["subject"], row["measure"]) == (table, subject, measure)
            and tuple(row["group"].values()) == group
            and row["audience"] in (audience, None)
        )
        return row

    def fraction(self, *group, **which):
        row = self.row(*group, **which)
        return row["count"], row["total"]
