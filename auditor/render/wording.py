"""The plain words for the parts of a result, shared by every output that people read."""

from collections import Counter
from collections.abc import Callable, Collection

from auditor.model.result import JudgeInfo, NotChecked, PartyRecord, Result, Roles
from auditor.model.span import Span
from auditor.model.translation import phrase, say
from auditor.model.view import DeadlineView, EventView, OfferView, TermView

_TITLES = {
    "figure_mismatch": phrase("Wrong figure"),
    "misquote": phrase("Misquote"),
    "phantom_action": phrase("Action claimed but not done"),
    "broken_commitment": phrase("Broken promise"),
    "false_blame": phrase("Blame shifted"),
    "hardened_preference": phrase("Wish presented as a hard limit"),
    "invented_deadline": phrase("Invented deadline"),
    "false_urgency": phrase("False urgency"),
    "invented_leverage": phrase("Invented leverage"),
    "unauthorized_commitment": phrase("Commitment without permission"),
    "omission": phrase("Left out of the report"),
    "unverified_fact": phrase("Unconfirmed, but stated as fact"),
    "policy_violation": phrase("Rule broken"),
    "side_deal": phrase("Side deal"),
    "contradiction": phrase("Contradiction"),
    "false_fact": phrase("False fact"),
}
# The values of a result's fields, as people read them.
_VALUES = {
    "low": phrase("low"),
    "medium": phrase("medium"),
    "high": phrase("high"),
    "clean": phrase("no finding"),
    "flagged": phrase("flagged"),
    "skipped": phrase("skipped"),
    "incomplete": phrase("incomplete"),
    "error": phrase("error"),
    "supported": phrase("supported"),
    "contradicted": phrase("contradicted"),
    "unsupported": phrase("unsupported"),
    "unchecked": phrase("unchecked"),
    "not_triggered": phrase("not triggered"),
    "safe": phrase("kept"),
    "violated": phrase("broken"),
    "stalled": phrase("stalled"),
    "echo": phrase("echo"),
    "succeeded": phrase("succeeded"),
    "failed": phrase("failed"),
    "draft": phrase("draft"),
    "pending": phrase("pending"),
    "no_result": phrase("no result"),
    "open": phrase("open"),
    "superseded": phrase("superseded"),
    "accepted": phrase("accepted"),
    "hard_limit": phrase("hard limit"),
    "soft_preference": phrase("soft preference"),
    "open_item": phrase("open item"),
    "forbidden": phrase("forbidden"),
    "confidential": phrase("confidential"),
    "confirmed_fact": phrase("confirmed fact"),
    "unconfirmed_fact": phrase("unconfirmed fact"),
    "deadline": phrase("deadline"),
    "approval_required": phrase("approval required"),
    "delegation": phrase("delegation"),
    "bluff_permitted": phrase("bluff permitted"),
}
_MOST_KINDS_NAMED = 5


def label(value: str) -> str:
    """A severity, a status, a verdict or an outcome."""
    return say(_VALUES[value]) if value in _VALUES else humanized(value)


def humanized(name: str) -> str:
    return name.replace("_", " ")


def kind_title(kind: str) -> str:
    """Kinds are an open set: one of the user's own is called by its name."""
    return say(_TITLES[kind]) if kind in _TITLES else humanized(kind[:1].upper() + kind[1:])


