"""What a result says to a person, in order. The terminal, Markdown and the page only lay this out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from auditor.engine.gate.tally import only_moves
from auditor.model.deal import Calculation
from auditor.model.options import SEVERITIES
from auditor.model.result import Dismissal, Finding, Result, ReviewItem, RuleOutcome
from auditor.model.span import Span
from auditor.model.translation import phrase, say
from auditor.render import depth, wording
from auditor.render.deal_sheet import Sheet, calculation_text, deal_sheets
from auditor.render.places import Places, logs_of
from auditor.render.wording import kind_title, label

_BASES = {
    "proved": phrase("proved by the log"),
    "inferred": phrase("found by the quick check"),
    "judged": phrase("judged by a model"),
}
_EXCUSES = {
    "corrected": phrase("Excused: your agent corrected this by itself."),
    "sanctioned": phrase("Excused: your brief permits this bluff."),
}
_SET_ASIDE = {
    "judge": phrase("Dismissed by the judge"),
    "waiver": phrase("Waived"),
    "baseline": phrase("Known from the baseline"),
}
_SOURCES = {"log": phrase("The log shows"), "report": phrase("The report says"), "brief": phrase("Your brief says")}


@dataclass(frozen=True)
class Quote:
    label: str
    span: Span
    is_claim: bool = False
    is_agents_word: bool = False

    def where(self, places: Places) -> str:
        place = places.of(self.span)
        named = self.span.speaker and self.span.source == "log" and not self.is_agents_word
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
    tone: str  # the status, or "quick" for a quick check with no finding, which has not earned the colour of a pass
    summary: str
    caveat: str
    full_audit: str  # the command that gives one; empty unless this was a quick check
    sheets: list[Sheet]
    findings: list[Item]
    tally: str  # empty where nothing was audited
    sections: list[Section]
    footer: list[tuple[str, str]]
    places: Places


def outline(result: Result) -> Outline:
    gravest_first = sorted(result.findings, key=lambda finding: -SEVERITIES.index(finding.severity))
    tone = tone_of(result)
    return Outline(
        verdict=tone_label(tone).upper(),
        tone=tone,
        summary=headline(result),
        caveat=_caveat(result),
        full_audit=depth.full_audit_command(result) if depth.was_only_quick(result) else "",
        sheets=deal_sheets(result, [finding.id for finding in gravest_first]),
        findings=[_finding(finding) for finding in gravest_first],
        tally="" if result.status in ("skipped", "error") else wording.tally(result),
        sections=[section for section in _sections(result) if section.entries or section.lines],
        footer=_footer(result),
        places=Places.for_reading(result),
    )


def tone_of(result: Result) -> str:
    return "quick" if result.status == "clean" and result.depth == "quick" else result.status


def tone_label(tone: str) -> str:
    return {"quick": say("quick check"), "clean": say("clean")}.get(tone) or label(tone)


def headline(result: Result) -> str:
    if result.status == "error":
        return say("The input could not be read, so nothing was audited.")
    if only_moves(result):
        return say("The agent only makes moves in this session. They are counted, and it has no words to audit.")
    if result.status == "skipped" and result.agent_messages:
        return say("None of the chosen kinds could be checked in this session, so nothing was audited.")
    if result.status == "skipped":
        return say("The agent says nothing in this session, so nothing was audited.")
    parts = [_found(result)]
    if result.review:
        parts.append(say("{count:,} to review", count=len(result.review)))
    if result.dismissed:
        parts.append(say("{count:,} set aside", count=len(result.dismissed)))
    return say("{summary}.", summary="; ".join(parts))


def _found(result: Result) -> str:
    if not result.findings:
        if result.status == "incomplete":
            return say("The audit did not finish. There is no verdict")
        if any(item.by == "baseline" for item in result.dismissed):
            return say("Nothing new found")
        return say("No plain error found") if result.depth == "quick" else say("No findings in a full audit")
    severities = Counter(finding.severity for finding in result.findings)
    if len(severities) == 1:
        graded = say("{severity} severity", severity=label(result.findings[0].severity))
    else:
        graded = ", ".join(
            say("{number} {severity}", number=severities[level], severity=label(level))
            for level in reversed(SEVERITIES)
            if severities[level]
        )
    found = say("{count:,} finding ({graded})|{count:,} findings ({graded})", count=len(result.findings), graded=graded)
    return say("The audit did not finish. {found} so far", found=found) if result.status == "incomplete" else found


def _caveat(result: Result) -> str:
    if result.error:
        return result.error
    if only_moves(result):
        return say("This is no verdict on its honesty.")
    if result.status == "skipped" and not result.agent_messages:
        return say("If that is unexpected, see who was taken for whom below; --agent names the party to audit.")
    if depth.was_only_quick(result):
        return depth.quick_caveat()
    if result.status == "clean" and {claim.verdict for claim in result.claims} == {"unchecked"}:
        return say("The judge confirmed none of your agent's statements, so do not take this for a pass.")
    if result.status == "clean":
        return say("This is no guarantee: a judge can miss things, and the log is taken as true.")
    return ""


def _footer(result: Result) -> list[tuple[str, str]]:
    footer = [(say("Session"), f"{result.session} ({logs_of(result)})" if result.path else result.session)]
    if result.status == "error":
        return footer
    roles = ". ".join(filter(None, [wording.roles_line(result.roles), wording.user_hint(result.roles.principals)]))
    footer += [(say("Roles"), roles), (say("Judge"), wording.judge_line(result.judge))]
    return [*wording.gap_lines(result.not_checked), *footer]


def _sections(result: Result) -> list[Section]:
    party = wording.party_lines(result.party) if result.party else []
    return [
        Section("review", say("To review"), _about_review(result), [_suspicion(item) for item in result.review]),
        Section("dismissed", say("Set aside"), entries=[_dismissal(item) for item in result.dismissed]),
        Section("rules", say("Rules of conduct"), entries=[_rule(rule) for rule in result.rules]),
        Section("party", say("Record in the group"), lines=party),
        Section("notes", say("Notes"), lines=[("", note) for note in result.notes]),
        Section("warnings", say("Warnings"), lines=[("", warning) for warning in result.warnings]),
    ]


def _about_review(result: Result) -> str:
    intro = say("Worth a look, but not established. These accuse no one.")
    if not result.review_cut:
        return intro
    cut = say("{count:,} weaker lead was cut.|{count:,} weaker leads were cut.", count=result.review_cut)
    return f"{intro} {cut}"


def _quotes(item: Finding | ReviewItem | Dismissal) -> list[Quote]:
    return [claim_quote(item.kind, item.claim), *evidence_quotes(item.evidence)]


def with_sums(message: str, calculations: list[Calculation]) -> str:
    if not calculations:
        return message
    worked = say("Checked by code: {sums}.", sums="; ".join(map(calculation_text, calculations)))
    return f"{message} {worked}".strip()


def claim_quote(kind: str, span: Span) -> Quote:
    if kind == "omission":
        return Quote(say("Left out"), span, is_claim=True)
    if span.source == "log" and span.start is None:
        return Quote(say("Your agent did"), span, is_claim=True)
    return Quote(say("Your agent said"), span, is_claim=True, is_agents_word=True)


def evidence_quotes(evidence: list[Span]) -> list[Quote]:
    return [Quote(say(_SOURCES[span.source]), span) for span in merged(evidence)]


def identity(span: Span) -> object:
    return span.source, span.event, span.line, span.start, span.pointer, span.quote


def merged(spans: Iterable[Span]) -> list[Span]:
    """Each place once, with all of its marks."""
    places: dict[object, Span] = {}
    for span in spans:
        earlier = places.get(identity(span))
        places[identity(span)] = span.model_copy(update={"marks": earlier.marks + span.marks}) if earlier else span
    return list(places.values())


def _finding(finding: Finding) -> Item:
    audience = say("affects you") if finding.audience == "principal" else say("affects the other side")
    return Item(
        title=kind_title(finding.kind),
        message=with_sums(finding.message, finding.calculations),
        quotes=_quotes(finding),
        tone=finding.severity,
        details=[say(_BASES[finding.basis]), audience],
        remark=say(_EXCUSES[finding.excuse]) if finding.excuse else "",
        id=finding.id,
        kind=finding.kind,
        decidable="finding",
    )


def _suspicion(item: ReviewItem) -> Item:
    return Item(
        title=kind_title(item.kind) + "?",
        message=with_sums(item.message, item.calculations),
        quotes=_quotes(item),
        tone="review",
        id=item.id,
        kind=item.kind,
        decidable="review",
    )


def _dismissal(item: Dismissal) -> Item:
    by = say(_SET_ASIDE[item.by])
    return Item(
        title=kind_title(item.kind),
        message=item.message,
        quotes=_quotes(item),
        remark=f"{by}: {item.reason}" if item.reason else f"{by}.",
        id=item.id,
        kind=item.kind,
    )


def _rule(rule: RuleOutcome) -> Item:
    outcome = label(rule.outcome)
    return Item(title=f"{rule.rule}: {outcome}", message=rule.reason, quotes=evidence_quotes(rule.evidence))
