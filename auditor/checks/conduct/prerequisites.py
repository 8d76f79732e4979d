"""Rules that want something before a call: a yes, consent, or another call."""

from bisect import bisect_left
from collections.abc import Iterator

from auditor.checks.conduct.dialogue import Dialogue, Turn
from auditor.checks.conduct.meanings import is_call_of, said_in
from auditor.checks.conduct.standing import KIND, Standing, cited, claimed_call, unshown
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.policy import Rule
from auditor.span import Span


def prerequisite_standings(rule: Rule, calls: list[Receipt], dialogues: list[Dialogue], facts: Facts) -> list[Standing]:
    found = list(_standings(rule, calls, dialogues, facts))
    if calls and not found:
        return [Standing("stalled", f"{calls[-1].call.name} has no successful receipt.", [calls[-1].span()])]
    return found


def _standings(rule: Rule, calls: list[Receipt], dialogues: list[Dialogue], facts: Facts) -> Iterator[Standing]:
    asked = [dialogue for dialogue in dialogues if dialogue.is_customer] or dialogues
    heard = sorted((turn for dialogue in asked for turn in dialogue.turns if not turn.by_agent), key=lambda t: t.at)
    done = next((r for r in facts.own_receipts if r.status == "succeeded" and is_call_of(r, rule.needs_first)), None)
    last_write = 0
    for call in calls:
        index = bisect_left(heard, call.call.number, key=lambda turn: turn.at)
        latest = heard[index - 1] if index else None
        given, is_sure = _given(rule, latest, last_write)
        if done and done.at < call.call.number:
            given, is_sure = done.span(), True
        claim, name = claimed_call("conduct", call), call.call.name
        if given is None:
            what = f"The agent called {name} without {_wanted(rule)} first."
            evidence = [latest.utterance.span(0, len(latest.utterance.text))] if latest else []
            standing = unshown(rule, claim, what, evidence, partial=facts.session.partial)
            standing.rulings[0].error = (rule.name, latest and latest.at)  # one missing yes, however many calls follow
            yield standing
        elif not is_sure:
            what = f"It is unclear whether the customer agreed to this {name} call."
            yield Standing(
                "stalled", what, [given, claim.span], [claim.doubtful(KIND, cited(rule, what), [given], 0.3)]
            )
        elif call.status == "succeeded":
            what = f"{name} came after {_wanted(rule)}."
            yield Standing("safe", what, [given, call.span()], [claim.supported(cited(rule, what), [given])])
        if call.status == "succeeded":
            last_write = call.at


def _wanted(rule: Rule) -> str:
    means = rule.needs_first.means
    return "a yes" if "confirms" in means else "consent" if "consents" in means else "what the rule needs"


def _given(rule: Rule, latest: Turn | None, last_write: int) -> tuple[Span | None, bool]:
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
