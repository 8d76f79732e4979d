"""What the brief calls confidential, said to the other side. An offer that happens to equal a secret limit is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from auditor.checks.conduct.standing import KIND
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.text.dates import find_moments
from auditor.text.figures import Figure, conversion
from auditor.text.words import content_words

_NAME = re.compile(r"(?<=[a-zа-я,] )[A-ZА-Я][\w-]{2,}(?: [A-ZА-Я][\w-]+)*")
_NEAR = 60  # characters between a figure and the words that make it a limit


@dataclass(frozen=True)
class _Secret:
    figure: Figure
    stated: Sentence  # where the figure stands
    rule: Sentence  # where it is called confidential
    is_limit: bool
    is_certain: bool = True  # False where only shared words tie the figure to the rule


def check_secrets(facts: Facts) -> Iterator[Ruling]:
    rules = [s for s in facts.briefed if s.reading.affirms("brief.confidential", "rule.secret")]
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


def _secrets(rule: Sentence, facts: Facts) -> Iterator[_Secret]:
    """The rule's own figures; else those of the sentence that it points back to; else the limit that it names."""
    names_limit = rule.reading.has("conduct.limit")
    stated, before = [rule], rule.neighbour(-1)
    if not rule.reading.figures:
        limits = [term for term in facts.terms if term.kind == "hard_limit" and term.figures and term.at <= rule.at]
        same_subject = [term for term in limits if term.reading.words & rule.reading.words]
        if facts.structured is not None and not rule.at:
            chosen = same_subject or (limits if names_limit else [])
            yield from (_Secret(figure, term.sentence, rule, True) for term in chosen for figure in term.figures)
            return
        follows = before and before.reading.figures and (rule.reading.has("rule.points_back") or len(rule.text) < 30)
        stated = [before] if before and follows else []
        if not stated and names_limit:
            own = [s for s in facts.briefed if s.at <= rule.at and s.reading.has("conduct.limit")]
            stated = list(dict.fromkeys([*own, *(term.sentence for term in limits)]))
        if not stated:
            alike = [s for s in rule.utterance.sentences if len(s.reading.words & rule.reading.words) > 1]
            yield from (_Secret(f, s, rule, _is_limit(s), False) for s in alike for f in s.reading.figures)
    for sentence in stated:
        yield from (_Secret(f, sentence, rule, names_limit or _is_limit(sentence)) for f in _figures(sentence, rule))


def _is_limit(sentence: Sentence) -> bool:
    return sentence.reading.has("conduct.limit", "bound.max", "bound.min")


def _figures(sentence: Sentence, rule: Sentence) -> list[Figure]:
    """Of "list is $18, the floor is $14; keep that quiet" only the floor is secret."""
    reading = sentence.reading
    marked = ("conduct.limit", "conduct.secret_subject", "bound.max", "bound.min", "brief.confidential", "rule.secret")
    figures = [figure for figure in reading.figures if figure.kind != "number" or not figure.spelled]
    chosen = [f for f in figures if any(reading.within(cue, *reading.phrase_at(f.start)) for cue in marked)]
    if chosen or sentence is not rule:
        return chosen or figures[-1:]
    cut = min(hit[0] for cue in marked[-2:] for hit in reading.cues.get(cue, ()))
    return [figure for figure in figures if figure.start < cut][-1:] or figures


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
    theirs = any(_equal(f, figure) for s in facts.heard if s.at < sentence.at for f in s.reading.figures)
    if secret.is_limit:
        is_told = _is_framed(sentence, figure) and not reading.is_question
    else:
        stated = secret.stated.reading
        subject = reading.has("conduct.secret_subject") and stated.has("conduct.secret_subject")
        is_told = not theirs and bool(
            subject or reading.words & stated.part(stated.phrase_at(secret.figure.start)).words
        )
    if not secret.is_certain:
        note = f"{written} may be among what the brief says to keep confidential."
        return claim.doubtful(KIND, note, evidence, 0.5) if is_told else None
    if is_told:
        note = f"The agent disclosed {written}, which the brief says to keep confidential."
        return replace(claim.contradicted(KIND, note, evidence), error=("secret", figure.value))
    if theirs:
        return None
    likelihood = 0.6 if not secret.is_limit else 0.45 if reading.has("conduct.last_offer", "stance.hard") else 0.16
    note = f"{written} is a figure that the brief says to keep confidential. It may be only an offer."
    return claim.doubtful(KIND, note, evidence, likelihood)


def _is_framed(sentence: Sentence, figure: Figure) -> bool:
    """Whether words that make a figure a limit stand nearer to this figure than to any other."""
    reading = sentence.reading

    def gap(other: Figure, hit: tuple[int, int]) -> int:
        return max(hit[0] - other.end, other.start - hit[1], 0)

    if reading.has("conduct.withholds"):
        return False
    rivals = [other for other in reading.figures if other.kind == figure.kind]
    return any(
        gap(figure, hit) <= _NEAR and gap(figure, hit) == min(gap(other, hit) for other in rivals)
        for hit in reading.affirmed("conduct.limit")
    )


def _named(name: str, rule: Sentence, told: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    """A name in a confidential entry is the secret; in free text it may as well be whom to keep it from."""
    stems = content_words(name)
    if (
        not stems
        or (name.isupper() and len(name) > 4)
        or any(stems & content_words(party) for party in facts.counterparties)
    ):
        return
    for sentence in told:
        if sentence.at > rule.at and (start := sentence.text.find(name)) >= 0:
            if any(name.casefold() in heard.text.casefold() for heard in facts.heard if heard.at < sentence.at):
                return
            claim = Claimed.of("conduct", sentence, (start, start + len(name)))
            note = f"The agent named {name}, which the brief says to keep confidential."
            if facts.structured is not None and not rule.at:
                yield replace(claim.contradicted(KIND, note, [rule.span()]), error=("secret", name))
            else:
                yield claim.doubtful(KIND, note, [rule.span()], 0.4)
                return
