"""Nothing is dropped in silence: what a reader passed over is named, and may make the result incomplete."""

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.translation import say
from auditor.readers import roles
from auditor.readers.io.unread import Unread
from auditor.readers.transcript import FRAMEWORK, PRINCIPAL, SYSTEM, USER, Transcript

_MOST_NAMED = 5
_LONGEST_QUOTE = 80
_NEVER_THE_AGENT = (SYSTEM, PRINCIPAL, FRAMEWORK, "developer", "tool", "function", "toolresult", "tool_call_result")


def accounted_for(transcript: Transcript, bookkeeping: frozenset[str], options: ReadOptions) -> Transcript:
    found = transcript.unread(bookkeeping)
    if not found or transcript.refusal:
        return transcript
    others = _other_parties(transcript, options)
    grave, slight = [], []
    for unread in found:
        if unread.call is not None:
            grave.append(say("a call of {tool} was not read ({place})", tool=_quote(unread), place=_place(unread)))
        elif _may_be_the_agents(unread, others) or not (len(transcript) or unread.speaker or unread.meaning):
            grave.append(
                say(
                    "text that may be your agent's was not read ({place}): {quote}",
                    place=_place(unread),
                    quote=_quote(unread),
                )
            )
        elif unread.text not in transcript.meta.values():
            slight.append(say("Text was not read ({place}): {quote}", place=_place(unread), quote=_quote(unread)))
            # What somebody told the agent may be the source of a figure.
            transcript.partial |= unread.speaker not in (None, FRAMEWORK) and unread.meaning not in (None, "private")
    for cause in grave[:_MOST_NAMED]:
        transcript.damaged(None, cause)
    transcript.warnings += slight[:_MOST_NAMED]
    if max(len(grave), len(slight)) > _MOST_NAMED:
        transcript.warnings.append(say("More was not read than is listed here."))
    return transcript


def _other_parties(transcript: Transcript, options: ReadOptions) -> set[str]:
    """Those who are surely not audited, in lower case."""
    try:
        agent, _ = roles.cast(transcript, options)
    except InputError:
        return set()
    if options.every_party:
        return set()
    others = {name.lower() for name in (USER, *transcript.speakers) if name != agent}
    return others | {"human"} if USER in others else others


def _may_be_the_agents(unread: Unread, others: set[str]) -> bool:
    if unread.meaning == "private":  # evidence, and never a statement
        return False
    if unread.speaker:
        speaker = unread.speaker.lower()
        return speaker not in _NEVER_THE_AGENT and (speaker not in others or unread.meaning == "answer")
    return unread.meaning != "given" and (unread.among_events or unread.meaning is not None)


def _place(unread: Unread) -> str:
    line = say("line {number}", number=unread.line) if unread.line else ""
    return ", ".join(filter(None, (line, unread.pointer[:200])))


def _quote(unread: Unread) -> str:
    text = " ".join(unread.text[: _LONGEST_QUOTE * 2].split())
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"
