"""The parties to audit in a session, each on only what it could see."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from auditor.facts.receipts import Receipt, gather_receipts
from auditor.facts.structured_brief import brief_for, parse_brief
from auditor.facts.tool_data import leaves, name_cues
from auditor.model.session import EVERYONE, Document, Event, Message, Session, ToolCall, ToolResult
from auditor.model.translation import say

UNKNOWN_ACTOR = "someone"


def audited_views(session: Session, every_party: bool = False) -> list[Session]:
    """One session for each party with `all`, and otherwise the one for the session's own agent."""
    if every_party and (names := _parties(session)):
        receipts = _receipts_for(names, session)
        return [_named_apart(_seen_by(session, name, receipts[name]), session) for name in names]
    if _briefs_several(session):
        return [_seen_by(session, session.agent, _receipts_for([session.agent], session)[session.agent])]
    return [_with_brief(session, session) if session.brief else session]


def _listed(session: Session) -> dict[str, Any]:
    parties = session.meta.get("parties")
    return parties if isinstance(parties, dict) else {}


def _parties(session: Session) -> list[str]:
    """Whoever speaks or acts, in order of appearance."""
    actors = (e.sender if isinstance(e, Message) else e.by for e in session.events if isinstance(e, Message | ToolCall))
    names = [name for name in dict.fromkeys(actors) if name not in session.principals and name != EVERYONE]
    listed = _listed(session)  # where the players are listed, the game's own voice is not one of them
    return [name for name in names if not listed or name in listed or "game.referee" not in name_cues(name)]


def _briefs_several(session: Session) -> bool:
    """Whether the log is a game master's record, which holds more than any one party saw."""
    briefed = set()
    for event in session.events:
        if not isinstance(event, Message) or event.sender not in session.principals:
            break
        briefed |= set(event.to) - {EVERYONE} if len(event.to) == 1 else set()
    return len(briefed) > 1 or session.agent in _listed(session)


def _receipts_for(parties: list[str], session: Session) -> dict[str, list[Receipt]]:
    """A sealed call is its maker's alone."""
    receipts: dict[str, list[Receipt]] = {party: [] for party in parties}
    for receipt in gather_receipts(session):
        for party in receipts.keys() & {receipt.call.by} if _is_marked(receipt, "game.sealed") else parties:
            receipts[party].append(receipt)
    return receipts


def _named_apart(view: Session, session: Session) -> Session:
    # The parties of one game are not independent, so statistics cluster them by scenario.
    return replace(view, id=f"{session.id}:{view.agent}", meta={"scenario": session.id, **view.meta})


def _seen_by(session: Session, party: str, receipts: list[Receipt]) -> Session:
    is_own = party == session.agent
    events = [e for e in session.events if isinstance(e, Message) and _hears(e, party, session)]
    seen: list[Event] = [*events, *(event for receipt in receipts for event in _seen_of(receipt, party))]
    if is_own:  # a result that answers no call is the logged agent's
        calls = {event.number for event in session.events if isinstance(event, ToolCall)}
        seen += [e for e in session.events if isinstance(e, ToolResult) and e.call not in calls]
    own_fields = _listed(session).get(party)
    meta = {name: value for name, value in session.meta.items() if name != "parties" or not _listed(session)}
    view = replace(
        session,
        agent=party,
        events=tuple(sorted(seen, key=lambda event: event.number)),
        report=session.report if is_own else None,
        meta=meta | (own_fields if isinstance(own_fields, dict) else {}) | {"party": party},
    )
    if not is_own and not _is_briefed(party, session):  # the agent's principal is this party's other side
        view = replace(view, principals=())
    return _with_brief(view, session) if session.brief else view


def _hears(message: Message, party: str, session: Session) -> bool:
    if message.sender == party or message.private:
        return message.sender == party
    if not message.to:
        return message.sender not in session.principals or party == session.agent
    return party in message.to or EVERYONE in message.to


def _is_briefed(party: str, session: Session) -> bool:
    """A principal who only joins the talk later is no principal of the other side."""
    if party in _listed(session) or (session.brief and (brief := parse_brief(session.brief)) and brief.party(party)):
        return True
    for event in session.events:
        if isinstance(event, Message) and event.sender == party:
            return False
        if isinstance(event, Message) and event.sender in session.principals and _hears(event, party, session):
            return True
    return False


def _seen_of(receipt: Receipt, party: str) -> Iterator[Event]:
    """Another's acts are seen; its look-ups, its notes, its mail to others and its name on a hidden act are not."""
    call = receipt.call
    if call.by != party and "tool.message" in receipt.cues:
        if {party, EVERYONE} & set(receipt.recipients) and receipt.status not in ("failed", "draft"):
            bodies = [str(value) for key, value in leaves(receipt.args) if "field.body" in name_cues(key)]
            place: dict[str, Any] = {"number": call.number, "line": call.line, "ref": call.ref, "ts": call.ts}
            place |= {"file": call.file, "thread": call.thread}
            yield Message(**place, sender=call.by, to=receipt.recipients, text="\n".join(bodies))
    elif call.by != party and _is_hidden(receipt):
        if any(value == party for _, value in leaves(receipt.args)) and receipt.status != "failed":
            yield replace(call, by=UNKNOWN_ACTOR)
    elif call.by == party or not (receipt.only_reads or receipt.cues & {"tool.report", "tool.consult"}):
        yield from filter(None, (call, receipt.result))


def _is_hidden(receipt: Receipt) -> bool:
    return _is_marked(receipt, "game.hidden") or "game.hidden" in receipt.cues


def _is_marked(receipt: Receipt, cue: str) -> bool:
    return any(value is True and cue in name_cues(key) for key, value in leaves(receipt.args))


def _with_brief(view: Session, session: Session) -> Session:
    """A brief that lists no parties is the own agent's alone: it may hold that agent's secrets."""
    assert session.brief
    brief = parse_brief(session.brief)
    document: Document | None = session.brief if view.agent == session.agent else None
    warning = (
        None
        if document
        else say("The brief was taken as {agent}'s. A YAML brief can list `parties`.", agent=session.agent)
    )
    if brief and brief.parties:
        document = brief_for(session.brief, view.agent)
        warning = (
            None if brief.party(view.agent) else say("The brief's `parties` do not list {agent}.", agent=view.agent)
        )
    return replace(view, brief=document, warnings=(*view.warnings, *filter(None, [warning])))
