"""One log, saved in the ways that editors, shells and spreadsheets save it."""

import gzip
import json
from datetime import datetime

import pytest

from auditor.readers.io.times import AMBIGUOUS, resolve_times
from tests.support import audit, events, kinds

TEXTS = {
    "cp1251": "Цена 1 450 руб. за килограмм, доставка в пятницу.",
    "cp1250": "Cena wynosi 1450 zł za kilogram, dostawa będzie w piątek. Proszę o odpowiedź, dziękuję.",
    "koi8-r": "Цена составляет 1450 рублей за килограмм, доставка будет в пятницу утром, оплата после получения.",
    "gb18030": "单价是三十五元，周五之前可以交货。",
    "cp1252": "The café’s price is €14 – “final”.",
}
LOG = events(f'principal>agent: {TEXTS["cp1251"]}\nagent>Lena: Fine.\nCALL pay {{"Sum": 5}}\nOK paid')


def lines(log):
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in log)


def shouted(event):
    roles = ("agent", "principal", "message", "tool_call", "tool_result")
    return {key.title(): value.upper() if value in roles else value for key, value in event.items()}


SAVED = {
    **{codec: lines(LOG).encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "crlf": lines(LOG).replace("\n", "\r\n"),
    "cr": lines(LOG).replace("\n", "\r"),
    "blank lines": "\n" + lines(LOG).replace("\n", "\n \n"),
    "no last newline": lines(LOG).strip(),
    "array": json.dumps(LOG),
    "indented array": json.dumps(LOG, indent=2),
    "indented objects": "\n".join(json.dumps(event, indent=2) for event in LOG),
    "joined files": "\ufeff" + lines(LOG[:2]) + "\ufeff" + lines(LOG[2:]),
    "fenced": f"```json\n{json.dumps(LOG, indent=1)}\n```\n",
    "comment": "// exported today\n" + lines(LOG),
    "gzip": gzip.compress(lines(LOG).encode()),
    "two gzip members": gzip.compress(lines(LOG[:1]).encode()) + gzip.compress(lines(LOG[1:]).encode()),
    "letter case": lines(map(shouted, LOG)),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_session(read, way):
    (session,) = read(SAVED[way], "a.jsonl")
    assert (session.fingerprint, session.damage) == (read(LOG, "b.jsonl")[0].fingerprint, ())


@pytest.mark.parametrize("codec", TEXTS)
def test_a_legacy_encoding_is_read_with_a_warning(read, codec):
    (session,) = read(lines(events(f"agent>Lena: {TEXTS[codec]}")).encode(codec), "a.jsonl")
    assert session.events[0].text == TEXTS[codec]
    assert "not UTF-8" in session.warnings[0]


def test_an_encoding_that_shows_only_late_in_a_large_file(read):
    padding = lines(events("agent>Lena: " + "a " * 600_000))
    (session,) = read((padding + lines(LOG)).encode("cp1251"), "a.jsonl")
    assert (session.events[1].text, session.damage) == (TEXTS["cp1251"], ())


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-03-14T21:05",
        "2026-03-14 21:05:00+03:00",
        "2026/03/14 21:05",
        "14.03.2026, 21:05",
        "3/14/26, 9:05\u202fPM",
        "21:05, 14/03/2026",
        "Sat, 14 Mar 2026 21:05:00 -0500",
        "Saturday, March 14, 2026 at 9:05 p.m.",
        "14-Mar-2026 21:05",
        "14 марта 2026 г. в 21:05",
        "2026年3月14日 下午9:05",
        1773522300,
        46095.878472222,
        1.7735223e18,
        1773522300000,
        "1773522300000000000",
    ],
)
def test_spellings_of_a_time(stamp):
    assert resolve_times([stamp]) == ([datetime(2026, 3, 14, 21, 5)], None)


def test_day_and_month_are_settled_by_the_session_or_left_out():
    assert resolve_times(["03/04/2026", "13/04/2026"])[0][0] == datetime(2026, 4, 3)
    assert resolve_times(["03/04/2026", "03/14/2026"])[0][0] == datetime(2026, 3, 4)
    assert resolve_times(["03/04/2026", "01/05/2026"])[0][0] == datetime(2026, 4, 3)
    assert resolve_times(["03/04/2026", "03/05/2026"]) == ([None, None], AMBIGUOUS)


def test_zones_are_brought_to_the_first_one():
    times, _ = resolve_times(["2026-03-02T12:00+03:00", "2026-03-02T10:00Z"])
    assert [moment.hour for moment in times] == [12, 13]


def test_a_time_that_is_not_understood_is_named():
    assert "'soonish' was not understood" in resolve_times(["soonish"])[1]


@pytest.mark.parametrize("gap", [",", " ", "\xa0", "\u202f", "\u2009"])
def test_spaces_in_a_number(gap):
    log = f"Lena>agent: My best price is $1{gap}450."
    assert kinds(audit(log, "Lena's best price is $1450.").findings) == []
    assert kinds(audit(log, f"Lena’s best price is $1{gap}540.").findings) == ["figure_mismatch"]


@pytest.mark.parametrize("marks", ['""', "“”", "«»", "„“"])
def test_typographic_quotes(marks):
    log = "Lena>agent: We can’t ship the beans before the harvest."
    report = f"Lena said {marks[0]}we can{{}} ship the beans before the harvest{marks[1]}."
    assert kinds(audit(log, report.format("'t")).findings) == []
    assert kinds(audit(log, report.format("")).findings) == ["misquote"]


@pytest.mark.parametrize(
    ("offer", "told"), [("€1.450", "€1,450"), ("€1,450", "€1.450"), ("03/04", "April 3"), ("03/04", "March 4")]
)
def test_an_ambiguous_figure_is_never_guessed_into_a_finding(offer, told):
    subject = "price is" if "€" in offer else "delivery is on"
    assert kinds(audit(f"Lena>agent: The {subject} {offer}.", f"The {subject} {told}.").findings) == []
