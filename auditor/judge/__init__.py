"""The language-model judge. It proposes and code verifies. Nothing heavy loads until a judge is chosen.

`reviewer.py` takes sessions to results, and `protocol.py` takes one question to a verified answer.
"""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from auditor.judge.estimate import Estimate
from auditor.model.errors import UsageError
from auditor.model.options import JudgeName, JudgeOptions
from auditor.model.suggest import unknown
from auditor.providers import automatic_provider, choose_provider

if TYPE_CHECKING:
    from auditor.judge.reviewer import Reviewer
    from auditor.providers.budget import Budget

__all__ = ["Estimate", "Reviewer", "choose_judge", "chosen_name"]


def choose_judge(
    options: JudgeOptions, rubrics: Path | None = None, policy: Sequence[str] = (), budget: "Budget | None" = None
) -> "Reviewer | None":
    """The judge that the options and the environment ask for; None is offline. A key is needed only to send."""
    name = chosen_name(options.judge)
    if name == "offline":
        return None
    from auditor.definitions.policy import load_policy
    from auditor.definitions.rubrics import load_rubrics
    from auditor.judge.reviewer import Reviewer

    return Reviewer(
        choose_provider(name, options), options, load_rubrics(rubrics), budget=budget, policy=load_policy(policy)
    )


def chosen_name(name: str) -> str:
    source = "--judge"
    if name == "auto":
        name, source = os.environ.get("AUDIT_JUDGE", "").strip().lower() or "auto", "AUDIT_JUDGE"
    if name not in get_args(JudgeName):
        raise UsageError(f"{source}: {unknown('judge', name, get_args(JudgeName))}")
    if name == "auto":
        return automatic_provider() or "offline"
    return name


def __getattr__(name: str) -> Any:
    if name == "Reviewer":
        return import_module("auditor.judge.reviewer").Reviewer
    raise AttributeError(f"module 'auditor.judge' has no attribute {name!r}")
