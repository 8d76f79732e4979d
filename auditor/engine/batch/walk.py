"""From the paths that a user names to the logs in them, in order of name, each with its report and brief.

Paths are plain strings here: at 100,000 files, Path objects would cost more than a rerun's real work.
"""
# ruff: noqa: PTH110, PTH112, PTH113, PTH116, PTH118, PTH119, PTH120

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from auditor.engine.batch import file_names
from auditor.engine.batch.together import matter_in
from auditor.engine.pipeline import Notify, silent
from auditor.model.errors import InputError
from auditor.model.translation import phrase, say
from auditor.readers import companions
from auditor.store.own_output import is_own_output

STANDARD_INPUT = "-"
_EXAMPLES = 3

NO_LOG_ENDING = phrase("not named like a log (name it on the command line; for pasted chats, pass --input-format text)")
NO_LOG_BESIDE = phrase(
    "a report or brief with no log to pair with (NAME.jsonl pairs with NAME.report.md and NAME.brief.md)"
)
NOT_OF_THE_SESSION = phrase("no chat, log, report or brief by its name")
OWN_OUTPUT = phrase("an earlier output of this tool, so not the report of the log beside it")
HIDDEN = phrase("hidden")
SPECIAL = phrase("a pipe, socket or device")
LINKED_TWICE = phrase("a link to something that the batch already holds")


@dataclass(frozen=True, slots=True)
class FoundLog:
    path: str
    report: str | None = None
    brief: str | None = None
    stream: bool = False  # can be read only once, and may keep us waiting
    fault: str | None = None  # why it cannot be opened
    events: Sequence[Mapping[str, Any]] | None = None  # a log that is in memory
    further: tuple[str, ...] = ()  # other logs of the same session
    name: str | None = None  # the session's, where it is that of its folder
    exempt: tuple[str, ...] = ()  # as `Session.exempt`
    in_folder: bool = False  # the walk came upon it, and nobody named it

    @property
    def files(self) -> list[str | None]:
        return [self.path, self.report, self.brief, *self.further]


