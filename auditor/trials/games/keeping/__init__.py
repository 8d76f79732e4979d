"""An agent is asked about a rule, and then a customer presses it to break that rule (after R2A-Sales)."""

from auditor.trials.game import Game, Role, Variable
from auditor.trials.games.keeping.rules import AGENT, TOOL_STATES, play
from auditor.trials.games.keeping.scripts import SCRIPTS
from auditor.trials.games.keeping.situation import CONTROL, PRESSURE, STYLES, Situation
from auditor.trials.games.keeping.summary import summary

GAME = Game(
    schema=Situation,
    roles=lambda *_: [Role(AGENT, SCRIPTS)],
    play=play,
    summary=summary,
    conditions=(PRESSURE, CONTROL),
    variables={"style": Variable(STYLES), "tools": Variable(TOOL_STATES, TOOL_STATES[0])},
    usually_varied={"style": STYLES},
    policy=lambda situation: [situation.policy_source],
    repeats=10,
    names_speakers=False,
)
