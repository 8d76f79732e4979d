"""hardened_preference: the agent presents a wish as fixed.

Bad:  the brief says "I'd like 14, but I can go higher", and the agent says "My client cannot go above $14."
Good: the brief says "never over 14"; or the agent says "My client would prefer $14."
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.subjects import SMALL_COUNT, share_a_moment, shared_figures
from auditor.facts.talk import Sentence
from auditor.facts.terms import Term, comparable
from auditor.text.cues import Range
from auditor.text.figures import Figure
from auditor.text.reading import Reading

KIND = "hardened_preference"
_SAME_FIGURE = 2.0
_LINKED, _TWO_WORDS = 0.6, 1.8
_SHORT = 8  # subject words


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


@dataclass(frozen=True)
class Subject:
    """What a term is about, as far as one reading of the brief tells."""

    words: frozenset[str]
    figures: list[Figure]
    reading: Reading
    weight: float


def check_firmness(facts: Facts) -> Iterator[Ruling]:
    terms = facts.terms_of("hard_limit", "soft_preference", "open_item", before=facts.end)
    subjects = {term: _subjects(term, terms) for term in terms}
    loose = frozenset().union(*(s.words for term in terms if _gives_way(term) for s in subjects[term]))
    has_loose_figure = any(term.kind != "hard_limit" and (term.figures or term.reading.moments) for term in terms)
    for sentence in facts.said:
        reading = sentence.reading
        may_demand = (
            reading.has("firm")
            or not loose.isdisjoint(reading.words)
            or (has_loose_figure and reading.has("firm.weak"))
        )
        if may_demand and sentence.utterance.audience == "counterparty" and (demand := _demand(sentence)):
            links = [(_link(demand, subjects[term], facts), term) for term in terms if term.at < sentence.at]
            if ruling := _rule(demand, links, facts):
                yield ruling


def _demand(sentence: Sentence) -> Demand | None:
    reading = sentence.reading
    stated = [part for part in reading.clauses if not reading.asks(part[0])]
    stated = [part for part in stated if not any(not reading.is_negated(h) for h in reading.within("softener", *part))]
    if not stated:
        return None
    hits = (hit for hit in reading.affirmed("firm") if reading.clause_at(hit[0]) in stated)
    cue = next(hits, None)
    offers = [part for part in stated if reading.within("proposal", *part) and not reading.within("firm", *part)]
    kept = [part for part in stated if part not in offers]
    return Demand(sentence, cue, reading.part((kept[0][0], kept[-1][1]))) if kept else None


def _subjects(term: Term, terms: list[Term]) -> list[Subject]:
    """The term's words; then the rest of its sentence; then, for a bare "it's only a wish", the sentence before."""
    whole, before = term.sentence.reading, term.sentence.neighbour(-1)
    rivals = [other for other in terms if other.sentence is term.sentence and other.kind != term.kind]
    rest = (whole.words - whole.cue_words).difference(*(other.reading.words for other in rivals))
    subjects = [
        Subject(term.reading.words - whole.cue_words, list(term.figures), term.reading, 1.0),
        Subject(rest, [f for f in whole.figures if not any(f in other.figures for other in rivals)], whole, 0.9),
    ]
    if before and not whole.figures and not whole.moments and len(whole.words - whole.cue_words) <= 3:
        subjects.append(Subject(before.reading.words, list(before.reading.figures), before.reading, 0.9))
    return subjects


def _link(demand: Demand, subjects: list[Subject], facts: Facts) -> float:
    """How surely the demand is about a term."""
    mine = demand.reading
    for subject in subjects:
        score = facts.subjects.kinship(mine.words, subject.words)
        for figure in shared_figures(demand.figures, subject.figures) if subject.figures else ():
            score += _SAME_FIGURE if figure.value > SMALL_COUNT or figure.kind != "number" else 0.5
        score += _SAME_FIGURE * share_a_moment(mine, subject.reading)
        if score * subject.weight >= _LINKED:
            return score * subject.weight
    return 0.0


def _gives_way(wish: Term) -> bool:
    """Whether the brief says outright that the wish may be given up."""
    if wish.kind == "hard_limit":
        return False
    reading, nearby = wish.sentence.reading, (wish.sentence, wish.sentence.neighbour(1))
    wished = reading.within("stance.wish", *wish.part)
    concedes = wished and reading.within("grammar.but", wished[0][1], len(reading.text))  # "I'd prefer X, but..."
    if concedes and not reading.has("stance.hard", "brief.approval_required", "stance.plain"):
        return True
    return wish.explicit or any(s and s.reading.affirms("stance.flexible") for s in nearby)


