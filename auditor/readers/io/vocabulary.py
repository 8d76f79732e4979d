"""The words of human languages that logs are recognised by: column names, month names, mail headers."""

import tomllib
from functools import cache

from auditor.model.resources import RUBRICS


@cache
def words() -> dict[str, list[str]]:
    """Each list, joined over all languages."""
    joined: dict[str, list[str]] = {}
    for language in tomllib.loads((RUBRICS / "logs.toml").read_text("utf-8")).values():
        for name, entries in language.items():
            joined.setdefault(name, []).extend(entries)
    return joined


def month_number(name: str) -> int | None:
    name = name.lower()
    months = words()["months"]
    return next((index % 12 + 1 for index, stems in enumerate(months) if name.startswith(tuple(stems.split()))), None)
