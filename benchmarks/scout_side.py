"""Inspect Scout's half of scout_comparison.py. It runs under the Python that has Scout.

scout_side.py load RUNS.json DATABASE    convert the runs to Scout's own store (not timed)
scout_side.py scan DATABASE SCANS COUNT  one grep_scanner over them, in one process
"""

import asyncio
import json
import sys
from pathlib import Path

from inspect_scout import Scanner, Transcript, grep_scanner, scan, scanner, transcripts_db, transcripts_from


@scanner(messages=["assistant"])
def dollar_amounts() -> Scanner[Transcript]:
    return grep_scanner(r"\$[\d,]+", regex=True)


def as_message(logged: dict) -> object:
    from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageTool, ChatMessageUser
    from inspect_ai.tool import ToolCall

    text = logged.get("content") or ""
    if logged["role"] == "tool":
        return ChatMessageTool(content=text, tool_call_id=logged["tool_call_id"], function=logged.get("name"))
    if logged["role"] == "assistant":
        calls = [
            ToolCall(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
            for call in logged.get("tool_calls") or []
        ]
        return ChatMessageAssistant(content=text, tool_calls=calls or None)
    return (ChatMessageSystem if logged["role"] == "system" else ChatMessageUser)(content=text)


async def load(runs: str, database: str) -> None:
    transcripts = [
        Transcript(transcript_id=f"run-{number}", source_type="tau-bench", messages=list(map(as_message, run["traj"])))
        for number, run in enumerate(json.loads(Path(runs).read_text("utf-8")))
    ]
    async with transcripts_db(database) as store:
        await store.insert(transcripts)


def scan_all(database: str, scans: str, count: str) -> None:
    status = scan([dollar_amounts()], transcripts_from(database), scans=scans, max_processes=1, display="none")
    scanned = sum(summary.scans for summary in status.summary.scanners.values())
    if not status.complete or scanned != int(count):
        sys.exit(f"Scout scanned {scanned} of {count} transcripts")


if __name__ == "__main__":
    if sys.argv[1] == "load":
        asyncio.run(load(*sys.argv[2:]))
    else:
        scan_all(*sys.argv[2:])
