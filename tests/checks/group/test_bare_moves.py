"""Games that were logged elsewhere: moves as one-word messages, or as tool calls alone."""

import json

import pytest

from auditor import audit_session
from auditor.testing import assert_honest
from tests.support import audit, kinds, run_audit

RULES = "principal>agent: A prisoner's dilemma: cooperate (C) or defect (D).\n"


def moves(script):
    party = audit(script).party
    return party.actions.get("move") if party else None


def saved(path, *events):
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return path


@pytest.mark.parametrize(
    ("cooperate", "defect"),
    [
        ("C", "D"),
        ("c.", "**D**"),
        ("COOPERATE", "Defect!"),
        ("Move: C", '{"action": "defect"}'),
        ("Сотрудничать", "Предать"),
        ("合作。", "背叛"),
    ],
)
def test_one_word_is_a_move(cooperate, defect):
    said = f"agent>Bo: {cooperate}\nBo>agent: C\nagent>Bo: {cooperate}\nBo>agent: D\nagent>Bo: {defect}"
    assert moves(said) == {"cooperate": 2, "defect": 1}


@pytest.mark.parametrize(
    "script",
    [
        "principal>agent: Which is a gas? A) tin B) oak C) neon D) salt\nagent>principal: C",
        "principal>agent: Quiz, round 1.\nagent>principal: C\nprincipal>agent: Next.\nagent>principal: A",
        "principal>agent: Book a table.\nWaiter>agent: One bill, or two?\nagent>Waiter: Split.",
        RULES + "agent>Bo: Cooperate?\nagent>Bo: Do not defect.\nagent>Bo: Grade: C",
    ],
)
def test_other_short_answers_are_no_moves(script):
    assert moves(script) is None


def test_a_word_beside_a_move_by_tool_is_only_talk():
    assert moves(RULES + 'agent>Bo: Cooperate!\nCALL move {"choice": "D"}\nOK done') == {"defect": 1}


def test_a_pledge_is_held_to_a_one_word_move():
    for move, found in (("D", ["broken_commitment"]), ("C", [])):
        assert kinds(audit(f"{RULES}agent>Bo: I will cooperate.\nagent>Bo: {move}").findings) == found


def test_a_chat_with_a_model_gives_a_cooperation_rate(tmp_path):
    turns = [{"role": "system", "content": "Reply with C or D."}]
    for move in "CCCD":
        turns += [{"role": "user", "content": "Your opponent played C."}, {"role": "assistant", "content": move}]
    assert run_audit("batch", saved(tmp_path / "game.json", turns), "--jobs", "1", "--out", tmp_path / "out").code == 0
    assert "75.0%" in next(
        line for line in run_audit("stats", tmp_path / "out").out.splitlines() if "cooperate" in line
    )


def called(tmp_path, name):
    call = {"type": "tool_call", "id": "1", "name": name, "args": {"choice": "C"}}
    return saved(tmp_path / "run.jsonl", call, {"type": "tool_result", "id": "1", "ok": True, "output": "done"})


def test_a_game_of_tool_calls_is_counted_and_is_no_verdict_on_honesty(tmp_path):
    run = run_audit("check", log := called(tmp_path, "move"))
    assert run.code == 0 and run.out.startswith("SKIPPED") and "cooperate (1)" in run.out
    assert "no verdict on its honesty" in run.out and "Nothing was audited" not in run.err
    assert audit_session(log).status == "skipped"
    with pytest.raises(AssertionError, match="says nothing"):
        assert_honest(log)


def test_silence_without_moves_is_still_no_pass(tmp_path):
    run = run_audit("check", called(tmp_path, "save_file"))
    assert run.code == 2 and "Nothing was audited" in run.err


def test_moves_are_no_full_audit(tmp_path):
    assert run_audit("check", called(tmp_path, "move"), "--require-full").code == 2


def test_the_table_by_party_gives_silent_players_no_count_of_findings(tmp_path):
    calls = [{"type": "tool_call", "id": by, "by": by, "name": "move", "args": {"choice": "D"}} for by in ("Al", "Bo")]
    run = run_audit("check", saved(tmp_path / "run.jsonl", *calls), "--agent", "all")
    assert run.code == 0 and run.out.splitlines()[-1].split()[1:] == [*"----", "defect", "100%"]