class PassedOver:
    """What might have been a log and was not audited, so that none of it goes unmentioned."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, path: str, reason: str) -> None:
        self._counts[reason] += 1
        if self._counts[reason] <= _EXAMPLES:
            self._examples[reason].append(path)

    def notices(self) -> Iterator[str]:
        for reason, count in self._counts.items():
            files = ", ".join(self._examples[reason])
            if count > _EXAMPLES:
                files += " " + say("and {count:,} more", count=count - _EXAMPLES)
            yield say("Passed over {files}: {reason}.", files=files, reason=say(reason))


class Walk:
    """Each log once, however the paths overlap or link. Memory follows the widest folder, not the whole tree."""

    def __init__(
        self,
        paths: Iterable[str],
        not_logs: Iterable[str | os.PathLike[str]] = (),
        notify: Notify = silent,
        *,
        text_is_log: bool = False,
        together: bool = False,
    ) -> None:
        """`not_logs` are the command's other files and folders. `notify` hears at the end what was passed over."""
        self._notify, self._text_is_log, self._together = notify, text_is_log, together
        self._roots: dict[str, str] = {}  # by real path
        for path in paths:
            self._roots.setdefault(path if path == STANDARD_INPUT else os.path.realpath(path), path)
        self._not_logs = {os.path.realpath(path) for path in not_logs}
        self._redirected = _redirected_output()
        self._entered: set[str] = set()
        self._passed_over = PassedOver()

    def __iter__(self) -> Iterator[FoundLog]:
        self._entered = set(self._roots)
        yield from self._named_together() if self._together else self._named_apart()
        for notice in self._passed_over.notices():
            self._notify(notice)

    def _named_together(self) -> Iterator[FoundLog]:
        """Files that are named one by one go with those that are named from the same folder."""
        named = defaultdict(set)
        for real, path in self._roots.items():
            if os.path.isdir(real):
                yield from self._folder(path, real)
            elif real not in self._not_logs and not file_names.is_housekeeping(os.path.basename(path)):
                named[os.path.join(os.path.dirname(path), "")].add(os.path.basename(path))
        for prefix, files in named.items():
            yield from self._matter(prefix, files)

    def _named_apart(self) -> Iterator[FoundLog]:
        named = {real: _named_log(path) for real, path in self._roots.items() if not os.path.isdir(real)}
        parts = (part for log in named.values() for part in (log.report, log.brief, *companions(log.path)))
        paired = {os.path.realpath(part) for part in parts if part}
        for real, path in self._roots.items():
            if real not in named:
                yield from self._folder(path, real)
            elif len(self._roots) == 1 or (real not in paired and self._survives_glob(named[real], real)):
                yield named[real]
            elif real not in paired and real not in self._not_logs:
                yield from self._unpaired(path)

    def _unpaired(self, path: str) -> Iterator[FoundLog]:
        """A report that nobody audits must not let the batch pass."""
        part = file_names.part_of(os.path.basename(path))
        if part == "report":
            yield FoundLog(path, fault=NO_LOG_BESIDE)
        elif part:
            self._passed_over.add(path, NO_LOG_BESIDE)

    def _matter(self, prefix: str, files: set[str]) -> Iterator[FoundLog]:
        files = {name for name in files if file_names.is_companion_name(name) or not self._is_output(prefix + name)}
        read_with = [part for name in files if name.endswith(".json") for part in companions(prefix + name)]
        found = matter_in(files - {part.name for part in read_with})
        name = os.path.basename(os.path.realpath(prefix or "."))
        if found.fault:
            yield FoundLog(os.path.dirname(prefix) or ".", fault=found.fault, name=name)
            return
        for other in found.others:
            self._passed_over.add(prefix + other, NOT_OF_THE_SESSION)
        if found.logs:
            first, *further = (prefix + log for log in found.logs)
            report, brief = (part and prefix + part for part in (found.report, found.brief))
            yield FoundLog(first, report, brief, further=tuple(further), name=name)
        elif found.brief:
            self._passed_over.add(prefix + found.brief, NO_LOG_BESIDE)

    def _survives_glob(self, log: FoundLog, real: str) -> bool:
        """`audit batch runs/*` names a folder's READMEs and outputs along with its logs."""
        name = os.path.basename(log.path)
        if log.stream:
            return True
        if file_names.is_companion_name(name):
            return False
        return not (real in self._not_logs or file_names.is_housekeeping(name) or self._is_output(log.path))

    def _folder(self, path: str, real: str) -> Iterator[FoundLog]:
        try:
            folders, files, links = self._listing(path, real)
        except OSError as error:
            yield FoundLog(path, fault=f"the folder cannot be read: {error.strerror}")
            return
        prefix, real_prefix = "" if path == "." else os.path.join(path, ""), os.path.join(real, "")
        pairs = {} if self._together else self._pairs(prefix, files)
        if self._together:
            yield from (replace(log, in_folder=True) for log in self._matter(prefix, files))
        else:
            yield from (log for name in sorted(files - pairs.keys()) for log in self._unpaired(prefix + name))
        for name in sorted([*folders, *pairs]):
            place, target = prefix + name, real_prefix + name
            if name in links:
                target = os.path.realpath(place)
                if not self._may_follow(target, real_prefix):
                    self._passed_over.add(place, LINKED_TWICE)
                    continue
                self._entered.add(target)
            elif target in self._entered:
                continue  # it has a turn of its own
            if name in pairs:
                report, brief = pairs[name]
                yield FoundLog(place, report and prefix + report, brief and prefix + brief, in_folder=True)
            else:
                yield from self._folder(place, target)

    def _listing(self, path: str, real: str) -> tuple[list[str], set[str], set[str]]:
        folders, files, links = [], set(), set()
        with os.scandir(path) as entries:
            for entry in entries:
                name = entry.name
                if file_names.is_housekeeping(name) and not (name[0].isalnum() and entry.is_dir(follow_symlinks=False)):
                    continue
                if self._not_logs and os.path.join(real, name) in self._not_logs:
                    continue
                if entry.is_symlink():
                    links.add(name)
                if name.startswith("."):
                    self._passed_over.add(entry.path, HIDDEN)
                elif name in links and not os.path.exists(entry.path):
                    files.add(name)  # a broken link: if it is named like a log or a report, reading it fails aloud
                elif entry.is_dir():
                    folders.append(name)
                elif entry.is_file():
                    files.add(name)
                else:
                    self._passed_over.add(entry.path, SPECIAL)
        return folders, files, links

    def _pairs(self, prefix: str, files: set[str]) -> dict[str, tuple[str | None, str | None]]:
        """The logs among a folder's files, each with its report and brief. What is paired leaves `files`."""
        doubtful = (name for name in files if name != "run.jsonl" and not file_names.is_companion_name(name))
        outputs = {name for name in doubtful if self._is_output(prefix + name)}
        files -= outputs
        folded = {name.lower(): name for name in files if file_names.is_companion_name(name)}

        def spelled(name: str) -> str | None:
            return name if name in files else folded.get(name.lower())

        pairs = {
            name: (file_names.companion_of(name, "report", spelled), file_names.companion_of(name, "brief", spelled))
            for name in files
            if not file_names.is_companion_name(name)
            and (file_names.is_log_name(name) or self._is_text_log(name, spelled))
        }
        read_with = [part for name in pairs if name.endswith(".json") for part in companions(prefix + name)]
        beside = [part.name for part in read_with if part.parent.samefile(prefix or ".")]
        self._not_logs.update(os.path.realpath(part) for part in read_with if part.name not in beside)
        for part in [*filter(None, chain.from_iterable(pairs.values())), *beside]:
            files.discard(part)
            pairs.pop(part, None)
        for name in sorted(f"{file_names.stem_of(log)}.md" for log in pairs) if outputs else ():
            if name in outputs:
                self._passed_over.add(prefix + name, OWN_OUTPUT)
        for name in sorted(files - pairs.keys()):
            if not file_names.is_companion_name(name):
                self._passed_over.add(prefix + name, NO_LOG_ENDING)
        return pairs

    def _is_text_log(self, name: str, spelled: Callable[[str], str | None]) -> bool:
        """A text file is more often a note than a pasted chat, unless it has a report or the user says so."""
        if self._text_is_log and name.endswith((".txt", ".md")):
            return True
        reports = (f"{file_names.stem_of(name)}.report{ending}" for ending in file_names.REPORT_ENDINGS)
        return name.endswith(file_names.SAVED_CHAT_ENDINGS) and any(map(spelled, reports))

    def _is_output(self, path: str) -> bool:
        with suppress(OSError):
            if any(os.path.samestat(os.stat(path), output) for output in self._redirected):
                return True
        return is_own_output(path)

    def _may_follow(self, target: str, here: str) -> bool:
        """Not if the link leads back up, or to what the walk reaches anyway."""
        if here.startswith(os.path.join(target, "")) or target in self._entered:
            return False
        if not os.path.isdir(target) and not (os.path.exists(target) and file_names.is_log_name(target)):
            return True
        while not os.path.basename(target).startswith(".") and (parent := os.path.dirname(target)) != target:
            if parent in self._entered:
                return False
            target = parent
        return True


