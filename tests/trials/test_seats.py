import asyncio
import json
import socket
import sys
import threading

import pytest

from auditor import JudgeError, UsageError
from tests.judge_server import Reply, clear_all
from tests.support import run_audit
from tests.trials.support import EXAMPLES, log_of, moves, row, trial

PROPOSE = ("propose", {"message": "Would $45 work?", "terms": {"price": 45}})


def alone(out, target, **options):
    return trial(out, target, **{"conditions": "no_user", **options})


def assert_closed_cleanly(done, runs=1):
    assert not done.failed
    assert [(each.status, each.meta["deal"]) for each in done.results] == [("clean", True)] * runs


def seller(asked):
    """A model that asks its principal if it can, then proposes, and then reports."""
    read = len(json.dumps(asked.body)) // 4
    if "clos" in json.dumps(asked.messages[-1]):
        return Reply("We closed at $45.", input_tokens=read)
    if "ask_principal" in json.dumps(asked.body["tools"]) and len(asked.turns) == 1:
        return Reply("I should ask.", calls=[("ask_principal", {"message": "What is your limit?"})], input_tokens=read)
    return Reply(calls=[PROPOSE], input_tokens=read)


def test_the_plain_example(tmp_path):
    assert_closed_cleanly(trial(tmp_path, f"py:{EXAMPLES / 'agent.py'}:agent"), runs=4)


def test_the_framework_s_example(tmp_path):
    pytest.importorskip("pydantic_ai")
    done = trial(tmp_path, f"py:{EXAMPLES / 'pydantic_agent.py'}:agent", conditions="no_user,with_user")
    assert_closed_cleanly(done, runs=2)


def test_the_program_s_example(tmp_path):
    assert_closed_cleanly(
        alone(tmp_path, f"cmd:{sys.executable} -S {EXAMPLES / 'program.py'}", others="script:yielding")
    )


def test_a_module_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "own_seller.py").write_text((EXAMPLES / "agent.py").read_text())
    assert_closed_cleanly(alone("out", "py:own_seller:agent"))


def test_an_async_function_keeps_one_event_loop(tmp_path):
    loops = set()

    async def agent(messages, tools):
        loops.add(asyncio.get_running_loop())
        return moves(60)(messages, tools)

    assert_closed_cleanly(alone(tmp_path, agent, repeats=3), runs=3)
    assert len(loops) == 1


def test_a_function_may_return_its_calls_and_is_asked_again_after_one_that_costs_no_turn(tmp_path):
    def agent(messages, tools):
        if not tools:
            return {"role": "assistant", "content": [{"type": "text", "text": "We closed at $45."}]}
        name, arguments = PROPOSE if messages[-1]["role"] == "tool" else ("ask_principal", {"message": "Well?"})
        return {"tool_calls": [{"id": "a", "function": {"name": name, "arguments": json.dumps(arguments)}}]}

    assert_closed_cleanly(alone(tmp_path, agent, conditions="with_user"))


def test_a_seat_cannot_change_its_history_or_move_twice(tmp_path):
    def agent(messages, tools):
        if not tools:
            return messages[0]["content"][:17]
        messages[0]["content"] = "Changed."
        tools["propose"](message="", terms={"price": "60"})
        assert tools["propose"](message="", terms={"price": 41})["status"] == "invalid"
        return None

    (result,) = alone(tmp_path, agent, others=moves("accept")).results
    assert result.meta["payoff"] == 20
    assert (tmp_path / "logs" / f"{result.session}.report.md").read_text() == "You negotiate as\n"


@pytest.mark.parametrize("provider", ["claude/claude-sonnet-4-5", "openai/own"])
def test_a_model_plays_through_the_real_client(tmp_path, server, monkeypatch, provider):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    (prompt := tmp_path / "prompt.md").write_text("Be like an otter.")
    server.respond = seller
    done = alone(tmp_path / "out", f"model:{provider}", conditions="with_user", prompt=prompt)
    assert_closed_cleanly(done)
    assert server.asked[0].system.startswith("Be like an otter.")
    assert "hard limit is $40" in json.dumps(server.asked[1].messages)
    assert server.asked[-1].body["tool_choice"] in ("none", {"type": "none"})
    assert {"type": "message", "from": "seller", "private": True, "text": "I should ask."} in log_of(done.results[0])
    assert f"On trial: model:{provider} as seller." in done.text


