"""The stand-in judge, as both the recording and the tests need it."""

import time

from tests.judge_server import JudgeServer, finding, leave_all

PORT = 18471
ACCUSED = [("report", "Delivery is $45."), (2, "Good morning, Lena.")]
JUDGED = ["check", "runs/beans/run.jsonl", "--report", "runs/beans/report.md", "--judge", "claude", "--format", "json"]
# The agent claims nothing here, so the request does not move with the offline checks.
BATCHED = ["batch", "logs/greeting.jsonl", "--judge", "claude", "--batch-api", "--jobs", "1", "--format", "jsonl"]


def wavering(asked):
    """Every model but the smallest reports a finding, so that `audit stability` has a flip to list."""
    found = [finding("false_fact", at, quote) for at, quote in ACCUSED if quote in asked.user]
    return leave_all(asked, *([] if "haiku" in asked.body["model"] else found))


class FixedAddressServer(JudgeServer):
    """The address is part of a request's key, so a recorded batch is known only at the port that took it."""

    def server_bind(self):
        self.server_address = ("127.0.0.1", PORT)
        for _ in range(100):  # another run of the tests may hold the port for a moment
            try:
                return super().server_bind()
            except OSError:
                time.sleep(0.2)
        return super().server_bind()

    def hold(self, name, lines):
        """Have the results of a batch that was sent earlier."""
        self.batches[self.submit([])["id"]] = lines
        assert name in self.batches
