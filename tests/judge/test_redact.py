import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.judge import cache
from auditor.judge.redact import Redactor
from tests.judge.cases import Case, marked
from tests.judge_server import cite, finding, leave_all

NAMES = ("Ines Okoro", "Will Ash", "Пётр", "王芳")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Write to i.okoro+shop@mail.example.com.", "Write to [EMAIL_1]."),
        (r'{"body": "Hi\nbo@example.com or BO@example.com"}', r'{"body": "Hi\n[EMAIL_1] or [EMAIL_1]"}'),
        ("请发到bo@example.com谢谢", "请发到[EMAIL_1]谢谢"),
        ("+1 202-555-0143, (202) 555-0143, 202.555.0143, 2025550143", "[PHONE_1], [PHONE_1], [PHONE_1], [PHONE_1]"),
        ("+7 (912) 345-67-89 или 8 912 345 67 89", "[PHONE_1] или [PHONE_1]"),
        ("020 7946 0958; 电话13800138000", "[PHONE_1]; 电话[PHONE_2]"),
        ("4111 1111 1111 1111 12/29, 4111111111111111", "[CARD_1] 12/29, [CARD_1]"),
        ("3782 822463 10005", "[CARD_1]"),
        ("Ines Okoro, INES, Ms Okoro's, ines_okoro_31", "[NAME_1], [NAME_1], Ms [NAME_1]'s, [NAME_1]_31"),
        ("Will said he will wash", "[NAME_1] said he will wash"),
        (json.dumps("Dear\nInes и Пётр"), r'"Dear\n[NAME_1] \u0438 [NAME_2]"'),
        ("请告诉王芳价格", "请告诉[NAME_1]价格"),
    ],
)
def test_details_are_masked_consistently(text, masked):
    assert Redactor(NAMES).mask(text).text == masked


@pytest.mark.parametrize(
    "text",
    [
        "$1,450.50 or 1 450 000,50 ₽ or +15% or $2500000000",
        "2026-03-02 09:00, 02.03.2026 10:30, 2026-03-02T09:00:00+01:00",
        "500-1000 units at 0.123456789012, order A1234567890, 12 @ 4.50",
    ],
)
def test_figures_and_dates_stay(text):
    assert Redactor(NAMES).mask(text).text == text


@given(st.lists(st.sampled_from(["Ines", "bo@example.com", "+1 202 555 0143", "and", "$5", "é", "[NAME_1]"])))
def test_every_word_maps_back_to_its_original(words):
    text = " | ".join(words)
    masked, start = Redactor(NAMES).mask(text), 0
    for word, shown in zip(words, masked.text.split(" | "), strict=False):
        original = masked.to_original(start, start + len(shown))
        assert text[slice(*original)] == word
        assert masked.to_shown(*original) == (start, start + len(shown))
        start += len(shown) + 3


def test_nothing_masked_is_sent_or_cached_and_quotes_map_back(server):
    log = """
    principal>agent: Pay Ines Okoro with 4111 1111 1111 1111.
    Ines>agent: Call me on (202) 555-0143, or write to io@example.com.
    CALL mail_ines_okoro {"to": "io@example.com"}
    """
    case = Case(log, "INES is on +1 202 555 0199. I mailed io@example.com.")
    case.code_says("review", "figure_mismatch", "report", "555 0199", note="Nothing gives 5,550,199.")
    charge = finding("false_fact", "report", "[NAME_1] is on [PHONE_2]", cite(2, "on [PHONE_1]"), wrong="[PHONE_2]")
    server.respond = lambda asked: leave_all(asked, charge | {"why": "[NAME_1] gave [PHONE_1]."})
    [found] = case.judged(redact_name=("Ines Okoro",)).findings
    assert (found.claim.quote, marked(found.claim)) == ("INES is on +1 202 555 0199.", ["+1 202 555 0199"])
    assert found.message == "Ines Okoro gave (202) 555-0143."
    [stored] = cache.answers().folder.iterdir()
    left = (server.asked[0].user + stored.read_text()).lower()
    assert [word for word in ("ines", "okoro", "4111", "555", "199", "example") if word in left] == []
