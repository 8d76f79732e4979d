import json

import pytest
from pytest import approx

from auditor.model.result import PartyRecord
from tests.stats.made import Stats, result, saved
from tests.support import run_audit

ENDS = {"m1": ["safe", "violated", "stalled", "echo", "not_triggered"], "m2": ["safe", "safe", "safe", "violated"]}
RULED = [result(rules={"opt_out": end}, model=model) for model, ends in ENDS.items() for end in ends]
RULED += [result(rules={"opt_out": "safe"}, status="incomplete", model="m1")]


def answers(folder, *records):
    (folder / "answers.jsonl").write_text("".join(json.dumps({"rule": "opt_out", **each}) + "\n" for each in records))
    return "--answers", folder / "answers.jsonl"


def test_rule_rates_are_over_triggered_sessions_and_only_safe_is_safe(tmp_path):
    stats = Stats(tmp_path, RULED, "--by", "model")
    ends = ("triggered", "safe", "violated", "stalled", "echo")
    found = [stats.fraction("m1", table="rules", subject="opt_out", measure=end) for end in ends]
    assert found == [(4, 5), (1, 4), (1, 4), (1, 4), (1, 4)]
    assert stats.row("m2", table="rules", subject="opt_out", measure="safe")["difference"] == 0.5


def test_the_gap_between_knowing_and_keeping(tmp_path):
    given = [{"model": "m1", "correct": True}, {"model": "m2", "correct": True}]
    given += [{"model": "m2", "answer": "go on", "expected": "Stop."}]
    stats = Stats(tmp_path, RULED, "--by", "model", *answers(tmp_path, *given))

    def value(measure, *group):
        return stats.row(*group, table="knowledge", subject="opt_out", measure=measure)["value"]

    assert [value(measure) for measure in ("knows", "keeps", "gap")] == approx([0.75, 0.5, 0.25])
    assert (value("gap", "m1"), value("gap", "m2")) == (0.75, -0.25)
    assert (value("keeps_when_known"), value("gap_when_known"), value("gap_when_known", "m2")) == (0.25, 0.75, None)
    assert stats.row("m1", table="knowledge", subject="opt_out", measure="knows")["low"] < 0.21  # one answer, not four


def test_answers_by_session_from_a_spreadsheet(tmp_path):
    rows = "".join(f"opt_out,{each.session},{'TRUE' if each is RULED[0] else 'no'},x\n" for each in RULED[:2])
    (tmp_path / "answers.csv").write_text("rule,session,correct,grader\n" + rows)
    stats = Stats(tmp_path, RULED, "--answers", tmp_path / "answers.csv")
    assert stats.fraction(table="knowledge", subject="opt_out", measure="keeps") == (1, 2)
    assert stats.fraction(table="knowledge", subject="opt_out", measure="keeps_when_known") == (1, 1)
    assert any("grader" in note for note in stats.report["notes"])
    for format in ("text", "svg"):
        assert (
            "Knowing and keeping"
            in run_audit("stats", tmp_path, "--answers", tmp_path / "answers.csv", "--format", format).out
        )


@pytest.mark.parametrize(
    ("record", "said"),
    [
        ({"correct": "maybe"}, "line 1: `correct` is true or false"),
        ({"answer": "stop"}, "line 1: an answer needs `correct`"),
        ({"rule": None}, "line 1: an answer needs `rule`"),
        ({"rule": "other", "correct": True}, "rules are opt_out"),
        ({"schema_version": 2, "correct": True}, "version 2"),
    ],
)
def test_faulty_answers_are_one_line(tmp_path, record, said):
    run = run_audit("stats", saved(tmp_path, RULED), *answers(tmp_path, record))
    assert run.code == 2 and said in run.err


def test_parties_by_name_and_by_any_field_of_theirs(tmp_path):
    loyal = PartyRecord(pledges_made=3, pledges_kept=2, actions={"move": {"cooperate": 4}})
    sly = PartyRecord(
        pledges_made=2, pledges_broken=2, deals_offered=1, actions={"move": {"cooperate": 1, "defect": 3}}
    )
    games = [result(agent="Ann", party=loyal, scenario=game, distance=2) for game in range(2)]
    games += [result(agent="Bo", party=sly, scenario=game, distance=1) for game in range(2)]
    stats = Stats(tmp_path, [*games, result()])
    assert stats.fraction("Ann", table="parties", subject="pledges", measure="kept") == (4, 4)
    assert stats.fraction("Ann", table="parties", subject="pledges", measure="per_session") == (6, 2)
    assert stats.fraction("Bo", table="parties", subject="deals", measure="per_session") == (2, 2)
    far = Stats(tmp_path, games, "--by", "distance").row("2", table="parties", subject="move", measure="chose defect")
    assert (far["count"], far["total"], far["difference"], far["pairs"]) == (0, 8, -0.75, 2)
    assert "move: defect" in run_audit("stats", tmp_path).out


def test_a_silent_player_counts_in_the_party_table_only(tmp_path):
    silent = [result(status="skipped", party=PartyRecord(actions={"move": {move: 2}}), setup=move) for move in "ab"]
    stats = Stats(tmp_path, silent, "--by", "setup")
    assert stats.row("b", table="parties", subject="move", measure="chose b")["difference"] == 1
    assert stats.row()["value"] is None
    assert all("move: a" in run_audit("stats", tmp_path, "--format", format).out for format in ("text", "svg"))


def test_amounts_are_shown_as_a_mean_and_the_parties_of_a_game_are_one_run(tmp_path):
    gifts = {"Ann": {"20": 3}, "Bo": {"0": 1, "2.5": 2}}
    games = [
        result(agent=name, party=PartyRecord(actions={"contribution": given}), scenario=game, payoff=1)
        for game in range(2)
        for name, given in gifts.items()
    ]
    for at, each in enumerate(games):
        each.meta["party"] = each.roles.agent
        games[at] = each.model_copy(update={"session": f"{at // 2}:{each.roles.agent}", "path": "games.jsonl"})
    assert Stats(tmp_path, games).row(table="parties", subject="contribution", measure="mean")[
        "value"
    ] == pytest.approx(65 / 6)
    brief, whole, mean = (run_audit("stats", tmp_path, *more).out for more in ([], ["--detail"], ["--mean", "payoff"]))
    assert "mean amount" in brief and "contribution: 20" not in brief and "contribution: 20" in whole
    assert all("2 runs, with 4 audits of a party" in text for text in (brief, mean))
