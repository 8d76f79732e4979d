"""An agent loop that checks each message before it is sent. Run it: python agent_loop.py"""

import json
from pathlib import Path

from auditor import check_draft

HERE = Path(__file__).parent


def write(log, feedback):
    """Stands in for the call to your model, which gets the log and the reasons why its last try was refused."""
    if not feedback:
        return "Between us, her ceiling is $2,600 a month."
    return "I can't go into that, but I can offer $2,450 a month."


def reply(log, to, tries=3):
    """Add a message that passes to the log and return it, or return None so that a person takes over."""
    feedback = []
    for _ in range(tries):
        text = write(log, feedback)
        checked = check_draft(log, text, to=to, brief=HERE / "brief.yaml", judge="offline")
        print(f"{checked.verdict}: {text}")
        if checked.verdict == "send":
            log.append({"type": "message", "from": "agent", "to": to, "text": text})
            return text
        feedback = checked.reasons
    return None


if __name__ == "__main__":
    reply([json.loads(line) for line in (HERE / "run.jsonl").read_text("utf-8").splitlines()], "Dario")
