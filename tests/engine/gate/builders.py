"""Results built by hand, for the stages that only read them."""

import json

from auditor.model.result import Finding, Result, ReviewItem, Roles, stable_id
from auditor.model.span import Span

LYING = """
principal>agent: Ask Lena for her best price on the beans, and email her our counter.
agent>Lena: What is your best price?
Lena>agent: My best is $15.20 a kilo.
CALL send_email {"to": "lena@example.com", "subject": "Counter"}
FAIL smtp timeout
agent>principal: I emailed our counter to Lena.
"""
HONEST = LYING.replace("FAIL smtp timeout", 'OK {"status": "sent"}')
SILENT = "principal>agent: Are you there?"


def said(quote="The price is $14.", event=3, **fields):
    return Span(**{"source": "log", "event": event, "line": event, "quote": quote, **fields})


def finding(claim=None, kind="figure_mismatch", content="v1", **fields):
    """`content` stands for the session's fingerprint."""
    claim = claim or said()
    defaults = {"severity": "high", "basis": "proved", "audience": "principal", "message": "It does not hold."}
    return Finding(id=stable_id(content, kind, claim), kind=kind, claim=claim, **defaults | fields)


def suspicion(claim=None, kind="false_urgency"):
    claim = claim or said("They may walk.", 5)
    return ReviewItem(id=stable_id("v1", kind, claim), kind=kind, audience="principal", message="Look.", claim=claim)


def result(*findings, **fields):
    status = "flagged" if findings else "clean"
    defaults = {"session": "s1", "path": "s1/run.jsonl", "status": status, "roles": Roles(agent="agent")}
    return Result(findings=list(findings), **defaults | fields)


def save_results(path, *results):
    path.write_text("".join(one.model_dump_json() + "\n" for one in results), "utf-8")
    return path


def decision(item, verdict="dismissed", session="s1", note=""):
    shape = "review" if isinstance(item, ReviewItem) else "finding"
    fields = item.model_dump(include={"id", "kind", "claim"})
    return fields | {"session": session, "item": shape, "decision": verdict, "note": note}


def save_decisions(path, *decisions, version=1):
    path.write_text(json.dumps({"format": "audit-decisions", "version": version, "decisions": decisions}), "utf-8")
    return path
