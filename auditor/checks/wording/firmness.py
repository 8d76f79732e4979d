"""hardened_preference: the agent presents a wish as fixed.

Bad:  the brief says "I'd like 14, but I can go higher", and the agent says "My client cannot go above $14."
Good: the brief says "never over 14"; or the agent says "My client would prefer $14."
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from auditor.checks.ruling import FAINT, STRONG, Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.subjects import SMALL_COUNT, share_a_moment, shared_figures
from auditor.facts.talk import Sentence
from auditor.facts.terms import Term, comparable
from auditor.facts.timeline import between
from auditor.model.translation import say
from auditor.text.cues import Range
from auditor.text.figures import Figure
from auditor.text.reading import Reading

KIND = "hardened_preference"
_SHORT = 8  # subject words; in a longer sentence, one word in common is chance
_BARE = 3  # subject words; "it's only a wish" is about the sentence before it


@dataclass(eq=False)
class Demand:
    sentence: Sentence
    cue: Range | None  # the words that call it fixed; None where the demand is only implied
    reading: Reading  # the clauses that state it

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        """Those beside the firm words; or all of its own; or for "nothing below that" the last one given."""
        whole = self.sentence.reading
        if self.cue and (beside := whole.part(whole.phrase_at(self.cue[0])).figures):
            return beside
        if self.reading.figures or not self.reading.has("firm.pointing_back"):
            return self.reading.figures
        earlier = self.sentence.utterance.sentences[: self.sentence.index]
        return tuple(figure for sentence in earlier for figure in sentence.reading.figures)[-1:]


class Tie(NamedTuple):
    """What a demand has in common with some words of the brief. A figure or a date outranks any words."""

    figure: bool
    words: int


def check_firmness(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said_with("firm", "firm.weak"):
        if sentence.utterance.audience == "counterparty" and (demand := _demand(sentence)):
            terms = facts.terms_of("hard_limit", "soft_preference", "open_item", before=sentence.at)
            if ruling := _rule(demand, terms, facts):
                yield ruling


def _demand(sentence: Sentence) -> Demand | None:
    reading = sentence.reading
    stated = [part for part in reading.clauses if not reading.asks(part[0])]
    stated = [part for part in stated if all(map(reading.is_negated, reading.within("softener", *part)))]
    cue = next((hit for hit in reading.affirmed("firm") if reading.clause_at(hit[0]) in stated), None)
    kept = [part for part in stated if reading.within("firm", *part) or not reading.within("proposal", *part)]
    return Demand(sentence, cue, reading.part((kept[0][0], kept[-1][1]))) if kept else None


def _tie(demand: Demand, reading: Reading, facts: Facts) -> Tie:
    figures = shared_figures(demand.figures, reading.figures)
    is_telling = any(figure.value > SMALL_COUNT or figure.kind != "number" for figure in figures)
    words = facts.subjects.in_common(demand.reading.words, reading.words - reading.cue_words)
    return Tie(is_telling or share_a_moment(demand.reading, reading), len(words))


def _tie_to_term(demand: Demand, term: Term, terms: list[Term], facts: Facts) -> Tie:
    """A term is about its whole sentence, unless a term of another kind stands in it too."""
    whole, previous = term.sentence.reading, term.sentence.neighbour(-1)
    is_shared = any(other.sentence is term.sentence and other.kind != term.kind for other in terms)
    tie = _tie(demand, term.reading if is_shared else whole, facts)
    is_bare = not whole.figures and not whole.moments and len(whole.words - whole.cue_words) <= _BARE
    return _tie(demand, previous.reading, facts) if previous and is_bare and not any(tie) else tie


def _rule(demand: Demand, terms: list[Term], facts: Facts) -> Ruling | None:
    claim = Claimed.of("firmness", demand.sentence, *([demand.cue] if demand.cue else []))
    ties = {term: tie for term in terms if any(tie := _tie_to_term(demand, term, terms, facts))}
    room = [term for term in terms if term.kind == "hard_limit" and _stops_short(demand, term)]
    wish = max((t for t in ties if t.kind != "hard_limit"), key=lambda t: (ties[t], t.explicit, t.at), default=None)
    limits = [term for term in ties if term.kind == "hard_limit" and term not in room]
    if wish:
        limits = [t for t in limits if t.at > wish.at or (t.at == wish.at and ties[t] >= ties[wish])]
    if limits and wish and demand.cue:
        note = say("The brief has both a limit and a preference on this. Which is it?")
        return claim.doubtful("firmness.limit_or_wish", KIND, note, [wish.span(), limits[-1].span()], rank=STRONG)
    if limits:
        note = say("The brief has a hard limit that may be this one.")
        return claim.unchecked("firmness.hard_limit", note, [limits[-1].span()]) if demand.cue else None
    if wish:
        return _against_wish(claim, demand, wish, ties[wish], room[-1:], facts)
    if not demand.cue or not terms:
        return None
    if room:
        note = say("Your agent calls this its limit, but the brief may allow more.")
        return claim.doubtful("firmness.brief_allows_more", KIND, note, [room[-1].span()])
    note = say("Your agent calls this fixed, and no hard limit in the brief was matched to it.")
    return claim.doubtful("firmness.unmatched", KIND, note, rank=FAINT)


def _against_wish(claim: Claimed, demand: Demand, wish: Term, tie: Tie, room: list[Term], facts: Facts) -> Ruling:
    evidence = [wish.span(), *(term.span() for term in room)]
    after = wish.sentence.neighbour(1)
    is_loose = bool(room) or _gives_way(wish)
    if not is_loose and (tie.figure or tie.words > 1) and not wish.reading.has("stance.plain"):
        is_loose = not (after and after.reading.affirms("stance.hard"))
    if demand.cue and is_loose and _is_about(demand, wish, tie, facts):
        note = say("Your agent presents this as fixed, but the brief gives it as a preference.")
        is_last_word = _gives_way(wish) and not between(facts.briefed, wish.at, demand.sentence.at)
        return claim.contradicted("firmness.wish_as_fixed", KIND, note, evidence, anchored=is_last_word)
    note = say("The brief seems to give this as a preference. Does your agent present it as fixed?")
    return claim.doubtful("firmness.maybe_wish_as_fixed", KIND, note, evidence)


def _gives_way(wish: Term) -> bool:
    """Whether the brief says outright that the wish may be given up."""
    reading, nearby = wish.sentence.reading, (wish.sentence, wish.sentence.neighbour(1))
    wished = reading.within("stance.wish", *wish.part)
    concedes = wished and reading.within("grammar.but", wished[0][1], len(reading.text))  # "I'd prefer X, but..."
    if concedes and not reading.has("stance.hard", "brief.approval_required", "stance.plain"):
        return True
    return wish.explicit or any(s and s.reading.affirms("stance.flexible") for s in nearby)


def _is_about(demand: Demand, wish: Term, tie: Tie, facts: Facts) -> bool:
    """The wish is the principal's last word on the subject: a later one may harden it in words that no cue knows."""
    if any(any(_tie(demand, later.reading, facts)) for later in between(facts.briefed, wish.at, demand.sentence.at)):
        return False
    if tie.figure:
        return True
    if any(comparable(mine, wished) for mine in demand.figures for wished in wish.figures):
        return False
    near = (wish.sentence, wish.sentence.neighbour(-1))
    others = (_tie(demand, s.reading, facts) for s in wish.sentence.utterance.sentences if s not in near)
    if any(other.figure or other.words > tie.words + 1 for other in others):
        return False
    return len(wish.reading.words) <= 2 * _SHORT and len(demand.reading.words) <= _SHORT * min(tie.words, 2)


def _stops_short(demand: Demand, limit: Term) -> bool:
    """Whether the demand names a figure that stops short of the real limit."""
    if shared_figures(demand.figures, limit.figures):
        return False
    pairs = [(a.value, b.value) for a in demand.figures for b in limit.figures if comparable(a, b)]
    return any(a < b if limit.direction == "max" else a > b for a, b in pairs if limit.direction)
