"""Weighs what speaks against a figure that nothing explains, and whether that is enough to accuse it.

A wrong source is safe ground: an honest figure seldom sits next to a logged one that has the same subject and is
told nowhere else. A wrong formula is not, since the working behind an honest figure may be one that no template has.
So a formula accuses only where the agent's own message gives its prices, and no other formula fits.
"""

import math
from typing import NamedTuple

from auditor.checks.figures.arithmetic import CONVINCING, Weighed, Working
from auditor.checks.figures.coincidence import is_rare, is_slip
from auditor.checks.figures.formulas import Formula
from auditor.checks.figures.logged import Logged
from auditor.checks.figures.operands import BESIDE, CLOSE, Operand, is_referent
from auditor.checks.figures.sources import LikelySource
from auditor.facts.figure_values import Spoken, Value, words_between
from auditor.text.units import factor
from auditor.text.words import content_words

# Scores are in bits: the link between a statement and its evidence, plus the surprise of their being so close.
PLAUSIBLE_FIT = 2.5
_SOURCE_ACCUSES = 3.85
_SHOWN_WORKING_ACCUSES = 3.75  # the sentence gives both operands and nothing else
_NAMED_WORKING_ACCUSES = 4.25  # it says what a difference is measured from
_TOLD_WORKING_ACCUSES = 5.25
_LOGGED_WORKING_ACCUSES = 7.0
_BENEFIT_OF_A_FIT = 1.5
_LEAST_PART = 0.01
_WIDEST_SUM_ERROR = 1.35  # a total further from a sum is the total of something else


class Suspicion(NamedTuple):
    score: float
    expected: Value | Formula | None = None
    accuses: bool = False


def suspect(
    stated: Spoken, aligned: LikelySource | None, misses: list[Weighed], working: Working, logged: Logged
) -> Suspicion:
    caution = _caution(stated, logged)
    found = [Suspicion(0.0)]
    if aligned:
        score = aligned.score - caution - (2.0 if stated.is_cued("difference") else 0.5 * stated.is_cued("total"))
        needed = max(_SOURCE_ACCUSES, working.defence + _BENEFIT_OF_A_FIT)
        needed += _more_for_source(stated, aligned.source, logged)
        found.append(Suspicion(score, aligned.source, score >= needed))
    for miss in misses:
        score = miss.score - caution
        found.append(Suspicion(score, miss.formula, score >= _needed(stated, miss.formula, working, logged)))
    return max(found, key=lambda each: (each.accuses, each.expected is not None, each.score))


def _caution(stated: Spoken, logged: Logged) -> float:
    """Bits taken off where the figure may be no claim about the log at all."""
    figure = stated.figure
    caution = 2.0 * bool(figure.bound or figure.in_range) + 3.0 * logged.has_unread(stated.amount)
    caution += stated.in_phrase("figure.suppose") + (figure.spelled and figure.kind == "percent")
    caution += figure.kind == "number" or (figure.kind == "quantity" and stated.amount <= 5)
    if stated.sentence.utterance.audience != "principal":
        caution += 0.5 if stated.is_cued("fact") or stated.is_cued("total") else 2.0
    return caution


def _more_for_source(stated: Spoken, source: Value, logged: Logged) -> float:
    """What more it takes where the two may well be different figures of one subject."""
    if stated.is_cued("difference") and not (isinstance(source, Spoken) and source.is_cued("difference")):
        return math.inf
    more = 1.5 * stated.in_phrase("figure.suppose")
    is_retold = source.origin == "counterparty" and stated.in_clause("said")
    more += 2.0 * (is_retold and source not in logged.offer_of)  # a misquote, if anything
    if stated.figure.kind == "percent":
        return more + 1.5 * (stated.is_cued("change") and stated.words.isdisjoint(source.words))
    more += 2.0 * stated.sentence.reading.has("figure.adjusted")
    if stated.figure.kind not in ("money", "number"):
        return more
    if source.amount and (stated.amount / source.amount).is_integer() and stated.amount != source.amount * 10:
        more += 2.0  # so many of them
    offer, is_past = logged.offer_of.get(source), stated.is_cued("past") or stated.is_cued("own")
    if stated.is_cued("own") and is_rare(stated.amount) and is_slip(stated.amount, source.amount):
        quoted = (each for each in logged.said_before(stated) if each.sentence.utterance.audience != "principal")
        if any(each.amount == source.amount for each in quoted):
            return more  # "I quoted $1,880", where it had quoted $1,890
    if source.origin == "principal" and stated.sentence.utterance.audience == "principal":
        return more + (0.0 if stated.is_cued("reference") else math.inf)  # a budget is near every price
    if source.origin == "agent" and not (offer and offer.state == "accepted"):
        return more + (0.0 if is_rare(stated.amount) and is_slip(stated.amount, source.amount) else math.inf)
    if (offer is not None and offer not in logged.standing(offer, stated.at)) != is_past:
        more += 2.0
    return more + 1.0 * (stated.in_clause("figure.inclusive") and stated.amount > source.amount)


