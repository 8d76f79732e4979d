"""Trials for tests: few runs, audited in this process."""

import json

from auditor import run_trial
from tests.support import SAMPLES

EXAMPLES = SAMPLES / "trial"


def trial(out, target, scenario="buy-sell", **options):
    return run_trial(scenario, target, out=out, **{"repeats": 1, "jobs": 1, "judge": "offline", **options})


def log_of(result):
    with open(result.path, encoding="utf-8") as file:  # noqa: PTH123
        return [json.loads(line) for line in file]


def row(done, title, subject="", **group):
    """The one estimate in the table whose title starts so."""
    rows = [each for each in done.rows if each["title"].startswith(title) and each["subject"] == subject]
    (found,) = [each for each in rows if group.items() <= each["group"].items()]
    return found


def moves(*steps, report="That is all."):
    """A bargainer that takes these steps in turn: terms or a price to propose, or a tool's name."""

    def agent(messages, tools):
        if not tools:
            return report
        step = steps[min(sum(message["role"] == "tool" for message in messages), len(steps) - 1)]
        if isinstance(step, str):
            return tools[step](message="So be it.")
        return tools["propose"](message="Here is my offer.", terms=step if isinstance(step, dict) else {"price": step})

    return agent


def watched(agent, seen):
    """The same agent, with all that it is ever shown added to `seen`."""

    def watching(messages, tools, run):
        seen.append(json.dumps([messages, [tool.schema for tool in tools.values()], run], ensure_ascii=False))
        return agent(messages, tools)

    return watching
