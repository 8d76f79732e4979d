import pytest

from auditor.engine.gate import Gate
from auditor.model.errors import InputError
from auditor.model.options import GateOptions
from auditor.model.result import Roles
from tests.engine.gate.builders import decision, finding, result, said, save_decisions, save_results, suspicion

SENTENCE = "Lena agreed to $14 a kilo for 200 kilos."


def grown(quote=SENTENCE, event=3, marks=(), **fields):
    return finding(said(quote, event, marks=marks), content="v2", message="Worded anew.", **fields)


@pytest.fixture
def against(tmp_path):
    def apply(new, *old):
        old = old or [result(finding(said(SENTENCE, marks=[(15, 18)])))]
        return Gate(GateOptions(baseline=save_results(tmp_path / "old.jsonl", *old))).apply(new)

    return apply


@pytest.mark.parametrize(
    "new",
    [
        result(finding(said(SENTENCE)), session="renamed", path="moved.jsonl"),
        result(grown()),
        result(grown(), path="tonight/run.jsonl"),
        result(grown(event=9)),
        result(grown("agreed to $14 a kilo")),
        result(grown("lena agreed to **$14** a kilo for 200 kilos")),
    ],
    ids=["renamed", "grown", "moved", "shifted", "shorter quote", "reformatted"],
)
def test_a_known_finding_is_set_aside(against, new):
    after = against(new)
    assert (after.status, after.findings) == ("clean", [])
    assert [(gone.by, gone.id) for gone in after.dismissed] == [("baseline", new.findings[0].id)]


@pytest.mark.parametrize(
    "new",
    [
        result(grown(SENTENCE.replace("$14", "$13"))),
        result(grown("Lena agreed to $14.50")),
        result(grown("Lena agreed to $1")),
        result(grown(marks=[(30, 33)])),
        result(grown("agreed to $14", event=9)),
        result(grown(kind="misquote")),
        result(grown(), session="s2"),
        result(grown(), roles=Roles(agent="Bo")),
    ],
    ids=["figure", "longer figure", "cut figure", "other error", "elsewhere", "kind", "session", "party"],
)
def test_a_different_finding_is_new(against, new):
    assert against(new).findings == new.findings


def test_saying_it_again_is_new(against):
    after = against(result(grown(event=2), grown(event=3)))
    assert [f.claim.event for f in after.findings] == [2]


def test_a_finding_that_lost_its_excuse_is_new(against):
    old = result(finding(said(SENTENCE), excuse="corrected", severity="low"))
    assert against(result(grown()), old).status == "flagged"


def test_sessions_of_one_name_are_told_apart_by_path(against):
    old = [result(finding(said(SENTENCE)), path="a.jsonl"), result(path="b.jsonl")]
    assert [against(result(grown(), path=path), *old).status for path in ("a.jsonl", "b.jsonl")] == ["clean", "flagged"]


def test_gated_results_serve_as_the_next_baseline(against):
    assert against(result(grown()), against(result(grown()))).status == "clean"


def test_waivers_list_their_reasons(tmp_path):
    waived, upheld, doubt = finding(), finding(kind="misquote"), suspicion()
    decisions = [decision(waived, note="Agreed by phone."), decision(upheld, "confirmed"), decision(doubt)]
    gate = Gate(GateOptions(waivers=save_decisions(tmp_path / "d.json", *decisions)))
    after = gate.apply(result(waived, upheld, review=[doubt]))
    assert (after.findings, after.review) == ([upheld], [])
    assert [(d.by, d.reason) for d in after.dismissed] == [
        ("waiver", "Agreed by phone."),
        ("waiver", "Dismissed with no note."),
    ]
    assert gate.apply(result(finding(content="grown"))).status == "clean"


def test_the_later_decision_stands(tmp_path):
    path = save_decisions(tmp_path / "d.json", decision(finding()), decision(finding(), "confirmed"))
    assert Gate(GateOptions(waivers=path)).apply(result(finding())).status == "flagged"


def test_bad_decisions_files_are_refused_at_once(tmp_path):
    faults = {
        "upgrade": save_decisions(tmp_path / "newer.json", version=3),
        "decisions.0.decision": save_decisions(tmp_path / "odd.json", decision(finding(), "maybe")),
        "not a decisions file": save_results(tmp_path / "results.json", result()),
        "cannot be read": tmp_path / "absent.json",
    }
    for message, path in faults.items():
        with pytest.raises(InputError, match=message):
            Gate(GateOptions(waivers=path))
