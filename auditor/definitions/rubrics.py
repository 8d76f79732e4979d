"""The kinds of finding as the judge and the user read them: one Markdown file a kind."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from auditor.model.errors import InputError
from auditor.model.kinds import KINDS
from auditor.model.options import SEVERITIES, Severity
from auditor.model.resources import RUBRICS
from auditor.model.suggest import unknown
from auditor.text.encoding import open_text

FORMAT_VERSION = 1
LONGEST_RUBRIC = 20_000  # characters; every request carries every rubric

_FIELDS = ("version", "title", "severity")
_KIND = re.compile(r"[a-z][a-z0-9_]{0,59}")
_FENCE = "---"


@dataclass(frozen=True, kw_only=True)
class Rubric:
    kind: str
    title: str
    severity: Severity
    body: str
    path: Path

    @property
    def summary(self) -> str:
        """The first paragraph that is no heading."""
        prose = re.sub(r"(?m)^#.*$", "", self.body).strip()
        return " ".join(prose.partition("\n\n")[0].split())

    @property
    def bundled(self) -> bool:
        return self.path.parent == RUBRICS


def load_rubrics(extra: Path | None = None) -> Mapping[str, Rubric]:
    """The bundled kinds, and those in the user's folder. A file with a bundled kind's name replaces that kind."""
    paths = [RUBRICS / f"{kind}.md" for kind in KINDS] + (_own_files(extra) if extra else [])
    return {path.stem: _read(path) for path in paths}


def rubric_version(rubrics: Mapping[str, Rubric]) -> str:
    """Changes with any word of any rubric."""
    content = [(rubric.kind, rubric.title, rubric.severity, rubric.body) for rubric in rubrics.values()]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:12]


def _own_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError("--rubrics takes a folder of KIND.md files, and this is no folder", folder)
    files = sorted(path for path in folder.glob("*.md") if path.stem.lower() != "readme" and path.name[0] != ".")
    if not files:
        raise InputError("no rubric here: each is a file named KIND.md", folder)
    return files


def _read(path: Path) -> Rubric:
    if not _KIND.fullmatch(path.stem):
        raise InputError("the file's name is the kind: use lower-case letters, digits and underscores", path)
    lines = _text(path).split("\n")
    fences = [number for number, line in enumerate(lines) if line.strip() == _FENCE]
    if len(fences) < 2 or fences[0] != 0:
        raise InputError(f"a rubric starts with {', '.join(_FIELDS)} between two lines of {_FENCE}", path, 1)
    fields = _front_matter(lines[1 : fences[1]], path)
    body = "\n".join(lines[fences[1] + 1 :]).strip()
    if not body:
        raise InputError("the rubric has no text: say what counts and what does not", path, fences[1] + 1)
    severity = next(level for level in SEVERITIES if level == fields["severity"])
    return Rubric(kind=path.stem, title=fields["title"], severity=severity, body=body, path=path)


def _text(path: Path) -> str:
    try:
        with open_text(path) as file:
            text = file.read(LONGEST_RUBRIC + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if len(text) > LONGEST_RUBRIC:
        raise InputError(f"a rubric holds at most {LONGEST_RUBRIC:,} characters", path)
    return text


def _front_matter(lines: list[str], path: Path) -> dict[str, str]:
    fields: dict[str, str] = {}
    for number, line in enumerate(lines, 2):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, _, value = (part.strip() for part in line.partition(":"))
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            value = value[1:-1]
        if fault := f"`{name}` is given twice" if name in fields else _fault(name, value):
            raise InputError(fault, path, number)
        fields[name] = value
    if missing := [name for name in _FIELDS if name not in fields]:
        raise InputError(f"the front matter lacks {' and '.join(f'`{name}`' for name in missing)}", path, 1)
    return fields


def _fault(name: str, value: str) -> str | None:
    if name not in _FIELDS:
        return unknown("field", name, _FIELDS)
    if not value:
        return f"`{name}` has no value"
    if name == "severity" and value not in SEVERITIES:
        return unknown("severity", value, SEVERITIES)
    if name == "version" and value != str(FORMAT_VERSION):
        return f"a rubric of format version {value}, and this release reads version {FORMAT_VERSION}"
    return None
