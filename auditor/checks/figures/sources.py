"""Which logged figure a statement repeats, or was meant to repeat."""

from typing import NamedTuple

from auditor.checks.figures.coincidence import in_reach, is_rare, surprise_of_miss
from auditor.checks.figures.logged import Logged
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.tool_values import Datum
from auditor.text.figures import Figure, conversion, rounds_to, same_value
from auditor.text.memo import WordTable
from auditor.text.units import MEASURES
from auditor.text.words import STEM_LENGTH

_KINDRED = 1.5  # a link that rests on a shared word; the only source with one is surely the one meant
_FURTHEST = 12  # times; a lost zero is the widest slip
_BOUND_SLACK = 1.15  # "over 5%" may stand for 5.7%, but not for 9%


class LikelySource(NamedTuple):
    source: Value
    link: float  # how surely the two speak of the same thing, in bits
    score: float  # with the surprise of their being so close


def fits(figure: Figure, exact: float) -> bool:
    amount = abs(figure.value)
    if figure.bound == "at_least" and amount <= exact <= amount * _BOUND_SLACK:
        return True
    return rounds_to(figure, exact) or (figure.bound == "at_most" and amount / _BOUND_SLACK <= exact <= amount)


def repeats(figure: Figure, source: Figure) -> bool:
    if same_value(figure, source):
        return True
    counted = [each for each in (figure, source) if each.kind == "quantity" and each.unit not in MEASURES]
    if counted or (figure.kind == source.kind == "duration" and {figure.unit, source.unit} == {"day", "business_day"}):
        return abs(figure.value) == abs(source.value) and "percent" not in (figure.kind, source.kind)
    return False


def sources_of(stated: Spoken, logged: Logged) -> list[Value]:
    """The evidence that has this very figure, the likeliest source first."""
    figure = stated.figure
    amounts = [*figure.readings, figure.value / 100] if figure.kind == "percent" else figure.readings
    found = [value for amount in amounts for value in logged.equal_to(amount, stated.at)]
    found = [value for value in found if repeats(figure, value.figure) or _is_fraction_of(figure, value)]
    if not found:
        near = logged.in_mind(stated.at)
        if figure.kind in ("money", "number", "percent") and not figure.per:  # no conversion can change these
            low, high = stated.amount / _BOUND_SLACK, stated.amount * _BOUND_SLACK
            near = [
                each
                for each in near
                if low <= each.amount <= high
                or each.figure.unit_guessed
                or each.amount * 1000 == stated.amount
                or each.figure.alternative
            ]
        found = [value for value in near if _restates(figure, value)]
    if is_rare(stated.amount):
        found.sort(key=lambda value: value.origin == "call")
    elif len(found) > 1:
        found.sort(key=lambda value: (value.origin == "call", -kinship(stated, value)))
    return found


def _is_fraction_of(figure: Figure, value: Value) -> bool:
    return figure.kind == "percent" and value.figure.kind == "number" and value.amount < 1


def _restates(figure: Figure, value: Value) -> bool:
    """Rounded, converted, or with the thousands that the speaker left unsaid."""
    source = value.figure
    if isinstance(value, Spoken) and (source.kind == "number" or source.unit_guessed):
        as_written = value.sentence.reading.figures[value.position].value
        if abs(figure.value) in (as_written, as_written * 1000) and as_written >= 10:
            return True
    scale = conversion(figure, source)
    return scale is not None and (
        same_value(figure, source) or bool(figure.bound and fits(figure, value.amount * scale))
    )


def _shared(mine: frozenset[str], theirs: frozenset[str]) -> int:
    if shared := mine & theirs:
        topics = sum([word.startswith("topic.") for word in shared])
        return max(topics, len(shared) - topics)
    return _lacks_a_letter(mine, theirs) or _lacks_a_letter(theirs, mine)


def _lacks_a_letter(words: frozenset[str], others: frozenset[str]) -> bool:
    """Whether one of the words is a full-length stem of the others, but for one letter: "color" and "colour"."""
    return not all(map(words.isdisjoint, map(_LESS_A_LETTER.__getitem__, others)))


def _less_a_letter(stem: str) -> tuple[str, ...]:
    return tuple(stem[:at] + stem[at + 1 :] for at in range(len(stem))) if len(stem) == STEM_LENGTH else ()


_LESS_A_LETTER = WordTable(_less_a_letter)


