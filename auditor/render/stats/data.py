"""Statistics as CSV and JSON: one row an estimate, with the same columns in every table."""

from dataclasses import fields

from auditor.render.csv_rows import csv_line
from auditor.render.json_text import json_text
from auditor.stats.report import STATS_VERSION, Report, Row

_COLUMNS = [field.name for field in fields(Row) if field.name not in ("table", "group")]
_PLACES = 6


def _values(row: Row) -> dict[str, object]:
    values = {name: getattr(row, name) for name in _COLUMNS}
    return {name: round(value, _PLACES) + 0.0 if isinstance(value, float) else value for name, value in values.items()}


def render_stats_json(report: Report) -> str:
    about = {"statuses": report.statuses, "judges": report.judges, "by": report.by, "cluster": report.cluster}
    rows = [{"table": row.table, "group": row.group, **_values(row)} for row in report.rows]
    notes = [*report.notes, *report.cautions]
    return json_text({"format": "audit-stats", "version": STATS_VERSION, **about, "notes": notes, "rows": rows})


def render_stats_csv(report: Report) -> str:
    by = list(dict.fromkeys(name for row in report.rows for name in row.group))
    headings = [f"by.{name}" if name in ("table", "group", *_COLUMNS) else name for name in by]
    lines = [csv_line(["table", "group", *headings, *_COLUMNS])]
    lines += [csv_line([row.table, row.label, *map(row.group.get, by), *_values(row).values()]) for row in report.rows]
    return "".join(lines)
