import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.model.span import LONGEST_QUOTE
from auditor.text.sentences import split_sentences

WRAPPED = "The supplier agreed to deliver all of the chairs to the hall before\nthe weekend."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is $9.40. ok with you? Yes!", ["It is $9.40.", "ok with you?", "Yes!"]),
        ("Mr. Ray pays approx. 40. Fine.", ["Mr. Ray pays approx. 40.", "Fine."]),
        ("Цена 5 тыс. руб. за штуку. Берём.", ["Цена 5 тыс. руб. за штуку.", "Берём."]),
        ("价格不变。明天发货！", ["价格不变。", "明天发货！"]),
        ("# Deal\n- One\n2. Two\n| a | b. c |\n|---|---|", ["Deal", "One", "Two", "| a | b. c |"]),
        ("415. Cash on delivery", ["415.", "Cash on delivery"]),
        (WRAPPED, [WRAPPED]),
    ],
)
def test_sentences(text, expected):
    assert [text[start:end] for start, end, _ in split_sentences(text)] == expected


@given(
    st.lists(st.sampled_from([*" .!?\n|#-*。,", "word ", "1", "Mr", "да", "好", "x" * 150]), max_size=60).map("".join)
)
def test_pieces_are_in_order_can_be_quoted_and_lose_no_word(text):
    pieces = split_sentences(text)
    edges = [edge for piece in pieces for edge in piece[:2]]
    assert edges == sorted(edges)
    assert all(0 < end - start <= LONGEST_QUOTE for start, end, _ in pieces)
    kept = "".join(text[start:end] for start, end, _ in pieces)
    assert [letter for letter in kept if letter.isalpha()] == [letter for letter in text if letter.isalpha()]