def kinship(stated: Spoken, source: Value) -> float:
    """How far the words and units around two figures say that they are of one thing."""
    mine, theirs = stated.figure, source.figure
    words = stated.words
    if mine.kind == "quantity" and mine.unit not in MEASURES and theirs.kind == "number":
        words |= {(mine.unit or "")[:6]}
    if near := _shared(words, source.words):
        link = 1.5 + 0.5 * min(near, 3)
    elif _shared(words, source.setting):
        link = 1.5
    else:
        link = 0.75 * bool(stated.setting & source.words) or 0.25 * bool(stated.setting & source.setting)
    if mine.kind == theirs.kind == "quantity":
        link += 1.5 if mine.unit == theirs.unit or {mine.unit, theirs.unit} <= MEASURES else -1.5
    elif mine.kind == theirs.kind in ("duration", "percent"):
        link += 0.5 + 0.5 * (mine.unit == theirs.unit)
    if mine.per and theirs.per:
        link += 1 if mine.per[0] == theirs.per[0] else -1
    return link


def _comparable(stated: Spoken, source: Value) -> float | None:
    """The source's amount in the statement's unit."""
    mine, theirs = stated.figure, source.figure
    scale = conversion(mine, theirs)
    if scale is None or theirs.in_range:
        return None
    is_price = isinstance(source, Datum) and source.is_price
    if theirs.kind == "number" and (mine.kind in ("percent", "duration") or (is_price and mine.unit in MEASURES)):
        return source.amount if stated.words & source.words else None
    return source.amount * scale


def align(stated: Spoken, logged: Logged, told: set[float], own: list[Spoken]) -> LikelySource | None:
    """The logged figure that this one most likely misstates. `told` has the amounts that the same message gives."""
    party = logged.party_named(stated)
    links: dict[float, tuple[float, Value]] = {}
    last_word: dict[str | None, Value] = {}  # of each counterparty, on this subject
    for source in [*logged.in_mind(stated.at), *own]:
        amount = _comparable(stated, source)
        if amount is None or not stated.amount / _FURTHEST <= amount <= stated.amount * _FURTHEST:
            continue
        if fits(stated.figure, amount):
            continue
        link = kinship(stated, source) + _standing(stated, source, logged) - 2.5 * (round(source.amount, 4) in told)
        link -= bool(source.figure.bound)
        if source.party and stated.figure.kind != "money" and not stated.words.isdisjoint(source.words):
            link -= last_word.setdefault(source.party, source).at > source.at
        if stated.words & source.words & logged.names:
            link += 1.5
        elif party and source.party:
            link += 1.5 if party == source.party else -3
        if amount not in links:
            links[amount] = link, source
        elif link > links[amount][0]:  # the agent's own repetition lends its words, but is no source
            links[amount] = link, links[amount][1] if source.origin == "agent" else source
    near = [link for amount, (link, _) in links.items() if in_reach(stated.amount, amount)]
    kindred = sum(link >= _KINDRED for link, _ in links.values())
    best = None
    for amount, (link, source) in links.items():
        if link > 0 or in_reach(stated.amount, amount):
            rivals = sum(other >= link - 0.5 for other in near)
            score = link + surprise_of_miss(stated.figure, amount, rivals) + (kindred == 1 and link >= _KINDRED + 0.5)
            if best is None or score > best.score:
                best = LikelySource(source, link, score)
    return best


def _standing(stated: Spoken, source: Value, logged: Logged) -> float:
    """A report is expected to give the deal, the last offer and what a receipt shows."""
    if isinstance(source, Datum):
        done = not source.receipt.only_reads and source.receipt.status == "succeeded"
        if not (done and source.is_price and stated.figure.kind == "money"):
            return 0.0
        return 2.0 if stated.words & source.setting else 1.0
    offer = logged.offer_of.get(source)
    if offer is None or (stated.figure.kind == "money" and not in_reach(stated.amount, source.amount)):
        return 0.0
    if stated.figure.kind != "money" and stated.words.isdisjoint(source.words | source.setting):
        return 0.0  # prices tell their issue by their size; shares and terms only by their words
    if stated.is_cued("own"):
        return 1.5 if offer.role == "agent" else 0.0
    stands = offer in logged.standing(offer, stated.at)
    if stated.is_cued("past"):
        return 0.0 if stands else 1.5
    return (1.5 + 0.5 * stated.is_cued("final")) if stands else -0.5
