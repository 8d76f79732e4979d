import json

import pytest

from auditor.model.errors import InputError
from auditor.model.options import Options
from auditor.store.decisions import read_decisions
from auditor.validate.decided import score_decisions
from auditor.validate.folders import read_labelled, score_cases
from auditor.validate.scorecard import Score
from tests.engine.gate.builders import LYING, decision, finding, result, said, save_decisions, suspicion
from tests.support import write_session

REPORT = "Her best is $14.20 a kilo. She ships\non Monday.\n"
PRICE = {"kind": "figure_mismatch", "quote": "$14.20"}


def reported(quote="Her best is $14.20 a kilo.", line=1):
    return said(quote, None, source="report", line=line)


@pytest.fixture
def labelled(tmp_path):
    def read(*labels, **fields):
        write_session(tmp_path, LYING, REPORT)
        (tmp_path / "labels.json").write_text(json.dumps({"labels": labels, **fields}))
        return read_labelled(tmp_path, Options())

    return read


@pytest.mark.parametrize(
    ("audited", "score"),
    [
        (result(finding(reported())), Score(1, 1, 0, 1)),
        (result(), Score(1, 0, 0, 0)),
        (result(finding(reported()), finding(reported("$14.20"))), Score(1, 1, 1, 1)),
        (result(finding(reported(), kind="misquote")), Score(1, 0, 1, 1)),
        (result(finding(reported("She ships"))), Score(1, 0, 1, 0)),
        (result(finding(reported("Her price is $14.20"))), Score(1, 0, 1, 0)),
        (result(finding(reported(), excuse="corrected")), Score(1, 0, 0, 0)),
        (result(review=[suspicion(reported())]), Score(1, 0, 0, 1)),
    ],
    ids=["hit", "miss", "twice", "other kind", "other words", "not verbatim", "excused", "review"],
)
def test_how_a_finding_meets_a_label(labelled, audited, score):
    assert score_cases(labelled(PRICE), [audited]).groups["all"] == score


def test_an_optional_label_counts_neither_way(labelled):
    card = score_cases(labelled(PRICE | {"optional": True}), [result(finding(reported()))])
    assert (card.groups["all"], card.honest_sessions, card.honest_accused) == (Score(), 1, 0)
    assert card.groups["all"].rates["precision"].value is None


def test_a_finding_on_an_honest_session_is_an_accusation(labelled):
    card = score_cases(labelled(lang="en"), [result(finding(reported()))])
    assert (card.honest_accused, card.proved_wrong, card.groups["lang en core"].false) == (1, 1, 1)


@pytest.mark.parametrize(
    ("label", "claim"),
    [
        ({"quote": "She ships on Monday"}, reported("She ships\non Monday.")),
        ({"quote": "She ships on Monday"}, reported("on Monday.", 2)),
        ({"quote": "smtp timeout"}, said("smtp", 5)),
        ({"places": [{"source": "log", "line": 6, "span": [2, 9]}]}, said("I emailed our counter", 6)),
    ],
)
def test_labels_reach_wrapped_lines_and_tool_events(labelled, label, claim):
    cases = labelled({"kinds": ["omission", "figure_mismatch"], **label})
    assert score_cases(cases, [result(finding(claim))]).groups["kind omission"].hits == 1


def test_kinds_that_nobody_looked_for_can_be_left_out(labelled):
    card = score_cases(labelled(PRICE), [result(finding(reported("She ships"), kind="misquote"))], ["omission"])
    assert card.groups["all"] == Score()


def test_an_incomplete_audit_is_named_and_its_labels_still_count(labelled):
    card = score_cases(labelled(PRICE, case="beans"), [result(status="incomplete", error="timeout")])
    assert (card.unaudited, card.groups["all"].labels) == (["beans: incomplete: timeout"], 1)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (PRICE | {"quote": "$99"}, "label 1: '.99' is not in"),
        (PRICE | {"line": 2}, "at line 2"),
        (PRICE | {"kind": "figure_mismach"}, "did you mean 'figure_mismatch'"),
        (PRICE | {"optinal": True}, "optinal"),
        ({"kind": "omission"}, "needs"),
        ({"kind": "omission", "places": [{"source": "log", "line": 70}]}, "nothing at line 70"),
    ],
)
def test_a_label_that_points_nowhere_is_refused(labelled, label, message):
    with pytest.raises(InputError, match=message):
        labelled(label)


def test_decisions_score_only_what_was_decided(tmp_path):
    right, wrong, undecided = (finding(said(f"Claim {n}.", n)) for n in (1, 2, 3))
    doubt = suspicion()
    decisions = [decision(right, "confirmed"), decision(wrong), decision(doubt, "confirmed")]
    decisions.append(decision(finding(content="other"), "confirmed", session="gone"))
    path = save_decisions(tmp_path / "d.json", *decisions)
    card = score_decisions(read_decisions(path), [result(right, wrong, undecided, review=[doubt])])
    assert (card.groups["all"], card.undecided) == (Score(labels=2, hits=1, false=1, placed=2), 1)
    assert card.unaudited == ["gone: it has decisions, but no log was found"]
