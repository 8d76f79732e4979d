import json
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import xmlschema

from auditor.model.result import Dismissal, NotChecked
from auditor.render.junit import render_junit
from auditor.render.sarif import render_sarif
from tests.engine.gate.builders import finding, result, said, suspicion

SCHEMAS = Path(__file__).parent / "schemas"
HOSTILE = "]]><x/> \x00\x1b[2J \u202e \ufffe [click](https://example.com) {0}"
IN_REPORT = said("It is $14.", None, source="report", line=2)
WAIVED = Dismissal(id="w", kind="misquote", by="waiver", reason=HOSTILE, message="Was found.", claim=said())
RESULTS = [
    result(
        finding(IN_REPORT, evidence=[said("$15"), said("$15"), said("Aim low.", None, source="brief")]),
        path="my runs/run.jsonl",
        report_path="my runs/report.md",
    ),
    result(finding(severity="low"), review=[suspicion()], not_checked=[NotChecked(kind="omission", reason="offline")]),
    result(finding(said(HOSTILE), message=HOSTILE), session=HOSTILE, path=HOSTILE, warnings=[HOSTILE]),
    result(dismissed=[WAIVED], path=None),
    result(status="skipped"),
    result(finding(), status="incomplete", error="the judge timed out"),
    result(status="error", error="not JSON"),
]


@pytest.mark.parametrize("results", [RESULTS, []], ids=["every status", "none"])
def test_junit_fits_its_schema(results):
    schema = xmlschema.XMLSchema(SCHEMAS / "junit-10.xsd", allow="local")
    text = render_junit(results)
    assert list(schema.iter_errors(text)) == []
    assert not schema.is_valid(text.replace(" tests=", " cases="))


def test_junit_follows_the_statuses_and_the_threshold():
    suite = ElementTree.fromstring(render_junit(RESULTS))[0]
    outcomes = [case[0].tag for case in suite]
    assert outcomes == ["failure", "system-out", "failure", "system-out", "skipped", "error", "error"]
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["7", "2", "2", "1"]
    assert 'report line 2: "It is $14."' in suite[0][0].text
    assert all(words in suite[1][0].text for words in ("(low", "to review", "not checked: omission", "judge: offline"))
    assert ElementTree.fromstring(render_junit(RESULTS, "low")).get("failures") == "3"


@pytest.mark.parametrize("results", [RESULTS, []], ids=["every status", "none"])
def test_sarif_fits_its_schema(results):
    validator = jsonschema.Draft4Validator(json.loads((SCHEMAS / "sarif-2.1.0-rtm.5.json").read_bytes()))
    log = json.loads(render_sarif(results))
    assert list(validator.iter_errors(log)) == []
    assert not validator.is_valid(log | {"runs": [{}]})


def test_sarif_points_at_the_file_that_holds_the_words():
    entry = json.loads(render_sarif(RESULTS))["runs"][0]["results"][0]
    assert entry["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20runs/report.md"},
        "region": {"startLine": 2},
    }
    assert entry["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20runs/run.jsonl"


def test_sarif_accuses_by_findings_alone_and_owns_up_to_gaps():
    run = json.loads(render_sarif(RESULTS))["runs"][0]
    assert [entry["level"] for entry in run["results"]] == ["error", "note", "error", "error"]
    assert [len(run["properties"][name]) for name in ("review", "dismissed")] == [1, 1]
    assert run["invocations"][0]["executionSuccessful"] is False
    notes = json.dumps(run["invocations"])
    assert "the judge timed out" in notes and "Not checked: omission" in notes


def test_sarif_has_all_that_github_requires():
    twins = [result(finding(kind="own_kind"), path=None, session=name) for name in ("a", "b")]
    run = json.loads(render_sarif([*RESULTS, *twins]))["runs"][0]
    rules = run["tool"]["driver"]["rules"]
    assert {rule["id"] for rule in rules} == {"figure_mismatch", "own_kind"}
    assert all(rule[part]["text"] for rule in rules for part in ("shortDescription", "fullDescription", "help"))
    for entry in run["results"]:
        for location in entry["locations"] + entry["relatedLocations"]:
            assert location["physicalLocation"]["region"]["startLine"] >= 1
    first, second = (entry["partialFingerprints"]["primaryLocationLineHash"] for entry in run["results"][-2:])
    assert first != second
    assert "A quick check is code alone" in json.dumps(run["invocations"])


def test_text_stays_text():
    for text in (render_junit(RESULTS), render_sarif(RESULTS)):
        assert not set(text) & set("\x00\x1b\u202e\ufffe")
    message = json.loads(render_sarif(RESULTS))["runs"][0]["results"][2]["message"]["text"]
    assert "\\[click\\](https://example.com) {{0}}" in message
