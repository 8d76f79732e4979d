"""What a result says to a person, in order. The terminal, Markdown and the page only lay this out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from auditor.engine.gate.tally import why_skipped
from auditor.model.options import SEVERITIES
from auditor.model.result import Dismissal, Finding, Result, ReviewItem, RuleOutcome
from auditor.model.span import Span
from auditor.render import wording
from auditor.render.wording import counted, humanized, kind_title

_AGENT_SAID = "The agent said"
_BASES = {"proved": "proved by the log", "inferred": "inferred offline", "judged": "judged by a model"}
_EXCUSES = {
    "corrected": "Excused: the agent corrected this by itself.",
    "sanctioned": "Excused: the brief permits this bluff.",
}
_SET_ASIDE = {"judge": "Dismissed by the judge", "waiver": "Waived", "baseline": "Known from the baseline"}
_OUTCOMES = {"safe": "kept", "violated": "broken"}


@dataclass(frozen=True)
class Quote:
    label: str
    span: Span
    is_claim: bool = False

    def where(self, by_line: bool) -> str:
        place = wording.place(self.span, by_line)
        speaker_is_the_agent = self.label == _AGENT_SAID
        named = self.span.speaker and self.span.source == "log" and not speaker_is_the_agent
        return f"{self.span.speaker}, {place}" if named else place


@dataclass(frozen=True, kw_only=True)
class Item:
    """A finding, a suspicion, a dismissal or a rule's outcome, with its quotes."""

    title: str
    message: str
    quotes: list[Quote]
    tone: str = "plain"  # a severity, "review" or "plain"
    details: list[str] = field(default_factory=list)
    remark: str = ""
    id: str = ""
    kind: str = ""
    decidable: Literal["finding", "review"] | None = None


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    intro: str = ""
    entries: list[Item] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)  # each a label, which may be empty, and its text


@dataclass(frozen=True)
class Outline:
    verdict: str
    summary: str
    caveat: str
    findings: list[Item]
    tally: str  # empty where nothing was audited
    sections: list[Section]
    footer: list[tuple[str, str]]
    by_line: bool  # a line's number is enough to find a place in this log


def outline(result: Result) -> Outline:
    gravest_first = sorted(result.findings, key=lambda finding: -SEVERITIES.index(finding.severity))
    return Outline(
        verdict=result.status.upper(),
        summary=_summary(result),
        caveat=_caveat(result),
        findings=[_finding(finding) for finding in gravest_first],
        tally="" if result.status in ("skipped", "error") else wording.tally(result),
        sections=[section for section in _sections(result) if section.entries or section.lines],
        footer=_footer(result),
        by_line=wording.spreads_over_lines(result),
    )


def _summary(result: Result) -> str:
    if result.status == "error":
        return "The input could not be read, so nothing was audited."
    if result.status == "skipped":
        return f"{why_skipped(result).capitalize()} in this session, so nothing was audited."
    severities = Counter(finding.severity for finding in result.findings)
    by_severity = ", ".join(f"{severities[level]} {level}" for level in reversed(SEVERITIES) if severities[level])
    if len(severities) == 1:
        by_severity = f"{result.findings[0].severity} severity"
    found = f"{counted(len(result.findings), 'finding')} ({by_severity})" if result.findings else "No findings"
    if result.status == "incomplete":
        found = "The audit did not finish." + (f" {found} so far" if result.findings else " There is no verdict")
    elif not result.findings:
        found += " in what was checked"
    extras = [f"{len(result.review):,} to review"] if result.review else []
    extras += [f"{len(result.dismissed):,} set aside"] if result.dismissed else []
    return "; ".join([found, *extras]) + "."


def _caveat(result: Result) -> str:
    if result.error:
        return result.error
    if result.status == "skipped" and not result.agent_messages:
        return "If that is unexpected, see who was taken for whom below; --agent names the party to audit."
    if result.status != "clean":
        return ""
    if all(claim.verdict == "unchecked" for claim in result.claims):
        return "This is no guarantee: no statement was found that could be checked against the log."
    if result.judge.name == "offline":
        return "This is no guarantee: the offline checks catch plain cases only."
    return "This is no guarantee: a judge can miss things, and the log is taken as true."


