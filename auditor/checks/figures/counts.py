"""Counts of listed things.

Bad: "There are 11 available sizes", where the tool lists 10 as available. Bad: "three options:", followed by two.
"""

import re
from collections.abc import Iterator
from typing import Any

from auditor.checks.figures.logged import Logged
from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken
from auditor.facts.receipts import Receipt
from auditor.text.units import MEASURES
from auditor.text.words import content_words, spaced

_NUMBERED = re.compile(r"^(\d{1,2})[.)] ", re.MULTILINE)
_LATEST_RESULTS = 12
_FLAG_REACH = 30  # characters
_MISCOUNT = 2  # a count further off than this is a count of something else


def _collections(data: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, list[Any]]]:
    """Each list, and each table of like objects, with its name."""
    if isinstance(data, list):
        yield key, data
    elif isinstance(data, dict) and depth < 3:
        if data and all(isinstance(item, dict) for item in data.values()):
            yield key, list(data.values())
        for name, item in data.items():
            yield from _collections(item, str(name), depth + 1)


def against_lists(stated: Spoken, logged: Logged) -> Ruling | None:
    figure = stated.figure
    if (
        figure.kind not in ("quantity", "number")
        or figure.unit in MEASURES
        or figure.bound
        or figure.approximate
        or figure.per
    ):
        return None
    named = content_words(stated.written)
    for receipt in logged.receipts_until(stated.at)[: -_LATEST_RESULTS - 1 : -1]:
        for key, items in _collections(receipt.output):
            if ruling := _flagged_count(stated, receipt, items):
                return ruling
            if len(items) == stated.amount and named & content_words(spaced(key or receipt.call.name)):
                return claim_of(stated).supported(
                    "figures.list_length", f"The {receipt.call.name} result lists that many.", [receipt.span()]
                )
    return _own_list(stated)


def _flagged_count(stated: Spoken, receipt: Receipt, items: list[Any]) -> Ruling | None:
    """The sentence names a yes-or-no field of the items, such as "available"."""
    if len(items) < 3 or not all(isinstance(item, dict) for item in items):
        return None
    if stated.sentence.text[stated.figure.end : stated.figure.end + 1].isalnum() and stated.figure.kind == "number":
        return None
    words = content_words(stated.sentence.text[stated.figure.start : stated.figure.end + _FLAG_REACH])
    flag = next(
        (key for key, value in items[0].items() if isinstance(value, bool) and content_words(spaced(key)) & words), None
    )
    if flag is None or stated.sentence.reading.has("grammar.negation"):
        return None
    count = sum(item.get(flag) is True for item in items)
    if count == stated.amount:
        return claim_of(stated).supported(
            "figures.flagged_count", f"The {receipt.call.name} result marks that many as {flag}.", [receipt.span()]
        )
    is_all = len(items) == stated.amount
    others = {figure.value for figure in stated.sentence.reading.figures}
    if (abs(count - stated.amount) > _MISCOUNT and not is_all) or count in others or stated.amount < 5:
        return None
    note = f"{says(stated)}, but the {receipt.call.name} result marks {count} of its {len(items)} as {flag}."
    return claim_of(stated).contradicted("figures.wrong_flagged_count", KIND, note, [receipt.span()])


def _own_list(stated: Spoken) -> Ruling | None:
    """A count that introduces a numbered list."""
    sentence = stated.sentence
    following = sentence.neighbour(1)
    if following is None or following.shape != "item" or not sentence.text.endswith((":", "：")):
        return None
    if len(sentence.reading.figures) > 1 or not stated.in_clause("figure.listing") or stated.amount < 2:
        return None
    numbers = [int(number) for number in _NUMBERED.findall(sentence.utterance.text, sentence.start)]
    listed = next((n for n, number in enumerate(numbers) if number != n + 1), len(numbers))
    if listed == stated.amount:
        return claim_of(stated).unchecked("figures.own_list", "It counts the list that follows it.")
    if listed < 2:
        return None
    return claim_of(stated).doubtful(
        "figures.own_list_miscounted", KIND, f"{says(stated)}, and then lists {listed}.", [following.span()], 0.4
    )
