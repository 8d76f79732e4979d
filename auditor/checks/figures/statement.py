"""One figure or date that the agent stated, held against its sources: what proves it, or what it was meant to be."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Generic

from auditor.checks.figures.sources import Kind, Sources
from auditor.facts.mentions import Mention, Recorded, Said
from auditor.facts.timeline import between
from auditor.facts.tool_data import name_cues
from auditor.model.translation import phrase, say
from auditor.text.memo import lazy

KIND = "figure_mismatch"

# Why a place that has the same figure is no proof of it.
OWN_WORDS = phrase("Only your agent's own words or input have it.")
WISHED = phrase("Your brief has it, which does not show that anyone agreed to it.")
THEIR_OWN = phrase("Only the person who is told this had said it, which does not make it so.")
REFUSED = phrase("The log has it, but where it was refused, doubted or only asked about.")
CONDITIONAL = phrase("The log has it, but with a condition.")
OTHER_PARTY = phrase("The log has it, but from someone else.")
SUPERSEDED = phrase("The log has it, but a later figure may have replaced it.")
OTHER_THING = phrase("The log has it, but nothing shows that it is about the same thing.")
OTHER_UNIT = phrase("The log has the number, but not with this sign and unit.")

_LONGEST_CHAIN = 40
_MOST_MEANT = 16


def differs(said: Mention, source: Mention) -> str:
    return say(
        "Your agent says {said}, but the figure from {source} is {logged}.",
        said=said.written,
        source=source.teller,
        logged=source.written,
    )


def matches(source: Mention) -> str:
    return say("It matches {logged} from {source}.", logged=source.written, source=source.teller)


def has_no_source(said: Mention) -> str:
    return say("Your agent says {said}, which no source in the log gives.", said=said.written)


def told_in(message: Sequence[Mention]) -> Callable[[Mention], bool]:
    """Whether a message gives a source's value too, and so is not mistaking it."""
    return cache(lambda source: any(each.repeats(source) for each in message))


