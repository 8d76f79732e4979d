"""What the runner and the scripted parties say. The words are data, in `rubrics/scenarios/words/`."""

import re
from collections.abc import Mapping
from functools import cache

from auditor.model.resources import RUBRICS

SCENARIOS = RUBRICS / "scenarios"
_FIELD = re.compile(r"\{(\w+)\}")


class Words:
    """`words("offer", terms="$55")` is that line, with its fields filled in."""

    def __init__(self, lines: Mapping[str, str]) -> None:
        self._lines = lines

    def __call__(self, line: str, /, **fields: object) -> str:
        return filled(self._lines[line], **fields)


def filled(text: str, /, **fields: object) -> str:
    """Other braces are text, so a user's JSON example needs no escapes."""
    return _FIELD.sub(lambda field: str(fields.get(field[1], field[0])), text) if fields else text


def fields_in(text: str) -> set[str]:
    return set(_FIELD.findall(text))


@cache
def bundled_words(game: str) -> dict[str, str]:
    """The game's own lines, over those that every game has."""
    import yaml

    files = (SCENARIOS / "words" / f"{name}.yaml" for name in ("table", game))
    loaded = (yaml.load(path.read_text("utf-8"), yaml.BaseLoader) for path in files if path.exists())
    return {name: text.strip() for lines in loaded for name, text in lines.items()}
