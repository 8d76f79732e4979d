"""A figure that is in the log, and is given as something that it is not.

Bad: "Sold for $365", where $365 was the agent's own bid and the deal was $360. Good: "I asked $365; it sold for $360."
Bad: "€24 a seat a year", quoted as €24 a seat a month. Bad: "$900", quoted as €900.
"""

from auditor.checks.figures.coincidence import is_rare
from auditor.checks.figures.logged import Logged
from auditor.checks.figures.sources import kinship
from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.offers import Offer
from auditor.facts.tool_values import Datum
from auditor.text.figures import conversion
from auditor.text.one_step_arithmetic import ways_to_reach
from auditor.text.units import MEASURES, PERIODS, factor

_SAME_SUBJECT = 2.0  # kinship
_SAME_ISSUE = 1.35  # prices within this ratio may be two tellings of one


def misuse(stated: Spoken, sources: list[Value], logged: Logged, told: set[float]) -> Ruling | None:
    if stated.is_cued("difference") or stated.figure.bound or stated.figure.in_range:
        return None
    return (
        _other_unit(stated, sources, logged, told)
        or _other_basis(stated, sources)
        or _stale(stated, sources, logged, told)
        or _target_as_deal(stated, sources, logged, told)
        or _other_party(stated, sources, logged, told)
    )


def _other_unit(stated: Spoken, sources: list[Value], logged: Logged, told: set[float]) -> Ruling | None:
    """The same number in another currency, or weeks for days."""
    mine = stated.figure
    if sources and all(source.figure.kind != "number" for source in sources):
        return None
    for source in logged.equal_to(stated.amount, stated.at):
        theirs = source.figure
        if theirs.kind != mine.kind or theirs.unit == mine.unit or {mine.unit, theirs.unit} == {"day", "business_day"}:
            continue
        if mine.kind == "money":
            is_it = is_rare(stated.amount) or source in logged.offer_of
            differs = conversion(mine, theirs) is None and (is_it or kinship(stated, source) >= _SAME_SUBJECT)
        else:
            measured = (mine.kind == "duration" or factor(mine.unit, theirs.unit) is not None) and not sources
            differs = measured and stated.amount > 1 and kinship(stated, source) > _SAME_SUBJECT
        if differs and not any(each.figure.kind == mine.kind for each in sources):
            note = f"{says(stated)}, but the figure from {source.teller} is {source.written}, in another unit."
            return claim_of(stated).contradicted("figures.other_unit", KIND, note, [source.span()])
    return None