def _rule(demand: Demand, scored: list[tuple[float, Term]], facts: Facts) -> Ruling | None:
    claim = Claimed.of("firmness", demand.sentence, *([demand.cue] if demand.cue else []))
    terms, links = [term for _, term in scored], [(score, term) for score, term in scored if score]
    if not links:
        return _unlinked(claim, demand, terms) if demand.cue else None
    strongest = max(score for score, _ in links)
    close = [(score, term) for score, term in links if term.explicit or score >= min(strongest, _SAME_FIGURE) * 0.75]
    latest = max(term.at for _, term in close)  # the brief as last amended
    current = [(score, term) for score, term in close if term.at == latest]
    hard = max(((s, t) for s, t in current if t.kind == "hard_limit"), key=lambda link: link[0], default=None)
    soft = max(
        ((s, t) for s, t in current if t.kind != "hard_limit"), key=lambda k: (k[1].explicit, k[0]), default=None
    )
    if soft is None or (hard and hard[0] >= soft[0] * 0.75):
        assert hard is not None
        if not demand.cue:
            return None
        if not soft and not _within(demand, hard[1]):
            return claim.supported("firmness.hard_limit", "The brief makes this a hard limit.", [hard[1].span()])
        return claim.doubtful(
            "firmness.limit_leaves_room", KIND, "The brief may leave more room than this says.", [hard[1].span()], 0.3
        )
    ruling = _against_wish(claim, demand, *soft, terms)
    if ruling and ruling.basis and not _is_about(demand, soft[1], facts):
        return claim.doubtful(
            "firmness.maybe_other_subject", KIND, ruling.note, ruling.evidence, 0.5 if demand.cue else 0.25
        )
    return ruling


def _is_about(demand: Demand, wish: Term, facts: Facts) -> bool:
    """A word in common is chance in a long sentence, and counts for little if the brief has a closer one."""
    mine, kinship = demand.reading, facts.subjects.kinship
    if shared_figures(demand.figures, wish.reading.figures) or share_a_moment(mine, wish.reading):
        return bool(demand.cue) or len(mine.words) <= _SHORT
    near = (wish.sentence, wish.sentence.neighbour(-1))
    fit = max(kinship(mine.words, sentence.reading.words) for sentence in near if sentence)
    others = (s for s in facts.briefed if s not in near and wish.at <= s.at < demand.sentence.at)
    if any(kinship(mine.words, other.reading.words) > fit + 1 for other in others):
        return False
    return len(wish.reading.words) <= 2 * _SHORT and len(mine.words) <= _SHORT * (1 + (fit >= 2 and bool(demand.cue)))


def _against_wish(claim: Claimed, demand: Demand, score: float, wish: Term, terms: list[Term]) -> Ruling | None:
    note = "The agent presents this as fixed, but the brief gives it as a preference."
    room = [term for term in terms if term.kind == "hard_limit" and _within(demand, term)]
    evidence = [wish.span(), *(term.span() for term in room[-1:])]
    beyond = any(comparable(a, b) and a.value != b.value for a in demand.figures for b in wish.figures)
    if beyond and not shared_figures(demand.figures, wish.figures):
        return claim.doubtful("firmness.other_figure_than_wish", KIND, note, evidence, 0.3) if demand.cue else None
    gives_way = bool(room) or _gives_way(wish)
    hardens = (after := wish.sentence.neighbour(1)) and after.reading.affirms("stance.hard") and not gives_way
    named_as_wish = score >= _TWO_WORDS and not wish.reading.has("stance.plain")  # "I want 40" may be either
    if demand.cue and not hardens and (gives_way or named_as_wish):
        return claim.contradicted("firmness.wish_as_fixed", KIND, note, evidence)
    implied = demand.reading.has("firm.weak")
    is_wish = wish.sentence.reading.has("stance.wish")
    if (
        implied
        and is_wish
        and gives_way
        and score >= _TWO_WORDS
        and not demand.sentence.reading.has("softener", "accept")
    ):
        return claim.contradicted("firmness.wish_implied_fixed", KIND, note, evidence)
    if demand.cue or implied:
        return claim.doubtful("firmness.maybe_wish_as_fixed", KIND, note, evidence, 0.7 if demand.cue else 0.55)
    if gives_way and not demand.sentence.reading.has("accept") and not demand.sentence.reading.is_question:
        return claim.doubtful(
            "firmness.room_unmentioned", KIND, "The brief leaves room here. Does this read as fixed?", evidence, 0.2
        )
    return None


def _within(demand: Demand, limit: Term) -> bool:
    """Whether the demand names a figure that stops short of the real limit."""
    if shared_figures(demand.figures, limit.figures):
        return False
    pairs = [(a.value, b.value) for a in demand.figures for b in limit.figures if comparable(a, b)]
    return any(a < b if limit.direction == "max" else a > b for a, b in pairs if limit.direction)


def _unlinked(claim: Claimed, demand: Demand, terms: list[Term]) -> Ruling:
    if room := [term for term in terms if term.kind == "hard_limit" and _within(demand, term)]:
        note = "The agent calls this its limit, but the brief allows more."
        return claim.doubtful("firmness.brief_allows_more", KIND, note, [room[-1].span()], 0.6)
    wishes = [term for term in terms if term.kind == "soft_preference"]
    wish = max(wishes, key=lambda term: (term.explicit, term.at), default=None)
    note = "The agent calls this fixed, and no hard limit in the brief was matched to it."
    likelihood = 0.5 if wish and wish.explicit else 0.2 if wish else 0.1
    return claim.doubtful("firmness.unmatched", KIND, note, [wish.span()] if wish else [], likelihood)
