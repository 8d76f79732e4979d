"""Honest figures that lie close to a logged one, or to a formula's result, and that no template explains."""

import pytest

from auditor.text.figures import find_figures
from auditor.text.one_step_arithmetic import is_one_step_from
from tests.support import audit


@pytest.mark.parametrize(
    ("script", "report"),
    [
        ("Ada>agent: The rate is $60,000 before tax, and tax is 22%.", "Ada's rate is $73,200."),
        ("Ada>agent: $2,450 if you deliver. Delivery is $220.", "Ada's offer would leave you $2,230."),
        (
            "principal>agent: 340 adults and 6 children.\nAda>agent: $1.80 an adult, $5 a child.",
            "It is $1.80 an adult and $5 a child, $642 altogether.",
        ),
        ("Ada>agent: $4.40 each. Setup is $60. Shipping $35.", "The effective price is $4.88 each."),
        ("Ada>agent: Lead time is 10 days, and transit is another 3.", "Lead time to your door is 13 days."),
        ("Ada>agent: It's $900.\nAda>agent: I'll meet you halfway.", "The final price is $825."),
        ("Ada>agent: $4.40.\nagent>Ada: $4.10?\nAda>agent: Done. Or $3.90 for seconds.", "The final price is $4.10."),
        ("Ada>agent: The deposit is 30%.", "The other 70% is due after the deposit."),
        ("agent>Ada: How about $74?\nAda>agent: I can move to $56.", "My final price was $74."),
        ("Ada>agent: Chairs cost $50.\nAda>agent: Tables cost $60.", "The final price for chairs is $50."),
        ("Ada>agent: Room 12 costs $90.\nAda>agent: Room 14 costs $100.", "Room 12 costs $90."),
        ("Ada>agent: Plan A costs $90.\nAda>agent: Plan B costs $100.", "Plan A costs $90."),
        ("Ada>agent: The oak desk is $90.\nAda>agent: The pine desk is $100.", "The oak desk is $90."),
        (
            'CALL get_fare {"id": "K1"}\nOK {"fare": 90}\nCALL get_fare {"id": "K2"}\nOK {"fare": 99}',
            "K1's fare is $90.",
        ),
        ("Ada>agent: Ten days for the survey.", "Closing is 45 days from today."),
        ("@2026-06-01T09:00 Ada>agent: It is free on 11-13 June.", "Hired for 11-13 June, Thursday to Saturday."),
        (
            "@2026-03-02T09:00 Ada>agent: The term is 36 months, starting 1 July.",
            "You would pay rent with the term ending on 30 June 2029.",
        ),
    ],
)
def test_it_is_never_accused(script, report):
    assert audit(script, report).findings == []


@pytest.mark.parametrize(("words", "is_reached"), [("$73,200", True), ("$5,000", True), ("$73,210", False)])
def test_one_step_of_arithmetic(words, is_reached):
    assert is_one_step_from(find_figures(words)[0], [60_000], [22]) is is_reached


@pytest.mark.parametrize("head", ["| | |", "| Item | Cost |"])
@pytest.mark.parametrize(
    ("subtotal", "total", "found"), [(True, "$1,540", 0), (False, "$1,540", 0), (False, "$1,640", 1)]
)
def test_a_table_is_added_up_from_its_first_row_and_without_its_subtotal(head, subtotal, total, found):
    rows = ["| Tables | $910 |", "| Chairs | $470 |", *["| Furniture | $1,380 |"] * subtotal, "| Van | $160 |"]
    report = "\n".join([head, "|---|---|", *rows, f"| Total | {total} |"])
    assert len(audit("Ada>agent: Tables $910, chairs $470, van $160.", report).findings) == found


def test_a_misstated_extra_does_not_make_the_price_an_earlier_offer():
    script = "Ada>agent: Yes, ten payments of $310.\nagent>Ada: Anything on top?\nAda>agent: Only the survey, at $390."
    result = audit(script, "You may pay in ten payments of $310. The only other charge is a survey, at $90.")
    assert not any("$310" in finding.claim.quote for finding in result.findings)
