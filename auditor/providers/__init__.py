"""The ways to reach a model. A provider is one file and one row of `PROVIDERS`; `caller.py` is how it is used."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from auditor.model.options import JudgeOptions

if TYPE_CHECKING:
    from auditor.providers.provider import Provider

# Each loads when it is chosen. `JudgeName` in `model/options.py` offers the same names to users.
PROVIDERS = {
    "claude": "auditor.providers.claude:Claude",
    "openai": "auditor.providers.openai_compatible:OpenAICompatible",
    "bedrock": "auditor.providers.bedrock:Bedrock",
    "vertex": "auditor.providers.vertex:Vertex",
    "foundry": "auditor.providers.foundry:Foundry",
    "azure": "auditor.providers.azure:Azure",
    "gemini": "auditor.providers.gemini:Gemini",
    "ollama": "auditor.providers.ollama:Ollama",
    "paste": "auditor.providers.paste:Paste",
    "command": "auditor.providers.command:Command",
}

# What `--judge auto` may choose, and the variable that makes it do so.
AUTOMATIC = {"claude": "ANTHROPIC_API_KEY"}


def provider_type(name: str) -> "type[Provider]":
    module, _, class_name = PROVIDERS[name].partition(":")
    found: type[Provider] = getattr(import_module(module), class_name)
    return found


def choose_provider(name: str, options: JudgeOptions) -> "Provider":
    return provider_type(name).configured(name, options)


def automatic_provider() -> str | None:
    return next((name for name, variable in AUTOMATIC.items() if os.environ.get(variable, "").strip()), None)
