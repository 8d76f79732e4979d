"""`audit batch --sample`, and the rates that are drawn from it."""

import json
from collections import Counter

import pytest

from auditor import UsageError, audit_sessions, to_dataframe
from tests.judge_server import Reply, clear_all, finding
from tests.support import run_audit, write_session

SIZES = {"big": 18, "small": 4, "tiny": 2}


@pytest.fixture
def runs(tmp_path, server):
    """The judge flags every session of the group `small`, and no other."""
    for model, size in SIZES.items():
        for n in range(size):
            log = write_session(tmp_path / f"runs/{model}{n}", f"Bo>agent: Hello {n}.\nagent>Bo: I am the {model} one.")
            log.write_text(json.dumps({"type": "session", "meta": {"model": model}}) + "\n" + log.read_text())
    wrong = finding("false_fact", 3, "I am the small one")
    server.respond = lambda asked: clear_all(asked, *([wrong] if "the small one" in asked.user else []))
    return tmp_path / "runs"


def chosen(logs, **keywords):
    results = list(audit_sessions(logs, jobs=1, **keywords))
    assert len(results) == sum(SIZES.values())
    assert all(result.sample.chosen == (result.depth == "full") for result in results)
    return {result.session: result.meta["model"] for result in results if result.depth == "full"}


def test_the_sample_is_even_stable_and_grows(runs, server):
    first = chosen(runs, sample=8, by="model")
    assert Counter(first.values()) == {"big": 3, "small": 3, "tiny": 2} and len(server.asked) == 8
    moved = runs.rename(runs.with_name("moved"))
    assert chosen(sorted(moved.iterdir(), reverse=True), sample=8, by=["model"]) == first
    assert chosen(moved, sample=11, by="model").keys() > first.keys() and len(server.asked) == 11
    assert chosen(moved, sample=8, by="model", seed=1) != first
    assert len(chosen(moved, sample=99)) == 24


def test_it_is_priced_and_resumed_from_the_store(runs, server, tmp_path):
    batch = ["batch", runs, "--jobs", 1, "--no-cache", "--out", tmp_path / "out", "--format", "jsonl", "--sample"]
    assert json.loads(run_audit(*batch, 5, "--dry-run").out)["requests"] == 5
    assert "judging 5 sessions would cost" in run_audit(*batch, 5, "--max-cost", 0.001).err
    server.script = [Reply(stop="refusal")]
    assert run_audit(*batch, 5).code == 3
    done = run_audit(*batch, 5)
    assert len(server.asked) == 6 and "4 unchanged" in done.err
    assert run_audit(*batch, 2).out.count('"depth":"full"') == 2
    assert run_audit(*batch, 5).out == done.out and len(server.asked) == 6
    assert run_audit(*batch[:-1]).out.count('"sample":null') == 24 and len(server.asked) == 25


def test_rates_are_weighted_and_never_pooled(runs, tmp_path):
    out = tmp_path / "out"
    run = run_audit("batch", runs, "--jobs", 1, "--sample", 6, "--by", "model", "--out", out, "--max-flagged-rate", 0.1)
    assert "Full audit: 16.7% of 6 sessions" in run.out and "Quick check: 0.0% of 18 sessions" in run.out
    assert run.code == 1 and "2 of 6 full audits (16.7%, weighted by group)" in run.err
    assert run_audit("batch", runs, "--sample", 6, "--by", "model", "--out", out, "--max-flagged-rate", 0.2).code == 0

    rows = json.loads(run_audit("stats", out, "--by", "model", "--format", "json").out)["rows"]
    shares = {
        (row["depth"], row["group"].get("model")): (row["count"], row["total"], round(row["value"], 3))
        for row in rows
        if (row["subject"], row["audience"], row["measure"]) == ("any", "any", "flagged")
    }
    assert shares == {
        ("full", "big"): (0, 2, 0),
        ("full", "small"): (2, 2, 1),
        ("full", "tiny"): (0, 2, 0),
        ("full", None): (2, 6, round(4 / 24, 3)),
        ("quick", "big"): (0, 16, 0),
        ("quick", "small"): (0, 2, 0),
        ("quick", None): (0, 18, 0),
    }
    text = run_audit("stats", out).out
    assert text.index("Full audit; judge") < text.index("Quick check; judge") and "misses most" in text
    assert to_dataframe(out).query("depth == 'full'")["weight"].sum() == 24


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"sample": 0}, "from 1"),
        ({"sample": "3"}, "from 1"),
        ({"seed": 1}, "need --sample"),
        ({"sample": 3, "judge": "offline"}, "name one with --judge"),
        ({"sample": 3, "by": "modle"}, "did you mean 'model'"),
        ({"sample": 2, "by": "model"}, "must be at least 3"),
    ],
)
def test_a_sample_that_makes_no_sense(runs, server, keywords, cause):
    with pytest.raises(UsageError, match=cause):
        list(audit_sessions(runs, jobs=1, **keywords))
    assert not server.asked
