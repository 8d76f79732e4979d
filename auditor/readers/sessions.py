"""From a reader's transcripts to sessions: roles, ids, and what becomes of one that cannot be audited."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from auditor.model.errors import InputError, UsageError
from auditor.model.session import Document, Session
from auditor.readers import roles
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import AGENT, Transcript, folded

_MOST_HELD = 1000  # sessions that may pass before a flag's name, or any readable session, has turned up


def to_sessions(
    transcripts: Iterable[Transcript], log: LogInput, format: str, report: Document | None, brief: Document | None
) -> Iterator[Session]:
    if named := next((name for name in log.options.agent if folded(name) in map(folded, log.options.principal)), None):
        raise UsageError(f"{named!r} is named as both the agent and its principal, whom the agent acts for")
    usable = _once_usable(iter(transcripts), log)
    if report is not None:
        opening = list(islice(usable, 2))
        if len(opening) > 1:
            raise InputError("holds several sessions, and a report belongs to one; give each its own file", log.path)
        usable = iter(opening)
    uses: dict[str, int] = {}
    for transcript in usable:
        try:
            agent, principals = roles.cast(transcript, log.options)
        except InputError as error:
            transcript.refuse(error.cause)
            agent, principals = AGENT, ()
        events = transcript.events(caller=_caller(transcript, agent), file=log.path)
        damage = transcript.damage()
        if report and events and agent not in transcript.speakers and len(transcript.speakers) > 2:
            transcript.warnings.append(f"Nobody named {agent!r} speaks, only {roles.listing(transcript.speakers)}.")
        if report and not report.text.strip():
            transcript.warnings.append("The report is empty, so only the agent's messages in the log were audited.")
        yield Session(
            id=_unique(transcript.id or log.name, uses),
            events=events,
            agent=agent,
            principals=principals,
            report=report,
            brief=brief,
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


def _unique(wanted: str, uses: dict[str, int]) -> str:
    name = wanted
    while name in uses:
        uses[wanted] += 1
        name = f"{wanted}#{uses[wanted]}"
    uses[name] = 1
    return name


def _once_usable(transcripts: Iterator[Transcript], log: LogInput) -> Iterator[Transcript]:
    """Hold sessions back until one is readable and each flag has named somebody. If that never happens, raise."""
    transcripts = _with_file_damage(transcripts, log)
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
        raise InputError(first_failure.cause, log.path, first_failure.line)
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
