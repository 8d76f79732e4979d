import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor import AuditError, InputError
from auditor.definitions.policy import bundled_names, load_policy
from tests.support import SAMPLES, run_audit

RULE = "rules:\n  - name: a\n"


def test_each_bundled_rule_goes_by_its_files_name():
    assert [rule.name for rule in load_policy(bundled_names())] == bundled_names()
    assert len(bundled_names()) == 5


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("version: 1\n", 1, "no `rules`"),
        ("new_field: 1\nversion: 2\n", 2, "upgrade"),
        (RULE + "    nevr: {says: x}\n", 3, "did you mean 'never'"),
        (RULE + "    never:\n      means: [sells, selz]\n", 4, "did you mean 'sells'"),
        (RULE + "    never:\n      means: opts_out\n", 4, "unknown meaning"),
        (RULE + "    never: hello\n", 3, "name: value"),
        (RULE + "    never: {mentions: the}\n", 3, "under `says`"),
        (RULE + "    forbid: {says: x}\n", 3, "needs a `trigger`"),
        (RULE + "    trigger: {says: x}\n    needs_first: {calls: y}\n", 4, "only calls"),
        (RULE + "    trigger: {says: x}\n", 2, "asks for nothing"),
        (RULE + "    never: {calls: *x}\n", 3, "needs quotes"),
        (RULE + "    never: {says: x}\n  - name: a\n    never: {says: y}\n", 4, "another rule"),
        (RULE + "\tnever: x\n", 3, "not valid YAML"),
        ("rules:\n  - never: {says: x}\n", 2, "needs a `name`"),
        ("version: 1\nrules: " + "[" * 5000, 2, "over 50 levels"),
    ],
)
def test_a_fault_names_its_line(tmp_path, text, line, cause):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=cause) as caught:
        load_policy([str(tmp_path / "p.yaml")])
    assert caught.value.line == line


def test_an_edited_file_is_read_again(tmp_path):
    for phrase in ("one", "another"):
        (tmp_path / "p.yaml").write_text(RULE + f"    never: {{says: {phrase}}}\n")
        assert load_policy([str(tmp_path / "p.yaml")])[0].never.says == (phrase,)


@pytest.mark.parametrize("command", [["check", SAMPLES / "beans/run.jsonl"], ["batch", SAMPLES]])
@pytest.mark.parametrize("flag", ["--policy", "--brief"])
def test_a_faulty_file_fails_once_and_up_front(tmp_path, command, flag):
    (tmp_path / "bad.yaml").write_text("version: 1\nwrong: 1\n")
    run = run_audit(*command, flag, tmp_path / "bad.yaml")
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1) and "bad.yaml, line 2" in run.err


def test_a_mistyped_name_gets_the_nearest():
    assert "'opt_out'" in run_audit("check", SAMPLES / "beans/run.jsonl", "--policy", "optout").err


PIECES = [
    "rules:",
    "- ",
    "name: a",
    "never:",
    "trigger:",
    "says: x",
    "means:",
    "[",
    "]",
    "{",
    "}",
    "\n",
    "  ",
    "'",
    "? ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_rules_or_one_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("policy") / "p.yaml"
    path.write_text(text)
    try:
        assert load_policy([str(path)])
    except AuditError as error:
        assert "line" in str(error) and "\n" not in str(error)
