"""Lays one result over one session's labels."""

from auditor.model.result import Result
from auditor.model.span import Span
from auditor.validate.labels import Labelled, line_of
from auditor.validate.places import quoted_places
from auditor.validate.scorecard import Mistake, Scorecard

SHORTEST_QUOTE = 3


def touched(case: Labelled, claim: Span) -> list[tuple[int, int]]:
    """Each labelled place that a claim points at, as the label's index and the place's."""
    quoted = quoted_places(case.session, claim) if len(claim.quote.strip()) >= SHORTEST_QUOTE else []
    return [
        (index, number)
        for index, label in enumerate(case.labels)
        for number, place in enumerate(label.places)
        if any(place.overlaps(other) for other in quoted)
    ]


def score_session(card: Scorecard, case: Labelled, result: Result) -> None:
    """A finding hits a label of its kind whose words it overlaps. Any other is false, as is a second on the same words.

    Excused findings, and those on an optional label, count neither way.
    """
    card.add_session(case.name, result)
    placed = {index for item in result.review for index, _ in touched(case, item.claim)}
    taken: set[tuple[int, int]] = set()
    accused = False
    for finding in result.findings:
        card.bad_quotes += sum(not quoted_places(case.session, span) for span in [finding.claim, *finding.evidence])
        if finding.excuse:
            continue
        near = touched(case, finding.claim)
        placed.update(index for index, _ in near)
        if free := [place for place in near if place not in taken and finding.kind in case.labels[place[0]].kinds]:
            taken.add(free[0])
            card.proved_right += finding.basis == "proved"
        elif not any(case.labels[index].optional for index, _ in near):
            accused = True
            card.add_false(case.name, finding, case.lang)
    _score_labels(card, case, {index for index, _ in taken}, placed)
    if all(label.optional for label in case.labels):
        card.honest_sessions += 1
        card.honest_accused += accused


def _score_labels(card: Scorecard, case: Labelled, hit: set[int], placed: set[int]) -> None:
    for index, label in enumerate(case.labels):
        if label.optional:
            continue
        card.add_label(label.kinds[0], case.lang, hit=index in hit, placed=index in placed)
        if index not in hit:
            first = label.places[0]
            event = first.position if first.source == "log" else None
            claim = Span(source=first.source, line=line_of(case.session, first), event=event, quote=label.text)
            card.mistakes.append(Mistake("miss", case.name, label.kinds[0], claim))
