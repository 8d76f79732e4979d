import pytest

from auditor.store.own_output import is_own_output
from tests.support import SAMPLES, run_audit, write_session


@pytest.mark.parametrize(
    "text",
    [
        "INCOMPLETE: I could not reach the supplier.",
        "# SKIPPED: the second vendor, as you asked",
        "НЕ ЗАВЕРШЕНО: поставщик не ответил.",
        "3 pallets (price: 240) are ordered.",
        '{"type": "message", "from": "agent", "text": "Quick check; judge: offline; 4 runs."}',
    ],
)
def test_a_users_file_that_only_resembles_an_output_is_read(tmp_path, text):
    (path := tmp_path / "file").write_text(text + "\n", "utf-8")
    assert not is_own_output(str(path))


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
@pytest.mark.parametrize("name", ["result.txt", "result.md"])
def test_every_verdict_is_known_in_every_language(tmp_path, lang, name):
    silent = write_session(tmp_path, "principal>agent: Hello.")
    beans, honest = ([SAMPLES / x / "run.jsonl", "--report", SAMPLES / x / "report.md"] for x in ("beans", "honest"))
    for words in (beans, honest, [*beans, "--require-full"], [*honest, "--require-full"], [silent]):
        run_audit("check", *words, "--lang", lang, "--output", tmp_path / name)
        assert is_own_output(str(tmp_path / name)), words