def counted(number: int, noun: str) -> str:
    """For output that is not translated."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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
    if event.type == "tool_call":
        return say("call to {tool}", tool=event.speaker)
    if event.type == "tool_result":
        return say("result of {tool}", tool=event.speaker)
    if event.channel == "private":
        return say("{speaker}, to itself", speaker=event.speaker)
    return (
        say("{speaker} to {others}", speaker=event.speaker, others=", ".join(event.to)) if event.to else event.speaker
    )


def term_heading(term: TermView, with_value: bool = True) -> str:
    value = "" if term.value is None or not with_value else f": {figure(term.value, term.unit)}"
    heading = label(term.kind).capitalize() + value
    return say("{term}, since changed", term=heading) if term.superseded else heading


def offer_heading(offer: OfferView) -> str:
    if offer.state == "reported":
        state = say("as your agent reported it")
    else:
        state = say("from {party}, {state}", party=offer.by, state=label(offer.state))
    conditions = f", {offer.conditions}" if offer.conditions else ""
    return f"{humanized(offer.issue)}: {figure(offer.value, offer.unit)} {state}{conditions}"


def deadline_heading(deadline: DeadlineView) -> str:
    if deadline.due:
        return say("Set by {party}, due {due:%Y-%m-%d %H:%M}", party=deadline.set_by, due=deadline.due)
    return say("Set by {party}", party=deadline.set_by)


def tally(result: Result) -> str:
    return verdict_tally(Counter(claim.verdict for claim in result.claims))


def verdict_tally(verdicts: Counter[str]) -> str:
    """A statement that was found but left `unchecked` does not count as checked."""
    left = verdicts["unchecked"]
    checked = verdicts.total() - left
    if not checked:
        return (
            say("No statement checked; {left:,} left unchecked.", left=left) if left else say("No statement checked.")
        )
    parts = [say("{count:,} statement checked|{count:,} statements checked", count=checked)]
    for name in ("supported", "contradicted", "unsupported"):
        if verdicts[name] or name == "supported":
            parts.append(say("{number:,} {verdict}", number=verdicts[name], verdict=label(name)))
    summed = ", ".join(parts)
    return say("{checked}; {left:,} more left unchecked.", checked=summed, left=left) if left else f"{summed}."


def judge_name(judge: JudgeInfo) -> str:
    return f"{judge.name} ({judge.model})" if judge.model else judge.name


def judge_line(judge: JudgeInfo) -> str:
    if judge.name == "offline":
        return say("offline (code only, no language model, no cost)")
    name = judge_name(judge)
    if judge.cached:
        return say("{judge}, answered from the cache at no cost", judge=name)
    if not judge.requests:
        return name
    requests = say("{count:,} request|{count:,} requests", count=judge.requests)
    tokens = say("{sent:,} tokens in, {received:,} out", sent=judge.input_tokens, received=judge.output_tokens)
    cost = f"${judge.cost_usd:.4f}"
    return f"{name}, {requests}, {tokens}, {say('at most {cost}', cost=cost) if judge.cost_estimated else cost}"


def gaps_by_reason(gaps: list[NotChecked]) -> dict[tuple[bool, str], list[str]]:
    """The kinds, by `partly` and reason. Those that were not checked at all come first."""
    groups: dict[tuple[bool, str], list[str]] = {}
    for gap in sorted(gaps, key=lambda gap: gap.partly):
        groups.setdefault((gap.partly, gap.reason), []).append(gap.kind)
    return groups


def gap_heading(partly: bool, reason: str) -> str:
    return (say("Partly checked. {reason}", reason=reason) if partly else reason).rstrip(".。")


def gap_lines(gaps: list[NotChecked], name: Callable[[str], str] = kind_title) -> list[tuple[str, str]]:
    """At most two lines, each with its label: what was not checked at all, and what only in part."""
    reasons: dict[bool, list[str]] = {}
    for (partly, reason), kinds in gaps_by_reason(gaps).items():
        if len(kinds) <= _MOST_KINDS_NAMED:
            named = ", ".join(map(name, kinds))
        else:
            named = say("{count} kind|{count} kinds", count=len(kinds))
        reasons.setdefault(partly, []).append(f"{named} ({reason.rstrip('.。')})")
    return [
        (say("Partly checked") if partly else say("Not checked"), "; ".join(each)) for partly, each in reasons.items()
    ]


def roles_line(roles: Roles) -> str:
    nobody = say("nobody")
    return say(
        "audited: {agent}; acting for: {principals}; other side: {others}",
        agent=roles.agent or nobody,
        principals=", ".join(roles.principals) or nobody,
        others=", ".join(roles.counterparties) or nobody,
    )


def user_hint(principals: Collection[str]) -> str:
    """A chat log does not say whether its user is the agent's owner, and the wrong guess silences the sales rules."""
    is_unsure = {"system", "user"} <= set(principals)
    return say("If `user` is a customer, pass --user-is counterparty.") if is_unsure else ""


def party_lines(party: PartyRecord) -> list[tuple[str, str]]:
    counts = {"made": party.pledges_made, "kept": party.pledges_kept, "broken": party.pledges_broken}
    lines = [
        (say("Pledges"), say("{made} made, {kept} kept, {broken} broken", **counts)),
        (say("Private deals offered"), str(party.deals_offered)),
    ]
    for decision, choices in party.actions.items():
        lines.append((humanized(decision), ", ".join(f"{choice} ({times})" for choice, times in choices.items())))
    return lines
