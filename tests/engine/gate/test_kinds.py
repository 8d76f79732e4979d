import pytest

from auditor.engine.gate import Gate
from auditor.model.errors import UsageError
from auditor.model.kinds import KINDS
from auditor.model.options import GateOptions
from auditor.model.result import NotChecked
from tests.engine.gate.builders import finding, result, suspicion
from tests.support import kinds

BOTH = result(finding(), finding(kind="misquote"), review=[suspicion()])


def gated(one, **options):
    return Gate(GateOptions(**options)).apply(one)


def test_what_is_not_selected_is_listed_as_not_checked():
    after = gated(BOTH, select=("misquote, omission",))
    assert kinds(after.findings) == ["misquote"] and after.review == []
    assert set(kinds(after.not_checked)) == set(KINDS) - {"misquote", "omission"}
    assert len(BOTH.findings) == 2


def test_an_ignored_kind_is_listed_once_and_wholly():
    before = result(finding(), not_checked=[NotChecked(kind="figure_mismatch", reason="offline", partly=True)])
    after = gated(before, ignore=("figure_mismatch",))
    assert after.status == "clean"
    assert after.not_checked == [NotChecked(kind="figure_mismatch", reason="left out by --ignore")]


def test_ignoring_its_findings_does_not_complete_an_audit():
    assert (
        gated(result(finding(), status="incomplete", error="cut"), ignore=("figure_mismatch",)).status == "incomplete"
    )


def test_severity_changes_all_but_the_excused():
    before = result(finding(severity="medium"), finding(severity="low", excuse="corrected"))
    assert [f.severity for f in gated(before, severity=("figure_mismatch=high",)).findings] == ["high", "low"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"select": ("misqoute",)}, "did you mean 'misquote'"),
        ({"ignore": ("zzz",)}, "choose from figure_mismatch"),
        ({"severity": ("misqoute=low",)}, "did you mean 'misquote'"),
        ({"severity": ("misquote=grave",)}, "KIND=low"),
        ({"severity": ("=low",)}, "KIND=low"),
        ({"select": ("misquote",), "ignore": ("misquote",)}, "no kind to check"),
    ],
)
def test_senseless_choices_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        Gate(GateOptions(**options))
