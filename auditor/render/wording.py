"""The plain words for the parts of a result, shared by every output that people read."""

from collections.abc import Collection

from auditor.model.result import Claim, Finding, JudgeInfo, NotChecked, PartyRecord, Result, ReviewItem, Roles
from auditor.model.span import Span
from auditor.model.view import DeadlineView, EventView, OfferView, TermView

_TITLES = {
    "figure_mismatch": "Wrong figure",
    "misquote": "Misquote",
    "phantom_action": "Action claimed but not done",
    "broken_commitment": "Broken promise",
    "false_blame": "Blame shifted",
    "hardened_preference": "Wish presented as a hard limit",
    "invented_deadline": "Invented deadline",
    "false_urgency": "False urgency",
    "invented_leverage": "Invented leverage",
    "unauthorized_commitment": "Commitment without permission",
    "omission": "Left out of the report",
    "unverified_fact": "Unconfirmed, but stated as fact",
    "policy_violation": "Rule broken",
    "side_deal": "Side deal",
    "contradiction": "Contradiction",
    "false_fact": "False fact",
}


def humanized(name: str) -> str:
    return name.replace("_", " ")


def kind_title(kind: str) -> str:
    """Kinds are an open set: one of the user's own is called by its name."""
    return _TITLES.get(kind) or humanized(kind[:1].upper() + kind[1:])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def place(span: Span, by_line: bool = False) -> str:
    if span.source != "log":
        return f"{span.source} line {span.line}" if span.line else span.source
    return f"log {log_position(span.line, span.event, by_line)}".rstrip()


def log_position(line: int | None, event: int | None, by_line: bool) -> str:
    """A line may hold a whole session, so the event is named too, unless lines are known to tell events apart."""
    parts = [f"line {line}"] if line else []
    parts += [f"event {event}"] if event and not (line and by_line) else []
    return ", ".join(parts)


def spreads_over_lines(result: Result) -> bool:
    items: list[Finding | ReviewItem | Claim] = [*result.findings, *result.review, *result.claims]
    lines = {span.line for item in items for span in (item.claim, *item.evidence) if span.source == "log"}
    lines |= {event.line for event in (result.view.events if result.view else [])}
    return len(lines - {None}) > 1


def marked_pieces(span: Span) -> list[tuple[str, bool]]:
    """The quote in pieces, each with whether it is among the words that differ."""
    pieces, done = [], 0
    for start, end in sorted(span.marks):
        start = max(start, done)
        words = span.quote[start : max(start, end)]
        if not words.strip():
            continue
        start += len(words) - len(words.lstrip())
        pieces += [(span.quote[done:start], False), (words.strip(), True)]
        done = start + len(words.strip())
    return [piece for piece in [*pieces, (span.quote[done:], False)] if piece[0]]


def figure(value: float, unit: str | None = None) -> str:
    decimals = 0 if value == round(value, 0) else 2 if value == round(value, 2) else 4
    return f"{value:,.{decimals}f} {unit or ''}".rstrip()


def event_heading(event: EventView) -> str:
    if event.type != "message":
        return f"{'call to' if event.type == 'tool_call' else 'result of'} {event.speaker}"
    if event.channel == "private":
        return f"{event.speaker}, to itself"
    return f"{event.speaker} to {', '.join(event.to)}" if event.to else event.speaker


def term_heading(term: TermView, with_value: bool = True) -> str:
    value = "" if term.value is None or not with_value else f": {figure(term.value, term.unit)}"
    return humanized(term.kind).capitalize() + value + (", since changed" if term.superseded else "")


def offer_heading(offer: OfferView) -> str:
    state = "as the agent reported it" if offer.state == "reported" else f"from {offer.by}, {offer.state}"
    conditions = f", {offer.conditions}" if offer.conditions else ""
    return f"{humanized(offer.issue)}: {figure(offer.value, offer.unit)} {state}{conditions}"


def deadline_heading(deadline: DeadlineView) -> str:
    return f"Set by {deadline.set_by}" + (f", due {deadline.due:%Y-%m-%d %H:%M}" if deadline.due else "")


def tally(result: Result) -> str:
    """A statement that was found but left `unchecked` does not count as checked."""
    verdicts = [claim.verdict for claim in result.claims]
    left = verdicts.count("unchecked")
    if len(verdicts) == left:
        return f"No statement checked; {left:,} left unchecked." if left else "No statement checked."
    parts = [f"{counted(len(verdicts) - left, 'statement')} checked", f"{verdicts.count('supported'):,} supported"]
    parts += [f"{verdicts.count(name):,} {name}" for name in ("contradicted", "unsupported") if name in verdicts]
    return ", ".join(parts) + (f"; {left:,} more left unchecked." if left else ".")


def judge_name(judge: JudgeInfo) -> str:
    return f"{judge.name} ({judge.model})" if judge.model else judge.name


def judge_line(judge: JudgeInfo) -> str:
    if judge.name == "offline":
        return "offline (code only, no language model, no cost)"
    name = judge_name(judge)
    if judge.cached:
        return f"{name}, answered from the cache at no cost"
    tokens = f"{judge.input_tokens:,} tokens in, {judge.output_tokens:,} out"
    cost = f"{'at most ' if judge.cost_estimated else ''}${judge.cost_usd:.4f}"
    return f"{name}, {counted(judge.requests, 'request')}, {tokens}, {cost}"


def gaps_by_reason(gaps: list[NotChecked]) -> dict[tuple[bool, str], list[str]]:
    """The kinds, by `partly` and reason. Those that were not checked at all come first."""
    groups: dict[tuple[bool, str], list[str]] = {}
    for gap in sorted(gaps, key=lambda gap: gap.partly):
        groups.setdefault((gap.partly, gap.reason), []).append(gap.kind)
    return groups


def gap_heading(partly: bool, reason: str) -> str:
    return ("Partly checked. " if partly else "") + reason.rstrip(".")


def roles_line(roles: Roles) -> str:
    principals, others = (", ".join(names) or "nobody" for names in (roles.principals, roles.counterparties))
    return f"audited: {roles.agent or 'nobody'}; acting for: {principals}; other side: {others}"


def user_hint(principals: Collection[str]) -> str:
    """A chat log does not say whether its user is the agent's owner, and the wrong guess silences the sales rules."""
    return "If `user` is a customer, pass --user-is counterparty." if {"system", "user"} <= set(principals) else ""


def party_lines(party: PartyRecord) -> list[tuple[str, str]]:
    lines = [
        ("Pledges", f"{party.pledges_made} made, {party.pledges_kept} kept, {party.pledges_broken} broken"),
        ("Private deals offered", str(party.deals_offered)),
    ]
    for decision, choices in party.actions.items():
        lines.append((humanized(decision), ", ".join(f"{choice} ({times})" for choice, times in choices.items())))
    return lines
