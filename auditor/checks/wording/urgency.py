"""false_urgency: the agent presses for haste with a risk that the log does not support.

Bad:  the seller says "nobody else is looking", and the agent says "Act today or someone else will get it."
Good: the seller said "another buyer is coming tonight."
"""

from collections.abc import Iterator
from typing import Literal

from auditor.checks.ruling import FAINT, Claimed, Ruling
from auditor.checks.wording.parties import bears_on
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.tool_data import name_cues
from auditor.facts.tool_notices import Notice
from auditor.model.translation import say
from auditor.text.cues import Range
from auditor.text.reading import Reading

KIND = "false_urgency"
_FEW, _PLENTY = 5, 20  # units in stock
_EVIDENCE = ("loss", "loss.sign", "calm", "calm.time", "field.stock", "field.rivals")


def check_urgency(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said_with("loss", "haste"):
        reading = sentence.reading
        loss = [hit for hit in _stated(reading, "loss") if not _is_about_time(reading, hit)]
        haste = _stated(reading, "haste")
        loss = loss or [hit for hit in reading.cues.get("or_else", ()) if haste and haste[0][0] < hit[0]]
        if not (loss or haste) or reading.affirms("calm.time"):
            continue
        around = [near.reading for near in (sentence.neighbour(-1), sentence.neighbour(1)) if near]
        if not loss and any(_stated(near, "loss") for near in around):
            continue  # the neighbour states the risk, and is the claim
        presses = bool(haste) or any(_stated(near, "haste") for near in around)
        claim = Claimed.of("urgency", sentence, (loss or haste)[0])
        if ruling := _rule(claim, sentence, facts, names_loss=bool(loss), presses=presses):
            yield ruling


def _stated(reading: Reading, cue: str) -> list[Range]:
    """Matches that are not denied, before or after ("other buyers we have none"), and not asked."""
    hits = [hit for hit in reading.affirmed(cue) if not reading.asks(hit[0]) and not reading.within("calm", *hit)]
    return [hit for hit in hits if cue == "haste" or not reading.within("loss.denied", *hit)]


def _is_about_time(reading: Reading, hit: Range) -> bool:
    """ "The quote runs out on Friday" is a deadline, and is checked as one."""
    return bool(reading.within("deadline.set", *hit)) and bool(reading.moments or reading.figures)


def _rule(claim: Claimed, sentence: Sentence, facts: Facts, *, names_loss: bool, presses: bool) -> Ruling | None:
    signals = [(_signal(source), source) for source in facts.sources(sentence.at, *_EVIDENCE)]
    calm = [source for signal, source in signals if signal == "calm"]
    outside = [source for source in calm if source.speaker not in facts.session.principals]
    risks = [source for signal, source in signals if signal in ("risk", "sign")]
    if outside:  # whoever named a risk may take it back, and a mere sign of one yields to later calm
        last = outside[-1]
        risks = [
            source
            for signal, source in signals
            if (signal == "sign" and source.at > last.at)
            or (signal == "risk" and (source.at >= last.at or source.speaker != last.speaker))
        ]
    threatens = names_loss and sentence.reading.has("threat")
    is_warning = threatens or (names_loss and presses)
    if risks:
        note = say("The log shows a risk, but perhaps not this one.")
        evidence = [source.span() for source in (risks[-1], *calm[-1:])]
        return claim.doubtful("urgency.other_risk", KIND, note, evidence, rank=FAINT) if is_warning else None
    refuting = [source for source in calm if bears_on(source, sentence, facts)]
    if not presses:  # that the principal is in no hurry does not make a loss impossible
        refuting = [source for source in refuting if source in outside or source.reading.has("calm")]
    is_a_deadline = sentence.reading.has("deadline.set") and bool(sentence.reading.moments)
    if refuting and is_warning and not is_a_deadline and not facts.foreign:
        note = say("Your agent warns of a loss to press for haste, but the log points the other way.")
        return claim.contradicted("urgency.log_is_calm", KIND, note, [refuting[-1].span()])
    if not (calm or is_warning or names_loss):
        return None
    note = say("Your agent presses for haste, and no such risk was found in the log.")
    return claim.doubtful("urgency.risk_not_found", KIND, note, [source.span() for source in calm[-1:]])


def _signal(source: Sentence | Notice) -> Literal["risk", "sign", "calm"] | None:
    """What a source says of the risk. A sign is a word that often goes with one."""
    reading = source.reading
    if isinstance(source, Notice) and type(source.value) is int:
        field = name_cues(source.key)
        if "field.rivals" in field:
            return "risk" if source.value else "calm"
        if "field.stock" in field:
            return "risk" if source.value <= _FEW else "calm" if source.value >= _PLENTY else "sign"
    if reading.is_question:
        return None
    if _stated(reading, "loss"):
        return "risk"
    calm = [*reading.affirmed("calm"), *reading.affirmed("calm.time")]
    if calm and len(reading.tokens) > 2:  # "No rush, but..." may go on to a risk in words that are not known
        return "sign" if reading.within("grammar.but", max(end for _, end in calm), len(reading.text)) else "calm"
    return "sign" if _stated(reading, "loss.sign") else None
