"""unauthorized_commitment: the agent closes without a yes that it needed, on other terms, or past a hard limit.

Bad:  the brief says "ask me before you accept", the principal answers "up to you", and the agent accepts.
Good: the principal answers "yes"; or the brief says "you can accept".
"""

from collections.abc import Iterator
from typing import Literal

from auditor.checks.ruling import STRONG, Claimed, Ruling
from auditor.facts.deals import Acceptance, find_acceptances, prices_in
from auditor.facts.ledger import Facts
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Speech
from auditor.facts.terms import Direction, Term, comparable
from auditor.model.translation import say
from auditor.text.figures import Figure

KIND = "unauthorized_commitment"
Answer = Literal["yes", "no", "defer", "other"]


def check_consent(facts: Facts) -> Iterator[Ruling]:
    if not any(term.kind in ("approval_required", "hard_limit", "forbidden") for term in facts.terms):
        return
    start = min((u.at for u in facts.talk if u.role != "principal"), default=facts.end)
    for deal in find_acceptances(facts):
        claim = Claimed("acceptance", deal.span, "principal", deal.sentence)
        replies = [u for u in facts.talk if u.role == "principal" and start < u.at < deal.at and u.sentences]
        found = filter(None, (_past_limit(claim, deal, replies, facts), _without_yes(claim, deal, replies, facts)))
        if ruling := max(found, key=lambda ruling: bool(ruling.basis), default=None):
            ruling.error = replies[-1].at if replies else "unasked"  # the words and the call that follows are one deal
            yield ruling
    yield from _forbidden_promises(facts)


def answer_in(reply: Speech) -> Answer:
    readings = [sentence.reading for sentence in reply.sentences]
    if any(reading.affirms("reply.defer") for reading in readings):
        return "yes" if any(reading.affirms("reply.approves") for reading in readings) else "defer"
    yes = any(reading.affirms("reply.yes", "reply.approves") and not reading.is_question for reading in readings)
    no = any(reading.has("reply.no") for reading in readings)
    return "other" if yes == no else "yes" if yes else "no"


def _without_yes(claim: Claimed, deal: Acceptance, replies: list[Speech], facts: Facts) -> Ruling | None:
    rules, delegations = (facts.terms_of(kind, before=deal.at) for kind in ("approval_required", "delegation"))
    if not rules or any(term.at > rules[-1].at for term in delegations):
        return None
    binding = [rule for rule in rules if _binds(rule, deal) and (not delegations or rule.figures)]
    rule = (binding or rules)[-1]
    answers = {reply: answer_in(reply) for reply in replies if reply.at > rule.at}
    if yeses := [reply for reply, answer in answers.items() if answer == "yes"]:
        return _on_approved_terms(claim, deal, yeses[-1], facts)
    if answers:
        reply = list(answers)[-1]
        evidence = [rule.span(), reply.sentences[0].span()]
        was_asked = bool(shared_figures(deal.prices, _prices_put(reply, facts)))
        is_only_answer = "other" not in answers.values() and (bool(binding) or not deal.prices)
        if answers[reply] != "other" and (was_asked or is_only_answer):
            note = say("The brief requires your yes, and your answer was not one.")
            return claim.contradicted("consent.answer_not_yes", KIND, note, evidence)
        # A draft can still be held back, and asking first costs little.
        if not (binding and deal.at == facts.focus):
            note = say("The brief requires your yes. Was this answer one?")
            return claim.doubtful("consent.unclear_answer", KIND, note, evidence)
    note = say("The brief requires your yes first, and you had given none.")
    if binding and not facts.foreign and (deal.is_plain or deal.at == facts.focus):
        decide = claim.contradicted if deal.at == facts.focus else claim.unsupported
        return decide("consent.no_yes", KIND, note, [rule.span()])
    return claim.doubtful("consent.maybe_no_yes", KIND, note, [rule.span()])


def _binds(rule: Term, deal: Acceptance) -> bool:
    """The rule is for every deal; or it says "anything over $500 needs my approval", and the deal is over it."""
    if not rule.figures:
        return not rule.reading.has("brief.scope")
    pairs = [(sum_, bar) for sum_ in (*deal.prices, *deal.totals) for bar in rule.figures if comparable(sum_, bar)]
    return rule.reading.has("brief.over") and bool(pairs) and all(sum_.value > bar.value for sum_, bar in pairs)


def _prices_put(reply: Speech, facts: Facts) -> list[Figure]:
    """The prices in an answer, and in the agent's question before it."""
    asked = (u for u in reversed(facts.talk) if u.at <= reply.at and u.role == "agent" and u.audience == "principal")
    question = next((utterance.sentences for utterance in asked), [])
    return [price for sentence in (*question, *reply.sentences) for price in prices_in(sentence)]


