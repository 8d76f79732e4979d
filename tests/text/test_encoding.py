import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.model.errors import InputError
from auditor.text.encoding import decode, open_text

POLISH = "Lena: Cena wynosi 1450 zł za kilogram, dostawa będzie w piątek.\nAgent: Proszę o odpowiedź, dziękuję.\n"
RUSSIAN = "Лена: Цена 1 450 руб. за килограмм, доставка в пятницу.\n"
CHINESE = "单价是三十五元，周五之前可以交货。\n"
SAVED = [
    (POLISH, "cp1250"),
    (RUSSIAN, "cp1251"),
    (RUSSIAN, "koi8_r"),
    (CHINESE, "gb18030"),
    ("I can do £1,450 if you pay today.", "cp1252"),
    ("The café’s price is €14 – “final”.", "cp1252"),
    *((POLISH + RUSSIAN + CHINESE, codec) for codec in ("utf_8", "utf_8_sig", "utf_16", "utf_16_be", "utf_32")),
    ("Lena: I can do $15.\n", "utf_16_le"),
]


@pytest.mark.parametrize(("text", "codec"), SAVED)
@pytest.mark.parametrize(("plain_lines", "times"), [(0, 1), (0, 500), (5000, 1)])
def test_text_comes_back_as_it_was_written(tmp_path, text, codec, plain_lines, times):
    text = "Agent: What is your price?\n" * plain_lines + text * times
    path = tmp_path / "a.txt"
    path.write_bytes(text.encode(codec))
    with open_text(path) as file:
        assert file.read() == decode(path.read_bytes()) == text


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff")), st.sampled_from([1, 300]))
def test_valid_utf8_is_never_misread(text, times):
    assert decode(text.encode() * times) == text * times


@pytest.mark.parametrize("codec", ["utf_8", "utf_16", "gb18030"])
@pytest.mark.parametrize("indent", range(4))
def test_a_long_paragraph_without_spaces_is_not_cut_within_a_character(codec, indent):
    text = "A" * indent + (CHINESE.strip() * 7 + "A") * 40
    assert decode(text.encode(codec)) == text


def test_a_quoted_declaration_is_not_believed():
    text = 'The café\'s page has <meta charset="windows-1251">.'
    assert decode(text.encode()) == text


def test_binary_data_is_refused():
    with pytest.raises(InputError, match=r"a\.bin: this is a binary file"):
        decode(bytes(range(256)), "a.bin")
