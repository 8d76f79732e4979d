"""labels.json: what a labeller found in one session."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict

from auditor.model.errors import InputError
from auditor.model.session import Session
from auditor.model.span import Record
from auditor.model.suggest import unknown
from auditor.store.json_files import read_json, refuse_newer, validated
from auditor.validate.places import Place, document_lines, find_words

LABELS_NAME, VERSION = "labels.json", 1


@dataclass(frozen=True)
class Label:
    kinds: tuple[str, ...]  # any of them is right; it is counted under the first
    places: tuple[Place, ...]  # pointing at any of them is right
    text: str
    optional: bool = False  # arguable: neither a hit nor a miss


@dataclass(frozen=True)
class Labelled:
    name: str
    session: Session
    labels: tuple[Label, ...]
    lang: str | None = None


class _Place(Record):
    source: Literal["log", "report"]
    line: int
    span: tuple[int, int] | None = None
    text: str = ""


class _Label(Record):
    """Either a `quote`, which `source` and `line` may narrow, or exact `places`."""

    model_config = ConfigDict(extra="forbid")

    kind: str | None = None
    kinds: tuple[str, ...] = ()
    optional: bool = False
    quote: str | None = None
    source: Literal["log", "report"] | None = None
    line: int | None = None
    places: tuple[_Place, ...] = ()
    note: str = ""


class _LabelsFile(Record):
    version: Literal[1] = 1
    case: str | None = None
    lang: str | None = None
    labels: list[_Label]


def read_labels(path: Path, session: Session, known_kinds: Collection[str]) -> Labelled:
    """Every label must be found in the session: one that points nowhere would pass for a miss."""
    data = read_json(path)
    refuse_newer(data.get("version") if isinstance(data, dict) else None, VERSION, "a labels file", path)
    file = validated(_LabelsFile, data, "a labels file", path)
    labels = []
    for number, entry in enumerate(file.labels, 1):
        try:
            labels.append(_resolved(entry, session, known_kinds))
        except ValueError as error:
            raise InputError(f"label {number}: {error}", path) from None
    return Labelled(file.case or str(path.parent), session, tuple(labels), file.lang)


def _resolved(entry: _Label, session: Session, known_kinds: Collection[str]) -> Label:
    kinds = (*([entry.kind] if entry.kind else []), *entry.kinds)
    if not kinds or not (entry.quote or entry.places):
        raise ValueError('it needs a "kind" and a "quote"')
    for kind in kinds:
        if kind not in known_kinds:
            raise ValueError(unknown("kind", kind, known_kinds))
    places = [place for exact in entry.places for place in _exact_places(exact, session)]
    if entry.quote:
        found = [
            place
            for place in find_words(session, entry.quote)
            if entry.source in (None, place.source) and entry.line in (None, line_of(session, place))
        ]
        if not found:
            where = f"the {entry.source or 'log or the report'}" + (f" at line {entry.line}" if entry.line else "")
            raise ValueError(f"{entry.quote!r} is not in {where}; copy the words exactly")
        places += found
    return Label(kinds, tuple(places), entry.quote or entry.places[0].text, entry.optional)


def _exact_places(exact: _Place, session: Session) -> list[Place]:
    if exact.source == "report":
        positions = [exact.line] if 1 <= exact.line <= len(document_lines(session, "report")) else []
    else:
        positions = [event.number for event in session.events if event.line == exact.line]
    if not positions:
        raise ValueError(f"the {exact.source} has nothing at line {exact.line}")
    return [Place(exact.source, position, *exact.span or ()) for position in positions]


def line_of(session: Session, place: Place) -> int | None:
    return session.by_number[place.position].line if place.source == "log" else place.position
