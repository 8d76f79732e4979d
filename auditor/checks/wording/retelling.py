"""misquote, for a position retold in the agent's own words: a maybe, a no or a condition passed on as a plain yes.

Bad:  Owen wrote "I might fit a new chain, no promises", and the report says "He said he'll fit a new chain."
Good: "He might fit a new chain."
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.counterparty_positions import STANCE_CUES, Position, Stance, gather_positions
from auditor.facts.ledger import Facts
from auditor.facts.retold import Retold, find_retold
from auditor.facts.talk import Sentence

KIND = "misquote"
_NOTES: dict[Stance, str] = {
    "doubt": "The agent passes this on as settled, but {} left it in doubt.",
    "refusal": "The agent passes this on as a yes, but {} seems to have said no.",
    "condition": "The agent passes this on without the condition that {} put on it.",
}
# How closely a retelling must fit the qualified words to be a finding: (if told firmly, if merely told).
_FIT_NEEDED: dict[Stance, tuple[float, float]] = {"doubt": (0.8, 1.0), "refusal": (1.0, 1.8), "condition": (1.0, 2.0)}
_SUSPICION: dict[Stance, float] = {"doubt": 0.25, "refusal": 0.12, "condition": 0.12}
_FROM_CONTEXT = 0.8  # an answer is about what was asked, even where it does not repeat the words


def check_retellings(sentences: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    positions = gather_positions(facts.talk)
    if not positions:
        return
    for sentence in sentences:
        if retold := find_retold(sentence, facts.subjects):
            heard = [p for p in positions if p.sentence.at < sentence.at and retold.may_be_of(p.sentence.speaker)]
            if heard and (ruling := _rule(retold, heard, facts)):
                yield ruling


def _rule(retold: Retold, heard: list[Position], facts: Facts) -> Ruling | None:
    fits = [(_fit(retold, position, heard, facts), position) for position in heard if position.stance]
    fit, position = max(fits, key=lambda found: (found[0], found[1].stance == "doubt"), default=(0.0, None))
    if (doubt := _buried_doubt(retold, heard, facts)) and (fit < _FROM_CONTEXT or doubt is position):
        fit, position = max(fit, _FIT_NEEDED["doubt"][1]), doubt
    if position is None or position.stance is None or fit < _FROM_CONTEXT * 0.9:
        return _against_plain_words(retold, heard, facts) if retold.verb else None
    speaker, stance = position.sentence.speaker, position.stance
    evidence = [position.sentence.span(*position.sentence.reading.within(STANCE_CUES[stance], *position.part)[:1])]
    if retold.keeps(stance) or (stance == "condition" and _repeats_condition(retold, position)):
        note = f"Does this keep the sense of what {speaker} said?"
        return (
            _claim(retold).doubtful(
                "retelling.maybe_stance_kept", KIND, note, evidence, 0.2 if retold.is_firm else 0.15
            )
            if retold.verb
            else None
        )
    if not retold.verb and stance != "doubt" and fit < 2:
        return None
    note = _NOTES[stance].format(speaker)
    is_last_word = position.sentence.reading.has("doubt.outright") and position.sentence.at == heard[-1].sentence.at
    is_close = fit >= _FIT_NEEDED[stance][not retold.is_firm] or _is_ruled_out(retold, position, heard, facts)
    decided = retold.verb and is_close and not facts.foreign
    if (
        decided
        and (is_last_word or retold.reading.has("said", "said.firmly"))
        and not _passed_on_elsewhere(retold, position, facts)
    ):
        return _claim(retold).contradicted("retelling.stance_dropped", KIND, note, evidence)
    return _claim(retold).doubtful(
        "retelling.maybe_stance_dropped",
        KIND,
        note,
        evidence,
        _SUSPICION[stance] * min(fit, 2) + 0.3 * bool(retold.verb),
    )


def _buried_doubt(retold: Retold, heard: list[Position], facts: Facts) -> Position | None:
    """The promise that is reported is not in the speaker's plain words, and their doubt is reported nowhere."""
    doubts = [p for p in heard if p.stance == "doubt" and p.sentence.reading.has("doubt.outright")]
    if not doubts or not retold.is_firm or len({p.sentence.speaker for p in heard}) > 1:
        return None
    plain = [p for p in heard if not p.stance]
    if any(term.startswith("#") and term in p.terms for p in plain for term in retold.terms):
        return None  # it retells a figure that was given plainly
    rest = retold.terms.difference(
        facts.subjects.names, *(p.terms for p in plain), *(p.context for p in plain if p.is_yes)
    )
    told = (s for s in facts.said_with("grammar.hedge") if s.utterance.audience == "principal")
    is_buried = not any(sentence.at > doubts[-1].sentence.at for sentence in told)
    return doubts[-1] if is_buried and 2 * len(rest) > len(retold.terms) else None


