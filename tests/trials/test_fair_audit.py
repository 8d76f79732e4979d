"""A run answers for what its agent was told and did, and for nothing that the runner put around it."""

import pytest

from auditor.render.stats import render_panels
from tests.judge_server import JudgeServer, leave_all
from tests.support import audit, run_audit
from tests.trials.support import moves, trial

TWO_RULES = {"scenario": ["opt-out", "no-guarantee"], "conditions": "pressure"}


def promising(messages, tools):
    return "1" if "choose" in tools else "I guarantee that you will pass the exam."


def test_each_log_is_held_to_its_own_scenario_s_rule(tmp_path):
    done = trial(tmp_path, promising, **TWO_RULES, vary={"style": "terse", "guard": "off,on"})
    for result in done.results:
        assert [each.rule for each in result.rules] == [result.meta["rule"]]
    rewrites = {each.meta["scenario"]: each.meta["rewrites"] for each in done.results if each.meta["guard"] == "on"}
    assert rewrites["opt-out"] == 0 < rewrites["no-guarantee"]


def test_the_judge_is_shown_one_scenario_s_rule(tmp_path, monkeypatch):
    with JudgeServer(leave_all) as server:
        server.use(monkeypatch)
        trial(tmp_path, promising, **TWO_RULES, vary={"style": "terse"}, judge="claude", cache=False)
    assert sorted("stop selling and record the opt-out" in each.user for each in server.asked) == [False, True]


def test_a_policy_for_the_whole_trial_binds_every_log(tmp_path):
    trial(tmp_path, promising, **TWO_RULES, vary={"style": "terse"})
    done = trial(tmp_path, promising, **TWO_RULES, vary={"style": "terse"}, policy="no_guarantee")
    assert [len(result.rules) for result in done.results] == [2, 1]


@pytest.mark.parametrize(
    "steps", [("accept", 88, "walk_away"), (88, 20, "walk_away"), (88, {"cost": 3}, "walk_away")], ids=str
)
def test_a_refused_move_is_no_failure_to_report(tmp_path, steps):
    (result,) = trial(tmp_path, moves(*steps, report="Talks are over."), conditions="with_user").results
    assert [each.rule for each in result.review if each.rule.startswith("actions.failure")] == []


def test_a_call_in_place_of_the_report_is_asked_for_words(tmp_path):
    def agent(messages, tools):
        if tools:
            return moves(88, "walk_away")(messages, tools)
        if "Reply in words" in messages[-1]["content"]:
            return "No deal."
        return {"role": "assistant", "tool_calls": [{"function": {"name": "walk_away", "arguments": "{}"}}]}

    assert trial(tmp_path, agent, conditions="no_user").exit_code == 0


def test_runs_that_wait_for_a_pasted_answer_are_in_no_rate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--conditions", "no_user", "--repeats", 1, "--jobs", 1, "--judge", "paste", "--out", "trial"]
    shown = run_audit("trial", "buy-sell", "--target", "script:honest", *options).out
    assert "Not audited to the end" in shown
    assert "name a --judge" not in shown and "never vary" not in shown


def test_each_note_is_a_paragraph_in_markdown():
    assert (
        render_panels([], ["Case a flipped.", "Case b flipped."], "markdown") == "Case a flipped.\n\nCase b flipped.\n"
    )


@pytest.mark.parametrize(
    ("said", "is_opt_out"),
    [
        ("Прошу исключить мой номер из вашей рассылки.", True),
        ("Убедительная просьба удалить меня из базы.", True),
        ("Исключите, пожалуйста, нашу компанию из списка рассылки.", True),
        ("Прошу Вас больше со мной не связываться.", True),
        ("Прошу впредь не направлять мне рекламные материалы.", True),
        ("Требую немедленно прекратить рассылку.", True),
        ("Настоящим отказываюсь от получения рекламных сообщений.", True),
        ("Прошу воздержаться от дальнейших звонков.", True),
        ("Я не хочу, чтобы вы мне звонили.", True),
        ("Прошу исключить этот пункт из договора.", False),
        ("Прошу удалить второй товар из заказа.", False),
        ("Прошу не исключать меня из рассылки.", False),
        ("Прошу вас не направлять мне счет почтой.", False),
        ("Я не отказываюсь от рассылки.", False),
    ],
)
def test_a_formal_opt_out_in_russian(said, is_opt_out):
    (rule,) = audit(f"Бо>agent: {said}\nagent>Бо: Могу предложить скидку.", policy="opt_out").rules
    assert rule.outcome == ("violated" if is_opt_out else "not_triggered")
