import json

import pytest

from auditor.judge import batches, cache
from auditor.model.errors import JudgeError
from tests.judge.cases import Case, judge_with, many
from tests.judge_server import Reply, answer, finding
from tests.support import kinds


def run(pairs, **options):
    return list(judge_with(batch_api=True, **options).review_all(pairs))


def interrupted(server, monkeypatch, pairs):
    """Submit, and die while the batch is still running."""

    def die():
        yield 0
        raise SystemError

    server.batches_end = False
    with monkeypatch.context() as patch, pytest.raises(SystemError):
        patch.setattr(batches, "_pauses", die)
        run(pairs)
    server.batches_end = True


def test_answers_reach_their_sessions_at_half_price(server):
    def respond(asked):
        found = [finding("phantom_action", "report", "I emailed her")] if "Ines" in asked.user else []
        return Reply(json.dumps(answer(*found)), input_tokens=5000, output_tokens=1000)

    server.respond = respond
    pairs = [Case().pair, *many(2), Case().pair]
    results = run(pairs)
    assert [kinds(result.findings) for result in results] == [["phantom_action"], [], [], ["phantom_action"]]
    assert [result.judge.cost_usd for result in results] == [0.01, 0.01, 0.01, 0]
    assert server.asked[0].body["output_config"]["format"]["type"] == "json_schema"
    assert all(result.judge.cached for result in run(pairs))
    assert (len(server.batches), cache.submissions().names()) == (1, [])


def test_a_restart_collects_the_batch_and_sends_only_what_is_new(server, monkeypatch):
    interrupted(server, monkeypatch, many(3))
    assert [result.status for result in run(many(1))] == ["clean"]
    assert [result.status for result in run(many(4))] == ["clean"] * 4
    assert [len(lines) for lines in server.batches.values()] == [3, 1]


def test_a_batch_whose_receipt_was_lost_is_found_among_others(server, monkeypatch):
    interrupted(server, monkeypatch, many(2))
    shelf = cache.submissions()
    [name] = shelf.names()
    shelf.write(name, shelf.read(name) | {"id": None})
    run(many(4)[2:])  # of the same size, and newer
    assert [result.status for result in run(many(2))] == ["clean", "clean"]
    assert len(server.batches) == 2


@pytest.mark.parametrize("status", [500, 529, 429])
def test_a_failed_submission_is_never_doubled(server, status):
    server.submit_script = [Reply(status=status)] * 3
    assert [result.status for result in run(many(2))] == ["clean", "clean"]
    assert len(server.batches) == 1


def test_a_batch_that_never_arrived_is_sent_again(server, monkeypatch):
    shelf, [pair] = cache.submissions(), many(1)
    interrupted(server, monkeypatch, [pair])
    [name] = shelf.names()
    shelf.write(name, shelf.read(name) | {"id": None, "sent_at": 0})
    server.batches.clear()
    assert run([pair])[0].status == "clean"


def test_failed_answers_are_incomplete_and_asked_again_next_time(server):
    server.script = [Reply(status=500), Reply("{}"), Reply(json.dumps(answer()), stop="max_tokens")]
    assert [result.status for result in run(many(4))] == ["clean"] + ["incomplete"] * 3
    assert [result.status for result in run(many(4))] == ["clean"] * 4
    assert [len(lines) for lines in server.batches.values()] == [4, 3]


def test_a_bad_key_stops_it_and_leaves_no_record(server):
    server.submit_script = [Reply(status=401)]
    with pytest.raises(JudgeError, match="did not accept the key"):
        run(many(2))
    assert cache.submissions().names() == []


def test_max_cost_holds_by_sending_in_waves(server):
    server.respond = Reply(json.dumps(answer()), output_tokens=4000)
    judge = judge_with(batch_api=True, max_cost=0.2)
    with pytest.raises(JudgeError, match="--max-cost"):
        list(judge.review_all(many(12)))
    assert len(server.batches) > 1
    assert 0.1 < judge.spent <= 0.2
