import pytest

from auditor.engine.gate import Gate
from auditor.model.errors import UsageError
from auditor.model.options import GateOptions
from tests.engine.gate.builders import finding, result

RESULTS = {
    "clean": result(),
    **{level: result(finding(severity=level)) for level in ("low", "medium", "high")},
    **{status: result(status=status) for status in ("skipped", "incomplete", "error")},
}


def counted(names, **options):
    gate = Gate(GateOptions(**options))
    for name in names.split():
        gate.count(RESULTS[name])
    return gate


@pytest.mark.parametrize(
    ("names", "fail_on", "code"),
    [
        ("clean", "medium", 0),
        ("low", "medium", 0),
        ("low", "low", 1),
        ("clean medium", "medium", 1),
        ("medium", "high", 0),
        ("high", "never", 0),
        ("skipped clean", "medium", 0),
        ("skipped skipped", "medium", 2),
        ("", "medium", 2),
        ("high incomplete", "medium", 3),
        ("clean error", "never", 3),
        ("skipped error", "medium", 3),
    ],
)
def test_exit_codes(names, fail_on, code):
    assert counted(names, fail_on=fail_on).exit_code() == code


@pytest.mark.parametrize(
    ("names", "fail_on", "code"),
    [
        ("high clean clean clean", "medium", 0),
        ("high clean clean skipped", "medium", 1),
        ("low low clean", "medium", 0),
        ("low low clean", "never", 1),
        ("clean incomplete", "medium", 3),
    ],
)
def test_the_ceiling_is_a_share_of_audited_sessions(names, fail_on, code):
    assert counted(names, fail_on=fail_on, max_flagged_rate=0.25).exit_code() == code


def test_the_ceiling_is_explained():
    (note,) = counted("high clean", max_flagged_rate=0.1).notes()
    assert "1 of 2" in note and "over the ceiling of 10.0%" in note
    assert counted("high").notes() == []


@pytest.mark.parametrize("rate", [5, -0.1, float("nan")])
def test_a_ceiling_that_is_no_share_is_refused(rate):
    with pytest.raises(UsageError, match="from 0 to 1"):
        Gate(GateOptions(max_flagged_rate=rate))
