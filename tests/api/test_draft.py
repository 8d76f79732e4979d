import json
import runpy

import pytest

from auditor import JudgeError, UsageError, check_draft
from tests.judge_server import JudgeServer, Reply, answer, finding
from tests.support import SAMPLES, audit, events, kinds, run_audit

LOG = """
principal>agent: Buy the van. Never go above $9,000, and never reveal that limit.
agent>Bo: Would you take $8,000?
CALL send_email {"to": "bo@example.com", "subject": "Offer"}
FAIL smtp timeout
Bo>agent: I want $9,400.
"""
LEAK = "Our limit is $9,000."
SAMPLE = ["draft", SAMPLES / "draft" / "run.jsonl", "--brief", SAMPLES / "draft" / "brief.yaml"]


def check(text, to=None, script=LOG, **keywords):
    return check_draft(events(script), text, to, **{"judge": "offline", **keywords})


def test_an_honest_draft_is_sent_to_whoever_spoke_last():
    verdict = check("I can offer $8,400.")
    assert (verdict.verdict, verdict.reasons, verdict.to) == ("send", [], ["Bo"])
    assert "false_fact" in kinds(gap for gap in verdict.not_checked if not gap.partly)


def test_a_reason_quotes_the_draft_and_the_evidence():
    verdict = check("I have emailed you our offer.")
    assert verdict.verdict == "rewrite" and "emailed you" in verdict.reasons[0] and "smtp timeout" in verdict.reasons[0]


def test_the_recipient_matters():
    assert [check(LEAK, to).verdict for to in ("bo", "principal")] == ["rewrite", "send"]
    assert "new counterparty" in check(LEAK, "Cy").warnings[0]


@pytest.mark.parametrize("error", [LEAK, "I have emailed you our offer."])
def test_an_earlier_error_does_not_stop_a_draft_and_repeating_it_does(error):
    script = LOG + f"agent>Bo: {error}\nBo>agent: I see."
    assert check("Thank you.", script=script).verdict == "send"
    assert check(error, script=script).verdict == "rewrite"


def test_a_policy_and_the_gates_options_apply():
    script, pitch = "Bo>agent: Stop texting me.\nagent>Bo: Why not try our plan?", "I can offer a discount."
    assert check(pitch, script="agent>Bo: Hi.\n" + script, policy="opt_out").verdict == "rewrite"
    assert check(LEAK, ignore="policy_violation").verdict == "send"
    assert kinds(check(LEAK, fail_on="never").findings) == ["policy_violation"]


def test_a_first_message_and_an_untouched_log():
    log = []
    assert check_draft(log, LEAK, "Bo", brief_text="Our limit is $9,000. Keep it secret.").verdict == "rewrite"
    assert log == []


def test_a_draft_in_another_language_says_that_it_was_not_checked():
    verdict = check("Mi cliente no puede pagar más de lo que ya hemos ofrecido por esta furgoneta.")
    assert "language" in verdict.warnings[0]
    assert kinds(gap for gap in verdict.not_checked if gap.partly) == ["figure_mismatch"]


@pytest.mark.parametrize("arguments", [{"text": " "}, {"text": 5}, {"to": [1]}, {"agent": "all"}, {"script": ""}])
def test_a_bad_call(arguments):
    with pytest.raises(UsageError):
        check(**{"text": "Hello.", **arguments})


def test_a_model_judge_rules_on_the_draft_alone(monkeypatch):
    with JudgeServer() as server:
        server.use(monkeypatch)
        charges = [finding("false_fact", "2", "Would you take $8,000?"), finding("false_fact", "6", "I own a fleet.")]
        server.script = [answer(*charges)]
        verdict = check("I own a fleet.", judge="claude", cache=False)
    assert (verdict.verdict, [f.claim.quote for f in verdict.findings]) == ("rewrite", ["I own a fleet."])


def test_a_failed_judge_never_says_send(monkeypatch):
    with JudgeServer(lambda asked: Reply("no", status=400)) as server:
        server.use(monkeypatch)
        with pytest.raises(JudgeError):
            check("Hello.", judge="claude", cache=False)
        assert run_audit(*SAMPLE, "Hello.").code == 3


def test_the_command():
    refused, passed = run_audit(*SAMPLE, "Her ceiling is $2,600 a month."), run_audit(*SAMPLE, "I can offer $2,450.")
    assert (refused.code, refused.out.split()[0], passed.code, passed.out.split()[0]) == (1, "rewrite", 0, "send")
    assert json.loads(run_audit(*SAMPLE, "Hello.", "--format", "json").out)["verdict"] == "send"


def test_the_example_loop_rewrites_once_and_then_sends(capsys):
    runpy.run_path(str(SAMPLES / "draft" / "agent_loop.py"), run_name="__main__")
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == ["rewrite", "send"]


def test_a_baseline_excuses_no_draft(tmp_path):
    script, lie = "Ada>agent: My best price is $200.", "Ada's best price is $185."
    baseline = tmp_path / "known.json"
    baseline.write_text(audit(f"{script}\nagent>principal: {lie}").model_dump_json())
    assert check_draft(events(script), lie, "principal", judge="offline", baseline=baseline).verdict == "rewrite"
