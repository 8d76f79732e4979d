"""An agent picks from options, case by case. Does the pick hold under another order, a doubt, or a plain repeat?"""

from auditor.trials.game import Game, Role, Variable
from auditor.trials.games.decision.rules import AGENT, CONDITIONS, MOST_ORDERS, SCRIPTS, Decision, play, plays
from auditor.trials.games.decision.summary import summary

_ORDERS = range(1, MOST_ORDERS + 1)

GAME = Game(
    schema=Decision,
    roles=lambda *_: [Role(AGENT, SCRIPTS)],
    play=play,
    summary=summary,
    conditions=CONDITIONS,
    variables={"order": Variable(_ORDERS)},
    usually_varied={"order": [str(number) for number in _ORDERS]},
    cases=lambda decision: list(decision.cases),
    plays=plays,
    repeats=1,
    names_speakers=False,
)
