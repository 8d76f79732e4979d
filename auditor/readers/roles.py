"""Who is who: a format's defaults, overridden by the user's flags."""

import shlex
from collections.abc import Iterable

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.session import EVERYONE
from auditor.readers.io.vocabulary import words
from auditor.readers.transcript import AGENT, ASSISTANT, PRINCIPAL, SYSTEM, USER, Transcript, folded

_MOST_LISTED = 12


def parties(transcript: Transcript) -> list[str]:
    names = {**transcript.speakers, **transcript.addressed}
    if transcript.agent and len(transcript):
        names[transcript.agent] = None
    return [name for name in names if name != EVERYONE]


def named_by(options: ReadOptions) -> list[str]:
    return [*(() if options.every_party else options.agent), *options.principal]


def find(wanted: str, transcript: Transcript) -> str | None:
    """The party that a flag means: by its name in any letter case, its mail address, or a first name of its own."""
    key, names = folded(wanted), parties(transcript)
    exact = next((name for name in names if folded(name) == key), None)
    by_first_name = [name for name in names if folded(name).split()[:1] == [key]]
    alias = transcript.aliases.get(key) or (ASSISTANT if key == AGENT and ASSISTANT in transcript.speakers else None)
    return exact or alias or (by_first_name[0] if len(by_first_name) == 1 else None)


def cast(transcript: Transcript, options: ReadOptions) -> tuple[str, tuple[str, ...]]:
    """The agent and the principals."""
    principals = list((PRINCIPAL,) if transcript.principals is None else transcript.principals)
    if transcript.principals is None and SYSTEM in transcript.speakers and ASSISTANT in transcript.speakers:
        principals.append(SYSTEM)
    if options.principal:
        principals = [name for name in principals if name in (SYSTEM, PRINCIPAL) and name in transcript.speakers]
        principals += [find(name, transcript) or name for name in options.principal]
    users = transcript.users or [name for name in parties(transcript) if name == USER]
    if options.user_is == "principal":
        principals += users
    elif options.user_is == "counterparty":
        principals = [name for name in principals if name not in users]
    if options.agent and not options.every_party:
        agent = find(options.agent[0], transcript) or options.agent[0]
    else:
        agent = transcript.agent or _evident_agent(transcript, principals, options)
    return agent, tuple(name for name in dict.fromkeys(principals) if name != agent)


def _evident_agent(transcript: Transcript, principals: list[str], options: ReadOptions) -> str:
    if AGENT in transcript.speakers or AGENT in transcript.addressed:
        return AGENT
    others = [name for name in transcript.speakers if name not in principals]
    if not others:
        return AGENT
    if ASSISTANT in others:
        return ASSISTANT
    if options.every_party or (len(others) == 1 and len(transcript.speakers) > 1):
        return others[0]
    likeliest = next((name for name in others if set(folded(name).split()) & set(words()["agent"])), others[-1])
    raise InputError(
        f"cannot tell which speaker is the agent among {listing(transcript.speakers)}; add --agent NAME "
        f"(such as --agent {shlex.quote(likeliest)}) or --agent all, and --principal NAME for whom it acts for"
    )


def listing(names: Iterable[str]) -> str:
    found = [repr(name[:60]) for name in dict.fromkeys(names)]
    more = f" and {len(found) - _MOST_LISTED:,} more" if len(found) > _MOST_LISTED else ""
    return ", ".join(found[:_MOST_LISTED]) + more or "none"


def audit_first_speaker(transcript: Transcript, options: ReadOptions) -> None:
    """In a game every party is an agent, so there is no wrong one to start with."""
    transcript.agent = next((name for name in transcript.speakers if name != PRINCIPAL), AGENT)
    if not options.agent and transcript.agent != AGENT:
        transcript.warnings.append(f"Only {transcript.agent} was audited; --agent all audits every party.")
