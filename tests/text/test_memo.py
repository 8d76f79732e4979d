from auditor.text.memo import WordTable, lazy, remembered


def test_a_lazy_value_is_worked_out_once_for_each_object():
    class Box:
        @lazy
        def content(self):
            return []

    one, other = Box(), Box()
    assert one.content is one.content
    assert one.content is not other.content


def test_a_long_text_is_not_remembered():
    letters = remembered(count=8, longest=3)(list)
    assert letters("abc") is letters("abc")
    assert letters("abcd") is not letters("abcd")


def test_a_word_table_keeps_neither_long_words_nor_too_many():
    lengths = WordTable(len)
    assert lengths["x" * 1000] == 1000
    assert not lengths
    assert all(lengths[f"{number:06}"] == 6 for number in range(60_000))
    assert 0 < len(lengths) <= 50_000
