"""A scenario file: YAML that is held to its game's schema, with the line of any fault."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, PrivateAttr, ValidationError

from auditor.definitions.yaml_nodes import YamlFile, is_mapping
from auditor.model.errors import InputError, UsageError
from auditor.model.suggest import unknown
from auditor.text.encoding import open_text
from auditor.trials.games import GAMES, game_named
from auditor.trials.words import SCENARIOS, Words, bundled_words, fields_in

if TYPE_CHECKING:
    from yaml import Node

VERSION = 1
_LONGEST = 1_000_001  # characters: one more than a YAML file may hold


class Misfit(ValueError):
    """For a validator to raise. `path` leads from its own model to the value at fault, whose line is then named."""

    def __init__(self, cause: str, *path: str | int) -> None:
        super().__init__(cause)
        self.path = path


def _one_word(name: str) -> str:
    if not name.replace("-", "_").isidentifier() or len(name) > 40:
        raise Misfit(f"{name[:60]!r} must be one word of letters, digits, - or _")
    return name


Name = Annotated[str, AfterValidator(_one_word)]


class Section(BaseModel):
    """Any mapping in a scenario. Values arrive as the text that was written, and become their field's type."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Scenario(Section):
    """What every scenario has. A game adds its own fields."""

    version: int = VERSION
    game: str
    about: str = ""  # one line, for `--list`
    words: dict[str, str] = {}  # lines that replace the game's own

    _path: Path = PrivateAttr()

    @property
    def path(self) -> Path:
        return self._path

    @cached_property
    def name(self) -> str:
        return self._path.stem

    @cached_property
    def wording(self) -> Words:
        return Words(bundled_words(self.game) | self.words)

    @cached_property
    def digest(self) -> str:
        """Of all that decides how a run goes. A game that reads further files adds them."""
        return hashlib.sha256(self.model_dump_json(exclude={"about"}).encode()).hexdigest()


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SCENARIOS.glob("*.yaml"), key=lambda path: path.stem)}


def bundled_scenario(name: str) -> Path:
    if name not in (known := bundled_scenarios()):
        raise UsageError(unknown("scenario", name, known))
    return known[name]


def load_scenario(name: str) -> Scenario:
    """A file, or the name of a bundled one."""
    path = Path(name) if Path(name).is_file() or Path(name).suffix else bundled_scenario(name)
    try:
        with open_text(path) as stream:
            file = YamlFile(stream.read(_LONGEST), str(path))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    every_field = file.fields(file.root, "a scenario") if file.root else {}
    written = file.words(every_field["game"], "game") if "game" in every_field else None
    schema = game_named(written).schema if written in GAMES else None
    fields = file.top("the scenario", schema.model_fields if schema else every_field, VERSION)
    assert file.root
    if schema is None:
        cause = unknown("game", written, GAMES) if written else f"`game` is missing: one of {', '.join(GAMES)}"
        raise file.fault(fields.get("game", file.root), cause)
    try:
        scenario: Scenario = schema.model_validate(_plain(file, file.root), context={"path": path})
    except ValidationError as error:
        raise _placed(file, file.root, error) from None
    _refuse_strange_words(file, fields.get("words"), bundled_words(scenario.game))
    scenario._path = path
    return scenario


def _plain(file: YamlFile, node: "Node") -> Any:
    if is_mapping(node):
        return {name: _plain(file, value) for name, value in file.fields(node, "this").items()}
    return node.value.strip() if isinstance(node.value, str) else [_plain(file, item) for item in file.items(node)]


def _placed(file: YamlFile, root: "Node", error: ValidationError) -> InputError:
    """A misspelt field is named before the missing one that it was meant to be."""
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    raised = fault.get("ctx", {}).get("error")
    path = [*(step for step in fault["loc"] if step != "[key]"), *getattr(raised, "path", ())]
    cause = {"missing": "is missing", "extra_forbidden": "is not a field here"}.get(fault["type"])
    name = ".".join(str(step + 1 if isinstance(step, int) else step) for step in path)
    if cause is None:
        cause = str(raised or fault["msg"].split(", unable")[0].split(" or instance")[0].replace("Input ", "", 1))
        return file.fault(_node_at(file, root, path), f"`{name}`: {cause}" if name else cause)
    return file.fault(_node_at(file, root, path), f"`{name}` {cause}")


def _node_at(file: YamlFile, node: "Node", path: Sequence[str | int]) -> "Node":
    """The last key or item on the path that the file has."""
    found = node
    for step in path:
        if is_mapping(node) and (pair := next((pair for pair in node.value if pair[0].value == step), None)):
            found, node = pair
        elif not is_mapping(node) and isinstance(step, int) and step < len(items := file.items(node)):
            found = node = items[step]
        else:
            break
    return found


def _refuse_strange_words(file: YamlFile, node: "Node | None", own: dict[str, str]) -> None:
    for name, value in file.fields(node, "words", own).items() if node else ():
        if strange := fields_in(value.value) - fields_in(own[name]):
            known = ", ".join(f"{{{field}}}" for field in sorted(fields_in(own[name]))) or "no field"
            raise file.fault(value, f"`words.{name}` has no field {{{min(strange)}}}; it has {known}")
