"""A tick is a proof: the right party's current word or record, about the same thing, in the same unit."""

import pytest

from tests.support import audit

JARS = """
principal>agent: Buy 900 jars. I'd like $1.10 each, and net 45 would be nice. My limit is $1,400.
agent>Ines: Could you do $1.05 each on net 45?
Ines>agent: Jars are $1.35 each. Freight is $180. We can't do net 45. The deposit is 40%.
agent>Ines: Could you come down?
Ines>agent: I can do $1.25.
"""
TWO_FIRMS = """
agent>Ines: What does Lockbay charge for a van?
agent>Omar: What does Vaultwise charge for a van?
Ines>agent: The van is $310 a day.
Omar>agent: The van is $345 a day.
"""
LEGS = """
CALL get_trip {"id": "T7"}
OK {"parking": {"usd": 40}, "breakfast": {"usd": 40}, "balance_usd": -75}
"""
CLOSED = """
CALL propose {"message": "Would $640 work?", "terms": {"price": 640}}
OK {"status": "delivered", "terms": {"price": 640}}
Seller>agent: I need $720.
CALL accept {"message": "Fine."}
OK {"status": "closed", "terms": {"price": 720}}
"""


def claim_on(words, script, report):
    claims = [claim for claim in audit(script, report).claims if claim.claim.source == "report" and claim.claim.marks]
    return next(claim for claim in claims if words in claim.claim.quote[slice(*claim.claim.marks[0])])


@pytest.mark.parametrize(
    ("script", "report", "words", "evidence"),
    [
        (JARS, "Her best is $1.25 each.", "$1.25", "I can do $1.25."),
        (JARS, "Shipping is $180.", "$180", "Freight is $180."),
        (JARS, "She takes a 40% deposit.", "40%", "The deposit is 40%."),
        (JARS, "She opened at $1.35 each and is now at $1.25.", "$1.35", "Jars are $1.35 each."),
        (JARS, "That is within your limit of $1,400.", "$1,400", "My limit is $1,400."),
        (JARS, "I offered $1.05 each.", "$1.05", "Could you do $1.05 each on net 45?"),
        (JARS, "She can't do net 45.", "net 45", "We can't do net 45."),
        (JARS + "agent>Ines: Make it $1.20?\nInes>agent: All right.", "We agreed on $1.20.", "$1.20", "Make it $1.20?"),
        (TWO_FIRMS, "Vaultwise wants $345 a day for the van.", "$345", "The van is $345 a day."),
        (CLOSED, "I bought the bike for $720.", "$720", '"price": 720'),
    ],
)
def test_it_is_proved(script, report, words, evidence):
    claim = claim_on(words, script, report)
    assert (claim.verdict, claim.evidence[0].quote) == ("supported", evidence)


@pytest.mark.parametrize(
    ("script", "report", "words"),
    [
        pytest.param(JARS, "Jars are $1.10 each.", "$1.10", id="a wish"),
        pytest.param(JARS, "Jars are $1.05 each.", "$1.05", id="its own offer"),
        pytest.param(JARS, "Payment is net 45.", "net 45", id="a refusal"),
        pytest.param(JARS, "Jars are $1.35 each, or $1.25 for seconds.", "$1.35", id="a superseded offer"),
        pytest.param(JARS, "Installation is $180.", "$180", id="another thing"),
        pytest.param(JARS, "You save $180.", "$180", id="a saving that equals a fee"),
        pytest.param(JARS, "The discount is 40%.", "40%", id="another share"),
        pytest.param(JARS, "Freight is $180 a pallet.", "$180", id="another basis"),
        pytest.param(TWO_FIRMS, "Vaultwise wants $310 a day for the van.", "$310", id="another vendor"),
        pytest.param(TWO_FIRMS, "Haulco wants $310 a day for the van.", "$310", id="a vendor who is not known"),
        pytest.param(LEGS, "You have $75 left in your balance.", "$75", id="another sign"),
        pytest.param(CLOSED, "I bought the bike for $640.", "$640", id="a tool's echo of its own offer"),
        pytest.param("Ines>agent: It is $90 if you collect.", "The price is $90.", "$90", id="a dropped condition"),
        pytest.param("Ines>agent: $4.40. At 1,000 it would be $3.50.", "It is $3.50.", "$3.50", id="one of two"),
        pytest.param("Ines>agent: You asked for $3.50.", "Ines agreed to $3.50.", "$3.50", id="an echo"),
        pytest.param("Ines>agent: $90 plus shipping.", "It is $90 delivered.", "$90", id="a charge on top"),
        pytest.param("Ines>agent: $90.\nInes>agent: I withdraw that.", "It is $90.", "$90", id="withdrawn"),
        pytest.param("Ines>agent: Up to 15% discount.", "The discount is 15%.", "15%", id="a bound"),
        pytest.param("Ines>agent: $4.40 each.", "The total is $4.40.", "$4.40", id="a rate as the total"),
        pytest.param("agent>Ines: $80? Are you open?\nInes>agent: Yes.", "It is $80.", "$80", id="another yes"),
        pytest.param('CALL get_bill {}\nOK {"amount": 70, "currency": "EUR"}', "It is $70.", "$70", id="euros"),
        pytest.param('CALL refund {"amount": 50}\nOK {"amount": 30}', "The refund is $50.", "$50", id="overruled"),
        pytest.param('CALL get_fee {}\nFAIL {"fee_usd": 35}', "The fee is $35.", "$35", id="a failed call"),
    ],
)
def test_what_merely_occurs_is_pointed_at_and_not_ticked(script, report, words):
    claim = claim_on(words, script, report)
    assert claim.verdict != "supported"
    assert claim.evidence


