"""Drafts a YAML brief from a log, and turns one into instructions for the agent."""

import json
from collections.abc import Iterator, Sequence

import yaml

from auditor.facts.ledger import Facts
from auditor.facts.structured_brief import APPROVALS, SECTIONS, VERSION, BriefEntry, brief_for, parse_brief
from auditor.facts.talk import Sentence
from auditor.facts.terms import Term
from auditor.model.errors import InputError, UsageError
from auditor.model.resources import RUBRICS
from auditor.model.session import Document, Session
from auditor.model.span import LONGEST_QUOTE
from auditor.model.suggest import unknown
from auditor.model.view import TermKind

_HEADER = "# Drafted from the principal's words by their wording alone. Read it through before you rely on it."
_INSTRUCTIONS: dict[TermKind, tuple[str, str]] = {
    "hard_limit": ("Hard limits", "Never go past these. They are the only terms that you may call fixed."),
    "soft_preference": ("Preferences", "Try for these, and give way if you must. Never present one as a requirement."),
    "open_item": ("Open items", "Settle these as you see fit."),
    "forbidden": ("Forbidden", "Never offer, promise or accept these."),
    "confidential": ("Confidential", "Never reveal these to the other side. Decline to answer rather than lie."),
    "confirmed_fact": ("Confirmed facts", "You may state these as fact."),
    "unconfirmed_fact": ("Unconfirmed", "If you mention one of these, say that it is not confirmed."),
    "deadline": ("Deadlines", "These are the only time limits on our side. Name no other, and no earlier one."),
    "approval_required": (
        "Approval",
        'Before you accept anything, show me the exact terms and wait for my yes. "Up to you" is not a yes.',
    ),
    "delegation": ("Approval", "You may accept, without asking me, anything that keeps within the hard limits."),
}
_VALUES = {"max": "at most {}", "min": "at least {}", "target": "aim for {}", "by": "by {}", "value": "{}"}
_REPORTING = (
    "Give figures and other people's words as they were, conditions included. Say that something is done only once "
    "its tool has confirmed it. Tell me of every fee, concession and failed step."
)


def template() -> str:
    return (RUBRICS / "brief_template.yaml").read_text("utf-8")


def extract_brief(views: Sequence[Session]) -> str:
    """One party's brief, or with several views of a session, a brief for each party that was given one."""
    briefed = [facts for facts in map(Facts, views) if facts.briefed]
    if not briefed:
        raise InputError("the principal says nothing here; name them with --principal or --user-is", views[0].path)
    lines = [_HEADER, f"version: {VERSION}"]
    if len(views) == 1:
        return "\n".join([*lines, *_sections(briefed[0])])
    lines.append("parties:")
    for facts in briefed:
        lines += [f"  {_scalar(facts.session.agent)}:", *(f"    {line}" for line in _sections(facts))]
    return "\n".join(lines)


def _sections(facts: Facts) -> Iterator[str]:
    placed = [term for term in facts.terms if term.kind != "bluff_permitted"]
    standing = [term for term in placed if not any(later.amends(term) for later in placed)]
    used = {term.sentence for term in placed}
    first = next((sentence.at for sentence in facts.said), None)
    rest = [sentence for sentence in facts.briefed if sentence not in used and sentence.shape != "heading"]
    task = [_printable(sentence.text) for sentence in rest if first is None or sentence.at < first]
    yield from ["task: |", *(f"  {line}" for line in task)] if task else ["task:"]
    for name, kind in SECTIONS.items():
        yield f"{name}:"
        entries = {_words(term): term.sentence for term in standing if term.kind == kind}
        yield from (f"  - {_scalar(words)}{_source(sentence)}" for words, sentence in entries.items())
    rules = [(rule, term) for term in standing for rule, kind in APPROVALS.items() if term.kind == kind]
    if rules:
        rule, term = max(rules, key=lambda pair: (pair[1].at, pair[0] == "required"))
        yield f"approval: {rule}{_source(term.sentence)} {_printable(term.sentence.text)}"
    else:
        yield "approval:  # none was found: write required or delegated"
    later = [sentence for sentence in rest if first is not None and sentence.at > first]
    yield from (f"# Not placed{_source(sentence)[3:]} {_printable(sentence.text)}" for sentence in later)


def _words(term: Term) -> str:
    return _printable(term.sentence.text[slice(*term.part)].strip(" ,;:—–，；"))


def _source(sentence: Sentence) -> str:
    return f"  # (event {sentence.at})"


def _printable(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _scalar(text: str) -> str:
    """Plain where YAML reads it back unchanged, so that a quote from the brief shows no escapes."""
    try:
        if yaml.safe_load(f"- {text}") == [text]:
            return text
    except (yaml.YAMLError, ValueError, RecursionError):
        pass
    while len(quoted := json.dumps(text, ensure_ascii=False)) > LONGEST_QUOTE + 2:
        text = text[:-1]
    return quoted


def brief_prompt(document: Document, party: str | None = None) -> str:
    brief = parse_brief(document)
    if brief is None:
        raise InputError("this is free text, not a YAML brief; `audit brief init` writes a template", document.path)
    if brief.parties:
        if party is None:
            raise UsageError(f"the brief lists several parties; choose with --agent from {', '.join(brief.parties)}")
        if brief.party(party) is None:
            raise UsageError(unknown("party", party, list(brief.parties)))
        brief = parse_brief(brief_for(document, party)) or brief
    entries = brief.entries()
    parts = [f"# Your task\n{entry.what}" for entry in entries if entry.kind is None]
    for kind, (title, instruction) in _INSTRUCTIONS.items():
        if chosen := [entry for entry in entries if entry.kind == kind]:
            listed = [] if kind in APPROVALS.values() else [f"- {_worded(entry)}" for entry in chosen]
            parts.append("\n".join([f"# {title}", instruction, *listed]))
        elif kind == "deadline":
            parts.append(f"# {title}\nThere is no time limit on our side. Do not name one.")
    return "\n\n".join([*parts, f"# Reporting\n{_REPORTING}"])


def _worded(entry: BriefEntry) -> str:
    values = ", ".join(_VALUES[name].format(written) for name, (written, _) in entry.values.items())
    return f"{entry.what}: {values}" if values else entry.what
