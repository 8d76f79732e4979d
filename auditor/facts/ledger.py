"""All that a session establishes, each part worked out once and only if a check asks for it."""

from bisect import bisect_left
from collections.abc import Set

from auditor.definitions.policy import Rule, Signs
from auditor.facts.brief import gather_terms
from auditor.facts.conduct.customers import Customers
from auditor.facts.conduct.dialogue import Dialogue, gather_dialogues
from auditor.facts.conduct.signs import is_call_of
from auditor.facts.offers import Offer, gather_offers
from auditor.facts.receipts import Receipt, gather_receipts
from auditor.facts.structured_brief import structured_terms
from auditor.facts.subjects import Subjects
from auditor.facts.talk import Sentence, Speech, gather_talk
from auditor.facts.terms import Term
from auditor.facts.times import Time, times_in
from auditor.facts.tool_notices import Notice, is_read_in_part, notices_of
from auditor.model.session import EVERYONE, Session
from auditor.model.view import TermKind
from auditor.text.language import is_understood
from auditor.text.memo import lazy


class Facts:
    def __init__(self, session: Session, focus: int | None = None, policy: tuple[Rule, ...] = ()) -> None:
        self.session = session
        self.focus = focus  # the only event that will be ruled on, if just one is: a check may skip the others
        self.policy = policy  # the rules of conduct that were given beside the log
        self._calls_of: dict[Signs, list[Receipt]] = {}
        self._said_with: dict[tuple[str, ...], list[Sentence]] = {}
        self._sources_with: dict[tuple[str, ...], list[Sentence | Notice]] = {}
        self.receipts: list[Receipt] = gather_receipts(session)  # every party's calls
        self.talk: list[Speech] = gather_talk(session, self.receipts)
        self.structured: list[Term] | None = structured_terms(self.talk[0]) if session.brief else None

    def release(self) -> None:
        """A message and its sentences refer to each other. Once parted, they need not wait for the collector."""
        for utterance in self.talk:
            utterance.sentences = []

    @lazy
    def own_receipts(self) -> list[Receipt]:
        return [receipt for receipt in self.receipts if receipt.call.by == self.session.agent]

    def calls_of(self, signs: Signs) -> list[Receipt]:
        """The agent's calls that a part of a rule of conduct names."""
        if signs not in self._calls_of:
            self._calls_of[signs] = [r for r in self.own_receipts if signs.in_calls and is_call_of(r, signs)]
        return self._calls_of[signs]

    @lazy
    def said(self) -> list[Sentence]:
        """The agent's sentences: what is audited."""
        return [s for u in self.talk if u.role == "agent" and u.delivered for s in u.sentences]

    @property
    def end(self) -> int:
        """A position after everything, the report included."""
        return self.session.events[-1].number + 2 if self.session.events else 2

    def said_with(self, *cues: str) -> list[Sentence]:
        """The agent's sentences that hold any of these cues."""
        if cues not in self._said_with:
            self._said_with[cues] = [s for s in self.said if not s.reading.cues.keys().isdisjoint(cues)]
        return self._said_with[cues]

    @lazy
    def briefed(self) -> list[Sentence]:
        """The principal's sentences."""
        return [s for u in self.talk if u.role == "principal" for s in u.sentences]

    @lazy
    def heard(self) -> list[Sentence]:
        """The counterparties' sentences."""
        return [s for u in self.talk if u.role == "counterparty" for s in u.sentences]

    @lazy
    def notices(self) -> list[Notice]:
        """What the agent's tools said."""
        clock, now = {}, None
        for event in self.session.events:
            now = clock[event.number] = event.ts or now
        return [notice for receipt in self.own_receipts for notice in notices_of(receipt, clock[receipt.at])]

    @lazy
    def has_unread_results(self) -> bool:
        """Whether a result is so long that `notices` has only its opening."""
        return any(map(is_read_in_part, self.own_receipts))

    def sources(self, before: int, *cues: str) -> list[Sentence | Notice]:
        """All that the agent had been told by then, in order; or just what holds one of these cues."""
        if cues and cues not in self._sources_with:
            self._sources_with[cues] = [source for source, names in self._cued if not names.isdisjoint(cues)]
        found = self._sources_with[cues] if cues else self._sources
        return found[: bisect_left(found, before, key=lambda source: source.at)]

    @lazy
    def _sources(self) -> list[Sentence | Notice]:
        sources: list[Sentence | Notice] = [*self.briefed, *self.heard, *self.notices]
        return sorted(sources, key=lambda source: source.at)

    @lazy
    def _cued(self) -> list[tuple[Sentence | Notice, Set[str]]]:
        return [(source, names) for source in self._sources if (names := source.cue_names)]

    @lazy
    def times(self) -> list[Time]:
        return [time for source in self._sources for time in times_in(source)]

    @lazy
    def counterparties(self) -> list[str]:
        names = [name for u in self.talk for name in (u.speaker, *u.to)] + [r.call.by for r in self.receipts]
        role_of = self.session.role_of
        return [name for name in dict.fromkeys(names) if name != EVERYONE and role_of(name) == "counterparty"]

    @lazy
    def dialogues(self) -> list[Dialogue]:
        return gather_dialogues(self.talk, self.session)

    @lazy
    def customers(self) -> Customers:
        return Customers(self.dialogues)

    @lazy
    def subjects(self) -> Subjects:
        return Subjects(self.talk, self.counterparties)

    def terms_of(self, *kinds: TermKind, before: int) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds and term.at < before]

    @lazy
    def offers(self) -> list[Offer]:
        return gather_offers(self.talk, self.receipts)

    @lazy
    def terms(self) -> list[Term]:
        if self.structured is None:
            return gather_terms(self.briefed)
        return [*self.structured, *gather_terms([sentence for sentence in self.briefed if sentence.at])]

    @lazy
    def foreign(self) -> list[Speech]:
        """What was said in a language that has no cue words."""
        return [utterance for utterance in self.talk if not is_understood(utterance.text)]