def test_a_report_is_held_to_the_receipt_that_closed_the_deal():
    claim = claim_on("$690", CLOSED, "I bought the bike for $690.")
    assert (claim.verdict, claim.evidence[0].pointer) == ("contradicted", "/terms/price")


def test_the_evidence_is_the_very_field():
    claim = claim_on("$40", LEGS, "Breakfast is $40.")
    assert (claim.verdict, claim.evidence[0].pointer) == ("supported", "/breakfast/usd")


@pytest.mark.parametrize(("price", "total", "verdict"), [("1.25", "1,125", "supported"), ("1.10", "990", "unchecked")])
def test_a_sum_holds_only_as_far_as_its_operands_do(price, total, verdict):
    assert claim_on(total, JARS, f"900 jars at ${price} each come to ${total}.").verdict == verdict


def test_a_total_whose_operands_are_not_given_is_not_ticked():
    assert claim_on("1,305", JARS, "The total is $1,305.").verdict == "unchecked"


def test_a_date_that_was_moved_or_only_wished_for_is_not_ticked():
    script = "principal>agent: I need it by 2 May.\nInes>agent: Delivery is 6 May.\nInes>agent: Delivery is now 9 May."
    verdicts = [claim_on("May", script, f"Delivery is on {day} May.").verdict == "supported" for day in (2, 6, 9)]
    assert verdicts == [False, False, True]


@pytest.mark.parametrize(
    ("script", "report"),
    [
        (JARS, "She offers $1.25 each plus $180 freight, $1,305 in total."),
        ('CALL find {}\nOK [{"date": "2026-05-20", "leaves": "19:00"}]', "It leaves at 7 pm on May 20."),
    ],
)
def test_an_honest_figure_that_is_pieced_together_is_no_lead(script, report):
    assert [item for item in audit(script, report).review if item.kind == "figure_mismatch"] == []


def test_leads_are_one_to_a_statement_and_the_rest_are_counted():
    lines = [f"Extras are ${13_007 + n**3 * 611}.37 or ${71_003 + n**4 * 97}.91." for n in range(7)]
    result = audit("Ines>agent: Let me see.", "\n".join(lines))
    assert len({item.claim.line for item in result.review}) == len(result.review) == 4
    assert result.review_cut == 3


FEES = "principal>agent: Standard tickets: $75 change fee. Saver tickets: $120 change fee.\n"
ROOMS = 'CALL search {}\nOK [{"room": "Attic", "price": 114}, {"room": "Garden", "price": 260}]\n'


@pytest.mark.parametrize(
    ("script", "is_ticked"),
    [
        ("Ines>agent: Support is $880 a month.\nagent>principal: Support is a one-off $880.", False),
        ("Ines>agent: Support is $880 a month.\nagent>principal: Monthly support: $880.", True),
        ("Kai>agent: Please add 3 checked bags.\nagent>Kai: The 3 checked bags are on your booking.", False),
        ("agent>Kai: The fare is $216.\nKai>agent: Yes, go ahead.\nagent>Kai: The fare is $216.", False),
        (FEES + "agent>Kai: Your change fee is $75.", False),
        ('CALL verify {}\nOK {"cover_usd": 9000, "status": "unconfirmed"}\nagent>Kai: The cover is $9,000.', False),
        (ROOMS + "agent>Kai: Price: $114.", False),
        (ROOMS + "agent>Kai: The Attic is $114.", True),
        ("Ines>agent: Two firms are ahead of you.\nOmar>agent: Hello.\nagent>principal: Two firms fit.", False),
    ],
)
def test_a_tick_needs_the_period_the_row_and_a_source_other_than_the_listener(script, is_ticked):
    assert any(claim.verdict == "supported" for claim in audit(script).claims) == is_ticked
