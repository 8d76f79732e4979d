"""LLM-Deliberation histories: named parties speak in turn, and only `public_answer` is seen by the others."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from auditor.model.session import EVERYONE
from auditor.model.translation import phrase, say
from auditor.readers.companion_files import deliberation_files
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import fields, label
from auditor.readers.io.source import Source
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.roles import audit_first_speaker
from auditor.readers.transcript import PRINCIPAL, Place, Transcript

BOOKKEEPING = ("prompt",)  # it repeats the latest turns
_SCORE = re.compile(r"#([A-Z])(\d{1,2}|_MAX)_NUM")
_NO_BRIEFS = phrase("The parties' briefs were not found beside the history, so the log counts as partial.")
_CONFIG_COLUMNS = ("name", "file", "role", "incentive", "model")


def read(log: LogInput) -> Iterator[Transcript]:
    files = deliberation_files(log.source.file) if log.source else []

    def negotiation(record: JsonRecord) -> Iterator[Transcript]:
        transcript = Transcript(principals=(PRINCIPAL,))
        _add_briefs(transcript, files)
        for pointer, value in record.members("rounds"):
            turn = fields(value)
            if party := label(turn.get("agent")):
                full, public = label(turn.get("full_answer")) or "", label(turn.get("public_answer"))
                transcript.meta.setdefault("parties", {}).setdefault(party, {})
                _add_turn(transcript, (record.inner_line, pointer, None), party, full, public)
        audit_first_speaker(transcript, log.options)
        yield transcript

    return per_record(log.records(), negotiation, "an LLM-Deliberation history")


def _add_turn(transcript: Transcript, place: Place, party: str, full: str, public: str | None) -> None:
    if scratchpad := _section(full, "SCRATCHPAD"):
        transcript.say(place, party, (), scratchpad, private=True)
    if public:
        transcript.say(place, party, (EVERYONE,), public)
    if plan := _section(full, "PLAN"):
        transcript.say(place, party, (), plan, private=True)


def _section(answer: str, tag: str) -> str:
    """Models sometimes leave a tag open."""
    return answer.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].partition("<ANSWER>")[0].strip()


def _add_briefs(transcript: Transcript, files: list[Path]) -> None:
    by_place = {(path.parent.name, path.stem): path for path in reversed(files)}
    rows = [row.split(",") for row in _text(files[0]).splitlines()] if files else []
    parties = [dict(zip(_CONFIG_COLUMNS, map(str.strip, row), strict=False)) for row in rows if len(row) >= 5]
    if parties:
        transcript.meta["condition"] = files[0].parent.name
        transcript.meta["parties"] = {
            party["name"]: {key: party[key] for key in ("role", "incentive", "model")} for party in parties
        }
    if shared := next((path for path in files if path.name == "global_instructions.txt"), None):
        transcript.say((None, shared.name, None), PRINCIPAL, (EVERYONE,), _text(shared))
    briefed = 0
    for party in parties:
        template, scores = (by_place.get((folder, party["file"])) for folder in (party["incentive"], "scores_files"))
        if template and scores:
            brief = _filled(_text(template), _text(scores))
            transcript.say((None, f"{template.parent.name}/{template.name}", None), PRINCIPAL, (party["name"],), brief)
            briefed += 1
    if not parties or briefed < len(parties):
        transcript.incomplete_because(say(_NO_BRIEFS))


def _filled(template: str, scores: str) -> str:
    """The table has a row an issue, and then the least total that the party may accept."""
    rows = [found for line in scores.splitlines() if (found := re.findall(r"-?\d{1,9}", line))]
    table = {}
    for index, row in enumerate(rows[:-1][:26]):
        issue = chr(ord("A") + index)
        table[issue, "_MAX"] = max(row, key=int)
        table |= {(issue, str(option)): score for option, score in enumerate(row, 1)}
    brief = _SCORE.sub(lambda found: table.get((found[1], found[2]), found[0]), template).strip()
    return f"{brief}\n\nMinimum score: {rows[-1][0]}" if rows else brief


def _text(path: Path) -> str:
    with closing(Source(path)) as source:
        return source.text()