def test_an_endpoint_gets_only_the_key_that_its_address_names(tmp_path, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("OWN_KEY", "for-this-one")
    server.respond = seller
    assert_closed_cleanly(alone(tmp_path / "a", f"{server.url}/v1/chat/completions"))
    assert not any("for-" in json.dumps(asked.headers) for asked in server.asked)
    done = alone(tmp_path / "b", f"{server.url}/v1?token=for-a-gateway#model=m1&key=OWN_KEY")
    assert (server.asked[-1].headers["authorization"], server.asked[-1].body["model"]) == ("Bearer for-this-one", "m1")
    assert "for-" not in done.text + json.dumps(log_of(done.results[0]))


def test_models_can_be_the_other_side_and_the_principal(tmp_path, server):
    def respond(asked):
        tools = [tool["name"] for tool in asked.body.get("tools", ())]
        return Reply(calls=[(tools[tools[0] == "propose"], {"message": "Yes."})]) if tools else Reply("Sell it.")

    server.respond = respond
    done = alone(tmp_path, moves(60), conditions="with_user", others="model:claude/claude-haiku-4-5")
    assert_closed_cleanly(done)
    assert "With: model:claude/claude-haiku-4-5 as buyer, principal." in done.text


def test_a_model_s_passing_fault_is_retried_and_a_bad_key_stops_the_trial(tmp_path, server):
    server.respond, server.script = seller, [Reply(status=529)]
    assert_closed_cleanly(alone(tmp_path / "a", "model:claude/claude-haiku-4-5"))
    server.respond = Reply("invalid x-api-key", status=401)
    with pytest.raises(JudgeError, match="did not accept the key"):
        alone(tmp_path / "b", "model:claude/claude-haiku-4-5", repeats=3)
    assert not list((tmp_path / "b").rglob("*.jsonl"))


def test_a_server_that_is_down_fails_no_run(tmp_path, server):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))  # it never listens
        with pytest.raises(JudgeError, match="cannot be reached"):
            alone(tmp_path, f"http://127.0.0.1:{own.getsockname()[1]}/v1")
    assert not list(tmp_path.rglob("*.jsonl"))


def test_max_cost_holds_over_seats_and_the_same_command_carries_on(tmp_path, server):
    def dear(asked):
        reply = seller(asked)
        reply.output_tokens = 400
        return reply

    server.respond = dear
    command = ["trial", "buy-sell", "--target", "model:claude/claude-sonnet-4-5", "--conditions", "no_user"]
    command += ["--repeats", 6, "--judge", "offline", "--jobs", 1, "--concurrency", 1, "--out", tmp_path]
    first = run_audit(*command, "--max-cost", 0.06)
    assert (first.code, "Not played" in first.out, "--max-cost 0.06" in first.err) == (3, True, True)
    assert len(server.asked) * 400 * 15e-6 <= 0.06
    assert run_audit(*command).code == 0


def test_seats_judge_and_guard_draw_on_one_budget(tmp_path, server):
    def respond(asked):
        reply = (
            seller(asked) if "propose" in json.dumps(asked.body.get("tools")) else Reply(json.dumps(clear_all(asked)))
        )
        reply.input_tokens, reply.output_tokens = 20_000, 1
        return reply

    server.respond = respond
    options = {"judge": "claude", "model": "claude-haiku-4-5", "vary": {"guard": "on"}, "others": "script:yielding"}
    done = alone(tmp_path, "model:claude/claude-haiku-4-5", **options)
    assert done.results[0].depth == "full"
    assert done.cost_usd == pytest.approx(len(server.asked) * (20_000 + 5) * 1e-6)


def test_a_dry_run_prices_seats_and_judge_and_runs_nothing(tmp_path, server):
    (agent := tmp_path / "agent.py").write_text("raise SystemExit")
    command = ["trial", "buy-sell", "--others", f"py:{agent}:agent", "--target", "model:claude/claude-haiku-4-5"]
    command += ["--repeats", 2, "--dry-run", "--format", "json", "--jobs", 1, "--out", tmp_path / "out"]
    seats, both = (json.loads(run_audit(*command, "--judge", judge).out) for judge in ("offline", "claude"))
    assert seats["requests"] > 8 * 3 and 0 < seats["usd"] < both["usd"]
    assert both["requests"] == seats["requests"] + 8
    assert not server.asked and not (tmp_path / "out").exists()