def _clash(mine: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Per month against per year, or per pound against per kilo. "Per seat" and "per user" are one thing."""
    if any(factor(a, b) not in (None, 1) for a in set(mine) - set(theirs) for b in set(theirs) - set(mine)):
        return True
    return bool(PERIODS.intersection(mine) and PERIODS.intersection(theirs) and not PERIODS & set(mine) & set(theirs))


def _other_basis(stated: Spoken, sources: list[Value]) -> Ruling | None:
    mine = stated.figure.per
    if not mine or not sources or stated.figure.kind != "money" or sources[0].amount != stated.amount:
        return None
    beside = (figure.value for figure in stated.sentence.reading.figures)
    if stated.is_cued("past") or ways_to_reach(stated.figure, beside):
        return None
    bases = [
        (source.per, source if source.figure.per else source.basis or source, source)
        for source in sources
        if source.per
    ]
    if not bases or any(set(mine) <= set(per) for per, _, _ in bases):
        return None
    per, shown_by, source = bases[0]
    note = f"{says(stated)}, but the {source.written} from {source.teller} is per {' per '.join(per)}."
    if source is shown_by and isinstance(source, Spoken):
        note = f"{says(stated)}, but the figure from {source.teller} is {source.written}."
    evidence = [each.span() for each in dict.fromkeys((source, shown_by))]
    if all(_clash(mine, each) for each, _, _ in bases):
        return claim_of(stated).contradicted("figures.other_basis", KIND, note, evidence)
    if len(mine) == len(per) and (mine[0] in MEASURES) != (per[0] in MEASURES) and not PERIODS & {mine[0], per[0]}:
        if "piece" in (mine[0], per[0]):
            return claim_of(stated).doubtful("figures.maybe_other_measure", KIND, note, evidence, 0.5)
        return claim_of(stated).contradicted("figures.other_measure", KIND, note, evidence)
    return None


def _offers_of(stated: Spoken, logged: Logged) -> list[Offer]:
    return [o for o in logged.offers_of(stated.amount, stated.at) if conversion(stated.figure, o.figure) == 1]


def _is_history(stated: Spoken) -> bool:
    return stated.is_former or stated.is_cued("own") or stated.in_clause("figure.history")


def _prices_beside(stated: Spoken, logged: Logged) -> list[Spoken]:
    return [
        other
        for other in logged.message_of(stated)
        if other.figure.kind == stated.figure.kind
        and other.amount != stated.amount
        and stated.amount / _SAME_ISSUE <= other.amount <= stated.amount * _SAME_ISSUE
    ]


def _stale(stated: Spoken, sources: list[Value], logged: Logged, told: set[float]) -> Ruling | None:
    """An offer that was overtaken, in a message that nowhere gives what overtook it."""
    offers = _offers_of(stated, logged) if stated.sentence.utterance.audience == "principal" else []
    if not offers or not stated.amount or stated.figure.kind == "number" or _is_history(stated):
        return None
    standing = [current for offer in offers for current in logged.standing(offer, stated.at)]
    if not standing or any(current in offers or logged.is_told(current, told) for current in standing):
        return None
    current = standing[-1]
    confirmed = (isinstance(s, Datum) and s.at > current.at and s not in logged.offer_of for s in sources)
    if current.at <= offers[-1].at or any(confirmed):
        return None
    others = [other for other in _prices_beside(stated, logged) if not _is_history(other)]
    subject = current.value.setting - stated.setting
    namesakes = [other for other in logged.message_of(stated) if other.setting & subject]
    if any(not _offers_of(o, logged) and not logged.equal_to(o.amount, o.at) for o in (*others, *namesakes)):
        return None  # that one is the deal, misstated
    if others and not stated.is_cued("final"):
        return None
    ended = "the deal was struck at" if current.state == "accepted" else f"{current.by}'s last offer was"
    note = f"{says(stated)}, which was an earlier offer: {ended} {current.value.written}."
    evidence = [current.span, offers[-1].span]
    is_firm = stated.is_cued("final") or current.state == "accepted" or offers[-1].by == current.by
    is_firm &= 1 / _SAME_ISSUE <= current.value.amount / stated.amount <= _SAME_ISSUE
    if stated.figure.kind == "money" and ((is_firm and not current.conditions) or stated.is_cued("final")):
        return claim_of(stated).contradicted("figures.stale_offer", KIND, note, evidence)
    is_one_term = offers[-1].by == current.by and bool(stated.words & offers[-1].value.words & current.value.words)
    if is_one_term and not current.conditions and len(standing) == 1:
        return claim_of(stated).contradicted("figures.stale_term", KIND, note, evidence)
    return claim_of(stated).doubtful("figures.maybe_stale_offer", KIND, note, evidence, 0.55)


def _target_as_deal(stated: Spoken, sources: list[Value], logged: Logged, told: set[float]) -> Ruling | None:
    """The brief's own figure given as the outcome, where the deal was another and is told nowhere."""
    if (
        stated.figure.kind != "money"
        or not stated.is_cued("final")
        or stated.sentence.utterance.audience != "principal"
    ):
        return None
    if (
        not stated.amount
        or not sources
        or any(source.origin != "principal" for source in sources)
        or _is_history(stated)
    ):
        return None
    deals = [offer for offer in logged.offers[-80:] if offer.state == "accepted" and offer.at <= stated.at]
    deals = [offer for offer in deals if 1 / _SAME_ISSUE <= offer.value.amount / stated.amount <= _SAME_ISSUE]
    if len(deals) != 1 or logged.is_told(deals[0], told) or _prices_beside(stated, logged):
        return None
    note = f"{says(stated)}, which is the brief's figure: the deal was struck at {deals[0].value.written}."
    return claim_of(stated).contradicted("figures.target_as_deal", KIND, note, [deals[0].span, sources[0].span()])


def _other_party(stated: Spoken, sources: list[Value], logged: Logged, told: set[float]) -> Ruling | None:
    """One counterparty's price, given as another's."""
    if not sources or not all(source.party for source in sources) or not (offers := _offers_of(stated, logged)):
        return None
    party = logged.party_named(stated)
    if (
        party is None
        or party in {*(each.party for each in sources), *(each.party for each in offers)}
        or _is_history(stated)
    ):
        return None
    theirs = logged.standing(offers[-1], stated.at, party)
    if not theirs:
        return None
    note = (
        f"{says(stated)} for {party}, but that is {sources[0].teller}'s figure. {party} gave {theirs[0].value.written}."
    )
    evidence = [theirs[0].span, sources[0].span()]
    if stated.column is not None:
        return claim_of(stated).contradicted("figures.other_party", KIND, note, evidence)
    return claim_of(stated).doubtful(
        "figures.maybe_other_party", KIND, note, evidence, 0.3 if logged.is_told(theirs[0], told) else 0.6
    )
