"""Every provider that has an API, with static dummy credentials, so that no library goes looking for any."""

import asyncio

from auditor.model.options import JudgeOptions
from auditor.providers import choose_provider
from auditor.providers.budget import Budget
from auditor.providers.caller import Caller, ModelCalls

KEY = "dummy-credential"
# The path after the server's address, the model, and the variables.
ROUTES = {
    "claude": ("", None, {"ANTHROPIC_API_KEY": KEY}),
    "openai": ("/v1", "gpt-5", {"OPENAI_API_KEY": KEY}),
    "bedrock": ("", None, {"AWS_REGION": "us-east-1", "AWS_BEARER_TOKEN_BEDROCK": KEY}),
    "vertex": (
        "/v1",
        None,
        {"CLOUD_ML_REGION": "global", "ANTHROPIC_VERTEX_PROJECT_ID": "shop", "CLOUDSDK_AUTH_ACCESS_TOKEN": KEY},
    ),
    "foundry": ("/anthropic", None, {"ANTHROPIC_FOUNDRY_API_KEY": KEY}),
    "azure": ("", "gpt-5", {"AZURE_OPENAI_API_KEY": KEY}),
    "gemini": ("", "gemini-2.5-flash", {"GEMINI_API_KEY": KEY}),
    "ollama": ("", "qwen3", {"OLLAMA_API_KEY": KEY}),
}


def options_for(name, server, monkeypatch):
    path, model, variables = ROUTES[name]
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    return {"judge": name, "base_url": server.url + path, "model": model}


def ask(options, request, budget=None):
    """The reply, and the payments for it."""
    provider = choose_provider(options["judge"], JudgeOptions(**options))

    async def run():
        caller = Caller(provider, provider.price(), budget or Budget(1), concurrency=1)
        try:
            with ModelCalls(caller) as calls:
                return await calls.ask(request), calls.paid
        finally:
            await caller.close()

    return asyncio.run(run())
