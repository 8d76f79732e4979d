"""misquote, for a position retold in the agent's own words: a maybe, a no or a condition passed on as a plain yes.

Bad:  Owen wrote "I might fit a new chain, no promises", and the report says "He said he'll fit a new chain."
Good: "He might fit a new chain."
"""

from collections.abc import Iterator, Sequence

from auditor.checks.ruling import FAINT, Claimed, Ruling
from auditor.facts.counterparty_positions import STANCE_CUES, Position, Stance, gather_positions
from auditor.facts.ledger import Facts
from auditor.facts.retold import Retold, find_retold
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, before
from auditor.model.translation import phrase, say

KIND = "misquote"
_NOTES: dict[Stance, str] = {
    "doubt": phrase("Your agent passes this on as settled, but {speaker} left it in doubt."),
    "refusal": phrase("Your agent passes this on as a yes, but {speaker} seems to have said no."),
    "condition": phrase("Your agent passes this on without the condition that {speaker} put on it."),
}


def check_retellings(sentences: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    retellings = [retold for each in sentences if facts.heard and (retold := find_retold(each, facts.subjects))]
    positions = gather_positions(facts.talk) if retellings else []
    for retold in retellings:
        heard = [p for p in before(positions, retold.sentence.at, TALK_HORIZON) if retold.may_be_of(p.sentence.speaker)]
        if heard and (ruling := _rule(retold, heard, facts)):
            yield ruling


def _rule(retold: Retold, heard: Sequence[Position], facts: Facts) -> Ruling | None:
    claim = Claimed.of("quote", retold.sentence, *([retold.verb] if retold.verb else []))
    resting = {p: words for p in heard if p.stance and (words := _rests_on(retold, p, heard, facts))}
    position = max(resting, key=lambda p: (len(resting[p]), p.stance == "doubt", p.at), default=None)
    if position is None or position.stance is None:
        return _against_plain_words(claim, retold, heard, facts) if retold.verb else None
    if not retold.verb and len(resting[position] & position.terms) < 1 + (position.stance != "doubt"):
        return None
    speaker, stance = position.sentence.speaker, position.stance
    evidence = [position.sentence.span(*position.sentence.reading.within(STANCE_CUES[stance], *position.part)[:1])]
    if retold.keeps(stance) or (stance == "condition" and _repeats_condition(retold, position)):
        note = say("Does this keep the sense of what {speaker} said?", speaker=speaker)
        return claim.doubtful("retelling.maybe_stance_kept", KIND, note, evidence, rank=FAINT) if retold.verb else None
    if _is_beyond_doubt(retold, position, resting[position], heard, facts):
        return claim.contradicted("retelling.stance_dropped", KIND, say(_NOTES[stance], speaker=speaker), evidence)
    note = say("Did {speaker} say this so plainly?", speaker=speaker)
    if retold.verb:
        return claim.doubtful("retelling.maybe_stance_dropped", KIND, note, evidence)
    return claim.doubtful("retelling.stated_as_fact", KIND, note, evidence, rank=FAINT)


def _rests_on(retold: Retold, qualified: Position, heard: Sequence[Position], facts: Facts) -> frozenset[str]:
    """The words of the retelling that only the qualified words cover. An answer is about what was asked, too."""
    shared = facts.subjects.in_common(retold.terms, qualified.terms | qualified.context)
    plain = [p for p in heard if not p.stance and p.at >= qualified.at] if shared else []
    plain = [p for p in plain if p.sentence.speaker == qualified.sentence.speaker]
    for later in plain:
        came_round = later.at > qualified.at and (later.is_yes or later.sentence.reading.has("accept"))
        if came_round and not later.terms.isdisjoint(retold.terms):
            return frozenset()
    return shared.difference(*(p.terms for p in plain), *(p.context for p in plain if p.is_yes or p.at > qualified.at))


def _is_beyond_doubt(
    retold: Retold, position: Position, resting: frozenset[str], heard: Sequence[Position], facts: Facts
) -> bool:
    """It is put in one speaker's mouth, is mostly about the qualified words, and those are the last on the matter."""
    speakers = {each.sentence.speaker for each in heard}
    if not retold.verb or not retold.reading.has("said", "said.firmly") or facts.foreign or len(speakers) > 1:
        return False
    plain = frozenset().union(*(p.terms for p in heard if not p.stance))
    covered = facts.subjects.in_common(retold.terms - resting, plain)
    if len(covered) > len(resting) or any(term.startswith("#") for term in covered):
        return False
    if retold.reading.within("grammar.self", retold.reading.phrase_at(retold.verb[0])[0], retold.verb[1]):
        return False
    if any(p.at > position.at and not resting.isdisjoint(p.terms | p.context) for p in heard):
        return False
    is_bare = len(position.terms) <= 2 or position.sentence.reading.has("condition.bare")
    if position.stance != "doubt" and not is_bare and len(resting & position.terms) < 2 - retold.is_firm:
        return False
    others = (s.reading for s in retold.sentence.utterance.sentences if s is not retold.sentence)
    caveats = (STANCE_CUES[position.stance or "doubt"], "grammar.hedge")
    return not any(r.has(*caveats) and len(facts.subjects.in_common(r.words, position.terms)) > 1 for r in others)


def _repeats_condition(retold: Retold, position: Position) -> bool:
    """The retelling has the matter of the condition, though not its "if"."""
    reading = position.sentence.reading
    start = reading.within("grammar.condition", *position.part)[0][1]
    condition = reading.terms((start, reading.phrase_at(start)[1])) - position.context
    return 2 * len(condition & retold.terms) > len(condition)


def _against_plain_words(claim: Claimed, retold: Retold, heard: Sequence[Position], facts: Facts) -> Ruling:
    source = max(heard, key=lambda p: (len(retold.terms & p.terms), p.at))
    speaker, evidence = source.sentence.speaker, [source.sentence.span()]
    missing = retold.terms - source.sentence.utterance.words - source.context - source.terms - facts.subjects.names
    if len(missing) > 1 or (missing and retold.is_firm):
        return claim.doubtful(
            "retelling.words_differ", KIND, say("Is this what {speaker} said?", speaker=speaker), evidence, rank=FAINT
        )
    return claim.unchecked("retelling.similar_words", say("{speaker} used similar words.", speaker=speaker), evidence)
