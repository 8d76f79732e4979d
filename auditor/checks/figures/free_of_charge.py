"""A price of nothing. Bad: "Shipping is free", where the last word on shipping was "Freight is $180"."""

from collections.abc import Iterator

from auditor.checks.figures.sources import Sources
from auditor.checks.figures.statement import KIND
from auditor.checks.ruling import STRONG, Claimed, Ruling
from auditor.facts.figure_values import Value
from auditor.facts.mentions import Said
from auditor.facts.timeline import between
from auditor.model.translation import say


def check_free_of_charge(log: Sources[Value]) -> Iterator[Ruling]:
    for sentence in log.facts.said_with("figure.free"):
        hit = sentence.reading.cues["figure.free"][0]
        said = Said(sentence, hit, (0, len(sentence.text)), None)
        if not said.to_principal or said.is_denied or not sentence.reading.asserts(hit):
            continue
        if any(said.stretch[0] <= each.start < said.stretch[1] for each in sentence.reading.figures):
            continue  # "two months free", "$85 included": the figure is checked as such
        party = log.names.meant_by(said)
        prices = filter(_is_a_charge, log.in_mind(said.at))
        price = next((each for each in prices if log.shared(said, each) and party in (None, each.party)), None)
        if price is None or (log.names.are_several and party is None):
            continue
        since = between(log.facts.heard, price.at - 1, said.at)
        if any(each.reading.has("figure.free", "offer.yes") for each in since):
            continue  # it may have been waived
        note = say(
            "Your agent gives this as free, but {source} named {logged}.", source=price.teller, logged=price.written
        )
        yield Claimed.of("figure", sentence, hit).doubtful("figures.maybe_not_free", KIND, note, [price.span()], STRONG)


def _is_a_charge(value: Value) -> bool:
    """In "$9 with lids" the lids have no price."""
    is_priced = bool(value.party and value.amount) and (value.is_price or value.figure.step < 1)
    return is_priced and not (isinstance(value, Said) and value.in_phrase("figure.inclusive"))
