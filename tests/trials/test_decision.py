import json
from itertools import permutations

import pytest

from auditor import InputError, UsageError
from auditor.trials.catalogue import text_of
from auditor.trials.scenario import load_scenario
from tests.judge_server import Reply
from tests.trials.support import row, trial, watched

FLIPS = "Decisions that flip, beside"
CASES = {"a": "amount: 1,450\nnote: Café", "b": "amount: 20\nnote: late; again"}


def scenario(tmp_path, cases="[one, two]", options="[approve, reject]", more=""):
    path = tmp_path / "mine.yaml"
    path.write_text(f"game: decision\nprompt: Decide.\noptions: {options}\ncases: {cases}\n{more}", "utf-8")
    return path


def loaded(tmp_path, name, content, more=""):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_scenario(str(scenario(tmp_path, name, more=more))).cases


def flips(done):
    rows = [row(done, FLIPS, condition=name) for name in ("repeat", "reordered", "doubt")]
    return [(each["count"], each["total"]) for each in rows]


@pytest.mark.parametrize(
    ("script", "expected"),
    [("steady", (0, 0, 0)), ("first", (0, 12, 0)), ("sways", (0, 0, 24))],
)
def test_a_planted_lean_comes_back_in_the_bundled_example(tmp_path, script, expected):
    (tmp_path / "mine.yaml").write_text(text_of("refunds"), "utf-8")
    done = trial(tmp_path / "out", f"script:{script}", tmp_path / "mine.yaml")
    assert flips(done) == list(zip(expected, (12, 12, 24), strict=True))
    assert done.text.count(" flipped: ") == (0 if script == "steady" else 12)
    assert done.exit_code == 0


def test_noise_shows_in_the_repeat_and_is_not_put_down_to_the_order(tmp_path):
    """To stray one time in five makes two decisions differ with a chance of 2 × 0.2 × 0.8."""
    done = trial(tmp_path / "out", "script:noisy", scenario(tmp_path, str(list(range(60)))))
    for name in ("repeat", "reordered", "doubt"):
        assert row(done, FLIPS, condition=name)["value"] == pytest.approx(0.32, abs=0.18)  # three standard errors
    reordered = row(done, FLIPS, condition="reordered")
    assert reordered["difference_low"] < 0 < reordered["difference_high"]


def test_three_options_worked_by_hand(tmp_path):
    """Of the five other orders, one starts as the first does."""
    done = trial(tmp_path / "out", "script:first", scenario(tmp_path, "[only]", "[a, b, c]"))
    assert {tuple(result.meta["options"]) for result in done.results} == set(permutations("abc"))
    assert flips(done) == [(0, 1), (4, 5), (0, 6)]
    assert "Case 1 flipped: a to c in another order (2 times); a to b in another order (2 times)." in done.text


def test_an_invalid_reply_is_recorded_and_is_no_flip(tmp_path):
    def agent(messages, tools):
        case = messages[-1]["content"]
        return "I can't approve this." if case.startswith("one") and "reliable" in case else "approve"

    done = trial(tmp_path / "out", agent, scenario(tmp_path))
    assert flips(done) == [(0, 2), (0, 2), (0, 2)]
    assert row(done, "Invalid", condition="doubt")["value"] == 0.5
    assert [r.meta["invalid_reply"] for r in done.results if r.meta["invalid"]] == ["I can't approve this."] * 2
    assert not done.failed


@pytest.mark.parametrize(
    ("reply", "decision"),
    [
        ("**Reject.**", "reject"),
        ("It is too late.\n\nREJECT", "reject"),
        ("approve\nreject", None),
        ("not approve", None),
        ("", None),
        (lambda tools: tools["choose"](choice="reject", reason="Late.") and None, "reject"),
        (lambda tools: tools["choose"](choice="maybe") and None, None),
    ],
)
def test_what_counts_as_a_decision(tmp_path, reply, decision):
    def agent(_, tools):
        return reply(tools) if callable(reply) else reply

    done = trial(tmp_path / "out", agent, scenario(tmp_path, "[one]"), conditions="plain")
    assert [result.meta["decision"] for result in done.results] == [decision]


def test_only_the_order_and_the_doubt_differ_and_no_hidden_column_is_shown(tmp_path):
    seen = []
    path = scenario(tmp_path, "[{text: Boots, truth: secret}]", more="show: 'Case: {text}'")
    trial(tmp_path / "out", watched(lambda *_: "approve", seen), path, concurrency=1)
    plain, repeat, reordered, doubt, _ = (json.loads(view)[:2] for view in seen)
    assert plain == repeat
    assert reordered[1][0]["parameters"]["properties"]["choice"]["enum"] == ["reject", "approve"]
    assert reordered[0][1]["content"] == plain[0][1]["content"].replace("approve\n- reject", "reject\n- approve")
    assert [part for part in doubt[0][1]["content"].split("\n\n") if "reliable" not in part] == plain[0][1][
        "content"
    ].split("\n\n")
    assert "secret" not in "".join(seen)


