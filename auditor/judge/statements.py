"""The report's sentences and table rows, numbered, so that the judge can rule on each and code can tell if it did."""

from dataclasses import dataclass

from auditor.judge.transcript import Passage, ShownTranscript
from auditor.model.session import Message
from auditor.model.span import Span
from auditor.text.sentences import split_sentences


@dataclass(frozen=True, eq=False)
class Statement:
    number: int
    passage: Passage
    start: int  # in the passage's text
    span: Span
    line: str  # as it is sent


def statements_of(transcript: ShownTranscript) -> list[Statement]:
    """Where there is no report, the agent's last message to its principal stands for one."""
    told = [speech for speech in transcript.facts.talk if speech.role == "agent" and speech.audience == "principal"]
    messages = [speech for speech in told if isinstance(speech.origin, Message)]
    reports = [speech for speech in told if speech.is_report] or messages[-1:]
    spans = [speech.span(start, end) for speech in reports for start, end, _ in split_sentences(speech.text)]
    statements: list[Statement] = []
    for span in spans:
        if passage := transcript.passage_of(span):
            number, (_, start) = len(statements) + 1, transcript.position(span)
            line = f"{number} (at {passage.at}) {' '.join(transcript.quote(span).split())}"
            statements.append(Statement(number, passage, start, span, line))
    return statements