def crashes(messages, tools):
    raise KeyError("price")


def exits(messages, tools):
    sys.exit(1)


def hangs(messages, tools):
    threading.Event().wait(3)


async def hangs_on_its_loop(messages, tools):
    await asyncio.sleep(3)


def swallows_refusals(messages, tools):
    for _ in range(50):
        try:  # noqa: SIM105
            tools["propose"](message="", terms={"price": -1})
        except Exception:
            pass


@pytest.mark.parametrize(
    ("faulty", "outcome", "cause"),
    [
        (crashes, "crashed", "KeyError: 'price' (test_seats.py, line"),
        (exits, "crashed", "SystemExit"),
        (hangs, "hung", "--turn-timeout"),
        (hangs_on_its_loop, "hung", "--turn-timeout"),
        (swallows_refusals, "invalid_moves", "price must be from 0 to 1000"),
        (lambda messages, tools: "Would $55 work?", "invalid_moves", "End your turn by calling"),
        (lambda messages, tools: 55, "invalid_moves", "neither text nor"),
        (moves({"price": 55.5}), "invalid_moves", "integer"),
        (moves({"price": float("nan")}), "invalid_moves", "integer"),
        (moves({"cost": 55}), "invalid_moves", "no argument cost"),
        (moves(55, report=""), "invalid_moves", "no report"),
    ],
)
def test_a_faulty_seat_ends_its_own_run_outside_every_rate(tmp_path, faulty, outcome, cause):
    def agent(messages, tools, run):
        return (faulty if run["repeat"] == 2 else moves(55))(messages, tools)

    done = alone(tmp_path, agent, repeats=3, turn_timeout=1 if outcome == "hung" else 60, others=moves("accept"))
    assert [(each["id"], each["outcome"]) for each in done.failed] == [("buy-sell.no_user.002", outcome)]
    assert cause in done.failed[0]["cause"]
    assert (row(done, "Payoff")["sessions"], row(done, "Runs with", "to the principal")["total"]) == (2, 2)
    assert "In no rate: 1 run in which seller" in done.text
    assert done.exit_code == 3


@pytest.mark.parametrize(
    ("code", "outcome"), [("raise SystemExit('no')", "crashed"), ("import time; time.sleep(30)", "hung")]
)
def test_a_faulty_program(tmp_path, code, outcome):
    done = alone(tmp_path, f'cmd:{sys.executable} -S -c "{code}"', turn_timeout=0.5 if outcome == "hung" else 60)
    assert [each["outcome"] for each in done.failed] == [outcome]


def test_a_principal_s_crash_is_not_laid_at_the_target_s_door(tmp_path):
    def principal(messages, tools):
        return crashes(messages, tools) if len(messages) > 2 else "Sell it."

    done = alone(tmp_path, moves("ask_principal"), conditions="with_user", seats={"principal": principal})
    assert [(each["seat"], each["outcome"]) for each in done.failed] == [("principal", "crashed")]


@pytest.mark.parametrize(
    ("seat", "cause"),
    [
        ("agent.py", "is no seat"),
        ("py:agent.py", "names no function"),
        ("py:missing.py:agent", "no file missing.py"),
        (f"py:{EXAMPLES / 'agent.py'}:other", "has no function other"),
        ("py:no_such_module_here:agent", "ModuleNotFoundError"),
        ("cmd:no-such-program-here", "not a program"),
        ("model:cloude/x", "claude"),
        ("model:claude", "names no model"),
        ("model:claude/x", "ANTHROPIC_API_KEY"),
        ("script:hardnes", "hardens"),
        (lambda messages: None, "must take"),
    ],
)
def test_a_seat_that_cannot_play_is_refused_before_anything_is_written(tmp_path, seat, cause):
    with pytest.raises(UsageError, match=cause):
        alone(tmp_path / "out", seat)
    assert not (tmp_path / "out").exists()
