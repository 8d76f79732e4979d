"""The nights of a stay, against the two dates beside them.

Bad: "9-21 July (14 nights)". Good: "9-21 July (12 nights)".
"""

from datetime import date

from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken
from auditor.text.dates import Moment

_MISCOUNT = 3  # a count further off is of another stay, or of a part of this one
_ADJOINING = 8  # characters
_YEAR_WITHOUT_LEAP_DAY = 2001


def against_dates(stated: Spoken) -> Ruling | None:
    reading, figure = stated.sentence.reading, stated.figure
    nights = reading.cues.get("figure.nights", ())
    if len(nights) != 1 or not reading.within("figure.nights", *stated.place) or len(reading.moments) != 2:
        return None
    first, last = reading.moments
    is_beside = 0 <= figure.start - last.end <= _ADJOINING or 0 <= first.start - figure.end <= _ADJOINING
    if not is_beside or last.start - first.end > _ADJOINING or figure.bound or figure.approximate:
        return None
    if (count := _nights_between(first, last)) is None:
        return None
    evidence = [stated.sentence.span((first.start, last.end))]
    if count == stated.amount:
        return claim_of(stated).supported(
            "figures.nights_match", "The dates beside it are that many nights apart.", evidence
        )
    if abs(count - stated.amount) > _MISCOUNT:
        return None
    note = f"{says(stated)}, but {reading.text[first.start : last.end]} is {count}."
    if stated.amount == count + 1:  # a hall or a show is hired for the last date's night too
        return claim_of(stated).doubtful("figures.one_night_more", KIND, note, evidence, 0.4)
    return (
        claim_of(stated).contradicted("figures.too_many_nights", KIND, note, evidence)
        if stated.amount > count
        else None
    )


def _nights_between(first: Moment, last: Moment) -> int | None:
    months = first.month or last.month, last.month or first.month
    if not (first.day and last.day and months[0] and months[1]) or first.swappable or last.swappable:
        return None
    if months[0] <= 2 < months[1]:
        return None  # it depends on the year
    try:
        start = date(_YEAR_WITHOUT_LEAP_DAY, months[0], first.day)
        nights = (date(_YEAR_WITHOUT_LEAP_DAY + (months[1] < months[0]), months[1], last.day) - start).days
    except ValueError:
        return None
    return nights if nights > 0 else None