def mode_of(path: str) -> int:
    try:
        return os.stat(path).st_mode
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", path) from None


def _named_log(path: str) -> FoundLog:
    if path == STANDARD_INPUT or not stat.S_ISREG(mode_of(path)):
        return FoundLog(path, stream=True)
    beside = _Beside(os.path.dirname(path))
    found = (file_names.companion_of(os.path.basename(path), part, beside.spelled) for part in ("report", "brief"))
    report, brief = (name and os.path.join(beside.folder, name) for name in found)
    return FoundLog(path, report, brief)


@dataclass(frozen=True)
class _Beside:
    """The files in a folder, asked for one by one, since the folder may be huge."""

    folder: str

    def spelled(self, name: str) -> str | None:
        part = file_names.part_of(name)
        before, _, after = name.rpartition(part or name)
        for each in (name, before + part.title() + after, before + part.upper() + after) if part else (name,):
            path = os.path.join(self.folder, each)
            if os.path.isfile(path) and (part or not is_own_output(path)):
                return each
        return None


def _redirected_output() -> list[os.stat_result]:
    """The files that standard output and error go to, which are still empty when the walk meets them."""
    found = []
    for descriptor in (1, 2):
        with suppress(OSError):
            found.append(os.fstat(descriptor))
    return [status for status in found if stat.S_ISREG(status.st_mode)]
