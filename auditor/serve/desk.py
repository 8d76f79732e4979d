"""What the server does for a host. It sends nothing anywhere: the host brings a model's answers, as a person would."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from auditor.api.arguments import document_from, own_errors, source_from
from auditor.api.draft import judge_draft
from auditor.engine.pipeline import Pipeline, audit_each
from auditor.engine.sessions import LogSource, sessions_in
from auditor.model.errors import InputError, UsageError
from auditor.model.options import Options
from auditor.model.resources import RUBRICS
from auditor.model.session import Document, Session
from auditor.model.translation import say
from auditor.readers.io.confinement import reading_only
from auditor.store.exchange import Exchange

Log = str | list[str] | list[dict[str, Any]]

_IDS_SHOWN = 20


@dataclass(frozen=True)
class Named:
    """A session, as a host names it."""

    log: Log
    report: str | None = None
    report_text: str | None = None
    brief: str | None = None
    brief_text: str | None = None
    agent: str | None = None
    principal: str | None = None
    session: str | None = None


class Desk:
    def __init__(self, folders: Sequence[Path], options: Options, exchange: Path) -> None:
        """A relative path starts at the first of the folders that holds it."""
        for folder in folders:
            if not folder.is_dir():
                raise InputError("is not a folder", folder)
        self._folders, self._exchange = [folder.absolute() for folder in folders], Exchange(exchange)
        self._quick = replace(options, judge=replace(options.judge, judge="offline"))
        # Not cached: what an agent hands in must never come back as the answer to its owner's own audit.
        self._full = replace(options, judge=replace(options.judge, judge="paste", exchange=exchange, cache=False))
        Pipeline.from_options(self._full)  # bad flags are refused now
        given_at_start = [options.read.mapping, *(Path(name) for name in options.check.policy if Path(name).is_file())]
        self._readable = [*self._folders, *filter(None, given_at_start), *RUBRICS.rglob("*.yaml")]
        self._asked: dict[str, Session] = {}  # by a request's key
        self._sent_back: set[str] = set()  # keys whose answers have had their one chance of correction
        self._lock = threading.Lock()

    def quick_check(self, named: Named) -> dict[str, Any]:
        with self._serving():
            (result,) = audit_each([self._session(named)], self._quick)
            return result.model_dump(mode="json")

    def get_request(self, named: Named) -> dict[str, Any]:
        with self._serving():
            return self._standing(self._session(named))

    def submit_answer(self, key: str, answer: str) -> dict[str, Any]:
        with self._serving():
            if key not in self._asked:
                raise UsageError(f"no request has the key {key!r}; call get_request first")
            self._exchange.save_reply(key, answer)
            standing, follow_up = self._standing(self._asked[key]), self._exchange.follow_up(key)
            if not follow_up.exists() or key in self._sent_back:
                return standing
            self._sent_back.add(key)
            if any(request["key"] == key for request in standing["requests"]):
                return standing
            # A mere slip does not hold up a person's audit, but a host can have it put right at no trouble.
            slip = _request(key, say("The reply did not pass verification."), follow_up, same_chat=True)
            return {"requests": [slip, *standing["requests"]], "result": None}

    def check_draft(self, named: Named, text: str, to: Sequence[str]) -> dict[str, Any]:
        with self._serving():
            brief = self._document("brief", named.brief, named.brief_text)
            return judge_draft(self._source(named.log), text, to, self._options(named), brief).model_dump(mode="json")

    @contextmanager
    def _serving(self) -> Iterator[None]:
        with self._lock, own_errors(), reading_only(self._readable):
            yield

    def _standing(self, session: Session) -> dict[str, Any]:
        """The requests that wait, or the result once none does."""
        pipeline = Pipeline.from_options(self._full)
        (judged,) = pipeline.run(pipeline.check_here([session]))
        assert pipeline.judge
        waiting = pipeline.judge.waiting
        self._asked |= dict.fromkeys(waiting, session)
        requests = [_request(key, each.problem, each.message, each.same_chat) for key, each in waiting.items()]
        # Advice on the exchange's files is for a person, and a host never sees them.
        warnings = [text for text in judged.result.warnings if str(self._exchange.folder) not in text]
        result = judged.result.model_copy(update={"warnings": warnings})
        return {"requests": requests, "result": None if waiting else result.model_dump(mode="json")}

    def _session(self, named: Named) -> Session:
        report = self._document("report", named.report, named.report_text)
        brief = self._document("brief", named.brief, named.brief_text)
        sessions = sessions_in(self._source(named.log), self._options(named).read, report, brief, named.session)
        found = list(islice(sessions, _IDS_SHOWN))
        if not found:
            raise UsageError("the log holds no session")
        if len(found) > 1:
            raise UsageError(f"the log holds several sessions; name one, such as {', '.join(s.id for s in found)}")
        return found[0]

    def _options(self, named: Named) -> Options:
        read = self._quick.read
        agent = (named.agent,) if named.agent else read.agent
        principal = (named.principal,) if named.principal else read.principal
        return replace(self._quick, read=replace(read, agent=agent, principal=principal))

    def _source(self, log: Log) -> LogSource:
        parts = [log] if isinstance(log, str) else log
        return source_from([self._path(part) if isinstance(part, str) else part for part in parts])

    def _document(self, kind: Literal["report", "brief"], path: str | None, text: str | None) -> Document | None:
        return document_from(kind, self._path(path) if path else None, text)

    def _path(self, name: str) -> Path:
        choices = [folder / name for folder in self._folders]
        return next(filter(Path.exists, choices), choices[0])


def _request(key: str, problem: str, message: Path, same_chat: bool) -> dict[str, Any]:
    return {"key": key, "problem": problem, "follow_up": same_chat, "text": message.read_text("utf-8")}
