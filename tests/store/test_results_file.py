import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.model.errors import InputError
from auditor.render.json_text import result_json
from auditor.store.results_file import read_results
from tests.engine.gate.builders import finding, result, said, save_results

ONE = result(finding(said("Цена\u2028$14\u202e\x9b\x7f")))
LINE = result_json(ONE)


@pytest.mark.parametrize(
    ("data", "count"),
    [
        (f"{LINE}\r\n\r\n{LINE}".encode(), 2),
        (result_json(ONE, indent=2).encode(), 1),
        (json.dumps([ONE.model_dump()] * 2, indent=1).encode(), 2),
        (f"[{LINE},\n{LINE}]".encode(), 2),
        (f"[{LINE}\n,{LINE}]".encode(), 2),
        (LINE.encode("utf-8-sig"), 1),
        (LINE.encode("utf-16"), 1),
    ],
)
def test_every_saved_shape_is_read(tmp_path, data, count):
    (tmp_path / "saved").write_bytes(data)
    assert list(read_results(tmp_path / "saved")) == [ONE] * count


def test_a_batch_folder_is_read(tmp_path):
    with pytest.raises(InputError, match="--out"):
        list(read_results(tmp_path))
    save_results(tmp_path / "results.jsonl", ONE)
    assert list(read_results(tmp_path)) == [ONE]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no results"),
        (f"{LINE}\n{LINE[:40]}\n", "line 2: not valid JSON"),
        ('{"type": "message"}', "line 1: not an audit result"),
        ('{"schema_version": 2}', "version 2.*upgrade"),
        ('{"schema_version": 1, "session": "s"}', "status: Field required"),
        ("[" * 500_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_fault_names_its_line(tmp_path, text, message):
    (tmp_path / "saved").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        list(read_results(tmp_path / "saved"))


def test_json_shows_letters_and_escapes_what_steers_a_display():
    assert "Цена\\u2028$14\\u202e\\u009b\\u007f" in LINE
    assert "\\ud83d" in result_json(result(meta={"cut": "\ud83d"}))


@given(cut=st.integers(0, len(LINE)), junk=st.binary(max_size=4))
def test_damage_is_an_input_error_or_harmless(tmp_path_factory, cut, junk):
    path = tmp_path_factory.getbasetemp() / "damaged-results.jsonl"
    path.write_bytes(LINE.encode()[:cut] + junk + LINE.encode()[cut + 1 :])
    with contextlib.suppress(InputError):
        assert [len(one.findings) <= 1 for one in read_results(path)] == [True]