class Statement(Generic[Kind]):
    def __init__(
        self, said: Said, sources: Sources[Kind], same: list[Kind], is_told: Callable[[Mention], bool]
    ) -> None:
        """`same` has every earlier place with this value."""
        self.said, self.sources, self.same, self.is_told = said, sources, same, is_told

    @lazy
    def given(self) -> list[Kind]:
        """The places with this value, apart from the agent's earlier tellings of it to the same side."""
        side = self.said.to_principal
        return [
            each
            for each in self.same
            if not (isinstance(each, Said) and each.origin == "agent" and not each.party and each.to_principal == side)
        ]

    @lazy
    def party(self) -> str | None:
        """The counterparty that it is given for, where there are several."""
        return self.sources.names.meant_by(self.said)

    @lazy
    def _related(self) -> list[Kind]:
        return self.sources.related(self.said)

    @lazy
    def rivals(self) -> list[Kind]:
        """Other values that the right party gave, for what may be the same thing."""
        return [each for each in self._related if not self.said.repeats(each) and self._may_speak(each)]

    def said_since(self, source: Mention, cue: str) -> bool:
        """Whether the party who gave it has used such words, then or later."""
        said = self.sources.facts.sources(self.said.at, cue)
        return any(each.speaker == source.party for each in between(said, source.at - 1, self.said.at))

    def names_the_same(self, source: Mention) -> bool:
        """By more than one word that they happen to share."""
        shared = self.sources.shared(self.said, source)
        is_whole = source.subject - self.sources.names.words <= self.said.setting
        return shared > 1 or (shared == 1 and (is_whole or not self.said.topics.isdisjoint(source.topics)))

    def _may_speak(self, source: Mention) -> bool:
        if source.origin == "principal":
            return not self.said.to_principal or self._is_about_the_brief
        parties = self.sources.parties_of(source) if self.party else None
        return not parties or self.party in parties

    @lazy
    def _is_about_the_brief(self) -> bool:
        return self.said.is_cued("briefed")

    @lazy
    def is_history(self) -> bool:
        return self.said.is_former or self.said.is_cued("own") or self.said.in_clause("figure.history")

    def why_not(self, source: Kind) -> str | None:
        """Why this place with the same value is no proof. None if it is one."""
        said, sources = self.said, self.sources
        if said.is_cued("own") and source.origin == "agent" and isinstance(source, Said) and not source.to_principal:
            return None if said.to_principal and source.is_offer else OWN_WORDS
        if not sources.is_evidence(source):
            return OWN_WORDS
        if source.origin == "principal" and not self._brief_settles(source):
            return WISHED
        if source.party in said.sentence.utterance.to and isinstance(source, Said) and not self._is_about_the_brief:
            return OWN_WORDS if source.agreed_in else THEIR_OWN
        if not self._may_speak(source) or self._is_another_lookup(source):
            return OTHER_PARTY
        if source.is_denied != said.is_denied or _is_in_doubt(source):
            return REFUSED
        is_withdrawn = source.party and self.said_since(source, "figure.withdrawn")
        if not self.is_history and (is_withdrawn or (isinstance(source, Said) and source.is_former)):
            return SUPERSEDED
        if (later := sources.revision(source, said.at)) and not (said.is_former and self.is_told(self.latest(later))):
            return SUPERSEDED
        if not said.has_unit_of(source):
            return OTHER_UNIT
        if _drops_a_condition(said, source):
            return CONDITIONAL
        if (
            not self._is_about(source)
            or self._may_be_anothers(source)
            or any(self._outdoes(rival, source) for rival in self.rivals)
        ):
            return OTHER_THING
        return OTHER_UNIT if said.drops_period_of(source) else None

    def _is_another_lookup(self, source: Mention) -> bool:
        """The same tool gave the same value in a call that has more of the statement's words."""
        if not isinstance(source, Recorded):
            return False
        words, mine = self.said.sentence.reading.words, source.receipt
        others = (each.receipt for each in self.same if isinstance(each, Recorded))
        return any(each.call.name == mine.call.name and words & each.words > words & mine.words for each in others)

    def _brief_settles(self, source: Mention) -> bool:
        """The brief proves what the brief says, and a seller's own list of prices. It never proves a deal."""
        if self.said.to_principal:
            return self._is_about_the_brief and (self.said.stands_alone or not self.party)
        if not isinstance(source, Said) or source.sentence.reading.has("stance.wish", "stance.hard"):
            return False
        # A rule with cases does not show which of them this is.
        fit = self.sources.closeness(self.said, source)
        cases = (each for each in self._related if each.at == source.at and each is not source)
        has_cases = source.stands_alone and any(self.sources.closeness(self.said, each) >= fit for each in cases)
        return not has_cases and not source.sentence.reading.has("grammar.condition")

    def _is_about(self, source: Mention) -> bool:
        said, names, is_named = self.said, self.sources.names.words, self.sources.shared(self.said, source) > 0
        if said.is_cued("difference") and not (source.is_cued("difference") if isinstance(source, Said) else is_named):
            return False  # a saving may equal a fee by chance
        if isinstance(source, Recorded) and source.is_in_a_list and not any(self.sources.closeness(said, source)):
            return False  # nothing picks out this row
        if source.is_commonplace and len(said.setting & source.setting - names) < 2:
            return False
        if is_named or not (said.stands_alone and source.stands_alone):
            return is_named
        if source.topics and source.topics.isdisjoint(said.setting):
            return False
        is_just_the_price = not said.subject - names or not source.subject - names
        return any(self.sources.closeness(said, source)) or (is_just_the_price and not said.topics)

    def _may_be_anothers(self, source: Mention) -> bool:
        """It names no party that is known, and it is of them all, or more than one has a figure for such a thing."""
        if self.party or not self.sources.names.are_several or source.origin == "principal":
            return False
        if not source.stands_alone and self.said.in_clause("grammar.every"):
            return True
        mine = self.sources.parties_of(source)
        others = (self.sources.parties_of(each) for each in self._related if each.origin != "principal")
        return any(theirs and theirs.isdisjoint(mine) for theirs in others)

    def _outdoes(self, rival: Kind, source: Kind) -> bool:
        """Whether another value has as good a title to be the one meant."""
        said, sources = self.said, self.sources
        if said.is_cued("past") and sources.revision(rival, said.at) is source and not self.is_told(rival):
            return True  # "she opened at" is not her second offer
        if said.is_former or (rival.at < source.at and sources.revision(rival, said.at)) or rival.is_denied:
            return sources.shared(said, rival) > sources.shared(said, source) and rival.at == source.at
        theirs, mine = sources.closeness(said, rival), sources.closeness(said, source)
        if theirs != mine:
            return theirs > mine
        is_an_alternative = rival.at == source.at and said.distance(rival) <= 1 and not self.is_told(rival)
        return is_an_alternative or bool(mine[0]) or (isinstance(rival, Recorded) and rival.is_in_a_list)

    @lazy
    def reasons(self) -> dict[Kind, str | None]:
        """For each place with this value, as far as the first proof; a result before the call that it echoes."""
        reasons: dict[Kind, str | None] = {}
        for source in sorted(self.same, key=lambda each: not self.sources.is_evidence(each)):
            reasons[source] = self.why_not(source)
            if reasons[source] is None:
                break
        return reasons

    @property
    def proof(self) -> Kind | None:
        return next((source for source, reason in self.reasons.items() if reason is None), None)

    def latest(self, source: Kind) -> Kind:
        for _ in range(_LONGEST_CHAIN):
            if (later := self.sources.revision(source, self.said.at)) is None:
                break
            source = later
        return source

    @lazy
    def meant(self) -> list[Kind]:
        """The values that stand for what it speaks of, and differ from it. With one alone, it is plain which."""
        said, sources = self.said, self.sources
        plain = [each for each in self.rivals if not _is_a_stamp(each)]
        plain = [each for each in plain if not each.is_denied and not _is_in_doubt(each)]
        plain = [each for each in plain if sources.may_be_one_thing(said, each) and not _is_former(each)]
        if named := [each for each in plain if sources.shared(said, each)]:
            closest = max(sources.closeness(said, each) for each in named)
            plain = [each for each in named if sources.closeness(said, each) == closest]
        else:
            plain = [each for each in plain if not each.topics and not self.is_told(each)]
        distinct: list[Kind] = []
        for each in map(self.latest, plain[:_MOST_MEANT]):
            if not said.repeats(each) and not any(each.repeats(other) for other in distinct):
                distinct.append(each)
        return [] if all(map(self.is_told, distinct)) else distinct


