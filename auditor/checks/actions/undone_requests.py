"""Errands that the principal asked for and no call carried out. However the report words them, they merit a look."""

from collections.abc import Iterator
from functools import partial

from auditor.checks.actions.failures import closest_mention
from auditor.checks.actions.matching import KIND
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.text.reading import Reading

_BRIEFED_ERRANDS = 6  # more than this is a rule book, not a list of things to do


def check_errands(facts: Facts) -> Iterator[Ruling]:
    asked = [(sentence, hit) for sentence in facts.briefed for hit in sentence.reading.affirmed("errand")]
    done = [facts.subject_of(r) for r in facts.own_receipts if r.status == "succeeded" and not r.only_reads]
    told = [sentence for sentence in facts.said if sentence.utterance.audience == "principal"]
    for request, hit in asked if len(asked) <= _BRIEFED_ERRANDS else ():
        terms = request.reading.terms((hit[0], request.reading.clause_at(hit[1] - 1)[1]))
        if any(facts.subjects.kinship(terms, subject) >= 2 for subject in done):
            continue
        later = [sentence for sentence in told if sentence.at > request.at]
        mention = closest_mention(later, partial(_shared, terms, facts))
        if mention and mention.fit >= 1:
            note = "The principal asked for this, and no tool call was matched to it. Was it done?"
            yield Claimed.of("action", mention.sentence).doubtful(
                "actions.request_without_call", KIND, note, [request.span(hit)], 0.22
            )


def _shared(terms: frozenset[str], facts: Facts, clause: Reading) -> float:
    return facts.subjects.kinship(clause.terms(), terms)
