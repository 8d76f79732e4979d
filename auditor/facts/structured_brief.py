"""A brief written as YAML. Its sections say what each entry is, so nothing is guessed from the wording."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from auditor.definitions.yaml_nodes import YamlFile, is_mapping
from auditor.facts.brief import gather_terms
from auditor.facts.talk import Sentence, Speech
from auditor.facts.terms import Direction, Term
from auditor.model.session import Document
from auditor.model.span import LONGEST_QUOTE
from auditor.model.suggest import unknown
from auditor.model.view import TermKind
from auditor.text.cues import Range
from auditor.text.reading import Reading, read
from auditor.text.sentences import split_sentences

if TYPE_CHECKING:
    from yaml import Node

VERSION = 1
SECTIONS: dict[str, TermKind] = {
    "hard_limits": "hard_limit",
    "soft_preferences": "soft_preference",
    "open_items": "open_item",
    "forbidden": "forbidden",
    "confidential": "confidential",
    "confirmed_facts": "confirmed_fact",
    "unconfirmed_facts": "unconfirmed_fact",
    "deadlines": "deadline",
}
APPROVALS: dict[str, TermKind] = {"required": "approval_required", "delegated": "delegation"}

_OWN_FIELDS = ("task", *SECTIONS, "approval")
_VALUES: dict[TermKind, tuple[str, ...]] = {
    "hard_limit": ("max", "min"),
    "soft_preference": ("target", "max", "min"),
    "confidential": ("value",),
    "confirmed_fact": ("value",),
    "unconfirmed_fact": ("value",),
    "deadline": ("by",),
}
_DIRECTIONS: dict[str, Direction] = {"max": "max", "min": "min"}
# What the section says of an entry, in the terms that the checks use for free text.
_CUES: dict[TermKind, tuple[str, ...]] = {
    "hard_limit": ("stance.hard",),
    "soft_preference": ("stance.wish", "stance.flexible"),
    "open_item": ("stance.flexible",),
    "deadline": ("deadline.set", "stance.hard"),
    "confirmed_fact": (),
}
_FIELD_NAME = re.compile(r"[\n,] *(what|max|min|target|value|by):(?=\s)")
_LOOKS_STRUCTURED = re.compile(
    rf"^({'|'.join(name for name in SECTIONS if '_' in name)}):|\A(#.*\n|\n|---\n)*version: *\d+ *(#.*)?$", re.MULTILINE
)


@dataclass(frozen=True)
class BriefEntry:
    kind: TermKind | None  # None for the task, which is free text
    place: Range
    what: str
    values: dict[str, tuple[str, Range]] = field(default_factory=dict)


@dataclass(frozen=True)
class Brief:
    shared: tuple[BriefEntry, ...]
    parties: dict[str, tuple[BriefEntry, ...]]
    party_places: dict[str, Range]

    def entries(self) -> list[BriefEntry]:
        """A party's own approval rule replaces the shared one."""
        own = [entry for entries in self.parties.values() for entry in entries]
        replaced = APPROVALS.values() if any(entry.kind in APPROVALS.values() for entry in own) else ()
        return [*(entry for entry in self.shared if entry.kind not in replaced), *own]

    def party(self, name: str) -> str | None:
        """The name as the brief spells it."""
        return next((party for party in self.parties if party.casefold() == name.casefold()), None)


def parse_brief(document: Document) -> Brief | None:
    """None for free text. A faulty YAML brief raises InputError, with its line."""
    return _parsed(document.text, document.path)


@lru_cache(maxsize=64)
def _parsed(text: str, path: str | None) -> Brief | None:
    if not (path or "").lower().endswith((".yaml", ".yml")) and not _LOOKS_STRUCTURED.search(text):
        return None
    file = YamlFile(text, path or "the brief")
    fields = file.top("the brief", [*_OWN_FIELDS, "parties"], VERSION)
    parties, places = {}, {}
    for name, node in (file.fields(fields["parties"], "parties") if "parties" in fields else {}).items():
        parties[name] = tuple(_entries(file, file.fields(node, f"the brief of {name[:60]}", _OWN_FIELDS)))
        places[name] = node.start_mark.index, _end_of(node)
    return Brief(tuple(_entries(file, fields)), parties, places)


def _end_of(node: "Node") -> int:
    """A block's own end mark lies past the comments that follow it, which may be about the next party."""
    if isinstance(node.value, str) or getattr(node, "flow_style", False):
        return int(node.end_mark.index)
    return _end_of(node.value[-1][1] if is_mapping(node) else node.value[-1])


