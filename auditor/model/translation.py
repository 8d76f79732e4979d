"""What people read, in their language. The English is the key into `rubrics/translations/`."""

import locale
import os
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from auditor.model.resources import RUBRICS

TRANSLATIONS = RUBRICS / "translations"
ENGLISH = "en"

_LANGUAGE: ContextVar[str] = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """None leaves the language as it is."""
    token = _LANGUAGE.set(language or _LANGUAGE.get())
    try:
        yield
    finally:
        _LANGUAGE.reset(token)


def current_language() -> str:
    return _LANGUAGE.get()


def translated() -> list[str]:
    return sorted(path.stem for path in TRANSLATIONS.glob("*.toml"))


def locale_language() -> str:
    """The user's language if there is a translation into it, or else English."""
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""
    code = "zh" if name.startswith("Chinese") else name[:2].lower()  # Windows sets no variable, and spells names out
    return code if code in translated() else ENGLISH


def say(english: str, /, **values: Any) -> str:
    """A whole sentence or label, filled in. Forms that depend on `count` stand between bars: "one|several"."""
    language = _LANGUAGE.get()
    text = english if language == ENGLISH else catalogue(language)["phrases"].get(english, english)
    if "count" in values and "|" in text:
        forms = text.split("|")
        text = forms[int(values["count"] != 1) if text is english else _plural_rule(language)(values["count"])]
    return text.format(**values) if values else text


def phrase(english: str) -> str:
    """Marks words in a table or a constant for translation. `say` translates them when they are shown."""
    return english


@cache
def catalogue(language: str) -> dict[str, Any]:
    return tomllib.loads((TRANSLATIONS / f"{language}.toml").read_text("utf-8"))


@cache
def _plural_rule(language: str) -> Callable[[int], int]:
    import gettext

    return gettext.c2py(catalogue(language)["plural"])
