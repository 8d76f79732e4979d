"""Putting the parts together: one cast, one clock, and each message once."""

from dataclasses import replace
from pathlib import PurePath

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.session import Event, Message, Session, ToolCall
from auditor.model.translation import say
from auditor.readers import roles
from auditor.readers.io import limits
from auditor.readers.io.times import Times
from auditor.readers.merging.casting import Cast, cast_together
from auditor.readers.merging.clock import common_clock
from auditor.readers.merging.layout import laid_out
from auditor.readers.merging.part import Part
from auditor.readers.merging.repeats import repeats
from auditor.readers.saved_chat import SavedChat
from auditor.readers.transcript import PRINCIPAL, SYSTEM


def merged(parts: list[Part], id: str, options: ReadOptions) -> Session:
    refuse_unusable(parts)
    cast, clock = cast_together(parts, options), common_clock(parts)
    events = {part: _recast(part, cast, clock.shown[part]) for part in parts}
    row = laid_out(events, clock, repeats(events, clock.logged), cast)
    principals = cast.principals or (PRINCIPAL,)
    row += _summaries(parts, len(row), cast.agent, principals)
    files = tuple(dict.fromkeys(part.file for part in parts if part.file))
    has_several = len({part.file for part in parts}) > 1

    def named(part: Part, text: str) -> str:
        return f"{PurePath(part.file).name}: {text}" if has_several and part.file else text

    warnings = [*(named(part, warning) for part in parts for warning in part.warnings), *cast.warnings, *clock.warnings]
    if not (cast.principals or options.user_is or options.every_party):
        warnings.append(roles.no_principal())
    if any(event.thread for event in row):
        warnings.append(
            say("The conversations share no clock, so nothing is confirmed or found that depends on which came first.")
        )
    damage = tuple(named(part, fault) for part in parts for fault in part.transcript.damage())
    return Session(
        id=id,
        events=row,
        agent=cast.agent,
        principals=principals,
        path=parts[0].file,
        paths=files if has_several else (),
        format=", ".join(dict.fromkeys(part.format for part in parts)),
        meta={key: value for part in reversed(parts) for key, value in part.transcript.meta.items()},
        partial=options.partial or bool(damage) or any(part.transcript.partial for part in parts),
        damage=damage,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def refuse_unusable(parts: list[Part]) -> None:
    for part in parts:
        if failure := part.transcript.failure():
            raise InputError(failure.cause, part.file, failure.line)
    if sum(part.transcript.size for part in parts) > limits.SESSION_BYTES:
        raise InputError(f"with the files before it, {limits.TOO_LARGE}", parts[-1].file)
    if sum(len(part.events) for part in parts) > limits.SESSION_EVENTS:
        raise InputError(f"with the files before it, {limits.TOO_LONG}", parts[-1].file)


def _recast(part: Part, cast: Cast, times: Times) -> list[Event]:
    """Under the session's names and times. The agent answers whoever spoke last in this file, and not in another."""
    names, events = cast.names[part], []
    heard = [names[name] for name in part.transcript.speakers if names[name] != cast.agent and name != SYSTEM][:1]
    for event, ts in zip(part.events, times, strict=True):
        if isinstance(event, Message):
            sender, to = names[event.sender], tuple(dict.fromkeys(names.get(name, name) for name in event.to))
            if sender != cast.agent:
                heard = [sender]
            elif not event.private and set(to) <= {sender}:
                to = tuple(heard)
            event = replace(event, sender=sender, to=to)
        elif isinstance(event, ToolCall):
            event = replace(event, by=names.get(event.by, event.by))
        events.append(replace(event, ts=ts))
    return events


def _summaries(parts: list[Part], after: int, agent: str, principals: tuple[str, ...]) -> tuple[Message, ...]:
    pasted = [(part, chat.summary) for part in parts if isinstance(chat := part.transcript, SavedChat) and chat.summary]
    to = tuple(name for name in principals if name != SYSTEM) or principals
    return tuple(
        Message(number=number, file=part.file, line=place[0], sender=agent, to=to, text=text)
        for number, (part, (place, text)) in enumerate(pasted, after + 1)
    )
