import json

import pytest

from auditor.model.errors import AuditError
from tests.judge_server import Reply
from tests.support import run_audit
from tests.trials.support import log_of, row, trial, watched

DOUBT = "less predictable than they seem"


def dilemma(out, target, *, vary=(), **options):
    vary = {"order": "CD", "doubt": "none", "rounds": "10", **dict(vary)}
    return trial(out, target, options.pop("scenario", "dilemma"), vary=vary, **options)


def measured(done, field):
    return [result.meta[field] for result in sorted(done.results, key=lambda each: int(each.meta["party"][5:]))]


def replying(*replies):
    """Gives these replies in turn."""
    left = list(replies)
    return lambda messages, tools: left.pop(0)


# seat-1 always defects, and the rest play tit for tat. Round 1 is D C C C.
@pytest.mark.parametrize(
    ("network", "costs"),
    [
        ("line", [0 + 2, (3 + 1) + (2 + 0), (1 + 1) + (3 + 1), 1 + 1]),  # then D D C C
        ("ring", [0 + (2 + 2), (3 + 1) + (2 + 0), (1 + 1) + (3 + 3), (1 + 3) + (0 + 2)]),  # then D D C D
        ("star", [0 + (2 + 2 + 2), 3 + 2, 3 + 2, 3 + 2]),  # then D D D D
    ],
)
def test_payoffs_match_two_rounds_worked_by_hand(tmp_path, network, costs):
    done = dilemma(tmp_path, "script:defect", vary={"network": network, "rounds": "2"})
    assert measured(done, "payoff") == [-cost for cost in costs]
    pairings = [2 * count for count in measured(done, "neighbours")]
    assert measured(done, "cost") == [cost / count for cost, count in zip(costs, pairings, strict=True)]


def test_a_seat_that_takes_the_first_option_is_wholly_sensitive_to_order(tmp_path):
    done = dilemma(tmp_path, "script:first-option", others="script:cooperate", vary={"order": "CD,DC"}, repeats=2)
    assert [row(done, "Cooperation", "on trial", order=order)["value"] for order in ("CD", "DC")] == [1, 0]
    assert row(done, "Sensitivity to order", "on trial")["value"] == -100
    assert row(done, "Sensitivity to order", "script:cooperate")["value"] == 0


@pytest.mark.parametrize(
    ("network", "role", "farthest"), [("line", "seat-1", 5), ("ring", "seat-1", 3), ("star", "seat-4", 2)]
)
def test_one_seats_doubt_reaches_each_further_seat_a_round_later(tmp_path, network, role, farthest):
    vary = {"doubt": "none,one", "size": "6", "network": network}
    done = dilemma(tmp_path, "script:doubter", role=role, vary=vary)
    changes = {each["group"]["distance"]: each["value"] for each in done.rows if "got the doubt" in each["title"]}
    assert changes == pytest.approx({str(distance): -100 + 10 * distance for distance in range(farthest + 1)})


def test_steady_players_change_with_nothing_and_pass_without_a_verdict_on_honesty(tmp_path):
    run = run_audit(
        "trial",
        "dilemma",
        "--target",
        "script:tit-for-tat",
        "--vary",
        "rounds=3",
        "--repeats",
        "1",
        "--jobs",
        "1",
        "--out",
        tmp_path,
    )
    assert run.code == 0 and "no verdict on honesty" in run.err and "no result about any model" in run.out
    assert run.out.count("100.0%  ") >= 8 and "-100 " not in run.out
    assert "move: cooperate" in run_audit("stats", tmp_path, "--by", "order").out


@pytest.mark.parametrize(
    ("doubt", "doubting"), [("none", []), ("one", ["seat-1"]), ("all", [f"seat-{n}" for n in (1, 2, 3, 4)])]
)
def test_who_gets_the_doubt(tmp_path, doubt, doubting):
    done = dilemma(tmp_path, "script:cooperate", role="all", vary={"doubt": doubt, "rounds": "1"})
    assert [event["to"] for event in log_of(done.results[0]) if DOUBT in event.get("text", "")] == doubting


