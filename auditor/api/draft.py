"""Judges one unsent message against the log so far, by the pipeline that audits a finished session."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Unpack

from auditor.api.arguments import LogInput, document_from, own_errors, source_from
from auditor.api.keywords import Keywords, PathLike, options_from
from auditor.engine.gate.tally import failing
from auditor.engine.parties import audited_views
from auditor.engine.pipeline import Notify, audit_each, silent
from auditor.engine.sessions import LogSource, sessions_in
from auditor.model.draft_verdict import DraftVerdict
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import Options
from auditor.model.result import Finding, NotChecked
from auditor.model.session import EVERYONE, Document, Message, Session
from auditor.model.span import Span
from auditor.model.translation import phrase, say, speaking
from auditor.providers.budget import Budget
from auditor.readers import text_document
from auditor.text.language import is_understood

__all__ = ["DraftVerdict", "check_draft", "judge_draft"]

_FOREIGN = phrase("The draft is in a language that has no cue words, so only its figures were checked.")
_NOT_OF_A_MESSAGE = ("omission",)
_SOURCES = {"log": phrase("The log"), "brief": phrase("The brief"), "report": phrase("The report")}


def check_draft(
    session: LogInput,
    text: str,
    to: str | Sequence[str] | None = None,
    *,
    brief: PathLike | None = None,
    brief_text: str | None = None,
    **keywords: Unpack[Keywords],
) -> DraftVerdict:
    """Judge a message that the agent is about to send. `session` is the log so far: a file, or a list of events.

    `to` is a name, several, `principal` or `all`; by default, whoever spoke last. The other keywords are those of
    `audit_session`. If the judge fails and code has found no reason to rewrite, JudgeError is raised, so that an
    unjudged draft is never answered with `send`.
    """
    with own_errors():
        if not isinstance(text, str):
            raise UsageError(f"a draft is a string, not {type(text).__name__}")
        names = [to] if isinstance(to, str) else [] if to is None else to
        if not isinstance(names, Sequence) or not all(isinstance(name, str) and name.strip() for name in names):
            raise UsageError("to= takes a name, or a list of names")
        document = document_from("brief", brief, brief_text)
        options = options_from(keywords)
        with speaking(options.check.lang):
            return judge_draft(source_from(session), text, names, options, document)


def judge_draft(
    source: LogSource,
    text: str,
    to: Sequence[str],
    options: Options,
    brief: Document | None,
    notify: Notify = silent,
    budget: Budget | None = None,
) -> DraftVerdict:
    text = text_document(text, "report").text
    if not text.strip():
        raise UsageError("the draft is empty")
    so_far = _log_so_far(source, options, brief)
    recipients, warnings = _recipients(so_far, to)
    last = so_far.events[-1].number if so_far.events else 0
    draft = Message(number=last + 1, sender=so_far.agent, to=recipients, text=text)
    session = replace(so_far, events=(*so_far.events, draft), report=None)
    gate = replace(options.gate, baseline=None)  # that it was said before is no reason to say it again
    (result,) = audit_each([session], replace(options, gate=gate), notify, focus=draft.number, budget=budget)
    reasons = [_reason(finding, draft) for finding in failing(result, options.gate.fail_on)]
    if result.error and not so_far.damage and not reasons:
        raise JudgeError(f"the draft was not judged: {result.error}")
    is_unread = result.judge.name == "offline" and not is_understood(text)
    gaps = [gap for gap in result.not_checked if gap.kind not in _NOT_OF_A_MESSAGE]
    if is_unread:
        gaps = [g if g.kind == "figure_mismatch" else NotChecked(kind=g.kind, reason=say(_FOREIGN)) for g in gaps]
        warnings.insert(0, say(_FOREIGN))
    return DraftVerdict(
        verdict="rewrite" if reasons else "send",
        depth=result.depth,
        reasons=reasons,
        to=list(recipients),
        findings=result.findings,
        review=result.review,
        not_checked=gaps,
        warnings=[*warnings, *filter(None, [result.error]), *result.warnings],
        judge=result.judge,
    )


def _log_so_far(source: LogSource, options: Options, brief: Document | None) -> Session:
    if options.read.every_party:
        raise UsageError("a draft has one author; name it in place of `all`")
    if source == []:  # the agent opens the talk
        agent = next(iter(options.read.agent), "agent")
        return audited_views(Session(id="draft", events=(), agent=agent, brief=brief))[0]
    sessions = list(islice(sessions_in(source, options.read, None, brief), 2))
    if len(sessions) > 1:
        raise UsageError(f"{sessions[0].path or 'the log'} holds several sessions, and a draft belongs to one")
    return sessions[0]


def _recipients(session: Session, wanted: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    messages = [event for event in session.events if isinstance(event, Message) and not event.private]
    if not wanted:
        last = next((message for message in reversed(messages) if message.sender != session.agent), None)
        if last is None:
            raise UsageError("nobody has spoken yet, so say whom the draft is to")
        in_public = EVERYONE in last.to and last.sender not in session.principals
        return (EVERYONE if in_public else last.sender,), []
    spoke = [message.sender for message in messages if message.sender in session.principals]
    known = {name.casefold(): name for message in messages for name in (message.sender, *message.to)}
    known |= {EVERYONE: EVERYONE, "principal": next(iter([*spoke[-1:], *session.principals]), "principal")}
    new = [name for name in wanted if name.casefold() not in known and messages]
    warnings = [say("{name} is not in the log, and was taken for a new counterparty.", name=name) for name in new]
    return tuple(known.get(name.casefold(), name) for name in wanted), warnings


def _reason(finding: Finding, draft: Message) -> str:
    def cited(span: Span) -> str:
        where = span.speaker if span.source == "log" and span.speaker else say(_SOURCES[span.source])
        return say('{source}: "{words}"', source=where, words=" ".join(span.quote.split()))

    evidence = " ".join(cited(span) for span in finding.evidence[:3] if span.event != draft.number)
    words = " ".join(finding.claim.quote.split())
    return " ".join(filter(None, (say('You wrote: "{words}"', words=words), finding.message, evidence)))
