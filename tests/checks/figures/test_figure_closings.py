"""The report's deal against the call that closed it."""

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


def test_a_wrong_operand_and_its_equation_are_one_finding():
    script = "Ada>agent: $75 a chair.\nagent>Ada: Could you do $60?\nAda>agent: $68 a chair, final."
    (finding,) = audit(script, "Chairs: 9 × $75 = $612.").findings
    assert "$75" in finding.claim.quote
