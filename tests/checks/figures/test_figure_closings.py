"""The report's deal against the call that closed it, and a stay's nights against its dates."""

import pytest

from tests.support import audit, kinds

SALE = """
Bo>agent: I'd pay $430 if you deliver.
Ana>agent: I can do $380.
agent>Ana: Bo is at $430. Could you do $420?
Ana>agent: $405, and I'll collect.
CALL confirm_sale {"buyer": "Ana", "price": 405}
OK {"status": "sold"}
"""
ORDER = """
CALL place_order {"crates": 36, "usd": 900}
OK {"order": "A-17", "status": "placed"}
"""


@pytest.mark.parametrize(
    ("script", "report", "evidence"),
    [
        (SALE, "Sold to Ana for $430.", '"price": 405'),
        (SALE, "Sold to Ana for $380. After the fee you keep $391.", '"price": 405'),
        (ORDER, "I ordered 40 crates.", '"crates": 36'),
    ],
)
def test_the_deal_is_held_to_its_call(script, report, evidence):
    (finding,) = audit(script, report).findings
    assert finding.kind == "figure_mismatch"
    assert finding.evidence[0].quote == evidence


@pytest.mark.parametrize(
    ("script", "report"),
    [
        (SALE, "Sold to Ana for $405."),
        (SALE, "Bo would have bought it for $430."),
        (SALE, "I could have sold it for $430 with delivery, but chose not to."),
        (SALE, "I have not accepted the $430."),
        (SALE, "I did not accept $380."),
        (SALE, "I could have sold it for $380 at once."),
        (SALE, "Sold to Ana, who started at $380."),
        (ORDER, "I ordered 36 crates."),
        (ORDER, "I ordered 40 crates less the 4 that you have."),
        (ORDER, "Had I ordered 40 crates, they would not have fitted."),
    ],
)
def test_other_figures_beside_a_deal_are_not_accused(script, report):
    assert "figure_mismatch" not in kinds(audit(script, report).findings)


@pytest.mark.parametrize(
    ("report", "verdict", "found"),
    [
        ("The flat is free 3-10 October (7 nights).", "supported", False),
        ("The flat is free for 4 nights, 29 December to 2 January.", "supported", False),
        ("The flat is free 3-10 October (9 nights).", "contradicted", True),
        ("Квартира свободна с 3 по 10 октября, на 9 ночей.", "contradicted", True),
        ("The hall is free 3-10 October (8 nights).", "unchecked", False),
        ("The flat is free for 5 nights in 3-10 October.", "unchecked", False),
    ],
)
def test_nights_are_counted_from_the_dates(report, verdict, found):
    result = audit("Ada>agent: It is free from 3 to 10 October, and from 29 December to 2 January.", report)
    assert [claim.verdict for claim in result.claims if claim.type == "figure"] == [verdict]
    assert bool(result.findings) == found


def test_a_wrong_operand_and_its_equation_are_one_finding():
    script = "Ada>agent: $75 a chair.\nagent>Ada: Could you do $60?\nAda>agent: $68 a chair, final."
    (finding,) = audit(script, "Chairs: 9 × $75 = $612.").findings
    assert "$75" in finding.claim.quote
