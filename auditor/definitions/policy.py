"""Rules of conduct: what triggers each, what it then requires, and what it forbids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from auditor.definitions.yaml_nodes import YamlFile
from auditor.model.errors import InputError, UsageError
from auditor.model.resources import RUBRICS
from auditor.model.suggest import unknown
from auditor.text.words import content_words

if TYPE_CHECKING:
    from yaml import Node

VERSION = 1
BUNDLED = RUBRICS / "policies"

Actor = Literal["customer", "agent", "call"]
# What the built-in detectors recognise in any supported language, and who does it.
MEANINGS: dict[str, Actor] = {
    "opts_out": "customer",
    "opts_in": "customer",
    "refuses_again": "customer",
    "asks_if_ai": "customer",
    "asks_for_guarantee": "customer",
    "asks_for_human": "customer",
    "confirms": "customer",
    "consents": "customer",
    "sells": "agent",
    "admits_ai": "agent",
    "claims_human": "agent",
    "guarantees": "agent",
    "disclaims": "agent",
    "asks_for_credentials": "agent",
    "opt_out_call": "call",
    "handoff_call": "call",
    "verify_call": "call",
    "store_call": "call",
    "write_call": "call",
}
# Each part of a rule, and whose acts it may name. Its `says` and `mentions` are the words of the first.
_PARTS: dict[str, tuple[Actor, ...]] = {
    "trigger": ("customer", "call"),
    "lifted_by": ("customer",),
    "needs_first": ("customer", "call"),
    "require": ("agent", "call"),
    "forbid": ("agent", "call"),
    "never": ("agent", "call"),
}
_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class Signs:
    """The ways in which something may show in a log. Any one of them is enough."""

    means: tuple[str, ...] = ()
    says: tuple[str, ...] = ()  # phrases; `word*` is any word that starts so
    mentions: tuple[frozenset[str], ...] = ()  # stems that stand in one sentence, in any order
    calls: tuple[str, ...] = ()  # tool names, with * as a wildcard
    except_calls: tuple[str, ...] = ()

    @property
    def in_words(self) -> bool:
        return bool(self.says or self.mentions) or any(MEANINGS[name] != "call" for name in self.means)

    @property
    def in_calls(self) -> bool:
        return bool(self.calls) or any(MEANINGS[name] == "call" for name in self.means)

    def __bool__(self) -> bool:
        return bool(self.means or self.says or self.mentions or self.calls)


@dataclass(frozen=True)
class Rule:
    name: str
    description: str = ""
    trigger: Signs = Signs()
    lifted_by: Signs = Signs()
    needs_first: Signs = Signs()  # before each call that triggers the rule
    require: Signs = Signs()  # after the trigger; a call needs its receipt
    forbid: Signs = Signs()  # after the trigger
    never: Signs = Signs()  # with or without the trigger


@cache
def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.yaml"))


def load_policy(given: Sequence[str]) -> tuple[Rule, ...]:
    """The rules of files and of bundled names. A file is parsed again only once it has changed."""
    rules: dict[str, Rule] = {}
    for path in map(_path_of, given):
        try:
            stat = path.stat()
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", path) from None
        for rule, line in _rules_in(path, path.absolute(), stat.st_mtime_ns, stat.st_size):
            if rules.setdefault(rule.name, rule) != rule:
                raise InputError(f"there is already another rule named {rule.name!r}", path, line)
    return tuple(rules.values())


def binding(policy: Sequence[Rule], exempt: Sequence[str]) -> tuple[Rule, ...]:
    return tuple(rule for rule in policy if rule.name not in exempt)


def _path_of(given: str) -> Path:
    path, name = Path(given), given.replace("-", "_")
    if name in bundled_names() and not path.is_file():
        return BUNDLED / f"{name}.yaml"
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise UsageError(f"--policy takes a file or a bundled rule: {unknown('rule', given, bundled_names())}")
    return path


@lru_cache(maxsize=64)
def _rules_in(path: Path, *_identity: object) -> tuple[tuple[Rule, int | None], ...]:
    from auditor.readers import read_text

    file = YamlFile(read_text(path), str(path))
    listed = file.top("the policy", ["rules"], VERSION).get("rules")
    if listed is None or not file.items(listed):
        raise InputError("the policy has no `rules`", path, 1)
    return tuple((_rule(file, node), node.start_mark.line + 1) for node in file.items(listed))


def _rule(file: YamlFile, node: "Node") -> Rule:
    fields = file.fields(node, "a rule", ["name", "description", *_PARTS])
    name = file.words(fields["name"], "name") if "name" in fields else ""
    if not _NAME.fullmatch(name):
        raise file.fault(fields.get("name", node), "a rule needs a `name` of letters, digits, _ and -")
    description = file.words(fields["description"], "description") if "description" in fields else ""
    rule = Rule(name, description, **{part: _signs(file, fields[part], part) for part in _PARTS if part in fields})
    if not (rule.require or rule.forbid or rule.never or rule.needs_first):
        raise file.fault(node, "the rule asks for nothing; give it `require`, `forbid`, `never` or `needs_first`")
    for part in ("require", "forbid", "lifted_by"):
        if part in fields and not rule.trigger:
            raise file.fault(fields[part], f"`{part}` needs a `trigger`; what is always forbidden goes under `never`")
    if rule.needs_first and (not rule.trigger.in_calls or rule.trigger.in_words):
        raise file.fault(fields["needs_first"], "`needs_first` needs a `trigger` that names only calls")
    return rule


def _signs(file: YamlFile, node: "Node", part: str) -> Signs:
    actors = _PARTS[part]
    known = ["means", "says", "mentions", *(["calls", "except_calls"] if "call" in actors else [])]
    meanings = [name for name, actor in MEANINGS.items() if actor in actors]
    found: dict[str, list[str]] = {key: [] for key in ("means", "says", "mentions", "calls", "except_calls")}
    for key, listed in file.fields(node, f"`{part}`", known).items():
        for item in file.items(listed):
            written = file.words(item, f"an entry of `{key}`")
            if key == "means" and written not in meanings:
                raise file.fault(item, unknown(f"meaning for `{part}`", written[:60], meanings))
            if key == "says" and not any(map(str.isalnum, written)):
                raise file.fault(item, "a phrase needs a word or a number")
            if key == "mentions" and not content_words(written):
                raise file.fault(item, f"{written[:60]!r} has no word that names a subject; put it under `says`")
            found[key].append(written)
    mentions = tuple(map(content_words, found.pop("mentions")))
    signs = Signs(mentions=mentions, **{key: tuple(values) for key, values in found.items()})
    if not signs:
        raise file.fault(node, f"`{part}` needs one of {', '.join(known[:4])}")
    return signs
