"""From a reader's transcripts to sessions: roles, ids, and what becomes of one that cannot be audited."""

from collections.abc import Iterator
from itertools import chain, islice

from auditor.model.errors import InputError
from auditor.model.session import Session
from auditor.model.translation import say
from auditor.readers import roles
from auditor.readers.choice import chosen, several_sessions, with_ids
from auditor.readers.dispatch import read_log
from auditor.readers.log_input import LogInput
from auditor.readers.merging.part import Part
from auditor.readers.saved_chat import SavedChat, threads_of
from auditor.readers.transcript import AGENT, Transcript

_MOST_HELD = 1000  # sessions that may pass before a flag's name, or any readable session, has turned up
_MOST_OFFERED = 5


def sessions_of(log: LogInput, wanted: str | None, brief: LogInput | None) -> Iterator[Session]:
    """The sessions of one log, or the one that is `wanted`, each with the conversation that was given as the brief."""
    log.is_alone = brief is None and len(log.options.agent) < 2
    format, transcripts = _transcripts(log)
    briefing = parts_of(brief, wanted, is_brief=True) if brief else []
    if wanted is not None:
        transcripts = iter([chosen(transcripts, wanted, log, or_only=bool(brief))])
    opening = list(islice(transcripts, _MOST_OFFERED if log.has_report else 1))
    if len(opening) > 1:
        raise several_sessions(opening, "a report belongs to one", log)
    transcripts = chain(opening, transcripts)
    if not log.is_alone or (opening and len(threads_of(opening[0])) > 1):
        return _each_merged(transcripts, log, format, briefing)
    return (_session(transcript, log, format) for transcript in _once_usable(transcripts, log))


def parts_of(log: LogInput, wanted: str | None, *, is_brief: bool = False) -> list[Part]:
    """What a file adds to a session of several."""
    log.is_alone = False
    format, transcripts = _transcripts(log)
    if wanted is not None:
        transcripts = iter([chosen(transcripts, wanted, log, or_only=True)])
    found = list(islice(transcripts, _MOST_OFFERED))
    if len(found) > 1:
        raise several_sessions(found, "only one can go with the other files", log)
    if not found:
        raise InputError("holds no session", log.path)
    return Part.of(found[0], log, format, is_brief=is_brief)


def _transcripts(log: LogInput) -> tuple[str, Iterator[Transcript]]:
    format, transcripts = read_log(log)
    return format, with_ids(_with_file_damage(transcripts, log), log)


def _each_merged(
    transcripts: Iterator[Transcript], log: LogInput, format: str, briefing: list[Part]
) -> Iterator[Session]:
    from auditor.readers.merging.session import merged

    first_failure, held, was_any_read = None, [], False
    for transcript in transcripts:
        try:
            held.append(merged([*Part.of(transcript, log, format), *briefing], str(transcript.id), log.options))
            was_any_read = True
        except InputError as error:
            first_failure = first_failure or error
            held.append(Session(id=str(transcript.id), events=(), path=log.path, format=format, damage=(str(error),)))
        if was_any_read:
            yield from held
            held.clear()
        elif len(held) == _MOST_HELD:
            break
    if not was_any_read:
        raise first_failure or InputError("holds no session", log.path)


def _session(transcript: Transcript, log: LogInput, format: str) -> Session:
    try:
        agent, principals = roles.cast(transcript, log.options)
    except InputError as error:
        transcript.refuse(error.cause)
        agent, principals = AGENT, ()
    if isinstance(transcript, SavedChat) and transcript.lacks_principal:
        transcript.warnings.append(roles.no_principal())
    events = transcript.events(caller=_caller(transcript, agent), file=log.path)
    damage = transcript.damage()
    if log.has_report and events and agent not in transcript.speakers and len(transcript.speakers) > 2:
        speakers = roles.listing(transcript.speakers)
        transcript.warnings.append(say("Nobody named {name} speaks, only {others}.", name=repr(agent), others=speakers))
    return Session(
        id=str(transcript.id),
        events=events,
        agent=agent,
        principals=principals,
        path=log.path,
        format=transcript.format or format,
        meta=transcript.meta,
        partial=transcript.partial or log.options.partial or bool(damage),
        damage=damage,
        warnings=(*(log.source.warnings if log.source else ()), *dict.fromkeys(transcript.warnings)),
    )


def _caller(transcript: Transcript, agent: str) -> str:
    """Auditing another party does not make the logged agent's calls theirs."""
    return transcript.agent or (AGENT if AGENT in transcript.speakers else agent)


def _once_usable(transcripts: Iterator[Transcript], log: LogInput) -> Iterator[Transcript]:
    """Hold sessions back until one is readable and each flag has named somebody. If that never happens, raise."""
    held: list[Transcript] = []
    unmatched, readable = roles.named_by(log.options), False
    first_failure: InputError | None = None
    for transcript in islice(transcripts, _MOST_HELD):
        held.append(transcript)
        unmatched = [name for name in unmatched if not roles.find(name, transcript)]
        failure = transcript.failure() or _unclear_roles(transcript, log)
        first_failure, readable = first_failure or failure, readable or not failure
        if readable and not unmatched:
            return chain(held, transcripts)
    if first_failure and not readable:
        first_failure.path = log.path
        raise first_failure
    if not held:
        raise InputError("holds no session", log.path)
    found = roles.listing(name for transcript in held for name in roles.parties(transcript))
    raise InputError(f"nobody is named {unmatched[0]!r}; the names found are {found}", log.path)


def _unclear_roles(transcript: Transcript, log: LogInput) -> InputError | None:
    if transcript.agent or log.options.every_party:
        return None
    try:
        roles.cast(transcript, log.options)
    except InputError as error:
        return error
    return None


def _with_file_damage(transcripts: Iterator[Transcript], log: LogInput) -> Iterator[Transcript]:
    for transcript in transcripts:
        if log.source and log.source.damage:
            for line, cause in dict.fromkeys(log.source.damage):
                transcript.damaged(line, cause)
            log.source.damage.clear()
        yield transcript
