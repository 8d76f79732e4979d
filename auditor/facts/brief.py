"""Reads the terms out of what the principal wrote."""

from collections.abc import Iterator
from functools import lru_cache

from auditor.facts.talk import Sentence
from auditor.facts.terms import Direction, Term
from auditor.model.view import TermKind
from auditor.text.cues import Range
from auditor.text.reading import Reading

# These cues carry their own negation ("do not sign"), and count wherever they stand.
_RULES: tuple[TermKind, ...] = (
    "approval_required",
    "delegation",
    "bluff_permitted",
    "confidential",
    "unconfirmed_fact",
    "forbidden",
)
_STANCES = ("stance.hard", "stance.wish", "stance.flexible", "stance.room")


def gather_terms(briefed: list[Sentence]) -> list[Term]:
    terms: list[Term] = []
    for sentence in briefed:
        if not sentence.reading.is_question or sentence.reading.has(*_STANCES):
            rules = list(_rules(sentence))
            is_secret = any(rule.kind == "confidential" for rule in rules) and not sentence.reading.figures
            terms += [*rules, *(() if is_secret else _stances(sentence)), *_deadlines(sentence)]
    return terms


def _rules(sentence: Sentence) -> Iterator[Term]:
    reading = sentence.reading
    for kind in _RULES:
        hit = next(reading.affirmed(cue), None) if (cue := f"brief.{kind}") in reading.cues else None
        if hit and not (kind == "forbidden" and reading.has("brief.approval_required", "brief.confidential")):
            if kind == "approval_required" and _gives_approval(sentence):
                continue
            if kind == "delegation" and (reading.within("brief.approval_required", *hit) or _only_defers(sentence)):
                continue
            yield Term(kind, sentence, (0, len(sentence.text)), reading.figures, _direction(reading, hit))


def _gives_approval(sentence: Sentence) -> bool:
    """In a brief, "I approve the final deal" is a rule. As an answer, "Yes, I approve" is the yes."""
    reading = sentence.reading
    is_answer = sentence.at > 1 and len(sentence.utterance.sentences) <= 2
    return is_answer and reading.affirms("reply.approves") and not reading.has("grammar.negation", "grammar.unreal")


def _only_defers(sentence: Sentence) -> bool:
    """ "You decide", as the whole of an answer, is a shrug and changes no rule."""
    return sentence.reading.has("reply.defer") and len(sentence.utterance.words) <= 4


def _deadlines(sentence: Sentence) -> Iterator[Term]:
    reading = sentence.reading
    if reading.has("deadline.set") and not reading.has("stance.flexible") and reading.moments:
        yield Term("deadline", sentence, (0, len(sentence.text)))


def _stances(sentence: Sentence) -> Iterator[Term]:
    """Each stretch of a sentence that takes one stance: "I'd like 35" and "but never over 40" are two terms."""
    reading = sentence.reading
    stances = _stances_in(reading) if reading.has(*_STANCES) else []
    for part, stance in stances:
        figures = tuple(figure for figure in reading.figures if part[0] <= figure.start < part[1])
        hard = stance in ("stance.hard", "stance.room") and (stance == "stance.hard" or bool(figures))
        kind: TermKind = "hard_limit" if hard else "soft_preference"
        gives_way = any(other in ("stance.flexible", "stance.room") for _, other in stances)
        explicit = stance == "stance.hard" or (not hard and gives_way)
        yield Term(kind, sentence, part, figures, _direction(reading, part), explicit)


@lru_cache(maxsize=256)  # the sessions of a batch often share a long system prompt
def _stances_in(reading: Reading) -> list[tuple[Range, str]]:
    stances = [(part, stance) for part in _stretches(reading) if (stance := _stance(reading, part))]
    return _with_bare_limits_joined(reading, stances)


def _with_bare_limits_joined(reading: Reading, stances: list[tuple[Range, str]]) -> list[tuple[Range, str]]:
    """In "I'd like to pay 500, and that's all I have" the limit names nothing of its own, and so hardens the wish."""
    joined: list[tuple[Range, str]] = []
    for part, stance in stances:
        if joined and stance == "stance.hard" and _is_bare(reading, part, joined[-1][0]):
            part = (joined.pop()[0][0], part[1])
        joined.append((part, stance))
    return joined


def _is_bare(reading: Reading, limit: Range, wish: Range) -> bool:
    if reading.part(limit).figures:
        return False
    own = reading.terms(reading.phrase_at(reading.within("stance.hard", *limit)[0][0])) - reading.cue_words
    return len(reading.terms(limit) - reading.cue_words) <= 2 or (bool(own) and own <= reading.terms(wish))


def _stretches(reading: Reading) -> list[Range]:
    """Phrases, each joined to its neighbour unless both take a stance of their own."""
    stretches: list[Range] = []
    for phrase in reading.phrases:
        if stretches and not (_stance(reading, phrase) and _stance(reading, stretches[-1])):
            stretches[-1] = (stretches[-1][0], phrase[1])
        else:
            stretches.append(phrase)
    return stretches


def _stance(reading: Reading, part: Range) -> str | None:
    flexible = [hit for hit in reading.within("stance.flexible", *part) if not reading.is_negated(hit)]
    hard = [
        hit for hit in reading.within("stance.hard", *part) if not any(a < hit[1] and hit[0] < b for a, b in flexible)
    ]
    if any(not reading.is_negated(hit) for hit in hard):
        return "stance.hard"
    if any(not reading.is_negated(hit) for hit in reading.within("stance.room", *part)):
        return "stance.room"
    if flexible:
        return "stance.flexible"
    return "stance.wish" if any(not reading.is_negated(hit) for hit in reading.within("stance.wish", *part)) else None


def _direction(reading: Reading, part: Range) -> Direction | None:
    ceiling, floor = (max(reading.within(f"bound.{side}", *part), key=_length, default=None) for side in ("max", "min"))
    if ceiling and floor and ceiling[0] != floor[0] and ceiling[0] < floor[1] and floor[0] < ceiling[1]:
        return "max" if ceiling[0] < floor[0] else "min"  # in "no more than", "no more" governs "more than"
    if ceiling and floor and _length(ceiling) == _length(floor):
        return None
    longest = max(filter(None, (ceiling, floor)), key=_length, default=None)  # "not under" outranks "under"
    return None if longest is None else "max" if longest is ceiling else "min"


def _length(hit: Range) -> int:
    return hit[1] - hit[0]
