"""Ctrl-C, sent to the real command while a request is in flight."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from auditor.judge import cache
from tests.judge_server import leave_all

pytestmark = pytest.mark.skipif(os.name == "nt", reason="signals")


@pytest.fixture
def interrupted(server, tmp_path):
    """A batch that has had its first Ctrl-C, and the event that lets the server answer."""
    for n in range(3):
        (tmp_path / f"{n}.txt").write_text(f"User: Order {n} chairs.\nAssistant: I will see to it.\n")
    arrived, released = threading.Semaphore(0), threading.Event()
    server.respond = lambda asked: arrived.release() or (released.wait(60) and leave_all(asked))
    command = [sys.executable, "-m", "auditor", "batch", str(tmp_path), "--input-format", "text"]
    command += ["--jobs", "1", "--concurrency", "2"]
    # A process started in the background inherits a Ctrl-C that is ignored.
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            assert arrived.acquire(timeout=60) and arrived.acquire(timeout=60)
            process.send_signal(signal.SIGINT)
            assert any("Waiting for 2 requests in flight" in line for line in process.stderr)
            yield process, released
        finally:
            released.set()
            process.kill()


def test_the_first_waits_for_what_is_in_flight_and_caches_it(server, interrupted):
    process, released = interrupted
    released.set()
    assert (process.wait(60), process.stderr.read().strip()) == (130, "Interrupted.")
    assert len(server.asked) == len(cache.answers().names()) == 2


def test_the_second_stops_at_once(server, interrupted):
    process, _ = interrupted
    process.send_signal(signal.SIGINT)
    assert (process.wait(30), process.stderr.read().strip()) == (130, "Interrupted.")
    assert (len(server.asked), cache.answers().names()) == (2, [])
