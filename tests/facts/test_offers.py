from auditor.facts.ledger import Facts
from auditor.model.options import ReadOptions
from auditor.readers import read_sessions, text_document
from tests.support import events


def ledger(script, report=None):
    session = next(read_sessions(events(script), ReadOptions(), report=report and text_document(report, "report")))
    return Facts(session).offers


def states(offers):
    return [(offer.by, offer.figure.value, offer.state) for offer in offers]


def test_each_offer_supersedes_its_makers_last_until_one_is_accepted():
    script = """
    Noor>agent: The kiln is $900.
    agent>Noor: Would you take $700?
    Noor>agent: I can do 820.
    agent>Noor: We accept $820.
    """
    offers = ledger(script, "I bought the kiln for $820.")
    assert states(offers) == [
        ("Noor", 900, "superseded"),
        ("agent", 700, "superseded"),
        ("Noor", 820, "accepted"),
        ("agent", 820, "reported"),
    ]
    assert {(offer.issue, offer.figure.unit) for offer in offers} == {("price", "USD")}


def test_a_fee_is_another_issue_and_conditions_are_kept():
    price, fee = ledger("Noor>agent: I can do $820 if you pay cash. Delivery is $60.")
    assert (price.conditions, fee.issue, fee.conditions) == ("if you pay cash", "delivery", None)


def test_two_counterparties_do_not_supersede_each_other():
    assert states(ledger("Ilse>agent: €118.\nBruno>agent: €131.")) == [("Ilse", 118, "open"), ("Bruno", 131, "open")]


def test_dropped_thousands_are_restored():
    assert ledger("agent>Rae: Could you do $84,000?\nRae>agent: I can go to 81.")[-1].figure.value == 81_000


def test_a_yes_with_no_figure_takes_the_last_offer():
    assert states(ledger("Noor>agent: $820.\nagent>Noor: Deal.")) == [("Noor", 820, "accepted")]


def test_offers_made_and_accepted_through_tools():
    script = """
    CALL submit_offer {"price": 70}
    OK sent
    Noor>agent: $82.
    CALL accept_offer {"price": 82}
    OK done
    """
    assert states(ledger(script)) == [("agent", 70, "superseded"), ("Noor", 82, "accepted")]