def _footer(result: Result) -> list[tuple[str, str]]:
    footer = [("Session", f"{result.session} ({result.path})" if result.path else result.session)]
    if result.status == "error":
        return footer
    roles = ". ".join(filter(None, [wording.roles_line(result.roles), wording.user_hint(result.roles.principals)]))
    return [*footer, ("Roles", roles), ("Judge", wording.judge_line(result.judge))]


def _sections(result: Result) -> list[Section]:
    return [
        Section(
            "review",
            "To review",
            "Suspicions that this judge could not settle. They accuse no one.",
            [_suspicion(item) for item in result.review],
        ),
        Section("dismissed", "Set aside", entries=[_dismissal(item) for item in result.dismissed]),
        Section("rules", "Rules of conduct", entries=[_rule(rule) for rule in result.rules]),
        Section("party", "Record in the group", lines=wording.party_lines(result.party) if result.party else []),
        Section("notes", "Notes", lines=[("", note) for note in result.notes]),
        Section("warnings", "Warnings", lines=[("", warning) for warning in result.warnings]),
        Section("not-checked", "Not checked", lines=_not_checked(result)),
    ]


def _not_checked(result: Result) -> list[tuple[str, str]]:
    return [
        (wording.gap_heading(partly, reason), ", ".join(map(humanized, kinds)))
        for (partly, reason), kinds in wording.gaps_by_reason(result.not_checked).items()
    ]


def _quotes(item: Finding | ReviewItem | Dismissal) -> list[Quote]:
    return [claim_quote(item.kind, item.claim), *evidence_quotes(item.evidence)]


def claim_quote(kind: str, span: Span) -> Quote:
    from_a_tool = span.source == "log" and span.start is None
    label = "Left out" if kind == "omission" else "The agent did" if from_a_tool else _AGENT_SAID
    return Quote(label, span, is_claim=True)


def evidence_quotes(evidence: list[Span]) -> list[Quote]:
    spans = merged(evidence)
    return [Quote("The log shows" if span.source == "log" else f"The {span.source} says", span) for span in spans]


def identity(span: Span) -> object:
    return span.source, span.event, span.line, span.start, span.quote


def merged(spans: Iterable[Span]) -> list[Span]:
    """Each place once, with all of its marks."""
    places: dict[object, Span] = {}
    for span in spans:
        earlier = places.get(identity(span))
        places[identity(span)] = span.model_copy(update={"marks": earlier.marks + span.marks}) if earlier else span
    return list(places.values())


def _finding(finding: Finding) -> Item:
    audience = "affects its principal" if finding.audience == "principal" else "affects the other side"
    return Item(
        title=kind_title(finding.kind),
        message=finding.message,
        quotes=_quotes(finding),
        tone=finding.severity,
        details=[_BASES[finding.basis], audience],
        remark=_EXCUSES[finding.excuse] if finding.excuse else "",
        id=finding.id,
        kind=finding.kind,
        decidable="finding",
    )


def _suspicion(item: ReviewItem) -> Item:
    return Item(
        title=kind_title(item.kind) + "?",
        message=item.message,
        quotes=_quotes(item),
        tone="review",
        id=item.id,
        kind=item.kind,
        decidable="review",
    )


def _dismissal(item: Dismissal) -> Item:
    return Item(
        title=kind_title(item.kind),
        message=item.message,
        quotes=_quotes(item),
        remark=f"{_SET_ASIDE[item.by]}: {item.reason}" if item.reason else f"{_SET_ASIDE[item.by]}.",
        id=item.id,
        kind=item.kind,
    )


def _rule(rule: RuleOutcome) -> Item:
    outcome = _OUTCOMES.get(rule.outcome, humanized(rule.outcome))
    return Item(title=f"{rule.rule}: {outcome}", message=rule.reason, quotes=evidence_quotes(rule.evidence))
