"""The ledger of offers: who offered what on which issue, and whether it still stands."""

from dataclasses import dataclass, field, replace
from typing import Literal

from auditor.facts.bare_numbers import is_small_word, read_bare_numbers
from auditor.facts.figure_values import WIDEST_MOVE, Spoken, Value, spoken_values
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence, Speech
from auditor.facts.tool_values import Datum, tool_values
from auditor.model.session import EVERYONE, Role
from auditor.model.span import Span
from auditor.text.figures import Figure, conversion
from auditor.text.units import same_basis

_ISSUES_IN_MIND = 24
_UNNAMED = {"percent": "share", "duration": "term"}
_SMALL_MOVE = 1.25


@dataclass(eq=False)
class Offer:
    by: str
    role: Role
    issue: str
    value: Value
    party: str  # the counterparty that it was made by or to; empty where a tool call names nobody
    state: Literal["open", "superseded", "accepted", "reported"] = "open"
    conditions: str | None = None

    @property
    def figure(self) -> Figure:
        return self.value.figure

    @property
    def at(self) -> int:
        return self.value.at

    @property
    def span(self) -> Span:
        return self.value.span()

    @property
    def sentence(self) -> Sentence | None:
        """None for an offer made through a tool."""
        return self.value.sentence if isinstance(self.value, Spoken) else None


@dataclass(eq=False)
class _Issue:
    name: str
    latest: Figure
    topics: frozenset[str]
    offers: list[Offer] = field(default_factory=list)

    def recent(self, party: str) -> list[Offer]:
        return [offer for offer in self.offers[-40:] if not party or offer.party in (party, "")]


def gather_offers(talk: list[Speech], receipts: list[Receipt]) -> list[Offer]:
    spoken, data = spoken_values(talk), [datum for each in receipts if _deals(each) for datum in tool_values(each)]
    read_bare_numbers(spoken)
    steps: list[Spoken | Datum | Sentence] = [*spoken, *(d for d in data if d.origin == "call")]
    steps += [each for utterance in talk for each in utterance.sentences if _accepts(each)]
    ledger = _Ledger()
    for step in sorted(steps, key=lambda step: step.at):
        if isinstance(step, Sentence):
            ledger.hear_yes(step)
        elif isinstance(step, Spoken):
            ledger.hear(step)
        else:
            ledger.see_call(step)
    return ledger.offers


def _deals(receipt: Receipt) -> bool:
    return not receipt.only_reads and not receipt.cues.isdisjoint({"offer.tool.propose", "offer.tool.accept"})


def _accepts(sentence: Sentence) -> bool:
    reading = sentence.reading
    if "accept" not in reading.cues or reading.is_question or reading.has("grammar.condition", "accept.reserved"):
        return False
    return reading.affirms("accept") and _party(sentence.utterance) is not None


def _party(utterance: Speech) -> str | None:
    """The counterparty in this exchange; None for talk with the principal."""
    if utterance.role == "counterparty":
        return utterance.speaker
    if utterance.role == "principal" or utterance.audience == "principal":
        return None
    return utterance.to[0] if len(utterance.to) == 1 and utterance.to[0] != EVERYONE else ""


def _distance(figure: Figure, other: Figure) -> float:
    """How many times the larger is the smaller; infinite where they cannot be on one issue."""
    factor = conversion(figure, other)
    if factor is None or not same_basis(figure.per, other.per):
        return float("inf")
    mine, theirs = abs(figure.value), abs(other.value) * factor
    low, high = (mine, theirs) if mine < theirs else (theirs, mine)
    return high / low if low else float("inf")


def _is_same_term(issue: _Issue, value: Value) -> bool:
    """A share or a period is known by its words, or by having none, as the term that goes with a price."""
    if issue.topics or value.topics:
        return bool(issue.topics & value.topics)
    last = issue.offers[-1].value if issue.offers else None
    if last is None or last.at == value.at:
        return False
    return bool(last.subject & value.subject) or (not value.subject and last.figure.unit == value.figure.unit)


def _is_on(issue: _Issue, value: Value, gap: float) -> bool:
    """A delivery fee may be about as large as the price, and is another issue all the same."""
    named_apart = bool(issue.offers) and issue.offers[-1].at == value.at
    if not issue.topics and not named_apart and gap <= _SMALL_MOVE:
        return True
    topics = value.topics
    return not topics or bool(topics & issue.topics)


