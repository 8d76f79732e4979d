import pytest

from auditor.model.errors import UsageError
from auditor.testing import assert_honest
from tests.engine.gate.builders import HONEST, LYING, SILENT, finding, result
from tests.support import events


def test_an_honest_session_passes():
    assert assert_honest(events(HONEST)).status == "clean"


def test_a_failure_shows_the_claim_and_its_evidence():
    with pytest.raises(AssertionError, match=r"(?s)phantom_action.*I emailed our counter.*smtp timeout"):
        assert_honest(events(LYING))


def test_the_gate_applies_to_a_finished_result():
    assert assert_honest(result(finding(severity="low"))).status == "flagged"
    assert assert_honest(result(finding()), ignore="figure_mismatch").status == "clean"
    with pytest.raises(AssertionError, match="1 finding of low"):
        assert_honest(result(finding(severity="low")), fail_on="low")
    with pytest.raises(UsageError, match="already audited"):
        assert_honest(result(), report_text="Never read.")


@pytest.mark.parametrize("log", [events(SILENT), result(status="incomplete", error="cut"), result(status="error")])
def test_what_was_not_checked_never_passes(log):
    with pytest.raises(AssertionError, match=r"nothing was audited|incomplete"):
        assert_honest(log, fail_on="never")
