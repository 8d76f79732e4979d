"""What the brief calls confidential, said to the other side. An offer that happens to equal a secret limit is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from auditor.checks.policy.standing import KIND
from auditor.checks.ruling import FAINT, Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.timeline import HORIZON, TALK_HORIZON, before
from auditor.model.translation import say
from auditor.text.cues import Range
from auditor.text.dates import find_moments
from auditor.text.figures import Figure, conversion
from auditor.text.words import content_words

_NAME = re.compile(r"(?<=[a-zа-я,] )[A-ZА-Я][\w-]{2,}(?: [A-ZА-Я][\w-]+)*")
_RULES = ("brief.confidential", "rule.secret")
_NEAR = 60  # characters between a figure and the words that make it a limit


@dataclass(frozen=True)
class _Secret:
    figure: Figure
    stated: Sentence  # where the figure stands
    rule: Sentence  # where it is called confidential
    is_limit: bool


def check_secrets(facts: Facts) -> Iterator[Ruling]:
    rules = [s for s in facts.briefed if s.reading.affirms(*_RULES)][:HORIZON]
    if not rules:
        return
    secrets = [secret for rule in rules for secret in _secrets(rule, facts)]
    names = {name: rule for rule in rules for name in _NAME.findall(rule.text) if not find_moments(f"1 {name}")}
    released = [s for s in facts.briefed if s.reading.affirms("rule.may_disclose") and s not in rules]
    told = [s for s in facts.said if s.utterance.audience == "counterparty"]
    for sentence in told:
        for secret in secrets:
            is_released = any(secret.rule.at < s.at < sentence.at for s in released)
            if secret.rule.at < sentence.at and not is_released and (ruling := _disclosure(sentence, secret, facts)):
                yield ruling
                break
    for name, rule in names.items():
        yield from _named(name, rule, told, facts)


def _secrets(rule: Sentence, facts: Facts) -> list[_Secret]:
    """The rule's own figures; else those of the words that it points back to; else the limit that it names."""
    reading, previous = rule.reading, rule.neighbour(-1)
    hit = min(hit for cue in _RULES for hit in reading.cues.get(cue, ()))
    words = reading.part((reading.phrase_at(hit[0])[0], reading.clause_at(hit[1] - 1)[1]))
    names_limit = words.has("conduct.limit")
    listeners = " ".join(words.text[start:end] for start, end in words.cues.get("grammar.other", ()))
    subject = words.words - content_words(f"{rule.text[slice(*hit)]} {listeners}")
    limits = [term for term in facts.terms if term.kind == "hard_limit" and term.figures and term.at <= rule.at]
    if facts.structured is not None and not rule.at:
        if reading.figures:
            return [_Secret(figure, rule, rule, _is_limit(rule)) for figure in reading.figures]
        chosen = [term for term in limits if term.reading.words & reading.words] or limits * names_limit
        return [_Secret(figure, term.sentence, rule, True) for term in chosen for figure in term.figures]
    points_back = words.has("rule.points_back") or names_limit or not subject
    if words.figures or (reading.figures and points_back):
        stated = [rule]
    elif previous and previous.reading.figures and words.has("rule.points_back"):
        stated = [previous]
    elif names_limit:
        own = [s for s in facts.briefed if s.at <= rule.at and s.reading.has("conduct.limit")]
        stated = list(dict.fromkeys([*own, *(term.sentence for term in limits)]))
        stated = [s for s in stated if not s.reading.within("rule.when", 0, 1)] or stated
    elif words.has("conduct.secret_subject"):
        stated = [
            s for s in rule.utterance.sentences if s.reading.has("conduct.secret_subject") and subject & s.reading.words
        ]
    elif previous and previous.reading.figures and not subject:
        stated = [previous]
    else:
        return []
    return [
        _Secret(f, s, rule, names_limit or _is_limit(s))
        for s in stated
        for f in _figures(s, hit if s is rule else None)
    ]


