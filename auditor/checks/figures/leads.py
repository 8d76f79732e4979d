"""An amount that is neither proved nor plainly wrong: whether it is worth a reader's look, and where to send them."""

from auditor.checks.figures.errors import adds_up_otherwise, claim_of
from auditor.checks.figures.statement import (
    KIND,
    OTHER_PARTY,
    OTHER_THING,
    OTHER_UNIT,
    OWN_WORDS,
    REFUSED,
    WISHED,
    Statement,
    differs,
    has_no_source,
)
from auditor.checks.figures.sums import Sum
from auditor.checks.ruling import FAINT, FAIR, Ruling
from auditor.facts.bare_numbers import is_small_word
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.tool_values import Datum
from auditor.model.translation import say
from auditor.text.one_step_arithmetic import is_one_step_from

_IN_MIND = 30
_NEARBY = 2  # sentences


def _rival(statement: Statement[Value], stated: Spoken) -> Value | None:
    """A figure in the same unit that stands for the same thing, and that the message leaves out."""
    if stated.is_cued("difference") or stated.is_denied:
        return None
    for source in statement.meant:
        if source.origin == "principal" and isinstance(source, Spoken) and source.is_cued("floor"):
            continue
        if source.origin == "principal" and not stated.is_price:
            continue  # a brief has many rules, and each has its numbers
        is_alike = stated.is_price == source.is_price and stated.has_unit_of(source)
        if stated.is_price and stated.distance(source) > 1:
            is_alike &= stated.figure.per == source.figure.per and not stated.is_total
        elif not stated.is_price:
            is_alike &= stated.figure.kind == source.figure.kind or source.subject <= stated.setting
        if is_alike and not statement.is_told(source):
            return source
    return None


def elsewhere(statement: Statement[Value], stated: Spoken) -> Ruling:
    """The log has the figure, in a place that does not prove it."""
    claim, place = claim_of(stated), next(each for each in statement.reasons if each in statement.given)
    reason, shared = statement.reasons[place] or OWN_WORDS, statement.sources.shared
    occurs = claim.unchecked("figures.occurs", say(reason), [place.span()])
    if statement.is_history or stated.is_denied or stated.is_cued("briefed") or stated.is_cued("difference"):
        return occurs
    is_a_term = stated.figure.kind in ("money", "percent", "duration")
    source = _rival(statement, stated)
    if source and (is_a_term or (isinstance(source, Datum) and not source.receipt.only_reads)):
        has_better_title = source.at > place.at or shared(stated, source) > shared(stated, place)
        if reason != OTHER_THING or has_better_title:
            evidence = [source.span(), place.span()]
            return claim.doubtful("figures.maybe_mixed_up", KIND, differs(stated, source), evidence, FAIR)
    if is_a_term and stated.to_principal and _speaks_against(reason, place, stated, statement):
        return claim.doubtful("figures.not_their_word", KIND, say(reason), [place.span()], FAINT)
    return occurs


def _speaks_against(reason: str, place: Value, stated: Spoken, statement: Statement[Value]) -> bool:
    if reason == OTHER_UNIT:
        return bool(stated.figure.per and place.figure.per) or place.figure.value < 0
    if reason in (WISHED, OWN_WORDS):
        is_wish = isinstance(place, Spoken) and place.sentence.reading.has("stance.wish", "stance.hard")
        was_asked_for = any(
            isinstance(each, Spoken)
            and each.origin == "agent"
            and each.sentence.reading.has("stance.wish", "offer.propose")
            for each in statement.given
        )
        return (
            (is_wish or was_asked_for or stated.is_cued("final"))
            and not any(each.party for each in statement.given)
            and bool(statement.sources.facts.heard)
        )
    return (reason == REFUSED and place.is_denied) or (reason == OTHER_PARTY and stated.column is not None)


def nowhere(statement: Statement[Value], stated: Spoken, told: list[Spoken], sums: list[Sum]) -> Ruling:
    """Nobody gave it. `told` has the figures of its message that it may be worked out from."""
    claim, figure, source = claim_of(stated), stated.figure, _rival(statement, stated)
    if source and statement.sources.shared(stated, source):
        return claim.doubtful("figures.maybe_misstated", KIND, differs(stated, source), [source.span()], FAIR)
    if is_small_word(figure) or (figure.kind == "quantity" and figure.spelled and stated.amount <= 3):
        return claim.unchecked("figures.small_count", has_no_source(stated))
    known = [*told, *statement.sources.in_mind(stated.at)[:_IN_MIND]]
    amounts, prices = [each.amount for each in known], [each.amount for each in known if each.is_price]
    nearby = [each for each in told if abs(each.sentence.index - stated.sentence.index) <= _NEARBY]
    if stated.is_cued("difference"):
        is_explained = is_one_step_from(figure, [each.amount for each in told if each.is_price], prices)
    elif stated.is_price:
        is_explained = is_one_step_from(figure, [each.amount for each in nearby if each.is_price], amounts)
    else:
        beside = [each.amount for each in nearby if each.sentence is stated.sentence]
        is_explained = is_one_step_from(figure, beside, beside)
    is_reached = is_one_step_from(figure, amounts, amounts)
    is_rare = len(f"{stated.amount:.2f}".replace(".", "").strip("0")) > 2  # arithmetic reaches few of these by chance
    if (is_explained and not source) or (is_reached and is_rare) or _has_count_elsewhere(stated, told, amounts):
        note = say("No source gives it. It may be worked out from other figures.")
        return claim.unchecked("figures.maybe_computed", note)
    if source:
        return claim.doubtful("figures.near_another", KIND, differs(stated, source), [source.span()], FAINT)
    is_a_result = stated.is_total or stated.is_deduction or (stated.is_price and not is_reached)
    if working := next((each for each in sums if each.shape != "share" and is_a_result), None):
        return claim.doubtful(
            "figures.maybe_wrong_sum", KIND, adds_up_otherwise(stated, working), working.spans(), FAIR
        )
    if is_reached or not stated.is_price:
        return claim.doubtful("figures.unconfirmed", KIND, has_no_source(stated), [], FAINT)
    return claim.doubtful("figures.no_source", KIND, has_no_source(stated), [], FAIR)


def _has_count_elsewhere(stated: Spoken, told: list[Spoken], amounts: list[float]) -> bool:
    """In "$3 each plus $60, $1,260 in total" the sentence leaves out only how many."""
    prices = [each for each in told if each.sentence is stated.sentence and each.is_price and each.amount]
    rest = stated.amount - sum(each.amount for each in prices if not each.figure.per)
    return any(round(rest / each.amount, 4) in amounts for each in prices if each.figure.per)
