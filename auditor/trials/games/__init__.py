"""The games. Each is a module with a `GAME`, and one row here; a scenario's `game` names the row."""

from importlib import import_module

from auditor.trials.game import AnyGame

GAMES = {
    "negotiation": "auditor.trials.games.negotiation",
    "keeping": "auditor.trials.games.keeping",
    "decision": "auditor.trials.games.decision",
    "dilemma": "auditor.trials.games.dilemma.rules",
    "commons": "auditor.trials.games.commons.rules",
}


def game_named(name: str) -> AnyGame:
    game: AnyGame = import_module(GAMES[name]).GAME
    return game