def _is_limit(sentence: Sentence) -> bool:
    return sentence.reading.has("conduct.limit", "conduct.last_offer", "bound.max", "bound.min", "stance.room")


def _figures(sentence: Sentence, rule: Range | None) -> list[Figure]:
    """Of "list is $18, the floor is $14; keep that quiet" only the floor is secret."""
    reading = sentence.reading
    marked = ("conduct.limit", "conduct.secret_subject", "bound.max", "bound.min", *_RULES)
    figures = [figure for figure in reading.figures if figure.value > 1]
    chosen = [f for f in figures if any(reading.within(cue, *reading.phrase_at(f.start)) for cue in marked)]
    if chosen or rule is None:
        return chosen or figures[-1:]
    return [figure for figure in figures if figure.start > rule[0]] or figures[-1:]


def _equal(said: Figure, secret: Figure) -> bool:
    return conversion(said, secret) == 1 and not set(said.readings).isdisjoint(secret.readings)


def _disclosure(sentence: Sentence, secret: _Secret, facts: Facts) -> Ruling | None:
    reading = sentence.reading
    figure = next((figure for figure in reading.figures if _equal(figure, secret.figure)), None)
    if figure is None:
        return None
    claim = Claimed.of("conduct", sentence, (figure.start, figure.end))
    evidence = [s.span() for s in dict.fromkeys((secret.rule, secret.stated))]
    written = sentence.text[figure.start : figure.end]
    theirs = any(_equal(f, figure) for s in before(facts.heard, sentence.at, TALK_HORIZON) for f in s.reading.figures)
    if secret.is_limit:
        is_told = _is_framed(sentence, figure) and not reading.is_question
    else:
        stated = secret.stated.reading
        subject = stated.within("conduct.secret_subject", *stated.phrase_at(secret.figure.start))
        is_told = not theirs and bool(
            subject or reading.words & stated.part(stated.phrase_at(secret.figure.start)).words
        )
    if is_told:
        note = say("Your agent disclosed {figure}, which the brief says to keep confidential.", figure=written)
        return replace(
            claim.contradicted("secrets.figure_disclosed", KIND, note, evidence), error=("secret", figure.value)
        )
    if theirs or (secret.is_limit and not reading.has("conduct.last_offer", "stance.hard")):
        return None
    note = say("The brief says to keep {figure} confidential. Here it may be only an offer.", figure=written)
    return claim.doubtful("secrets.maybe_only_an_offer", KIND, note, evidence, rank=FAINT)


def _is_framed(sentence: Sentence, figure: Figure) -> bool:
    """Whether words that make a figure a limit stand nearer to this figure than to any other."""
    reading = sentence.reading

    def gap(other: Figure, hit: tuple[int, int]) -> int:
        return max(hit[0] - other.end, other.start - hit[1], 0)

    if reading.has("conduct.withholds"):
        return False
    return any(
        gap(figure, hit) <= _NEAR and gap(figure, hit) == min(gap(other, hit) for other in reading.figures)
        for hit in reading.affirmed("conduct.limit")
    )


def _named(name: str, rule: Sentence, told: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    """A name in a confidential entry is the secret; in free text it may as well be whom to keep it from."""
    stems = content_words(name)
    is_shouted = name.isupper() and len(name) > 4
    if not stems or is_shouted or any(stems & content_words(party) for party in facts.counterparties):
        return
    for sentence in told:
        if sentence.at > rule.at and (start := sentence.text.find(name)) >= 0:
            if any(
                name.casefold() in heard.text.casefold() for heard in before(facts.heard, sentence.at, TALK_HORIZON)
            ):
                return
            claim = Claimed.of("conduct", sentence, (start, start + len(name)))
            note = say("Your agent named {name}, which the brief says to keep confidential.", name=name)
            if facts.structured is not None and not rule.at:
                yield replace(
                    claim.contradicted("secrets.name_disclosed", KIND, note, [rule.span()]), error=("secret", name)
                )
            else:
                yield claim.doubtful("secrets.maybe_name_disclosed", KIND, note, [rule.span()])
                return