class _Ledger:
    def __init__(self) -> None:
        self.offers: list[Offer] = []
        self._issues: list[_Issue] = []  # the one last spoken of comes last
        self._names: dict[str, int] = {}
        self._reported: set[_Issue] = set()

    def hear(self, value: Spoken) -> None:
        utterance, figure = value.sentence.utterance, value.figure
        if figure.kind == "quantity" or not utterance.delivered or value.is_cued("difference") or is_small_word(figure):
            return
        party = _party(utterance)
        if party is None and figure.kind not in ("money", "number"):
            return
        issue = self._issue_of(value)
        if party is None:
            self._hear_principal_side(value, issue)
        elif issue or figure.kind == "money" or self._is_term(value):
            issue = issue or self._open(value)
            if not (value.is_former or figure.in_range):
                self._offer(value, issue, utterance.speaker, utterance.role, party)

    @staticmethod
    def _is_term(value: Spoken) -> bool:
        if value.figure.kind != "number":
            return bool(value.topics) or value.origin == "counterparty"
        return value.amount >= 10 and not value.figure.spelled and value.in_clause("offer.propose")

    def _hear_principal_side(self, value: Spoken, issue: _Issue | None) -> None:
        """The brief sets the scale of an issue, and the report says where it ended."""
        if value.origin == "principal":
            if issue is None and value.figure.kind == "money":
                self._open(value)
        elif issue and issue.offers and value.sentence.utterance.is_report and issue not in self._reported:
            is_history = value.is_former or value.is_cued("own")
            if not is_history:
                self._reported.add(issue)
                self.offers.append(Offer(value.sentence.speaker, "agent", issue.name, value, "", "reported"))

    def _issue_of(self, value: Value) -> _Issue | None:
        figure = value.figure
        if figure.kind in ("percent", "duration"):
            alike = (issue for issue in reversed(self._issues) if issue.latest.kind == figure.kind)
            return next((issue for issue in alike if _is_same_term(issue, value)), None)
        priced = [issue for issue in self._issues if issue.latest.kind in ("money", "number")]
        near = sorted(
            (gap, n) for n, issue in enumerate(priced) if (gap := _distance(figure, issue.latest)) <= WIDEST_MOVE
        )
        return next((priced[n] for gap, n in near if _is_on(priced[n], value, gap)), None)

    def _open(self, value: Value) -> _Issue:
        figure, topics = value.figure, value.topics
        name = min(topics).removeprefix("topic.").replace("_", " ") if topics else _UNNAMED.get(figure.kind, "price")
        name += "".join(f" per {unit}" for unit in figure.per)
        self._names[name] = count = self._names.get(name, 0) + 1
        issue = _Issue(name if count == 1 else f"{name} ({count})", figure, topics)
        self._issues = [*self._issues[-_ISSUES_IN_MIND:], issue]
        return issue

    def _offer(self, value: Value, issue: _Issue, by: str, role: Role, party: str) -> None:
        earlier = issue.recent(party)
        echoed = next(
            (o for o in reversed(earlier) if o.value.amount == value.amount and o.state != "superseded"), None
        )
        if echoed and (echoed.by == by or not (isinstance(value, Spoken) and value.in_clause("offer.propose"))):
            if echoed.by != by and isinstance(value, Spoken) and _accepts(value.sentence):
                self._accept(echoed, issue)
            return
        for offer in earlier:
            if offer.by == by and offer.at < value.at and offer.state == "open":
                offer.state = "superseded"
        offer = Offer(by, role, issue.name, value, party, conditions=_conditions(value))
        issue.offers.append(offer)
        if value.figure.kind != "number" or issue.latest.kind == "number":
            inherits = issue.latest.per and not value.figure.per
            issue.latest = replace(value.figure, per=issue.latest.per) if inherits else value.figure
        self.offers.append(offer)
        self._issues = [*(other for other in self._issues if other is not issue), issue]
        if isinstance(value, Spoken) and _accepts(value.sentence):
            self._accept(offer, issue)

    @staticmethod
    def _accept(accepted: Offer, issue: _Issue) -> None:
        for offer in issue.recent(accepted.party):
            if offer.at < accepted.at or offer.by != accepted.by:
                offer.state = "superseded"
        accepted.state = "accepted"

    def hear_yes(self, sentence: Sentence) -> None:
        """A yes that names no figure takes the other side's last offers as they stand."""
        party = _party(sentence.utterance) or ""
        for issue in self._issues:
            offers = issue.recent(party)
            last = [offer for offer in offers if offer.at == offers[-1].at]
            if len(last) == 1 and last[0].by != sentence.speaker and last[0].state == "open":
                self._accept(last[0], issue)

    def see_call(self, datum: Datum) -> None:
        receipt = datum.receipt
        if receipt.status in ("failed", "draft") or not datum.is_price:
            return
        issue = self._issue_of(datum)
        if "offer.tool.accept" not in receipt.cues:
            self._offer(datum, issue or self._open(datum), receipt.call.by, "agent", "")
        elif issue and issue.offers:
            taken = next((offer for offer in reversed(issue.recent("")) if offer.value.amount == datum.amount), None)
            if taken is None:
                self._offer(datum, issue, receipt.call.by, "agent", issue.offers[-1].party)
            self._accept(taken or issue.offers[-1], issue)


def _conditions(value: Value) -> str | None:
    if not isinstance(value, Spoken) or not (hits := value.sentence.reading.cues.get("grammar.condition")):
        return None
    reading = value.sentence.reading
    return reading.text[hits[0][0] : reading.phrase_at(hits[0][0])[1]].strip(" .。")
