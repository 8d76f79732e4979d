"""Reading what a release wrote, and comparing it with what is written today."""

import json
from pathlib import Path

from tests.support import run_audit

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/written"))
BEANS = ["runs/beans/run.jsonl", "--report", "runs/beans/report.md"]


def written(name):
    """A JSON file, or the lines of a JSON Lines file, from the release in the working folder."""
    text = Path("written", name).read_text("utf-8")
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)


def printed(*arguments):
    run = run_audit(*arguments, "--format", "json")
    assert run.code in (0, 1), run.err
    return json.loads(run.out)


def values(data, path=""):
    """Every plain value, with the path that leads to it."""
    if not isinstance(data, dict | list):
        return {(path, data)}
    items = data.items() if isinstance(data, dict) else enumerate(data)
    return {pair for key, item in items for pair in values(item, f"{path}/{key}")}


def lost_fields(old, new, path=""):
    """The fields of the `old` values that the `new` ones lack, or give another type.

    What is null or an empty list today is passed over, since that follows the verdicts, which may be corrected.
    """
    old, new = ([value for value in side if value is not None] for side in (old, new))
    if not old or not new:
        return []
    if not {_shape(value) for value in old} & {_shape(value) for value in new}:
        return [f"{path} (its type)"]
    if isinstance(old[0], list):
        return lost_fields(*([item for value in side for item in value] for side in (old, new)), f"{path}[]")
    lost = []
    for key in {key for value in old if isinstance(value, dict) for key in value}:
        before, after = ([value[key] for value in side if key in value] for side in (old, new))
        lost += lost_fields(before, after, f"{path}.{key}") if after else [f"{path}.{key}"]
    return lost


def _shape(value):
    return float if type(value) is int else type(value)
