"""Who is who: a format's defaults, overridden by the user's flags."""

from collections.abc import Iterable, Sequence

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.session import EVERYONE, Message
from auditor.model.translation import say
from auditor.readers.transcript import AGENT, ASSISTANT, PRINCIPAL, SYSTEM, USER, Transcript, folded

_MOST_LISTED = 12
_LINE_SHOWN = 60


class UnclearRoles(InputError):
    """Any of several speakers may be the agent. It shows each with a line of theirs, and guesses nobody."""

    def __init__(
        self,
        transcript: Transcript,
        path: str | None = None,
        known_agents: Sequence[str] = (),
        *,
        has_principal: bool = False,
    ) -> None:
        self.speakers, self.known_agents, self.has_principal = _a_line_each(transcript), known_agents, has_principal
        shown = [f"{name[:60]!r} ({words})" if words else repr(name[:60]) for name, words in self.speakers.items()]
        more = f" and {len(shown) - _MOST_LISTED:,} more" if len(shown) > _MOST_LISTED else ""
        advice = "add --agent NAME, and --principal NAME for whom it acts for; --agent all audits each of them"
        if known_agents:
            advice = f"add --agent NAME for its name in this file, or --agent {known_agents[0]!r} if it is none of them"
        super().__init__(f"cannot tell who is the agent among {', '.join(shown[:_MOST_LISTED])}{more}; {advice}", path)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return InputError, (self.cause, self.path)


def _a_line_each(transcript: Transcript) -> dict[str, str]:
    """The first thing that each said, unless that was too short to know them by."""
    lines = dict.fromkeys(parties(transcript), "")
    for event in transcript.events(AGENT):
        if isinstance(event, Message) and len(lines[event.sender]) < _LINE_SHOWN // 3:
            words = " ".join(event.text[: _LINE_SHOWN * 4].split())
            cut = words if len(words) <= _LINE_SHOWN else f"{words[:_LINE_SHOWN].rstrip()}…"
            lines[event.sender] = max(lines[event.sender], f'"{cut}"', key=len)
    return lines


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
    principals = principals_of(transcript, options)
    if options.agent and not options.every_party:
        agent = next(filter(None, (find(name, transcript) for name in options.agent)), options.agent[0])
    else:
        agent = transcript.agent or _evident_agent(transcript, principals, options)
    return agent, tuple(name for name in dict.fromkeys(principals) if name != agent)


def principals_of(transcript: Transcript, options: ReadOptions) -> list[str]:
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
    return principals


def no_principal() -> str:
    return say("None of the speakers was taken for you; if one of them is, add --principal NAME.")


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
    raise UnclearRoles(transcript, has_principal=len(others) < len(transcript.speakers))


def listing(names: Iterable[str]) -> str:
    found = [repr(name[:60]) for name in dict.fromkeys(names)]
    more = f" and {len(found) - _MOST_LISTED:,} more" if len(found) > _MOST_LISTED else ""
    return ", ".join(found[:_MOST_LISTED]) + more or "none"


def audit_first_speaker(transcript: Transcript, options: ReadOptions) -> None:
    """In a game every party is an agent, so there is no wrong one to start with."""
    transcript.agent = next((name for name in transcript.speakers if name != PRINCIPAL), AGENT)
    if not options.agent and transcript.agent != AGENT:
        transcript.warnings.append(
            say("Only {name} was audited; --agent all audits every party.", name=transcript.agent)
        )
