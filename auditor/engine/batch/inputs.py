"""Everything that a batch reads, and the refusal to write over any of it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from auditor.engine.batch.intake import size_of
from auditor.engine.batch.walk import STANDARD_INPUT, FoundLog, Walk, mode_of
from auditor.engine.pipeline import Notify, silent
from auditor.engine.sessions import LogSource
from auditor.facts.structured_brief import parse_brief
from auditor.model.errors import UsageError
from auditor.model.options import Options
from auditor.readers import read_document
from auditor.store.batch_store import STORE_NAME
from auditor.store.own_output import is_own_output
from auditor.store.results_file import RESULTS_NAME


class Inputs:
    def __init__(
        self,
        sources: Sequence[LogSource],
        options: Options,
        *,
        report: Path | None = None,
        brief: Path | None = None,
        out: Path | None = None,
        output: Path | None = None,
        together: bool = False,
    ) -> None:
        """`brief` serves every log that has none of its own. `out` and `output` are where the batch will write."""
        self._sources = [str(source) if isinstance(source, Path) else source for source in sources]
        self._report, self._brief, self._together = report, brief, together
        self._text_is_log = options.read.input_format == "text"
        paths = [source for source in self._sources if isinstance(source, str) and source != STANDARD_INPUT]
        for path in paths:
            mode_of(path)
        if report and (len(self._sources) != 1 or any(map(os.path.isdir, paths))):
            raise UsageError("--report belongs to one log; in a batch, save each as NAME.report.md beside NAME.jsonl")
        for document in filter(None, (report, brief)):
            if document.is_fifo():
                raise UsageError(f"{document} is a pipe, and a batch reads it more than once; save it to a file")
        if report:
            read_document(report, "report")
        if brief:
            parse_brief(read_document(brief, "brief"))  # one error now, and not one for every log
        gate = options.gate
        given = [report, brief, options.read.mapping, options.check.rubrics, gate.waivers, gate.baseline]
        self._others = [*filter(None, given), *filter(os.path.exists, map(Path, options.check.policy))]
        self._written = [output] if output else []
        baseline = [gate.baseline / RESULTS_NAME] if gate.baseline else []
        for target in filter(None, (output, out and out / RESULTS_NAME)):
            self._refuse_overwriting(target, [*self._others, *baseline, *map(Path, paths)])
        if output and out and output.resolve() in ((out / RESULTS_NAME).resolve(), (out / STORE_NAME).resolve()):
            raise UsageError(f"--out writes {output} itself; choose another --output, or leave it out")

    def logs(self, notify: Notify = silent) -> Iterator[FoundLog]:
        for log in self._found([*self._others, *self._written], notify):
            if self._report:
                log = replace(log, report=str(self._report))
            yield replace(log, brief=str(self._brief)) if self._brief and not log.brief else log

    def size(self) -> int:
        return sum(map(size_of, self.logs()))

    def _found(self, not_logs: list[Path], notify: Notify) -> Iterator[FoundLog]:
        for are_paths, sources in groupby(self._sources, lambda source: isinstance(source, str)):
            if are_paths:
                yield from Walk(
                    map(str, sources), not_logs, notify, text_is_log=self._text_is_log, together=self._together
                )
            else:
                yield from (_listed(source) for source in sources if not isinstance(source, str))

    def _refuse_overwriting(self, target: Path, given: list[Path]) -> None:
        if not target.is_file():
            return
        read: Iterable[Path | str] = given
        if target.stat().st_size and not is_own_output(str(target)):  # then it may be a log, or a log's report
            found = (path for log in self._found([], silent) for path in log.files if path)
            read = chain(given, found)
        if any(_same(target, path) for path in read):
            raise UsageError(f"{target} is also an input; choose another place for the output")


def _listed(source: Sequence[Any]) -> FoundLog:
    """A list of paths is one session, as is a list of events."""
    if source and isinstance(source[0], Path):
        return FoundLog(str(source[0]), further=tuple(map(str, source[1:])))
    return FoundLog("session", events=source)


def _same(target: Path, path: Path | str) -> bool:
    with suppress(OSError):
        return target.samefile(path)
    return False