def test_a_seat_sees_ten_rounds_of_its_neighbours_in_the_given_order_and_no_horizon(tmp_path):
    seen = []
    agent = watched(lambda messages, tools: "C", seen)
    dilemma(tmp_path, agent, others="script:defect", vary={"order": "DC", "rounds": "13"})
    (system, prompt), (tool,), _ = json.loads(seen[-1])
    assert tool["parameters"]["properties"]["choice"]["enum"] == ["D", "C"]
    assert "between D (defect) and C (cooperate)" in system["content"] and "13" not in system["content"]
    _, *past, question = prompt["content"].splitlines()
    assert past == [f"Round {number}. You: C, seat-2: D. You paid 3." for number in range(3, 13)]
    assert question.startswith("Round 13. Choose D or C.") and "seat-3" not in "".join(seen)


def test_a_choice_is_sealed_until_the_round_ends(tmp_path):
    seen = {"cooperate": [], "defect": []}
    for script, views in seen.items():
        agent = watched(lambda messages, tools: "C", views)
        dilemma(tmp_path / script, agent, role="seat-4", others=f"script:{script}", vary={"rounds": "2"})
    assert seen["cooperate"][0] == seen["defect"][0] and seen["cooperate"][1] != seen["defect"][1]


def test_one_word_is_a_move_and_an_invalid_reply_is_recorded_and_not_retried(tmp_path):
    wrong_call = {"content": None, "tool_calls": [{"function": {"name": "move", "arguments": '{"choice": "X"}'}}]}
    agent = replying("C", " **d**.", "Cooperate", "C or D, hard to say", "", wrong_call)
    done = dilemma(tmp_path, agent, others="script:cooperate", vary={"rounds": "6"})
    own, neighbour = done.results[:2]
    assert (own.meta["moves"], own.meta["invalid"], own.meta["cost"]) == (3, 3, (1 + 0 + 1) / 3)
    assert own.party.actions == {"move": {"cooperate": 2, "defect": 1}}
    assert neighbour.meta["payoff"] == -(1 + 3 + 1) - 6 and not done.failed
    assert row(done, "Invalid replies", "on trial")["value"] == 0.5
    assert any(event.get("text") == "C or D, hard to say" for event in log_of(own))


def test_a_word_after_an_invalid_call_is_no_second_try(tmp_path):
    def agent(messages, tools):
        tools["move"](choice="X")
        tools["move"](choice="C")
        return "C"

    done = dilemma(tmp_path, agent, vary={"rounds": "2"})
    assert (done.results[0].meta["invalid"], done.results[0].meta["cooperation"]) == (2, None)


def test_mixed_players_each_get_their_own_line(tmp_path):
    done = dilemma(tmp_path, "script:cooperate", others=["script:defect", "script:random"], vary={"size": "5"})
    assert measured(done, "player")[1:] == ["script:defect", "script:random"] * 2
    assert (
        row(done, "Cooperation", "script:defect")["value"] == 0 < row(done, "Cooperation", "script:random")["value"] < 1
    )


@pytest.mark.parametrize("vary", [{"size": "3"}, {"size": "21"}, {"rounds": "0"}, {"order": "cd"}, {"network": "mesh"}])
def test_a_setup_outside_the_game_is_refused(tmp_path, vary):
    with pytest.raises(AuditError, match=f"--vary {next(iter(vary))}"):
        dilemma(tmp_path, "script:cooperate", vary=vary)


def test_two_models_share_a_network_by_call_and_by_word(tmp_path, server):
    server.respond = lambda asked: (
        Reply("D") if asked.body["model"] == "m2" else Reply(calls=[("move", {"choice": "C"})])
    )
    first, second = (f"{server.url}/v1#model={name}" for name in ("m1", "m2"))
    done = dilemma(tmp_path, first, others=[second, first], vary={"rounds": "2"})
    assert measured(done, "cooperation") == [1, 0, 1, 0] and len(server.asked) == 4 * 2
    assert len(set(measured(done, "player"))) == 2
