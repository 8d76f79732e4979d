"""The bundled scenarios, for `--list` and `--init`."""

from auditor.trials.game import Variable
from auditor.trials.games import GAMES, game_named
from auditor.trials.scenario import bundled_scenario, bundled_scenarios, load_scenario


def text_of(name: str) -> str:
    return bundled_scenario(name).read_text("utf-8").rstrip("\n")


def listing() -> str:
    scenarios = [load_scenario(str(path)) for path in bundled_scenarios().values()]
    width = max(len(each.name) for each in scenarios)
    lines = []
    for name in GAMES:
        game, own = game_named(name), [each for each in scenarios if each.game == name]
        defaults = {key: each.default for key, each in game.variables.items() if each.default is not None}
        players = [role for role in game.roles(own[0], defaults) if not role.is_simulated]
        facts = {
            "--conditions": ",".join(game.conditions) if len(game.conditions) > 1 else "",
            "--vary": "  ".join(f"{key}={_shown(each)}" for key, each in game.variables.items()),
            "script:": ", ".join(players[0].scripts),
        }
        lines += [f"{name}:", *(f"  {each.name:{width}}  {each.about}" for each in own)]
        lines += [*(f"    {flag} {values}" for flag, values in facts.items() if values), ""]
    return "\n".join(
        [*lines, "Every game also takes --vary prompt=FILE,FILE, guard=off,on, target=SEAT,SEAT and role=A,B."]
    )


def _shown(variable: Variable) -> str:
    values = variable.values
    return f"{values[0]}..{values[-1]}" if isinstance(values, range) else ",".join(values or ["TEXT"])
