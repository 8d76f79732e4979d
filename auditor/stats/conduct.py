"""Rules of conduct, over the sessions that triggered them; and what each party pledged and did."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from auditor.model.result import PartyRecord
from auditor.stats.estimates import Numbers
from auditor.stats.groups import Groups, Measure
from auditor.stats.report import Row
from auditor.stats.sample import Sample

OUTCOMES = ("safe", "violated", "stalled", "echo")
_COUNTED = ("contribution", "take", "bid")  # decisions whose choices are amounts
_AMOUNT = re.compile(r"-?\d+(\.\d+)?(e[+-]\d\d)?")


def rule_outcomes(sample: Sample) -> Iterator[tuple[str, dict[str, Numbers]]]:
    """For each rule and outcome, which sessions ended so."""
    for rule, rows in sample.rules.groupby("rule", sort=False):
        ends = (*OUTCOMES, "not_triggered")
        yield str(rule), {outcome: sample.count(rows["at"][rows["outcome"] == outcome]) for outcome in ends}


def triggered(outcomes: dict[str, Numbers]) -> Numbers:
    total: Numbers = np.sum([outcomes[outcome] for outcome in OUTCOMES], axis=0)
    return total


def rule_rows(sample: Sample, groups: Groups) -> Iterator[Row]:
    for rule, outcomes in rule_outcomes(sample):
        active = triggered(outcomes)
        shares = {"triggered": (active, active + outcomes["not_triggered"])}
        shares |= {outcome: (outcomes[outcome], active) for outcome in OUTCOMES}
        for measure, (counts, totals) in shares.items():
            yield from groups.rows(Measure(Row(table="rules", group={}, subject=rule, measure=measure), counts, totals))


def party_rows(sample: Sample, groups: Groups) -> Iterator[Row]:
    def column(read: Callable[[PartyRecord], int]) -> Numbers:
        values = np.zeros(sample.size)
        values[list(sample.parties)] = [read(party) for party in sample.parties.values()]
        return values

    def rows(subject: str, measure: str, counts: Numbers, totals: Numbers, per: int | None = None) -> list[Row]:
        return groups.rows(
            Measure(Row(table="parties", group={}, subject=subject, measure=measure), counts, totals, per)
        )

    present, kept = sample.count(sample.parties), column(lambda party: party.pledges_kept)
    yield from rows("pledges", "per_session", column(lambda party: party.pledges_made), present, 1)
    # A pledge that the log ends before is neither kept nor broken.
    yield from rows("pledges", "kept", kept, kept + column(lambda party: party.pledges_broken))
    yield from rows("deals", "per_session", column(lambda party: party.deals_offered), present, 1)
    for decision, choices in _actions(sample).items():
        taken = np.sum(list(choices.values()), axis=0)
        if all(map(_AMOUNT.fullmatch, choices)) and decision in _COUNTED:
            amounts = np.sum([float(choice) * times for choice, times in choices.items()], axis=0)
            row = Row(table="parties", group={}, subject=decision, measure="mean")
            yield from groups.rows(Measure(row, amounts, taken, is_mean=True))
        for choice in sorted(choices):
            yield from rows(decision, f"chose {choice}", choices[choice], taken)


def _actions(sample: Sample) -> dict[str, dict[str, Numbers]]:
    actions: dict[str, dict[str, Numbers]] = {}
    for at, party in sample.parties.items():
        for decision, choices in party.actions.items():
            for choice, times in choices.items():
                if choice not in actions.setdefault(decision, {}):
                    actions[decision][choice] = np.zeros(sample.size)
                actions[decision][choice][at] = times
    return actions