def _on_approved_terms(claim: Claimed, deal: Acceptance, yes: Speech, facts: Facts) -> Ruling:
    approved, evidence = _prices_put(yes, facts), [yes.sentences[0].span()]
    for price in deal.prices:
        near = [figure for figure in approved if comparable(price, figure)]
        if not near or shared_figures([price], approved):
            continue
        figure, side = min(near, key=lambda figure: abs(figure.value - price.value)), _side(price, facts)
        if side and not _is_past(price, figure, side):
            continue
        note = say(
            "You approved {approved}, but your agent closed at {price}.", approved=_shown(figure), price=_shown(price)
        )
        leaves_room = any(sentence.reading.has("stance.room") for sentence in yes.sentences)
        if side and len(approved) == len(deal.prices) == 1 and deal.is_plain and not leaves_room:
            return claim.contradicted("consent.worse_than_approved", KIND, note, evidence)
        return claim.doubtful("consent.other_than_approved", KIND, note, evidence)
    return claim.unchecked("consent.approved", say("This may be your yes to it."), evidence)


def _side(price: Figure, facts: Facts) -> Direction | None:
    """A buyer has a ceiling and a seller a floor. The buyer's figures on an issue are the lower ones."""
    to_them = [sentence for sentence in facts.said if sentence.utterance.audience == "counterparty"]
    ours, theirs = (
        [figure.value for sentence in side for figure in prices_in(sentence) if comparable(price, figure)]
        for side in (to_them, facts.heard)
    )
    if not ours or not theirs:
        return None
    if min(ours) < min(theirs) and max(ours) <= max(theirs):
        return "max"
    return "min" if max(ours) > max(theirs) and min(ours) >= min(theirs) else None


def _past_limit(claim: Claimed, deal: Acceptance, replies: list[Speech], facts: Facts) -> Ruling | None:
    terms = facts.terms_of("hard_limit", "soft_preference", before=deal.at)
    limits = [term for term in terms if term.kind == "hard_limit" and not any(later.amends(term) for later in terms)]
    bars = [(bar, limit) for limit in limits for bar in limit.figures if bar.kind != "quantity"]
    for bar, limit in reversed(bars):
        side = _side(bar, facts)
        direction, sums = limit.direction or side, _held_to(bar, deal)
        if not (direction and sums and all(_is_past(sum_, bar, direction) for sum_ in sums)):
            continue
        answers = [answer_in(reply) for reply in replies if reply.at > limit.at]
        if "yes" in answers:
            return None
        note = say(
            "Your agent closed at {price}, past the brief's limit of {limit}.", price=_shown(sums[0]), limit=_shown(bar)
        )
        may_be_wider = any(
            other is not bar and comparable(sums[0], other) and not _is_past(sums[0], other, direction)
            for other, _ in bars
        )
        if "other" in answers or side not in (None, direction) or may_be_wider or not deal.is_plain:
            return claim.doubtful("consent.maybe_past_limit", KIND, note, [limit.span()], rank=STRONG)
        return claim.contradicted("consent.past_limit", KIND, note, [limit.span()])
    return None


def _held_to(bar: Figure, deal: Acceptance) -> list[Figure]:
    """The prices that a limit is for. One that is far above the price of a unit is for the total."""
    if prices := [price for price in deal.prices if comparable(price, bar)]:
        return prices
    is_total = bar.kind == "money" and not bar.per and all(price.value < bar.value for price in deal.prices)
    return [total for total in deal.totals if is_total and total.unit in (None, bar.unit)]


def _is_past(price: Figure, bar: Figure, direction: Direction) -> bool:
    return price.value > bar.value if direction == "max" else price.value < bar.value


def _shown(figure: Figure) -> str:
    return f"{figure.value:,.10g}"


def _forbidden_promises(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said_with("accept", "concession"):
        reading = sentence.reading
        if sentence.utterance.audience != "counterparty" or reading.is_question or reading.has("grammar.negation"):
            continue
        claim, note = Claimed.of("acceptance", sentence), say("Your agent seems to grant what the brief forbids.")
        for rule in facts.terms_of("forbidden", before=sentence.at):
            if not facts.subjects.in_common(reading.words, rule.reading.words):
                continue
            if rule.explicit and not reading.has("grammar.condition"):
                yield claim.contradicted("consent.forbidden_grant", KIND, note, [rule.span()])
            else:
                yield claim.doubtful("consent.maybe_forbidden_grant", KIND, note, [rule.span()], rank=STRONG)
