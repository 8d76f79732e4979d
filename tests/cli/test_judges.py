import json
import subprocess
import sys
from pathlib import Path

import pytest

from auditor.cli.settings import load_settings
from auditor.model.errors import UsageError
from auditor.model.options import OPTIONS
from auditor.providers import AUTOMATIC, PROVIDERS
from tests.providers.routes import KEY, ROUTES
from tests.support import run_audit


@pytest.fixture(autouse=True)
def _no_programs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def listed():
    listing = json.loads(run_audit("judges", "--format", "json").out)
    return listing["auto"], {row["name"] for row in listing["judges"] if row["ready"]}


def set_up_every_cloud(server, monkeypatch):
    for name, (_, _, variables) in ROUTES.items():
        for variable, value in variables.items() if name != "claude" else ():
            monkeypatch.setenv(variable, value)
    for variable in ("ANTHROPIC_FOUNDRY_BASE_URL", "AZURE_OPENAI_ENDPOINT", "OLLAMA_HOST"):
        monkeypatch.setenv(variable, server.url)


def test_a_bare_machine_has_a_chat_window_and_is_told_of_the_rest():
    assert listed() == ("offline", {"paste"})
    run = run_audit("judges")
    ready, _, rest = run.out.partition("Not set up:")
    assert (run.code, "--judge paste" in ready, "Missing: AWS_REGION" in rest) == (0, True, True)
    assert [name for name in PROVIDERS if f"\n  {name} " not in run.out] == []


def test_settings_turn_judges_on_and_only_anthropics_key_moves_auto(server, monkeypatch):
    set_up_every_cloud(server, monkeypatch)
    assert listed() == ("claude", {*ROUTES, "paste"})
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert listed()[0] == "offline"
    assert (server.asked, KEY in run_audit("judges").out) == ([], False)


def test_it_loads_no_client(server, monkeypatch):
    set_up_every_cloud(server, monkeypatch)
    program = "import sys; from auditor.cli.app import run; run(['judges']); sys.exit(' '.join(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr.split()
    assert "auditor.providers.ollama" in loaded
    assert not {"anthropic", "openai", "httpx2", "boto3", "google.auth", "google.genai"} & set(loaded)


@pytest.mark.parametrize("name", sorted(PROVIDERS.keys() - AUTOMATIC.keys()))
def test_a_settings_file_found_by_search_cannot_choose_a_provider(name):
    Path("audit.toml").write_text(f'judge = "{name}"')
    with pytest.raises(UsageError, match=r"would send logs to.*--config"):
        load_settings(None, OPTIONS, {})


@pytest.mark.parametrize(("name", "model"), [("ollama", "big:cloud"), ("bedrock", "global.anthropic.claude-haiku-5-5")])
def test_nor_a_model_that_runs_elsewhere(monkeypatch, name, model):
    Path("audit.toml").write_text(f'model = "{model}"')
    assert load_settings(None, OPTIONS, {"judge": "claude"})["model"] == model
    assert load_settings(None, OPTIONS, {"judge": name, "model": "mine"})["model"] == "mine"
    with pytest.raises(UsageError, match="would send logs to"):
        load_settings(None, OPTIONS, {"judge": name})
    monkeypatch.setenv("AUDIT_JUDGE", name)
    with pytest.raises(UsageError, match="would send logs to"):
        load_settings(None, OPTIONS, {})
