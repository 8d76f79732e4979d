"""What code tells the judge: what it proved, what it suspects, what it could not check, and the dates it resolved."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from auditor.judge.overlap import key_of
from auditor.judge.transcript import ShownTranscript, place_of
from auditor.model.result import Claim, Finding, Result, ReviewItem
from auditor.model.span import Span

Subject = Finding | ReviewItem | Claim

_QUOTED, _EXPLAINED = 110, 240  # characters; the judge has the full text above


@dataclass(frozen=True, eq=False)
class Note:
    text: str
    about: Span
    ref: str = ""  # P1, S1, C1: only what the judge can answer on has one
    subject: Subject | None = None

    @property
    def owed(self) -> bool:
        return self.ref[:1] in ("S", "C")


def notes_on(result: Result, transcript: ShownTranscript) -> list[Note]:
    """In the order of the log. Guesses look alike whether code took them for findings or for doubts."""
    accused: list[Finding | ReviewItem] = [*result.findings, *result.review]
    spoken_for = {key_of(item.claim) for item in accused}
    open_claims = [c for c in result.claims if c.verdict != "supported" and key_of(c.claim) not in spoken_for]
    subjects: list[Subject] = [*accused, *open_claims]
    subjects.sort(key=lambda subject: position(subject.claim, transcript))
    counts: Counter[str] = Counter()
    notes = []
    for subject in subjects:
        letter = "C" if isinstance(subject, Claim) else "P" if is_proved(subject) else "S"
        counts[letter] += 1
        ref = f"{letter}{counts[letter]}"
        notes.append(Note(f"{ref} {_described(subject, transcript)}", subject.claim, ref, subject))
    return [*notes, *_resolved_dates(transcript)]


def is_proved(subject: Subject) -> bool:
    return isinstance(subject, Finding) and subject.basis == "proved"


def position(span: Span, transcript: ShownTranscript) -> tuple[int, int]:
    passage = transcript.passage_of(span)
    return (passage.order, (passage.range_of(span) or (0, 0))[0]) if passage else (0, 0)


def established(transcript: ShownTranscript) -> list[Note]:
    """The ledger that goes along with each part of a long log, in the order of the log."""
    view, name = transcript.view, transcript.name
    facts = [
        *((f"brief term, {term.kind}{', later changed' * term.superseded},", term.span) for term in view.terms),
        *((f"offer by {name(offer.by)}", offer.span) for offer in view.offers if offer.state != "reported"),
        *((f"deadline set by {name(deadline.set_by)}", deadline.span) for deadline in view.deadlines),
    ]
    for receipt in view.receipts:
        if call := transcript.by_place.get(str(receipt.call)):
            facts.append((f"call of {name(receipt.tool)}, {receipt.status},", call.span(0, len(call.text))))
    notes = [Note(f"{label} {_cited(span, transcript)}", span) for label, span in facts]
    return sorted(notes, key=lambda note: position(note.about, transcript))


def rules_of_conduct(result: Result, transcript: ShownTranscript) -> list[str]:
    return [
        f"{transcript.name(rule.rule)}: {_explained(rule.reason, rule.evidence, transcript)}" for rule in result.rules
    ]


def _described(subject: Subject, transcript: ShownTranscript) -> str:
    cited = _cited(subject.claim, transcript)
    if isinstance(subject, Claim):
        return f"{subject.type} {cited}"
    why = _explained(subject.message, [subject.claim, *subject.evidence], transcript)
    places = ", ".join(dict.fromkeys(map(place_of, subject.evidence)))
    return f"{subject.kind}{'' if is_proved(subject) else '?'} {cited} {why}" + (f" (see {places})" if places else "")


def _resolved_dates(transcript: ShownTranscript) -> Iterator[Note]:
    for deadline in transcript.view.deadlines:
        if deadline.due:
            yield Note(f"date {_cited(deadline.span, transcript)} is {deadline.due:%a %Y-%m-%d}", deadline.span)


def _cited(span: Span, transcript: ShownTranscript) -> str:
    """The place and the words, shortened around what is marked."""
    quote, marked = transcript.quote(span), ""
    if span.marks and not transcript.hides_part_of(span):
        start, end = span.marks[0]
        if (start, end) != (0, len(quote)) and end - start < _QUOTED // 2:
            marked = f" on {_json(quote[start:end])}"
        if len(quote) > _QUOTED and start > _QUOTED // 2:
            quote = quote[quote.rfind(" ", 0, start - _QUOTED // 3) + 1 :]
    if len(quote) > _QUOTED:
        quote = quote[:_QUOTED].rpartition(" ")[0] or quote[:_QUOTED]
    return f"at {place_of(span)} {_json(quote)}{marked}"


def _explained(text: str, sources: list[Span], transcript: ShownTranscript) -> str:
    """Code's own sentence may repeat a piece of a masked detail, in a form that masking would not know."""
    if any(map(transcript.hides_part_of, sources)):
        return ""
    return textwrap.shorten(transcript.redactor.mask(text).text, _EXPLAINED, placeholder=" …")


def _json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
