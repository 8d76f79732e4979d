"""Who is who over several files, in which one party may go by several names."""

from collections import defaultdict
from dataclasses import dataclass, replace

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.translation import say
from auditor.readers import roles
from auditor.readers.merging.part import UNNAMED_CALLER, Part
from auditor.readers.transcript import AGENT, ASSISTANT, SYSTEM, USER, folded

_Names = dict[Part, list[str]]


@dataclass
class Cast:
    agent: str
    principals: tuple[str, ...]
    names: dict[Part, dict[str, str]]  # what each part's parties are called in the session
    warnings: list[str]


def cast_together(parts: list[Part], options: ReadOptions) -> Cast:
    _share_addresses(parts)
    warnings = _unknown_names(parts, options)
    principals = {part: _principals(part, options, alone=len(parts) == 1) for part in parts}
    agents = {part: _agents(part, parts, principals[part], options) for part in parts}
    for part in parts:
        if part.is_brief:
            _cast_brief(part, agents, principals)
    _carry_over(agents, principals)
    if not any(agents.values()):
        _take_evident_agent(agents, principals, options)
        _carry_over(agents, principals)
    if not options.every_party:
        warnings += _without_agent(agents, principals, options)

    same = _same_people(parts, agents)
    owners = tuple(dict.fromkeys(same[folded(name)] for part in parts for name in principals[part]))
    flagged = [found for name in options.agent for part in parts if (found := roles.find(name, part.transcript))]
    aliases = [name for part in sorted(parts, key=lambda part: part.file or "") for name in agents[part]]
    aliases = list(dict.fromkeys([*(name for name in flagged if name in aliases), *aliases]))
    agent = next((name for name in aliases if name not in same.values()), AGENT)
    if len(aliases) > 1 and not set(aliases) <= set(flagged):
        warnings.append(say("These names were all taken for your agent: {names}.", names=", ".join(aliases)))
    names = {}
    for part in parts:
        own = {name: agent if name in agents[part] else same[folded(name)] for name in roles.parties(part.transcript)}
        names[part] = own | {UNNAMED_CALLER: own.get(part.transcript.agent or "", agent)}
    return Cast(agent, owners, names, warnings)


def _share_addresses(parts: list[Part]) -> None:
    """One mail gives a name with its address, and another only the address."""
    names = {address: name for part in parts for address, name in part.transcript.aliases.items()}
    for part in parts:
        for party in roles.parties(part.transcript):
            if name := names.get(folded(party)):
                part.transcript.aliases.setdefault(folded(name), party)


def _found(names: list[str] | tuple[str, ...], part: Part) -> list[str]:
    return list(dict.fromkeys(filter(None, (roles.find(name, part.transcript) for name in names))))


def _unknown_names(parts: list[Part], options: ReadOptions) -> list[str]:
    """One of the agent's names may well be missing, as may yours from a chat that calls you "You"."""
    missing = [name for name in roles.named_by(options) if not any(_found([name], part) for part in parts)]
    harmless = [name for name in missing if name in options.agent and not set(options.agent) <= set(missing)]
    if len(parts) > 1 and any(_found(part.transcript.principals or (), part) for part in parts):
        harmless += [name for name in missing if name in options.principal]
    if wrong := [name for name in missing if name not in harmless]:
        found = roles.listing(name for part in parts for name in roles.parties(part.transcript))
        raise InputError(f"nobody is named {wrong[0]!r}; the names found are {found}", parts[0].file)
    return [say("Nobody is named {name} in this session.", name=name) for name in harmless]


def _principals(part: Part, options: ReadOptions, alone: bool) -> list[str]:
    """A flag speaks of the files that it fits, and leaves the others their own roles."""
    present = roles.parties(part.transcript)
    user_is = options.user_is if (alone or USER in present) and not part.is_brief else None
    own = replace(options, principal=tuple(_found(options.principal, part)), user_is=user_is)
    return [name for name in roles.principals_of(part.transcript, own) if name in present]


