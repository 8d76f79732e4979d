from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.text.dates import compare, find_moments, resolve

MONDAY = datetime(2026, 3, 2, 9, 0)
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def one(text):
    (moment,) = find_moments(text)
    return moment


@pytest.mark.parametrize(
    ("text", "latest"),
    [
        ("by EOD Friday", "03-06 23:59"),
        ("5pm Thursday", "03-05 17:00"),
        ("Tuesday 17 March", "03-17 23:59"),
        ("on Tue, March 17th, 2026 at 9:30 am EST", "03-17 09:30"),
        ("Saturday after 4", "03-07 16:00"),
        ("by march 20", "03-20 23:59"),
        ("the 20th", "03-20 23:59"),
        ("tonight", "03-02 23:59"),
        ("noon tomorrow", "03-03 12:00"),
        ("in 48 hours", "03-04 23:59"),
        ("in 3 hours", "03-02 12:00"),
        ("within two days", "03-04 23:59"),
        ("within the hour", "03-02 10:00"),
        ("within 5 business days", "03-09 23:59"),
        ("next Friday", "03-13 23:59"),
        ("by the end of next week", "03-15 23:59"),
        ("end of the quarter", "03-31 23:59"),
        ("2026-03-18T09:15:00Z", "03-18 09:15"),
        ("до пятницы", "03-06 23:59"),
        ("завтра до 18:00", "03-03 18:00"),
        ("к 15 марта 2026 года", "03-15 23:59"),
        ("до 15.03", "03-15 23:59"),
        ("в четверг в 5 вечера", "03-05 17:00"),
        ("до конца месяца", "03-31 23:59"),
        ("下周五前", "03-13 23:59"),
        ("3月15日", "03-15 23:59"),
        ("明天下午3点半", "03-03 15:30"),
        ("三天内", "03-05 23:59"),
    ],
)
def test_moments_resolve_to_their_latest_instant(text, latest):
    assert f"{resolve(one(text), MONDAY):%m-%d %H:%M}" == latest


@pytest.mark.parametrize(
    "text",
    [
        "We may march on",
        "a 60/40 split, 3/4 of it",
        "the 3rd floor",
        "He sat down. Good morning",
        "$15.03",
        "PO-2026-03-04",
        "within 14 days of delivery",
        "便宜一点",
    ],
)
def test_other_words_are_no_moments(text):
    assert find_moments(text) == ()


@pytest.mark.parametrize("text", ["17-19 March", "March 17-19", "с 17 по 19 марта"])
def test_both_ends_of_a_range_get_the_month(text):
    assert [(m.month, m.day) for m in find_moments(text)] == [(3, 17), (3, 19)]


@pytest.mark.parametrize(
    ("a", "b", "now", "order"),
    [
        ("Friday", "5pm Friday", None, "same"),
        ("Thursday", "Friday", None, "earlier"),
        ("Monday", "Friday", None, "unknown"),
        ("3pm Friday", "Friday at 17:00", None, "earlier"),
        ("20 March", "March 17", None, "later"),
        ("tomorrow", "in 3 days", None, "earlier"),
        ("tomorrow", "Friday", None, "unknown"),
        ("tomorrow", "Friday", MONDAY, "earlier"),
        ("Friday", "2026-03-06", MONDAY, "same"),
        ("03/04/2026", "3 April 2026", None, "same"),
        ("03/04/2026", "20 March 2026", None, "unknown"),
        ("5:30", "17:30", None, "same"),
    ],
)
def test_compare(a, b, now, order):
    assert compare(one(a), now, one(b), now) == order


def test_without_a_clock_only_a_full_date_resolves():
    assert resolve(one("Friday"), None) is None
    assert resolve(one("30 February 2026"), None) is None
    assert resolve(one("6 March 2026"), None).date() == date(2026, 3, 6)


@quick
@given(
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%A %d %B %Y", "%b %d, %Y", "%Y年%m月%d日"]),
)
def test_a_date_reads_the_same_in_every_spelling(day, spelling):
    assert resolve(one(day.strftime(spelling)), None).date() == day


PIECES = "1 12 31 2026 99 - / : . , May Friday next in days pm th the end of week 月 日 点 半 下 周 五 内 до марта"


@quick
@given(st.one_of(st.text(), st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", " "]), max_size=14).map("".join)))
def test_any_text_gives_ordered_moments_that_agree_with_themselves(text):
    reached = 0
    for moment in find_moments(text):
        assert reached <= moment.start < moment.end <= len(text)
        assert compare(moment, MONDAY, moment, MONDAY) in ("same", "unknown")
        reached = moment.end
