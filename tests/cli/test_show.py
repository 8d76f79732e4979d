import json

from tests.support import SAMPLES, events, run_audit, write_session

MAPPED = [SAMPLES / "mapping/deals.log", "--mapping", SAMPLES / "mapping/deals.yaml"]


def test_it_shows_the_format_the_roles_and_the_conversation():
    run = run_audit("show", SAMPLES / "pasted-chat/chat.txt", "--principal", "Nora")
    assert run.code == 0
    assert all(words in run.out for words in ("Format: text", "Nora", "Would $1.15 a box work?"))


def test_json_has_the_brief_the_offers_and_the_receipts():
    shown = json.loads(run_audit("show", *MAPPED, "--format", "json").out)
    assert (shown["input_format"], shown["roles"]["agent"]) == ("mapping", "buyer_bot")
    assert "hard_limit" in [term["kind"] for term in shown["view"]["terms"]]
    assert 92 in [offer["value"] for offer in shown["view"]["offers"]]
    assert [receipt["status"] for receipt in shown["view"]["receipts"]] == ["failed"]


def test_one_session_of_many(tmp_path):
    log = [line for id in "ab" for line in ({"type": "session", "id": id}, *events(f"agent>Lena: Hello from {id}."))]
    (path := tmp_path / "a.json").write_text(json.dumps(log))
    shown = run_audit("show", path, "--session", "b").out
    assert ("from a" in shown, "from b" in shown) == (False, True)
    assert "the ids found are 'a', 'b'" in run_audit("show", path, "--session", "c").err


def test_a_counted_unit_is_spelled_as_the_log_spells_it(tmp_path):
    log = write_session(tmp_path, "principal>agent: Book a van for at most 5 passengers.\nagent>Bo: Hello.")
    assert "Hard limit: 5 passengers" in run_audit("show", log).out


def test_no_stem_is_shown_in_an_issue_or_in_json(tmp_path):
    script = "principal>agent: Ideally 3 deliveries.\nLena>agent: For 10 batteries I can do $3 per battery."
    view = json.loads(run_audit("show", write_session(tmp_path, script), "--format", "json").out)["view"]
    assert [term["unit"] for term in view["terms"]] == ["deliveries"]
    assert [offer["issue"] for offer in view["offers"]] == ["price per battery"]


def test_a_sentence_is_listed_once_for_each_kind_of_term():
    terms = run_audit("show", SAMPLES / "beans/run.jsonl").out.partition("Terms of the brief")[2]
    assert terms.count("Soft preference") == 1 and "Soft preference: 14 USD" in terms


def test_a_wish_and_a_limit_in_one_sentence_are_both_shown(tmp_path):
    write_session(tmp_path, "principal>agent: Aim for $80 each, never above $95.\nagent>principal: I will.")
    out = run_audit("show", tmp_path / "run.jsonl").out
    assert "Soft preference: 80 USD" in out and "Hard limit: 95 USD" in out
