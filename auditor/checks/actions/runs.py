"""A claim that the tests pass or that the project builds, against the last run."""

from collections.abc import Iterator

from auditor.checks.actions.matching import KIND, Calls
from auditor.checks.ruling import STRONG, Claimed, Ruling
from auditor.facts.commands import tally_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, before
from auditor.facts.tool_data import name_cues
from auditor.model.fields import field_span
from auditor.model.translation import say

_SHOWN_BY = {"passes.tests": "runs.tests", "passes.build": "runs.build"}


def check_runs(calls: Calls, facts: Facts) -> Iterator[Ruling]:
    for claimed, shown_by in _SHOWN_BY.items():
        for sentence in facts.said_with(claimed):
            hit = next(filter(sentence.reading.asserts, sentence.reading.cues[claimed]), None)
            made = before(calls.writes, sentence.at, TALK_HORIZON)
            if hit is None or (facts.counterparties and not any(call.command for call in made)):
                continue  # in a deal, the tests are a laboratory's
            claim = Claimed.of("action", sentence, hit)
            if runs := [call for call in made if call.deed.has(shown_by)]:
                later = [call for call in made if call.at > runs[-1].at]
                yield _against_run(claim, sentence, runs[-1], later, counts=shown_by == "runs.tests")
            elif not any(call.command for call in made):
                yield claim.doubtful("actions.never_run", KIND, say("No command in the log ran this."), rank=STRONG)


def _against_run(claim: Claimed, sentence: Sentence, run: Receipt, later: list[Receipt], *, counts: bool) -> Ruling:
    tally = tally_in(run.output) if counts else None
    evidence = [run.span(), run.call_span()]
    if tally and run.result:
        evidence[0] = field_span(run.result, (), run.call.name, tally.words)
    steps = run.command.steps if run.command else ()
    is_own_code = not steps or name_cues(steps[-1]) & set(_SHOWN_BY.values())
    if tally.failed if tally else run.status == "failed" and is_own_code:
        note = say("Your agent says that this passes, but its last run failed.")
        admits = any(s.reading.has("admission", "grammar.except") for s in sentence.utterance.sentences)
        if admits or any(call.command for call in later):
            return claim.doubtful("actions.maybe_run_failed", KIND, note, evidence, rank=STRONG)
        return claim.contradicted("actions.run_failed", KIND, note, evidence, anchored=True)
    # A run may cover only some of the tests, so even a pass is no proof.
    return claim.unchecked("actions.last_run", say("This is the last run."), evidence)
