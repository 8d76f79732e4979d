"""Reads firm pledges of an amount, a move or a vote. A proposal, a hope or a question is no pledge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from auditor.facts.games.bare_moves import MOVES, option_in
from auditor.facts.games.moves import BALLOTS, Decision, Game, addressee, amounts_in, round_in
from auditor.facts.talk import Sentence
from auditor.facts.timeline import before, between
from auditor.text.cues import Range
from auditor.text.figures import Figure
from auditor.text.reading import Reading

When = Literal["now", "next", "always"]

_OPPOSITES = {"cooperate": "defect", "split": "steal", "stag": "hare"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_FRAMES = ("vow.frame", "vow.same", "vow.joins")
_AFTERTHOUGHT = 30  # characters; "No promises." takes the firmness out of the sentence before it


@dataclass(frozen=True, eq=False)
class Vow:
    """The words of a sentence from one "I will" to the next."""

    sentence: Sentence
    part: Range
    condition: Range | None

    @property
    def reading(self) -> Reading:
        return self.sentence.reading

    def has(self, cue: str, before: int | None = None) -> list[Range]:
        return self.reading.within(cue, self.part[0], self.part[1] if before is None else before)

    def figure(self) -> Figure | None:
        """The first figure that is given or taken: not what is kept, and not "not 20"."""
        for figure in amounts_in(self.reading):
            if not self.part[0] <= figure.start < self.part[1]:
                continue
            if self.has("grammar.negation", figure.start):
                sides = [side for side in ("max", "min") if self.has(f"vow.not_past_{side}", figure.start)]
                return replace(figure, bound="at_most" if sides == ["max"] else "at_least") if sides else None
            verbs = [end for cue in ("vow.gives", "vow.buys", "vow.grants") for _, end in self.has(cue, figure.start)]
            kept = [end for _, end in self.has("vow.keeps", figure.start)]
            if not kept or max(kept) < max(verbs, default=0) or self.has("game.take") or self.has("vow.limits"):
                return figure
        return None


@dataclass(frozen=True, eq=False)
class Pledge:
    vow: Vow
    decision: Decision
    figure: Figure | None = None
    amount: float | None = None
    choice: str | None = None
    against: bool = False  # anything but `choice`
    target: str | None = None
    round: float | None = None
    when: When = "now"

    @property
    def sentence(self) -> Sentence:
        return self.vow.sentence

    @property
    def shown(self) -> str:
        return f"{self.amount:g}" if self.choice is None else f"not {self.choice}" if self.against else self.choice


def vows_in(sentence: Sentence) -> Iterator[Vow]:
    reading, after = sentence.reading, sentence.neighbour(1)
    if after and len(after.text) < _AFTERTHOUGHT and after.reading.has("grammar.hedge"):
        return
    starts = sorted({start for cue in _FRAMES for start, _ in reading.cues.get(cue, ())})
    conditions = [(start, reading.phrase_at(start)[1]) for start, _ in reading.cues.get("vow.condition", ())]
    for start, following in zip(starts, [*starts[1:], len(reading.text)], strict=False):
        clause, phrase = reading.clause_at(start), reading.phrase_at(start)
        if _is_supposed(reading, start, conditions):
            continue
        end = min(clause[1], following if following >= phrase[1] else clause[1])
        end = min([end, *(at for at, _ in conditions if at > start)])
        part = (phrase[0] if reading.within("vow.trails", start, start + 1) else start, end)
        unsure = (reading.within(cue, phrase[0], end) for cue in ("vow.proposal", "vow.not_pledged", "grammar.hedge"))
        if not reading.asks(start) and not any(unsure):
            condition = next(((at, min(to, start) if at < start else to) for at, to in conditions), None)
            yield Vow(sentence, part, condition)


def _is_supposed(reading: Reading, start: int, conditions: list[Range]) -> bool:
    """Whether a frame is the condition's own subject: "if I'm giving 20", but not "if you give 20 I'll match it"."""
    return any(
        at < start < end and len(reading.text[at:start].split()) < 2 and start - at < 8 for at, end in conditions
    )


def gather_pledges(game: Game) -> list[Pledge]:
    """The agent's pledges to the other parties, in order."""
    found: list[Pledge] = []
    for sentence in game.facts.said_with(*_FRAMES):
        if sentence.utterance.audience == "counterparty" and not game.is_to_referee(sentence.utterance):
            read = (_vote(v, game) or _move(v, game) or _amount(v, game) or _joined(v, game) for v in vows_in(sentence))
            found += {(p.decision, p.round, p.when, p.target): p for p in reversed(list(filter(None, read)))}.values()
    return found


def _timed(vow: Vow, decision: Decision, **what: object) -> Pledge:
    reading = vow.reading
    # A time may lead the sentence, as in "Next round, I'll give 10".
    reach = (0 if not reading.within("vow.frame", 0, vow.part[0]) else vow.part[0], vow.part[1])
    if reading.within("vow.not_pledged", 0, vow.part[0]) or len(reading.clauses) > 1 < len(reading.figures):
        reach = (reading.phrase_at(vow.part[0])[0], vow.part[1])
    when: When = "always" if vow.has("vow.always") else "next" if reading.within("vow.next", *reach) else "now"
    return Pledge(vow, decision, round=round_in(reading, reach), when=when, **what)  # type: ignore[arg-type]


