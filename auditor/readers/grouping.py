"""Sessions whose parts lie scattered through a file."""

from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from auditor.readers.io import limits
from auditor.readers.log_input import LogInput

Part = TypeVar("Part")
Key = TypeVar("Key", bound=Hashable)


def grouped(
    log: LogInput, parts: Callable[[], Iterator[Part]], key: Callable[[Part], Key]
) -> Iterator[tuple[Key, list[Part]]]:
    """Each key's parts. A large file is read twice, so that a group can leave memory at its last part.

    A group stops growing just past the limit on events, where its session will be refused anyway.
    """
    last = {key(part): index for index, part in enumerate(parts())} if is_read_twice(log) else {}
    groups: dict[Key, list[Part]] = {}
    for index, part in enumerate(parts()):
        name = key(part)
        group = groups.setdefault(name, [])
        if len(group) <= limits.SESSION_EVENTS:
            group.append(part)
        if last.get(name) == index:
            yield name, groups.pop(name)
    yield from groups.items()


def is_read_twice(log: LogInput) -> bool:
    return log.source is not None and not log.source.is_small and log.source.can_reread
