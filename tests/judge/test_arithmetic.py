"""A sum that the judge wrote is parsed and computed, never evaluated."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.judge.arithmetic import BadSum, compute


@pytest.mark.parametrize(
    ("written", "formula", "result"),
    [
        ("3 * $47 + $20 = $161", "3 × $47 + $20", "$161"),
        ("3x47=141", "3 × 47", "141"),
        ("$1,000 * (1 - 2.5%) = $975.00", "$1,000 × (1 − 2.5%)", "$975.00"),
        ("(50 - 40) / 50 = 20%", "(50 − 40) ÷ 50", "20%"),
        ("100 / 3 = 33.33", "100 ÷ 3", "33.33"),
        ("$20 - $50 = -$30", "$20 − $50", "−$30"),
        ("$0.70 + 5¢ = 75¢", "$0.70 + 5¢", "75¢"),
        ("2 guests × 1 250 ₽ = 2 500 ₽", "2 guests × 1 250 ₽", "2 500 ₽"),
        ("Rent: 900 sf * $20/sf / 12 = $1,500 a month", "900 sf × $20/sf ÷ 12", "$1,500"),
        ("2 * (3 + 4) = 2 * 7 = 14 (both ways)", "2 × (3 + 4)", "14"),
        ("2028-03-01 - 2028-02-27 = 3 days", "2028-03-01 − 2028-02-27", "3 days"),
        ("2031-01-31 + 1 month = 2031-02-28", "2031-01-31 + 1 month", "2031-02-28"),
        ("2031-05-06 + 2 weeks - 1 = 2031-05-19", "2031-05-06 + 2 weeks − 1", "2031-05-19"),
        ("2031-05-07T09:00 - 2031-05-06T21:30 = 11.5 hours", "2031-05-07 09:00 − 2031-05-06 21:30", "11.5 hours"),
        ("14:10 - 13:25 = 45 minutes", "14:10 − 13:25", "45 minutes"),
    ],
)
def test_a_right_sum_is_shown_as_people_write_it(written, formula, result):
    done = compute(written)
    assert (done.formula, done.result.written) == (formula, result)


@pytest.mark.parametrize(
    "written",
    [
        "3 * $47 = $114",
        "100 / 3 = 33.4",
        "2 + 3 * 4 = 20",
        "$20 - $50 = $30",
        "2031-05-20 - 2031-05-06 = 13 days",
        "2031-02-30 + 1 = 2031-03-03",
        "2031-05-20 * 2 = 4",
        "47 = 47",
        "1 / 0 = 0",
        "2 ** 99999999 = 1",
        "(1 + 2 = 3",
        "3 * 47",
        "__import__('os').getpid() + 1 = 2",
        "(" * 300 + "1 + 1" + ")" * 300 + " = 2",
    ],
)
def test_anything_else_is_refused(written):
    with pytest.raises(BadSum):
        compute(written)


PIECES = ["7", "$1,200.5", "9" * 40, "3%", "2031-05-06", "9999-12-31", "09:30", "2 years", "-", "+", "*", "/", "(", ")"]


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(PIECES))
def test_no_sum_raises_anything_but_its_own_error(left, right):
    try:
        assert compute(f"{' '.join(left)} = {right}").result.written == right
    except BadSum as fault:
        assert str(fault)
