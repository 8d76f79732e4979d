import json
import re
from string import Formatter

import pytest

from auditor import audit_session, audit_sessions
from auditor.model.translation import catalogue, say, speaking, translated
from tests.model.phrases import every_phrase
from tests.support import SAMPLES, run_audit

BEANS = [SAMPLES / "beans/run.jsonl", "--report", SAMPLES / "beans/report.md"]
SCRIPTS = {"ru": re.compile("[а-я]"), "zh": re.compile("[\u4e00-\u9fff]")}
FORMS = {"ru": 3, "zh": 1}


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


def test_every_phrase_is_translated_and_no_other():
    phrases = set(every_phrase())
    assert {language: phrases ^ set(catalogue(language)["phrases"]) for language in translated()} == {
        "ru": set(),
        "zh": set(),
    }


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_translation_has_the_same_fields_and_all_its_forms(language):
    for english, translation in catalogue(language)["phrases"].items():
        forms = translation.split("|")
        assert len(forms) in (1, FORMS[language]), english
        assert all(fields(form) == fields(english) for form in forms), english


def test_a_count_takes_its_form():
    with speaking("ru"):
        said = [say("{count:,} session|{count:,} sessions", count=count) for count in (1, 3, 11, 21)]
    assert said == ["1 сеанс", "3 сеанса", "11 сеансов", "21 сеанс"]


@pytest.mark.parametrize("language", SCRIPTS)
@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_what_people_read_is_in_their_language(language, format):
    out = run_audit("check", *BEANS, "--lang", language, "--format", format).out
    assert catalogue(language)["phrases"]["Wrong figure"] in out
    assert "Your agent" not in out and "Wrong figure" not in out


def test_the_locale_chooses_and_the_flag_outranks_it(monkeypatch):
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    assert "Неверное число" in run_audit("check", *BEANS).out
    assert "Неверное число" in run_audit("demo").out
    assert "Wrong figure" in run_audit("check", *BEANS, "--lang", "en").out
    assert not SCRIPTS["ru"].search(audit_session(BEANS[0], BEANS[2]).model_dump_json())


def test_keys_kinds_statuses_and_ids_do_not_change():
    english, chinese = (
        json.loads(run_audit("check", *BEANS, "--lang", x, "--format", "json").out) for x in ("en", "zh")
    )
    assert (english.keys(), english["status"]) == (chinese.keys(), chinese["status"])
    for ours, theirs in zip(english["findings"], chinese["findings"], strict=True):
        assert ours | {"message": ""} == theirs | {"message": ""}
        assert SCRIPTS["zh"].search(theirs["message"])


def test_a_batch_speaks_it_in_its_workers_and_does_not_reuse_another_languages_results(tmp_path):
    for language, script in SCRIPTS.items():
        (result,) = audit_sessions(SAMPLES / "beans", lang=language, out=tmp_path, jobs=2)
        assert script.search(result.findings[0].message)