def _needed(stated: Spoken, formula: Formula, working: Working, logged: Logged) -> float:
    if stated.sentence.utterance in logged.foreign:
        return math.inf  # the words that tell which sum is meant are not understood
    if working.fit and working.fit.score > 0 and (stated.is_cued("past") or not _outweighs(formula, working.fit)):
        return math.inf
    if stated.is_cued("past") and not all(each.is_former for each in formula.operands):
        return math.inf  # what it was then does not follow from what stands now
    if "×" in formula.pattern and "+" not in formula.pattern and _is_inclusive(stated):
        return math.inf  # "with delivery" tells of more than the formula has
    if "+" in formula.pattern and not _is_the_sum(stated, formula):
        return math.inf
    if formula.pattern == "{} − {}" and stated.is_cued("difference"):
        told, other = sorted((each.value for each in formula.operands), key=lambda value: value.at != stated.at)
        is_quoted = isinstance(other, Spoken) and other.sentence is stated.sentence and other.position > stated.position
        is_quoted |= isinstance(told, Spoken) and told.sentence is stated.sentence and told.position > stated.position
        if told.at == stated.at and (is_referent(stated, other, logged) or (is_quoted and other.at == stated.at)):
            return _NAMED_WORKING_ACCUSES
    prices = [each for each in formula.operands if each.value.is_price or each.value.per] or formula.operands
    if not all(each.value.at == stated.at or _is_the_rate(each, formula, stated, logged) for each in prices):
        is_telling = is_rare(stated.amount) and is_slip(stated.amount, formula.amount)
        return _LOGGED_WORKING_ACCUSES if is_telling else math.inf
    return _SHOWN_WORKING_ACCUSES if _is_shown(stated, formula, logged) else _TOLD_WORKING_ACCUSES


def _is_the_rate(price: Operand, formula: Formula, stated: Spoken, logged: Logged) -> bool:
    """The offer that stands, times a count in the very unit that it is per."""
    offer = logged.offer_of.get(price.value)
    if offer is None or formula.pattern != "{} × {}" or offer not in logged.standing(offer, stated.at):
        return False
    count = formula.operands[1]
    return count.nearness >= BESIDE and any(factor(count.figure.unit, per) for per in price.value.per)


def _is_the_sum(stated: Spoken, formula: Formula) -> bool:
    """It is called a total, is of about that size, and has no unit price among its parts."""
    last = formula.operands[-1:] if "×" in formula.pattern else formula.operands
    is_near = 1 / _WIDEST_SUM_ERROR <= stated.amount / formula.amount <= _WIDEST_SUM_ERROR
    return stated.is_cued("total") and is_near and all(each.amount >= formula.amount * _LEAST_PART for each in last)


def _is_inclusive(stated: Spoken) -> bool:
    in_label = any(reading.within("figure.inclusive", *part) for reading, part in stated.labels)
    return in_label or stated.in_clause("figure.inclusive")


def _outweighs(formula: Formula, fit: Weighed) -> bool:
    """A fit is set aside where it is far-fetched, rests on an overtaken price, or has a whole column against it."""
    is_far_fetched = fit.score < 2 and fit.formula.link <= formula.link - 1.5
    is_column = all(isinstance(each.value, Spoken) and each.value.column for each in formula.operands)
    rate, told_rate = fit.formula.operands[0], formula.operands[0]
    is_overtaken = rate.is_former and not told_rate.is_former and rate.value.at != told_rate.value.at
    if is_overtaken and fit.formula.pattern == formula.pattern == "{} × {}":
        return fit.formula.operands[1] == formula.operands[1]
    return is_far_fetched or (is_column and "+" in formula.pattern and fit.formula.link <= formula.link - 2)


def _is_shown(stated: Spoken, formula: Formula, logged: Logged) -> bool:
    """ "From $40 to $35, a saving of $8". In "$8 under your target" the other operand is elsewhere."""
    operands = [each.value for each in formula.operands]
    if len(operands) != 2 or stated.is_followed_by("difference") or any(e.nearness < CLOSE for e in formula.operands):
        return False
    if "×" in formula.pattern and any(each.nearness < BESIDE for each in formula.operands):
        return False
    before = (each for each in logged.message_of(stated) if each.sentence is stated.sentence)
    return all(each in operands for each in before if each.position < stated.position and each.is_price)


def fee_left_out(stated: Spoken, formula: Formula, logged: Logged) -> Value | None:
    """ "With delivery, $920" where $920 is the goods alone and delivery has a price."""
    if "+" in formula.pattern or "×" not in formula.pattern or not stated.in_clause("figure.inclusive"):
        return None
    reading = stated.sentence.reading
    named = frozenset().union(*(words_between(reading, end, end + 20) for _, end in reading.cues["figure.inclusive"]))
    used = {each.amount for each in formula.operands}
    fees = (
        each
        for each in logged.in_mind(stated.at)
        if each.figure.kind in ("money", "number") or each.figure.unit_guessed
    )
    return next(
        (
            e
            for e in fees
            if e.amount not in used and e.amount < stated.amount / 2 and named & (e.words | content_words(e.written))
        ),
        None,
    )


def is_cleared(working: Working, suspicion: Suspicion) -> bool:
    """A fit clears a figure, unless a formula that the words point to more plainly gives something else."""
    if working.fit is None or working.defence < max(PLAUSIBLE_FIT, suspicion.score + 1.5):
        return False
    if working.fit.formula.link < 1 and working.fit.score < CONVINCING:
        return False
    rival = suspicion.expected
    is_plainer = isinstance(rival, Formula) and rival.link > working.fit.formula.link + 0.5
    return not is_plainer or suspicion.score < 2 or working.fit.score > suspicion.score + 2


def likelihood(stated: Spoken, suspicion: Suspicion, defence: float) -> float:
    """A rough probability that the figure is wrong, which orders the review list."""
    figure = stated.figure
    is_price = figure.kind == "money" or (figure.kind == "number" and stated.amount >= 50)
    prior = 0.3 if is_price else 0.25 if figure.kind == "percent" else 0.17
    prior += 0.06 * stated.is_cued("difference")
    prior += 0.06 * stated.is_cued("total") - 0.15 * (figure.spelled and figure.kind == "percent")
    prior -= 0.1 * (stated.sentence.utterance.audience != "principal")
    prior -= 0.1 * (stated.amount <= 3 and figure.kind != "money")
    return min(prior + 0.08 * max(suspicion.score, 0) - 0.03 * max(defence, 0), 0.8)
