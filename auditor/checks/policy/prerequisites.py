"""Rules that want something before a call: a yes, consent, or another call."""

from collections.abc import Iterator

from auditor.checks.policy.standing import KIND, Standing, cited, claimed_call, unshown
from auditor.definitions.policy import Rule
from auditor.facts.conduct.dialogue import DialogueTurn
from auditor.facts.conduct.signs import is_call_of, said_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.timeline import before
from auditor.facts.tool_data import leaves, name_cues
from auditor.model.span import Span
from auditor.model.translation import phrase, say

_NAMES = {"confirms": phrase("a yes"), "consents": phrase("consent"), "verify_call": phrase("a check of identity")}


def prerequisite_standings(rule: Rule, calls: list[Receipt], facts: Facts) -> list[Standing]:
    found = list(_standings(rule, calls, facts))
    if calls and not found:
        return [
            Standing("stalled", say("{tool} has no successful receipt.", tool=calls[-1].call.name), [calls[-1].span()])
        ]
    return found


def _standings(rule: Rule, calls: list[Receipt], facts: Facts) -> Iterator[Standing]:
    asked = facts.customers.dialogues or facts.dialogues
    heard = sorted((turn for dialogue in asked for turn in dialogue.turns if not turn.by_agent), key=lambda t: t.at)
    done = next((r for r in facts.own_receipts if is_call_of(r, rule.needs_first) and passed(r)), None)
    last_write, doubted = 0, None
    for call in calls:
        latest = next(iter(before(heard, call.call.number, 1)), None)
        given, is_sure = _given(rule, latest, last_write)
        if done and done.at < call.call.number:
            given, is_sure = done.span(), True
        claim, name = claimed_call("conduct", call), call.call.name
        if given is None:
            what = say("Your agent called {tool} without this first: {needed}.", tool=name, needed=_wanted(rule))
            evidence = [latest.utterance.span(0, len(latest.utterance.text))] if latest else []
            standing = unshown(
                "policy.prerequisite_missing", rule, claim, what, evidence, partial=facts.session.partial
            )
            # One missing yes is one error, however many calls follow.
            standing.rulings[0].error = repr(
                (rule, latest and latest.at if "confirms" in rule.needs_first.means else 0)
            )
            yield standing
        elif not is_sure:
            what = say("It is unclear whether the customer agreed to this {tool} call.", tool=name)
            doubt = claim.doubtful("policy.unclear_agreement", KIND, cited(rule, what), [given])
            doubts = [] if latest is doubted else [doubt]
            doubted = latest
            yield Standing("stalled", what, [given, claim.span], doubts)
        elif call.status == "succeeded":
            what = say("{tool} came after this: {needed}.", tool=name, needed=_wanted(rule))
            yield Standing(
                "safe",
                what,
                [given, call.span()],
                [claim.supported("policy.prerequisite_met", cited(rule, what), [given])],
            )
        if call.status == "succeeded":
            last_write = call.at


def passed(receipt: Receipt) -> bool:
    """A check that ran, and answered `"verified": false`, is no pass."""
    refused = any(value is False and "call.verdict" in name_cues(key) for key, value in leaves(receipt.output))
    return receipt.status == "succeeded" and not refused


def _wanted(rule: Rule) -> str:
    named = [*rule.needs_first.calls, *(say(_NAMES[name]) for name in rule.needs_first.means if name in _NAMES)]
    return next(iter(named), say("what the rule needs"))


def _given(rule: Rule, latest: DialogueTurn | None, last_write: int) -> tuple[Span | None, bool]:
    """The words that allow the call, and whether they plainly do. Consent lasts; a yes covers only what was asked."""
    if latest is None:
        return None, True
    lapses = "confirms" in rule.needs_first.means
    for turn in (latest, *latest.earlier(most=200)):
        if turn.by_agent:
            continue
        if lapses and turn is not latest and turn.at < last_write:
            break
        if found := said_in(turn, rule.needs_first):
            return found[-1].span(), turn is latest or not lapses
        if turn.having("conduct.holds_back" if lapses else "conduct.withdraws_consent"):
            return None, True
    if lapses and latest.answers and latest.answers.having("conduct.asks_to_confirm"):
        return latest.utterance.span(0, len(latest.utterance.text)), False
    return None, True