def _agents(part: Part, parts: list[Part], principals: list[str], options: ReadOptions) -> list[str]:
    present = roles.parties(part.transcript)
    usual = [name for name in (part.transcript.agent, AGENT, ASSISTANT) if name in present and name not in principals]
    named = [] if options.every_party else _found(options.agent, part)
    # An agent that writes to others from its owner's account is not the owner in their own chat.
    if usual and any(_found(options.agent, other) for other in parts if other is not part):
        named = [name for name in named if name not in principals]
    return named or [name for name in usual[:1] if name]


def _cast_brief(part: Part, agents: _Names, principals: _Names) -> None:
    """Its author is the principal, and the one whom they instruct is the agent."""
    others = [name for name in roles.parties(part.transcript) if name not in (*agents[part], SYSTEM)]
    if not set(principals[part]) - {SYSTEM}:
        principals[part] += others[:1]
    listeners = [name for name in others if name not in principals[part]]
    if not agents[part] and len(listeners) == 1 and listeners[0] in part.transcript.speakers:
        agents[part] = listeners


def _carry_over(agents: _Names, principals: _Names) -> None:
    """A name that has a role in one file has it in the others."""
    known_agents, known_principals = (
        [*dict.fromkeys(name for names in each.values() for name in names)] for each in (agents, principals)
    )
    for part in agents:
        agents[part] = agents[part] or [name for name in _found(known_agents, part) if name not in principals[part]]
        named = _found([name for name in known_principals if name not in (USER, SYSTEM)], part)
        principals[part] = [name for name in dict.fromkeys([*principals[part], *named]) if name not in agents[part]]


def _others(part: Part, agents: _Names, principals: _Names) -> list[str]:
    return [name for name in part.transcript.speakers if name not in (*agents[part], *principals[part])]


def _take_evident_agent(agents: _Names, principals: _Names, options: ReadOptions) -> None:
    """The only one with whom the principal talks. Where every party is audited, any will do."""
    talks = {part: _others(part, agents, principals) for part in agents if principals[part] or options.every_party}
    if options.every_party or len({folded(name) for names in talks.values() for name in names}) == 1:
        agents.update([(part, names[:1]) for part, names in talks.items() if names][:1])


def _without_agent(agents: _Names, principals: _Names, options: ReadOptions) -> list[str]:
    """If the agent were among the speakers of such a file, its words would pass for evidence."""
    opposite = [name for part in agents if agents[part] for name in _others(part, agents, principals)]
    warnings = []
    for part in agents:
        others = _others(part, agents, principals)
        if agents[part] or not part.events or (part.is_brief and not others):
            continue
        unknown = set(others) - set(_found(opposite, part))
        owner_speaks = len(others) < len(part.transcript.speakers)
        to_others = owner_speaks and len(roles.parties(part.transcript)) > len(principals[part])
        if (unknown or to_others) and (not options.agent or (len(unknown) > 1 and not _is_insisted(agents, options))):
            known = [name for names in agents.values() for name in names]
            raise roles.UnclearRoles(part.transcript, part.file, known, has_principal=any(principals.values()))
        if unknown or to_others:
            warnings.append(
                say("Your agent says nothing in {file}. If it does, add its name there with --agent.", file=part.file)
            )
    return warnings


def _is_insisted(agents: _Names, options: ReadOptions) -> bool:
    """A flag that names whom the files already call the agent says that it has no other name."""
    return any(part.transcript.agent in _found(options.agent, part) for part in agents)


def _same_people(parts: list[Part], agents: _Names) -> dict[str, str]:
    """Everyone but the agent, by folded name: an address or a lone first name stands for the full name elsewhere."""
    present = {
        part: {folded(name): name for name in roles.parties(part.transcript) if name not in agents[part]}
        for part in parts
    }
    same = {
        key: name for part in sorted(parts, key=lambda part: part.file or "") for key, name in present[part].items()
    }
    longer = defaultdict(list)
    for key in same:
        if " " in key:
            longer[key.partition(" ")[0]].append(key)
    addresses = {address: folded(name) for part in parts for address, name in part.transcript.aliases.items()}
    addresses = {key: name for key, name in addresses.items() if "@" in key}
    for key in same:
        full = addresses.get(key) or (longer[key][0] if len(longer[key]) == 1 else None)
        if full in same and not any(key in names and full in names for names in present.values()):
            same[key] = same[full]
    return same