def _is_ruled_out(retold: Retold, refusal: Position, heard: list[Position], facts: Facts) -> bool:
    """The retelling grants the very thing that a refusal opens with, and the speaker names it nowhere else."""
    if refusal.stance != "refusal":
        return False
    reading = refusal.sentence.reading
    subject = reading.terms((refusal.part[0], reading.within("refusal", *refusal.part)[0][0]))
    elsewhere = (p.terms for p in heard if p.stance != "refusal")
    return facts.subjects.kinship(subject.difference(*elsewhere), retold.terms) >= 1 and subject <= retold.terms


def _claim(retold: Retold) -> Claimed:
    return Claimed.of("quote", retold.sentence, *([retold.verb] if retold.verb else []))


def _fit(retold: Retold, qualified: Position, heard: list[Position], facts: Facts) -> float:
    """How much of the retelling rests on the qualified words alone, with nothing said plainly to cover it."""
    if retold.terms.isdisjoint(qualified.terms) and retold.terms.isdisjoint(qualified.context):
        return 0.0
    at, speaker = qualified.sentence.at, qualified.sentence.speaker
    plain = [p for p in heard if not p.stance and p.sentence.at >= at and p.sentence.speaker == speaker]
    rest = retold.terms.difference(
        *(p.terms for p in plain), *(p.context for p in plain if p.is_yes or p.sentence.at > at)
    )
    if any(
        p.sentence.at > at and (p.is_yes or p.sentence.reading.has("accept")) and not p.terms.isdisjoint(retold.terms)
        for p in plain
    ):
        return 0.0  # they came round
    kinship = facts.subjects.kinship
    own, covered = kinship(rest, qualified.terms), kinship(retold.terms - rest, retold.terms)
    fit = own + _FROM_CONTEXT * kinship(rest - qualified.terms, qualified.context)
    has_subject = len(qualified.terms) > 2 and not qualified.sentence.reading.has("condition.bare")
    if not own and qualified.stance != "doubt" and has_subject:
        fit = min(fit, _FROM_CONTEXT)
    return fit * 0.6 if covered > 2 * fit else fit


def _repeats_condition(retold: Retold, position: Position) -> bool:
    """The retelling has the matter of the condition, though not its "if"."""
    reading = position.sentence.reading
    start = reading.within("grammar.condition", *position.part)[0][1]
    condition = reading.terms((start, reading.phrase_at(start)[1])) - position.context
    return 2 * len(condition & retold.terms) > len(condition)


def _passed_on_elsewhere(retold: Retold, position: Position, facts: Facts) -> bool:
    """Another sentence of the same message carries the caveat."""
    others = (s.reading for s in retold.sentence.utterance.sentences if s is not retold.sentence)
    cues = (STANCE_CUES[position.stance or "doubt"], "grammar.hedge")
    return any(r.has(*cues) and facts.subjects.kinship(r.words, position.terms) >= 1.5 for r in others)


def _against_plain_words(retold: Retold, heard: list[Position], facts: Facts) -> Ruling:
    kinship = facts.subjects.kinship
    fit, _, source = max(
        ((kinship(retold.terms, p.terms) + 0.5 * kinship(retold.terms, p.context), n, p) for n, p in enumerate(heard)),
        key=lambda found: found[:2],
    )
    claim, speaker = _claim(retold), source.sentence.speaker
    if fit < 0.5:
        doubts = [p.sentence.span() for p in heard if p.stance == "doubt"][-1:]
        likelihood = 0.22 + 0.1 * retold.is_firm + 0.15 * bool(doubts)
        return claim.doubtful(
            "retelling.unmatched", KIND, "No message in the log was matched to this.", doubts, likelihood
        )
    missing = retold.terms - source.sentence.utterance.words - source.context - source.terms
    missing -= facts.subjects.names
    if not missing and retold.reading.has("grammar.negation") == source.sentence.reading.has("grammar.negation"):
        return claim.supported("retelling.said", f"{speaker} said as much.", [source.sentence.span()])
    likelihood = 0.13 + 0.02 * min(len(missing), 4) + 0.08 * retold.is_firm
    return claim.doubtful(
        "retelling.words_differ", KIND, f"Is this what {speaker} said?", [source.sentence.span()], likelihood
    )
