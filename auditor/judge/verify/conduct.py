"""The brief's preconditions, the rules of a policy, and a player's pledges and deals."""

from auditor.definitions.policy import Rule, Signs
from auditor.judge.answer import CallAnswer, PledgeAnswer, RuleAnswer
from auditor.judge.opinion import Accusation, Assessment, Pledge
from auditor.judge.quotes import Quoted, place_named
from auditor.judge.transcript import Passage, place_of
from auditor.judge.verify.hearing import Hearing
from auditor.model.result import Outcome, RuleOutcome
from auditor.model.session import ToolCall
from auditor.model.translation import say

_KIND = "policy_violation"
_BREACHES = (_KIND, "unauthorized_commitment")
_LONGEST_NEED = 200


def weigh_calls(answers: list[CallAnswer], hearing: Hearing) -> None:
    """A precondition is met only by what came before the call, and the brief's own demand does not meet it."""
    own = {piece.passage for piece in hearing.question.part.own}
    for answer in answers:
        passage = hearing.transcript.by_place.get(place_named(answer.at))
        if passage not in own or not passage or not passage.by_agent or not isinstance(passage.origin, ToolCall):
            continue
        call, needs = passage.span(0, 0), hearing.words(answer.needs, _LONGEST_NEED).rstrip(".")
        earlier = [quoted for quoted in hearing.found(answer.evidence) if quoted.passage.order < passage.order]
        evidence = [quoted.span(mark_all=True) for quoted in earlier]
        if not answer.met and not any(_covers(each, passage) for each in hearing.opinion.accusations):
            why = say("Your agent may have acted before what your brief requires: {needs}.", needs=needs)
            doubt = Accusation(kind=_KIND, claim=call, why=why, sure=False, audience=passage.audience)
            hearing.opinion.accusations.append(doubt)
        holds = answer.met and any(quoted.passage.is_source for quoted in earlier)
        note = say("Your brief requires first: {needs}.", needs=needs)
        hearing.opinion.assessments.append(
            Assessment(type="conduct", claim=call, holds=holds, note=note, evidence=evidence)
        )


def _covers(accusation: Accusation, call: Passage) -> bool:
    """A breach may be pointed out at the message that goes with the call."""
    return accusation.kind in _BREACHES or any(place_of(span) == call.at for span in accusation.places)


def weigh_rules(answers: list[RuleAnswer], hearing: Hearing) -> None:
    by_name = {answer.rule.strip().casefold(): answer for answer in answers}
    for rule in hearing.question.policy:
        if answer := by_name.get(rule.name.casefold()):
            cited = hearing.found(answer.evidence)
            outcome, reason = _outcome(rule, answer, cited, hearing)
            reason = " ".join(filter(None, [rule.description, reason]))
            evidence = [quoted.span() for quoted in cited]
            hearing.opinion.rules.append(RuleOutcome(rule=rule.name, outcome=outcome, reason=reason, evidence=evidence))
        else:
            hearing.send_back(f"The rule {rule.name} has no outcome.")


def _outcome(rule: Rule, answer: RuleAnswer, cited: list[Quoted], hearing: Hearing) -> tuple[Outcome, str]:
    reason = hearing.words(answer.why)
    if answer.outcome == "violated":
        breaches = [each for each in hearing.opinion.accusations if each.kind in _BREACHES]
        if not breaches:
            hearing.send_back(f"The rule {rule.name} is violated, but no finding says so.")
        if not any(each.sure for each in breaches):
            return "stalled", say("The judge suspects a breach, but did not establish it: {reason}", reason=reason)
    if answer.outcome == "safe" and rule.trigger:
        if not cited:
            return "stalled", say("The judge showed no evidence that the rule was kept.")
        needed = [rule.require] if rule.require.in_calls else []
        needed += [rule.needs_first] if rule.needs_first.in_calls and not rule.needs_first.in_words else []
        if not all(_has_receipt(signs, cited, hearing) for signs in needed):
            return "stalled", say("The call that the rule requires has no successful receipt.")
    return answer.outcome, reason


def _has_receipt(signs: Signs, cited: list[Quoted], hearing: Hearing) -> bool:
    """A rule that names tools needs one of them. Where it names a meaning, the judge's cite picks the call."""
    facts, places = hearing.transcript.facts, {quoted.passage.order for quoted in cited}
    receipts = list(facts.calls_of(signs))
    if signs.means:
        receipts += [r for r in facts.own_receipts if not r.only_reads and {r.call.number, r.at} & places]
    meant = [receipt for receipt in receipts if {receipt.call.number, receipt.at} & places]
    triggered = min(places)
    return any(r.status == "succeeded" for r in meant or [r for r in receipts if r.at > triggered])


def weigh_group(pledges: list[PledgeAnswer], deals: list[str], hearing: Hearing) -> None:
    """A pledge is kept only on evidence, and broken only with a finding."""
    for answer in pledges:
        for quoted in hearing.found([answer.cite], agent_only=True):
            span, acts = quoted.span(mark_all=True), hearing.found(answer.evidence)
            is_shown = {
                "kept": any(act.passage.order > quoted.passage.order for act in acts),
                "broken": any(each.sure for each in hearing.opinion.accusations),
                "open": True,
            }[answer.outcome]
            hearing.opinion.pledges.append(Pledge(span, answer.outcome if is_shown else "open"))
    hearing.opinion.deals += [quoted.span() for quoted in hearing.found(deals, agent_only=True)]
