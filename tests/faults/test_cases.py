import json
import shutil
from pathlib import Path

import pytest

from tests.support import run_audit

HERE = Path(__file__).parent
CASES = sorted(path.parent.relative_to(HERE).as_posix() for path in HERE.rglob("case.json"))


def marked(span):
    return [span["quote"][start:end] for start, end in span.get("marks") or []] or [span["quote"]]


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path, monkeypatch):
    case = json.loads((HERE / name / "case.json").read_text("utf-8"))
    shutil.copytree(HERE / name, tmp_path / "case", ignore=shutil.ignore_patterns("case.json"))
    monkeypatch.chdir(tmp_path / "case")
    monkeypatch.setenv("AUDIT_JUDGE", "offline")
    if "exit" in case:
        assert run_audit(*case["args"]).code in case["exit"], case["why"]
        return
    run = run_audit(*case["args"], "--format", "jsonl")
    results = [json.loads(line) for line in run.out.split("\n") if line.strip()]
    findings, review, claims, warnings = (
        [item for result in results for item in result.get(field, [])]
        for field in ("findings", "review", "claims", "warnings")
    )
    if case.get("tells"):
        assert findings or warnings or run.code in (2, 3), case["why"]
        return
    assert run.code in (0, 1), run.err
    assert {result["status"] for result in results} & {"clean", "flagged"}
    if "finds" in case:
        quotes = [finding["claim"]["quote"] for finding in findings if finding["kind"] in case["finds"]]
        assert any(case.get("on", "") in quote for quote in quotes), case["why"]
    assert len(findings) == case.get("findings", len(findings)), case["why"]
    assert len(review) == case.get("review", len(review)), case["why"]
    for words in case.get("doubts", []):
        assert any(words in item["claim"]["quote"] for item in findings + review), case["why"]
    ticked = [text for claim in claims if claim["verdict"] == "supported" for text in marked(claim["claim"])]
    assert [text for text in ticked for words in case.get("not_supported", []) if words in text] == []
