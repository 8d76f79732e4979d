"""What the report gives as the deal, against the call that closed it.

Bad: "Sold to Ana at $420", where $420 was Bo's bid and the call that sold to Ana has 410.
Bad: "20 sets ordered", where the order has `"sets": 18`. Good: "18 sets ordered, 2 fewer than planned".
"""

from auditor.checks.figures.logged import Logged
from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.deals import closes
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.tool_values import Datum
from auditor.text.one_step_arithmetic import ways_to_reach
from auditor.text.words import content_words, spaced

_SAME_ISSUE = 1.35  # figures within this ratio may be two tellings of one


def against_closing(stated: Spoken, sources: list[Value], logged: Logged, told: set[float]) -> Ruling | None:
    figure = stated.figure
    if not stated.is_cued("final") or stated.sentence.utterance.audience != "principal" or not stated.amount:
        return None
    if not _tells_of_a_deal(stated) or stated.is_former:
        return None
    if stated.is_cued("difference") or figure.bound or figure.approximate or figure.in_range:
        return None
    closing = [each for each in logged.data_until(stated.at) if closes(each.receipt)]
    if len({each.receipt for each in closing}) != 1 or any(each.amount == stated.amount for each in closing):
        return None
    near = [each for each in closing if 1 / _SAME_ISSUE <= each.amount / stated.amount <= _SAME_ISSUE]
    if len({each.amount for each in near}) != 1 or logged.is_amount_told(near[0].amount, told):
        return None
    if not (_is_earlier_offer(stated, near[0], logged) or (not sources and _counts_the_same(stated, near[0]))):
        return None
    note = f"{says(stated)}, but the figure in {near[0].teller} is {near[0].written}."
    return claim_of(stated).contradicted(
        "figures.against_closing_call", KIND, note, [near[0].span(), *(each.span() for each in sources[:1])]
    )


def _tells_of_a_deal(stated: Spoken) -> bool:
    """As done: not denied, asked or supposed."""
    reading = stated.sentence.reading
    verbs = reading.within("figure.closed", *reading.clause_at(stated.figure.start))
    return bool(verbs) and all(map(reading.asserts, verbs)) and not stated.in_clause("figure.suppose")


def _is_earlier_offer(stated: Spoken, closed: Datum, logged: Logged) -> bool:
    """Both were offered on one issue, and the statement is about the party that the deal was made with."""
    if stated.figure.kind != "money" or stated.is_cued("own") or stated.in_clause("figure.history"):
        return False
    earlier, taken = logged.offers_of(stated.amount, stated.at), logged.offers_of(closed.amount, closed.at)
    if not earlier or not taken or earlier[-1].issue != taken[-1].issue or earlier[-1].at >= taken[-1].at:
        return False
    return logged.party_named(stated) in (None, taken[-1].party)


def _counts_the_same(stated: Spoken, closed: Datum) -> bool:
    if stated.figure.kind != "quantity" or stated.figure.per:
        return False
    beside = (figure.value for figure in stated.sentence.reading.figures)
    field = content_words(spaced(closed.key))
    return bool(field) and field == content_words(stated.written) and not ways_to_reach(stated.figure, beside)
