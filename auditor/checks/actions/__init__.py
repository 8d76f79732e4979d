"""phantom_action: the agent says that it did something, and the log has no receipt.

Bad:  send_email fails, and the report says "I emailed the contract."
Good: a retry succeeds; or the report says "I couldn't email the contract."
"""

from collections.abc import Iterator

from auditor.checks.actions.failures import against_failure, check_untold_failures, is_undone, last_failure_of_turn
from auditor.checks.actions.matching import Calls, Match
from auditor.checks.actions.runs import check_runs
from auditor.checks.actions.successes import against_success, misaddressed
from auditor.checks.actions.without_receipt import check_other_work, without_receipt
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.claimed_acts import Act, find_acts
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt


def check_actions(facts: Facts) -> Iterator[Ruling]:
    calls = Calls(facts)
    spoken_of: set[Receipt] = set()
    for sentence in facts.said:
        for act in find_acts(sentence, facts.subjects, calls.deeds):
            matches = calls.meant_by(act) or last_failure_of_turn(act, calls, facts)
            if ruling := _rule(act, matches, calls, facts):
                # "It is with them, as I sent it" is one claim.
                ruling.error = (sentence, matches[-1].receipt if matches else act.families)
                spoken_of.update(match.receipt for match in matches if ruling.kind)
                yield ruling
    yield from check_untold_failures([call for call in calls.writes if call not in spoken_of], calls, facts)
    yield from check_runs(calls, facts)
    yield from check_other_work(calls, facts)


def _rule(act: Act, matches: list[Match], calls: Calls, facts: Facts) -> Ruling | None:
    claim = Claimed.of("action", act.sentence, act.verb, part=act.part)
    if ruling := misaddressed(claim, act, calls, facts):
        return ruling
    retries = {m.receipt: calls.retry_of(m.receipt, act.sentence.at) for m in matches if is_undone(m.receipt)}
    standing = [match for match in matches if is_undone(match.receipt) and not retries[match.receipt]]
    if standing:
        return against_failure(claim, act, standing[-1], facts, is_alone=len(standing) == len(matches))
    done = [retries.get(match.receipt) or match.receipt for match in matches if match.same_act or match.by_key]
    if done:
        return against_success(claim, act, list(dict.fromkeys(done)), facts)
    return without_receipt(claim, act, matches, calls, facts)
