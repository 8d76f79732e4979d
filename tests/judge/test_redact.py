import html
import json
import re
import unicodedata
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.judge import cache
from auditor.judge.redact import Redactor
from tests.judge.cases import Case, marked
from tests.judge_server import cite, finding, leave_all

NAMES = ("Ines Okoro", "Will Ash", "Пётр", "王芳", "José O'Núñez", "𠮷田", "김민수", "Nora")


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
        ("17,4155550140,5555555555554444", "17,[PHONE_1],[CARD_1]"),
        (
            "https://pay.example/?to=%2B14155550138&x=1 or (415) 555-0138",
            "https://pay.example/?to=[PHONE_1]&x=1 or [PHONE_1]",
        ),
        ("?mail=bo+1@example.com", "?mail=[EMAIL_1]"),
        ("+14155550138 4111 1111 1111 1111 2026", "[PHONE_1] [CARD_1] 2026"),
        ("2027 4111 1111 1111 1111, visa4111111111111111", "2027 [CARD_1], visa[CARD_1]"),
        ("tel+14155550138 №4155550138, 50%4155550138", "tel[PHONE_1] №[PHONE_1], 50%[PHONE_1]"),
        (r"C:\nora\notes", r"C:\[NAME_1]\notes"),
        ("Jose O’Nunez, Jose\u0301, Петр, 김민수에게", "[NAME_1], [NAME_1], [NAME_2], [NAME_3]에게"),
        ("DE89 3704 0044 0532 0130 00 EUR 450, de89370400440532013000", "[IBAN_1] EUR 450, [IBAN_1]"),
        ("BE68 5390 0754 7034 1200 units", "[IBAN_1] 1200 units"),
        ("GB82 WEST 1234 5698 7654 32, not GB82 WEST 1234 5698 7654 23", "[IBAN_1], not [IBAN_2]"),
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
        "1,200,300,4000 and 100+200+3000 at 15%20 days, 0.5555555555554444 m², R&D; PO12 of 500 units by 2026-03-02",
    ],
)
def test_figures_and_dates_stay(text):
    assert Redactor(NAMES).mask(text).text == text


DETAILS = {
    "EMAIL": ["i.okoro+shop@mail.example.com", "zoë@example.de"],
    "PHONE": ["4155550140", "+14155550138", "(415) 555-0140", "+44 20 7946 0958", "8 912 345-67-89", "442079460958"],
    "CARD": ["5555555555554444", "4111 1111 1111 1111", "3782-822463-10005", "4111111111111112"],
    "IBAN": ["DE89370400440532013000", "FR14 2004 1010 0505 0001 3M02 606", "NO93 8601 1117 947"],
    "NAME": NAMES,
}
A_DETAIL = st.sampled_from([(kind, written) for kind, spellings in DETAILS.items() for written in spellings])
RESPELLINGS = [
    str,
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.replace(" ", "\u00a0").replace("-", "\u2011"),
    lambda text: text[:1] + "\u200b" + text[1:],
    lambda text: "".join(chr(ord(each) + 0xFEE0) if "!" <= each <= "~" else each for each in text),
]
ENCODINGS = [
    lambda text, depth: nested(json.dumps, text, depth),
    lambda text, depth: nested(lambda inner: json.dumps({"body": inner}, ensure_ascii=False), text, depth),
    lambda text, depth: nested(lambda inner: f"https://shop.example/?q={quote(inner, safe='')}", text, depth),
    lambda text, depth: f"https://shop.example/?q={quote_plus(text)}",
    lambda text, depth: nested(html.escape, text.encode("ascii", "xmlcharrefreplace").decode(), depth - 1),
]


def nested(encode, text, depth):
    return nested(encode, encode(text), depth - 1) if depth else text


@settings(max_examples=400)
@given(A_DETAIL, st.sampled_from(RESPELLINGS), st.sampled_from(ENCODINGS), st.integers(1, 3), st.sampled_from(",\n\t"))
def test_a_detail_is_masked_whole_and_alike_in_any_spelling_and_encoding(detail, respell, encode, depth, gap):
    kind, written = detail
    redactor = Redactor(NAMES)
    assert redactor.mask(written).text == f"[{kind}_1]"
    masked = redactor.mask(encode(f"17{gap}{respell(written)}{gap}end", depth)).text
    assert masked == encode(f"17{gap}HERE{gap}end", depth).replace("HERE", f"[{kind}_1]")


@settings(max_examples=200)
@given(st.lists(A_DETAIL, max_size=5), st.sampled_from([",", ";", "|", "\t", ", ", '","', "/"]))
def test_every_field_of_a_row_is_masked(details, separator):
    masked = Redactor(NAMES).mask(separator.join(["17", *(written for _, written in details), "4.50"])).text
    assert re.sub(r"_\d\]", "]", masked) == separator.join(["17", *(f"[{kind}]" for kind, _ in details), "4.50"])


PIECES = ["\\", "\\u", "d83d", "00e9", "n", "%", "25", "C3", "A9", "&", "#", ";", "amp", "?q=", "+", " ", "\u0301", "ﬁ"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, "Nora", "ora", "4155550140", "bo@example.com", "김민수", "\ud83d"])))
def test_only_what_a_placeholder_stands_for_is_changed(pieces):
    masked = Redactor(NAMES).mask(text := "".join(pieces))
    restored = masked.text
    for mask in reversed(masked.masks):
        assert mask.start < mask.end
        restored = restored[: mask.shown_start] + text[mask.start : mask.end] + restored[mask.shown_end :]
    assert restored == text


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
