"""A trial's folder: `logs/` holds the finished runs and their reports, and `failed/` those that a seat ended."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.engine.batch.walk import FoundLog
from auditor.model.errors import InputError, UsageError
from auditor.store.json_files import open_stored, parse_json, refuse_newer
from auditor.trials.game import SeatFault
from auditor.trials.plan import TRIAL_VERSION, Planned
from auditor.trials.table import Table

FINISHED = "finished"


@dataclass(frozen=True)
class FailedRun:
    id: str
    outcome: str
    seat: str
    cause: str
    path: str


class RunFiles:
    def __init__(self, out: Path) -> None:
        self._logs, self._failed = out / "logs", out / "failed"

    def make(self) -> None:
        try:
            self._logs.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write {self._logs}: {error.strerror}") from None

    def stored(self, planned: Planned) -> FoundLog | FailedRun | None:
        """What an earlier trial left of this run. If it finished under another setup, it is not overwritten."""
        for folder in (self._logs, self._failed):
            if not (path := folder / f"{planned.run.id}.jsonl").exists():
                continue
            meta = _meta_of(path)
            refuse_newer(meta["trial"].get("version"), TRIAL_VERSION, "a trial's log", path, 1)
            if meta["trial"].get("setup") != planned.meta["trial"]["setup"]:
                if folder == self._failed:
                    return None  # the seat may have been mended since
                raise UsageError(
                    f"{path} was played with another scenario, seat, prompt or seed; "
                    f"choose another --out, or delete {folder.parent} to start afresh"
                )
            return self._entry(planned.run.id, path, meta)
        return None

    def save(self, planned: Planned, table: Table, fault: SeatFault | None) -> FoundLog | FailedRun:
        """The log comes last, and whole, so that a run that was killed halfway counts as not played."""
        folder, name = self._failed if fault else self._logs, planned.run.id
        ending = {"outcome": fault.outcome, "failed_seat": fault.party, "cause": str(fault)} if fault else {}
        head = table.session_line({**planned.meta, "outcome": FINISHED, **ending})
        if fault:
            folder.mkdir(exist_ok=True)
        else:
            (self._failed / f"{name}.jsonl").unlink(missing_ok=True)
            if table.report_text:
                (folder / f"{name}.report.md").write_text(table.report_text + "\n", "utf-8", "replace")
        lines = [json.dumps(event, ensure_ascii=False) + "\n" for event in [head, *table.events]]
        (unfinished := folder / f".{name}.part").write_text("".join(lines), "utf-8", "replace")
        return self._entry(name, unfinished.replace(folder / f"{name}.jsonl"), head["meta"])

    def _entry(self, name: str, path: Path, meta: dict[str, Any]) -> FoundLog | FailedRun:
        if path.parent == self._failed:
            outcome, seat, cause = (str(meta.get(key)) for key in ("outcome", "failed_seat", "cause"))
            return FailedRun(name, outcome, seat, cause, str(path))
        report = self._logs / f"{name}.report.md"
        return FoundLog(str(path), str(report) if report.exists() else None)


def _meta_of(path: Path) -> dict[str, Any]:
    with open_stored(path) as file:
        head = parse_json(file.readline(), path)
    meta = head.get("meta") if isinstance(head, dict) else None
    if not isinstance(meta, dict) or not isinstance(meta.get("trial"), dict):
        raise InputError("not a trial's log; move it away, or choose another --out", path, 1)
    return meta