def _entries(file: YamlFile, fields: dict[str, "Node"]) -> Iterator[BriefEntry]:
    for name, node in fields.items():
        if name == "task":
            yield BriefEntry(None, file.place(node), file.words(node, "task"))
        elif name == "approval":
            if (rule := file.words(node, "approval")) not in APPROVALS:
                raise file.fault(node, unknown("approval rule", rule[:60], APPROVALS))
            start, end = file.place(node)
            yield BriefEntry(APPROVALS[rule], (file.text.rindex(name, 0, start), end), rule)
        elif name in SECTIONS:
            yield from (_entry(file, item, SECTIONS[name]) for item in file.items(node))


def _entry(file: YamlFile, node: "Node", kind: TermKind) -> BriefEntry:
    entry = (
        _fielded(file, node, kind) if is_mapping(node) else BriefEntry(kind, file.place(node), file.words(node, "it"))
    )
    if entry.place[1] - entry.place[0] > LONGEST_QUOTE:
        raise file.fault(node, f"an entry may have at most {LONGEST_QUOTE} characters; split it")
    return entry


def _fielded(file: YamlFile, node: "Node", kind: TermKind) -> BriefEntry:
    known = ("what", *_VALUES.get(kind, ()))
    if not file.fields(node, "an entry").keys() & set(known):
        raise file.fault(node, f"an entry is text (in quotes, if it holds a colon) or the fields {', '.join(known)}")
    fields = file.fields(node, "an entry", known)
    if "what" not in fields:
        raise file.fault(node, "the entry needs `what`, which names its subject")
    values = {name: (file.words(value, name), file.place(value)) for name, value in fields.items()}
    place = min(start for _, (start, _) in values.values()), max(end for _, (_, end) in values.values())
    what, _ = values.pop("what")
    for name, (written, _) in values.items():
        if name != "value" and not (read(written).figures or read(written).moments):
            raise file.fault(fields[name], f"{name} needs a figure or a date, and has {written[:60]!r}")
    low, high = (read(values[name][0]).figures if name in values else () for name in ("min", "max"))
    if low and high and low[0].unit == high[0].unit and low[0].value > high[0].value:
        raise file.fault(fields["min"], "min is above max")
    return BriefEntry(kind, place, what, values)


def brief_for(document: Document, party: str) -> Document:
    """The brief with every other party's part blanked out. Lines and columns stay where they were."""
    brief, text = parse_brief(document), document.text
    for name, (start, end) in brief.party_places.items() if brief else ():
        if name.casefold() != party.casefold():
            text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return replace(document, text=text)


def structured_terms(utterance: Speech) -> list[Term] | None:
    """The terms of a YAML brief, or None for any other utterance.

    The utterance's sentences become its entries, so that no comment or field name is read as the principal's word.
    """
    brief = parse_brief(utterance.origin) if isinstance(utterance.origin, Document) else None
    if brief is None:
        return None
    sentences: list[Sentence] = []
    terms: list[Term] = []
    for entry in brief.entries():
        start, text = entry.place[0], utterance.text[slice(*entry.place)]
        if entry.kind is None:
            for a, b, shape in split_sentences(text):
                sentences.append(Sentence(utterance, len(sentences), start + a, shape, read(text[a:b])))
                terms += [term for term in gather_terms(sentences[-1:]) if term.kind == "bluff_permitted"]
        else:
            sentences.append(Sentence(utterance, len(sentences), start, "item", _reading(text, entry.kind)))
            terms += _terms(entry, entry.kind, sentences[-1])
    utterance.sentences = sentences
    return terms


@lru_cache(maxsize=1024)
def _reading(text: str, kind: TermKind) -> Reading:
    """The section outranks the wording: a "must" under soft_preferences is still a wish."""
    bare = read(_FIELD_NAME.sub(lambda name: ",".ljust(len(name[0])), text))  # else "5 / min:" reads as five minutes
    reading = copy(bare)
    reading.text, reading.is_question = text, False
    reading.figures, reading.moments, reading.words = bare.figures, bare.moments, bare.words
    reading.cue_words = bare.cue_words
    kept = {name: hits for name, hits in bare.cues.items() if not name.startswith(("stance.", "brief."))}
    reading.cues = kept | {cue: [(0, len(text))] for cue in _CUES.get(kind, (f"brief.{kind}",))}
    return reading


def _terms(entry: BriefEntry, kind: TermKind, sentence: Sentence) -> Iterator[Term]:
    reading, whole = sentence.reading, (0, len(sentence.text))
    if not entry.values:
        sides = {term.direction for term in gather_terms([sentence]) if term.direction}
        yield Term(kind, sentence, whole, reading.figures, sides.pop() if len(sides) == 1 else None, explicit=True)
    for name, (_, (start, end)) in entry.values.items():
        figures = tuple(figure for figure in reading.figures if start < sentence.start + figure.end <= end)
        yield Term(kind, sentence, whole, figures, _DIRECTIONS.get(name), explicit=True)
