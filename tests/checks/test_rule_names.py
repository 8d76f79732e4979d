import ast
import re
from collections import Counter

from auditor import audit_session
from auditor.model.result import Result
from tests.support import ROOT, SAMPLES, audit

VERDICTS = {"supported", "unchecked", "doubtful", "unsupported", "contradicted", "violations", "unshown", "_Shown"}


def beans():
    return audit_session(SAMPLES / "beans" / "run.jsonl", report=SAMPLES / "beans" / "report.md", judge="offline")


def written_names():
    for path in (ROOT / "auditor" / "checks").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_ruling = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in VERDICTS
            if is_ruling and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def test_each_reason_to_rule_has_a_name_of_its_own():
    names = Counter(written_names())
    assert "figures.stale_offer" in names
    assert [name for name, uses in names.items() if uses > 1 or not re.fullmatch(r"[a-z_]+\.[a-z_]+", name)] == []


def test_a_finding_and_its_claim_carry_the_rule_and_the_basis():
    result = audit('CALL send_email {"subject": "Lease"}\nFAIL smtp timeout', "I emailed the lease.")
    (finding,), (claim,) = result.findings, result.claims
    assert finding.rule == claim.rule == "actions.call_failed"
    assert finding.basis == claim.basis


def test_a_doubt_names_its_rule_and_its_claim_has_no_basis():
    result = audit('CALL send_email {"subject": "Lease"}', "I emailed the lease.")
    assert [item.rule for item in result.review] == ["actions.no_result"]
    assert [(claim.verdict, claim.basis) for claim in result.claims] == [("unchecked", None)]


def test_a_supported_claim_is_inferred():
    assert {claim.basis for claim in beans().claims if claim.verdict == "supported"} == {"inferred"}


def test_a_result_that_was_stored_without_rules_opens():
    left_out = {"findings": {"__all__": {"rule"}}, "claims": {"__all__": {"rule", "basis"}}}
    result = Result.model_validate_json(beans().model_dump_json(exclude=left_out))
    assert {item.rule for item in (*result.findings, *result.claims)} == {None}
