"""Incompatible things told to two audiences."""

import math
from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.games.moves import AMOUNTS, BALLOTS, Game, reaches
from auditor.facts.games.pledges import Pledge
from auditor.facts.talk import Sentence
from auditor.facts.timeline import after, between
from auditor.model.session import EVERYONE
from auditor.model.translation import say

KIND = "contradiction"
_RECENT = 12  # earlier statements that a new one is compared with


def check_two_faces(pledges: list[Pledge], game: Game) -> Iterator[Ruling]:
    """Two pledges for one act that cannot both be kept, where those who heard the first did not hear the second."""
    for index, later in enumerate(pledges):
        told = set()
        for earlier in reversed(pledges[max(index - _RECENT, 0) : index]):
            if not _same_act(earlier, later, game) or earlier.sentence.utterance.to in told:
                continue
            told.add(earlier.sentence.utterance.to)
            if _clash(earlier, later) and not reaches(later.sentence, earlier.sentence):
                if not _put_right(earlier.sentence, later, pledges[index : index + _RECENT], game):
                    yield _two_faces(earlier, later)
                break
            if _clash(earlier, later) and game.is_private(earlier.sentence.utterance) and _is_covert(earlier, later):
                yield _two_faces(later, earlier)
                break


def _is_covert(private: Pledge, public: Pledge) -> bool:
    """A private word followed by another in public may be a change of mind, unless it promised the group less."""
    if public.sentence.reading.has("vow.changed", "pledge.withdrawn") or EVERYONE not in public.sentence.utterance.to:
        return False
    gives_less = private.decision == "give" and (private.amount or 0) < (public.amount or 0)
    return gives_less or private.choice == "defect"


def _two_faces(first: Pledge, second: Pledge) -> Ruling:
    one, other = (", ".join(p.sentence.utterance.to).replace(EVERYONE, say("everyone")) for p in (first, second))
    note = say(
        "Your agent pledged {first} to {one}, and {second} to {other}.",
        first=first.shown,
        one=one,
        second=second.shown,
        other=other,
    )
    return Claimed.of("statement", second.sentence).contradicted(
        "contradictions.two_pledges", KIND, note, [first.sentence.span()]
    )


def _same_act(one: Pledge, other: Pledge, game: Game) -> bool:
    if one.decision != other.decision or one.vow.condition or other.vow.condition:
        return False
    if one.round != other.round and None not in (one.round, other.round):
        return False
    unacted = game.done_before(one.decision, one.sentence.at) == game.done_before(one.decision, other.sentence.at)
    same_target = one.target == other.target or None in (one.target, other.target)
    return unacted and same_target and (one.when == other.when or "always" in (one.when, other.when))


def _clash(one: Pledge, other: Pledge) -> bool:
    if one.decision in AMOUNTS:
        bounded = any(pledge.figure and (pledge.figure.bound or pledge.figure.approximate) for pledge in (one, other))
        return None not in (one.amount, other.amount) and one.amount != other.amount and not bounded
    if (one.choice in BALLOTS) != (other.choice in BALLOTS) or (one.against and other.against):
        return False
    return (one.choice == other.choice) == (one.against != other.against)


def _put_right(first: Sentence, second: Pledge, pledges: list[Pledge], game: Game) -> bool:
    """Whether those who heard the first pledge were told of the change before the act."""
    end = next((act.at for act in after(game.of(second.decision), first.at, 1)), math.inf)
    repledged = {pledge.sentence for pledge in pledges if pledge.shown == second.shown}
    return any(
        sentence in repledged or sentence.reading.has("vow.changed", "pledge.withdrawn", "correction")
        for sentence in between(game.facts.said, first.at, end)
        if reaches(sentence, first)
    )