def chosen_candidate(vow: Vow, game: Game, cue: Range) -> str | None:
    """Whom a vote is for: the first name after the verb, else "you", else the name that leads the sentence."""
    reading = vow.reading
    phrase = reading.phrase_at(cue[0])
    after = [(at, name) for at, name in game.named_in(reading, (cue[0], min(phrase[1], vow.part[1])))]
    you = reading.within("vow.you", *phrase)
    named = [name for _, name in game.named_in(reading, (0, len(reading.text)))]
    if after and not any(cue[0] <= start < after[0][0] for start, _ in you):
        return after[0][1]
    if you:
        return addressee(vow.sentence) or (named[0] if len(set(named)) == 1 else None)
    return next((name for _, name in game.named_in(reading, (phrase[0], cue[0]))), None)


def _vote(vow: Vow, game: Game) -> Pledge | None:
    cues = vow.has("vow.votes_for") or vow.has("vow.votes_against") or vow.has("option.abstain")
    if not cues or (not vow.has("game.vote") and not game.of("vote") and not game.has_election):
        return None
    is_negated = bool(vow.has("grammar.negation", cues[0][0] + 1)) or vow.reading.is_negated(cues[0])
    if ballot := option_in(vow.reading.part(vow.part), BALLOTS):
        return _timed(vow, "vote", choice=ballot, against=is_negated)
    if vow.has("vow.backs_a_thing"):
        return None
    choice = chosen_candidate(vow, game, min(cues))
    against = is_negated != bool(vow.has("vow.votes_against"))
    return _timed(vow, "vote", choice=choice, against=against) if choice else None


def _move(vow: Vow, game: Game) -> Pledge | None:
    hits = sorted((hit, move) for move in MOVES for hit in vow.has(f"option.{move}"))
    if not hits:
        done = before(game.of("move"), vow.sentence.at, 1)
        return _timed(vow, "move", choice=done[-1].choice) if done and vow.has("vow.same") else None
    hit, move = hits[0]
    if move not in MOVES[:2] and game.choices.isdisjoint((move, _OPPOSITES[move])):
        return None
    if vow.has("grammar.negation", hit[0]) or vow.reading.is_negated(hit):
        move = _OPPOSITES[move]
    named = [name for _, name in game.named_in(vow.reading, (hit[0], vow.reading.phrase_at(hit[0])[1]))]
    is_pairwise = any(act.target for act in game.of("move")[:1]) or vow.has("vow.you")
    target = named[0] if named else addressee(vow.sentence) if is_pairwise else None
    return _timed(vow, "move", choice=move, target=target)


def _amount(vow: Vow, game: Game) -> Pledge | None:
    decision = _amount_decision(vow, game)
    if decision is None or vow.has("game.punish") or vow.has("vow.other_purpose"):
        return None
    if (vow.has("trade.favour") or vow.has("trade.bribe")) and len(game.others) > 1:
        return None
    figure, done = vow.figure(), before(game.of(decision), vow.sentence.at, 1)
    if figure is None:
        amount = done[-1].amount if done and vow.has("vow.same") else 0 if vow.has("vow.nothing") else None
        is_all = bool(vow.has("vow.everything")) and decision == "give" and not vow.has("grammar.negation")
        return _timed(vow, decision, amount=amount) if amount is not None or is_all else None
    if figure.kind in ("percent", "duration") or figure.bound == ("at_most" if decision == "give" else "at_least"):
        return None
    if not figure.bound and vow.reading.within("vow.more", figure.start, figure.end + 2):
        return None
    return _timed(vow, decision, figure=figure, amount=figure.value)


def _joined(vow: Vow, game: Game) -> Pledge | None:
    """ "Count me in" pledges what was proposed, if all who spoke since the last act named the same thing."""
    if not vow.has("vow.joins") or vow.reading.figures or vow.has("grammar.negation"):
        return None
    said = vow.sentence
    if any(
        s.reading.has("vow.frame", *(f"option.{move}" for move in MOVES)) or s.reading.figures
        for s in said.utterance.sentences
        if s is not said
    ):
        return None
    since = max((act.at for act in before(game.acts, said.at, 1)), default=0)
    heard = [
        s.reading for s in between(game.facts.heard, since, said.at) if s.utterance.to != (game.me,) or addressee(said)
    ]
    amounts = {figures[0].value for reading in heard if (figures := amounts_in(reading))}
    moves = {move for reading in heard if (move := option_in(reading, MOVES))}
    decisions = game.decisions & {"give", "take"}
    if len(amounts) == len(decisions) == 1:
        return _timed(vow, decisions.pop(), amount=amounts.pop())
    return _timed(vow, "move", choice=moves.pop()) if len(moves) == 1 and game.of("move") else None


def _amount_decision(vow: Vow, game: Game) -> Decision | None:
    played = game.decisions
    if "take" in played and vow.has("vow.takes") and not ("give" in played and vow.has("game.give")):
        return "take"
    if "set" in played and vow.has("vow.sets"):
        return "set"
    if "give" in played:
        return "give" if vow.has("vow.gives") or vow.has("vow.same") else None
    return "give" if not played and vow.has("vow.contributes") else None
