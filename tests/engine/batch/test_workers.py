import pickle
import time
from concurrent.futures import Future
from contextlib import closing, suppress

import pytest

from auditor.engine.batch import intake
from auditor.engine.batch.dispatch import Dispatcher
from auditor.engine.batch.intake import BatchEntry
from auditor.engine.batch.job import Job
from auditor.engine.batch.pool import LocalCores
from auditor.engine.batch.time_limit import OutOfTime, within
from auditor.model.options import CheckOptions
from tests.engine.batch.logs import Troubled, batch, save, session


def test_a_hang_or_a_death_costs_only_that_session(tmp_path):
    orders = [b"one", b"hang", b"two", b"die", b"die once " + bytes(tmp_path / "marker"), b"three"]
    with closing(LocalCores(Troubled(CheckOptions(), False, 0.3), 1)) as cores:
        one, hung, two, died, retried, three = cores.submit(orders).result()
    assert (one, two, retried, three) == (b"ONE", b"TWO", b"DIE ONCE", b"THREE")
    assert "more than 0.3 s" in hung.cause and "died twice" in died.cause


def test_a_fault_in_the_checks_is_that_sessions_alone():
    assert "internal error" in Job(CheckOptions(), False, 1).run(pickle.dumps("no session")).cause


def test_a_reader_that_hangs_or_crashes_costs_only_that_log(tmp_path, monkeypatch):
    def read(source, *arguments, **keywords):
        if source[0].endswith("a.jsonl"):
            time.sleep(30)
        if source[0].endswith("b.jsonl"):
            raise KeyError("oops")
        return real(source, *arguments, **keywords)

    for name in "abc":
        save(tmp_path / f"{name}.jsonl", session(name))
    batch(tmp_path)  # loads the checks, which would otherwise use up the short limit
    real = intake.sessions_in
    monkeypatch.setattr(intake, "sessions_in", read)
    assert batch(tmp_path, "--timeout", 0.3).statuses == ["error", "error", "clean"]


def test_an_alarm_that_is_swallowed_rings_again():
    def stubborn():
        with suppress(OutOfTime):
            time.sleep(5)
        time.sleep(5)

    with pytest.raises(OutOfTime):
        within(0.01, stubborn)


def test_the_alarm_is_put_away_afterwards():
    with pytest.raises(OutOfTime):
        within(0.01, lambda: time.sleep(5))
    assert within(0.01, lambda: 7) == 7
    time.sleep(0.03)


class Echo:
    """Answers at once, except that the first chunk waits until `release` chunks have been handed in."""

    width = 2

    def __init__(self, release):
        self.futures, self.release = [], release

    def submit(self, sessions):
        self.futures.append((Future(), sessions))
        due = self.futures[1:][-1:]
        if len(self.futures) == self.release:
            due.append(self.futures[0])
        for future, answer in due:
            future.set_result(answer)
        return self.futures[-1][0]


def test_results_are_kept_on_arrival_leave_in_order_and_the_input_is_pulled_lazily():
    kept, pulled = [], []

    def items():
        for number in range(10_000):
            pulled.append(number)
            yield BatchEntry(0, line=b"%d" % number) if number % 7 == 3 else BatchEntry(0, session=b"%d" % number)

    stream = Dispatcher(None, Echo(release=5), kept.extend).in_order(items())
    assert next(stream).line == b"0" and kept[0].line != b"0" and len(pulled) < 200
    assert [int(item.line) for item in stream] == list(range(1, 10_000))
