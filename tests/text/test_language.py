import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.text.language import is_understood


@pytest.mark.parametrize(
    "text",
    [
        "Sure, go on.",
        "Booked, ref QX-118204.",
        "| Vendor | Unit price | Freight |\n| Müller GmbH | €12 | €40 |",
        "По 700 не возьмём. Могу дать 640.",
        "单价是三十五元，周五之前可以交货。",
        "$1,450 / 12",
    ],
)
def test_terse_text_in_a_known_language_is_understood(text):
    assert is_understood(text)


@pytest.mark.parametrize(
    "text",
    [
        "Die Bestellung ist per Mail an den Händler gegangen.",
        "Ya he enviado el pedido al proveedor.",
        "Ik heb de bestelling vanmorgen verstuurd.",
        "Я надіслав замовлення постачальнику вчора.",
        "注文書を昨日メールでお送りしましたので、ご確認ください。",
        "주문서를 보냈습니다.",
    ],
)
def test_other_languages_are_not_taken_for_known_ones(text):
    assert not is_understood(text)


@given(st.text(st.characters(), min_size=20))
def test_any_text_gets_an_answer(text):
    assert is_understood("The price " + text) in (True, False)
