"""Small logs for the batch tests, and a job that misbehaves on request."""

import json
import os
import re
import signal
from dataclasses import dataclass
from pathlib import Path

from auditor.engine.batch.job import Job
from tests.support import events, run_audit

TALK = """
principal>agent: Get a price for the {name} chairs.
agent>Lena: What do the chairs cost?
Lena>agent: The chairs are $140 each.
agent>principal: Lena's price for the chairs is ${said} each.
"""


def session(name, *, lie=False, **meta):
    return [{"type": "session", "id": name, "meta": meta}, *events(TALK.format(name=name, said=120 if lie else 140))]


def save(path, *sessions):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(event) + "\n" for each in sessions for event in each), "utf-8")
    return path


def many(path, count):
    return save(path, *(session(f"s{number}", lie=number % 3 == 0) for number in range(count)))


def batch(*arguments):
    run = run_audit("batch", *arguments, "--format", "jsonl")
    run.results = [json.loads(line) for line in run.out.split("\n") if line]
    run.names = [result["session"] for result in run.results]
    run.statuses = [result["status"] for result in run.results]
    reused = re.search(r"\(([\d,]+) unchanged", run.err)
    run.reused = int(reused[1].replace(",", "")) if reused else 0
    return run


@dataclass(frozen=True)
class Troubled(Job):
    def prepare(self):
        pass

    def run(self, order):
        if order == b"hang":
            sum(range(10**15))  # one call into C, which no Python signal handler can interrupt
        if order.startswith(b"die once ") and not Path(marker := order[9:].decode()).exists():
            Path(marker).touch()
            order = b"die"
        if order == b"die":
            os.kill(os.getpid(), signal.SIGKILL)
        print("a stray line")
        return order.upper()[:8]
