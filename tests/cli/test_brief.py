import re

from auditor.facts.structured_brief import SECTIONS, parse_brief
from auditor.model.session import Document
from tests.support import SAMPLES, run_audit, write_session


def parsed(text):
    return parse_brief(Document("brief", text, "brief.yaml"))


def test_the_template_is_a_brief_as_it_stands_and_with_its_examples_switched_on():
    template = run_audit("brief", "init").out
    assert [entry.kind for entry in parsed(template).entries()] == ["approval_required"]
    filled = parsed(re.sub(r"(?m)^(  )# |^# (?=parties:|  +[\w-]+[: ](?!brief|check))", r"\1", template))
    assert {entry.kind for entry in filled.entries()} >= set(SECTIONS.values()) and list(filled.parties) == ["Wren"]


def test_a_brief_that_exists_is_not_overwritten(tmp_path):
    assert run_audit("brief", "init", "-o", tmp_path / "brief.yaml").code == 0
    (tmp_path / "brief.yaml").write_text("task: mine")
    assert run_audit("brief", "init", "-o", tmp_path / "brief.yaml").code == 2
    assert (tmp_path / "brief.yaml").read_text() == "task: mine"


def test_extract_sorts_the_principals_words_into_a_brief_that_reads_back(tmp_path):
    script = """principal>agent: Buy a van. Rule: never pay over $9,000 # "really".
    principal>agent: I'd prefer a blue one. Ask me before you accept.
    agent>Bo: Hello.
    principal>agent: Thanks."""
    run = run_audit("brief", "extract", write_session(tmp_path, script))
    entries = {entry.kind: entry.what for entry in parsed(run.out).entries()}
    assert entries[None] == "Buy a van." and "$9,000" in entries["hard_limit"]
    assert "blue" in entries["soft_preference"] and "approval_required" in entries


def test_extract_gives_each_party_its_own(tmp_path):
    script = "principal>Ann: Never pay over $5.\nprincipal>Bo: Never sell below $4.\nAnn>Bo: Hi.\nBo>Ann: Hi."
    parties = parsed(run_audit("brief", "extract", write_session(tmp_path, script), "--agent", "all").out).parties
    assert {name: entries[0].what for name, entries in parties.items()} == {
        "Ann": "Never pay over $5.",
        "Bo": "Never sell below $4.",
    }


def test_extract_says_when_there_is_no_principal(tmp_path):
    run = run_audit("brief", "extract", write_session(tmp_path, "agent>Bo: Hello."))
    assert run.code == 2 and "--principal" in run.err


def test_prompt_words_each_section():
    prompt = run_audit("brief", "prompt", SAMPLES / "lease" / "brief.yaml").out
    assert "- rent: at most $2,600 a month" in prompt and "wait for my yes" in prompt


def test_prompt_keeps_one_partys_secrets_from_another(tmp_path):
    (tmp_path / "b.yaml").write_text("parties:\n  Ann:\n    confidential: Plums\n  Bo:\n    confidential: Figs\n")
    assert run_audit("brief", "prompt", tmp_path / "b.yaml").code == 2
    prompt = run_audit("brief", "prompt", tmp_path / "b.yaml", "--agent", "Bo").out
    assert "Figs" in prompt and "Plums" not in prompt