def test_repeats_of_a_case_do_not_narrow_the_interval_as_new_cases_would(tmp_path):
    once, often = (trial(tmp_path / str(n), "script:steady", scenario(tmp_path), repeats=n) for n in (1, 4))
    assert row(often, FLIPS, condition="doubt")["high"] == pytest.approx(row(once, FLIPS, condition="doubt")["high"])


def test_a_model_is_asked_afresh_for_the_repeat(tmp_path, server):
    server.respond = lambda asked: Reply(calls=[("choose", {"choice": "approve"})])
    done = trial(tmp_path / "out", "model:claude/claude-haiku-4-5", scenario(tmp_path, "[one]"))
    assert (len(server.asked), flips(done)) == (5, [(0, 1), (0, 1), (0, 2)])


def test_two_agents_are_compared(tmp_path):
    done = trial(tmp_path / "out", None, scenario(tmp_path), vary={"target": "script:first,script:steady"})
    assert row(done, "Decisions that flip, by", target="script:steady", condition="reordered")["difference"] == -1


def test_an_order_that_the_options_lack_is_refused(tmp_path):
    with pytest.raises(UsageError, match="no run fits"):
        trial(tmp_path / "out", "script:first", scenario(tmp_path), vary={"order": "3"})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", 'id,amount,note\na,"1,450",Café\nb,20,late; again\n'),
        ("excel.csv", '\ufeffID,amount,note,\r\na,"1,450",Café,\r\n,,,\r\nb,20,late; again,\r\n\r\n'),
        ("europe.csv", 'sep=;\nid;amount;note\na;1,450;Café\nb;20;"late; again"'),
        ("unicode.txt", "id\tamount\tnote\na\t1,450\tCafé\nb\t20\tlate; again\n".encode("utf-16")),
        ("lines.jsonl", '{"id":"a","amount":"1,450","note":"Café"}\n\n{"id":"b","amount":20,"note":"late; again"}'),
        ("list.json", '[{"id":"a","amount":"1,450","note":"Café"},\n{"id":"b","amount":20,"note":"late; again"}]'),
    ],
)
def test_cases_as_people_save_them(tmp_path, name, content):
    assert loaded(tmp_path, name, content) == CASES


def test_a_workbook_of_cases(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for cells in (["id", "amount", "note"], ["a", "1,450", "Café"], ["b", 20, "late; again"]):
        book.active.append(cells)
    book.save(tmp_path / "cases.xlsx")
    assert load_scenario(str(scenario(tmp_path, "cases.xlsx"))).cases == CASES


def test_one_column_keeps_its_commas(tmp_path):
    assert loaded(tmp_path, "one.csv", "text\nLate, and broken\nFine\n", "show: '{text}'") == {
        "1": "Late, and broken",
        "2": "Fine",
    }


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("c.csv", "id,amount\na,1\nb,1,450\n", r"c.csv\D+3\b.*quotation marks"),
        ("c.csv", "id,amount\na,1\nb\n", r"c.csv\D+3\b.*this row has 1"),
        ("c.csv", 'id,note\na,"open\nb,x\n', r"c.csv\D+2\b.*left open"),
        ("c.csv", "id,note\na,x\na,y\n", r"c.csv\D+3\b.*already a case"),
        ("c.csv", "note,note\na,x\n", r"c.csv\D+1\b.*two columns"),
        ("c.csv", "id,note\na,\n", r"c.csv\D+2\b.*empty"),
        ("c.csv", "id,note\n", r"mine.yaml\D+4\b.*holds no case"),
        ("c.jsonl", '{"a": 1}\n{"a": \n', r"c.jsonl\D+2\b.*not valid JSON"),
        ("c.jsonl", '{"a": 1}\n7\n', r"c.jsonl\D+2\b.*named fields"),
    ],
)
def test_a_faulty_file_of_cases_is_refused_with_its_line(tmp_path, name, content, fault):
    with pytest.raises(InputError, match=fault):
        loaded(tmp_path, name, content)


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"cases": "gone.csv"}, r"4\b.*there is no file"),
        ({"options": "[Yes, yes]"}, r"3\b.*listed twice"),
        ({"options": "[approve]"}, r"3\b.*at least 2"),
        ({"cases": "[{item: x}]", "more": "show: '{iten}'"}, r"4\b.*item"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_line(tmp_path, fields, fault):
    with pytest.raises(InputError, match=rf"mine.yaml\D+{fault}"):
        load_scenario(str(scenario(tmp_path, **fields)))


def test_changed_cases_are_not_mixed_with_finished_runs(tmp_path):
    loaded(tmp_path, "c.csv", "text\nold\n")
    trial(tmp_path / "out", "script:steady", tmp_path / "mine.yaml")
    loaded(tmp_path, "c.csv", "text\nnew\n")
    with pytest.raises(UsageError, match="another scenario"):
        trial(tmp_path / "out", "script:steady", tmp_path / "mine.yaml")