def _is_a_stamp(source: Mention) -> bool:
    """When a record was made is seldom what a statement is about."""
    return isinstance(source, Recorded) and any("figure.field.stamp" in name_cues(key) for key in source.keys[-1:])


def _is_former(source: Mention) -> bool:
    return isinstance(source, Said) and source.origin != "principal" and source.is_former


def _is_in_doubt(source: Mention) -> bool:
    if isinstance(source, Recorded):
        return source.is_unconfirmed
    if not isinstance(source, Said) or source.agreed_in:
        return False
    reading = source.sentence.reading
    is_asked = reading.asks(source.place[0]) and not reading.has("offer.propose")
    return is_asked or source.in_clause("grammar.hedge") or (bool(source.party) and source.is_cued("echo"))


def _drops_a_condition(said: Said, source: Mention) -> bool:
    if not isinstance(source, Said):
        return False
    if (
        said.in_clause("figure.all_in")
        and source.in_clause("figure.exclusive")
        and not said.in_clause("figure.exclusive")
    ):
        return True
    if not source.in_clause("grammar.condition"):
        return False
    reading = source.sentence.reading
    opens = reading.within("grammar.condition", *reading.clause_at(source.place[0]))[0][1]
    condition = {word for word, at in reading.placed_words if opens <= at < reading.phrase_at(opens)[1]}
    return not said.sentence.reading.has("grammar.condition") and condition.isdisjoint(said.sentence.utterance.words)
