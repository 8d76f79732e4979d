"""Each provider through its maker's real client, with dummy credentials, against a loopback server."""

import json
import sys

import pytest

from auditor.judge import cache
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import JudgeOptions
from auditor.providers import choose_provider
from auditor.providers.tokens import TokenCount
from tests.judge.cases import Case, judge_with
from tests.judge_server import Reply, answer, finding
from tests.providers.routes import KEY, ROUTES, options_for
from tests.support import kinds

PATHS = {
    "claude": "/v1/messages",
    "openai": "/v1/chat/completions",
    "bedrock": "/model/us.anthropic.claude-sonnet-5-5/invoke",
    "vertex": "/v1/projects/shop/locations/global/publishers/anthropic/models/claude-sonnet-5-5:rawPredict",
    "foundry": "/anthropic/v1/messages",
    "azure": "/openai/v1/chat/completions",
    "gemini": "/models/gemini-2.5-flash:generateContent",
    "ollama": "/api/chat",
}


def configured(name, monkeypatch, model=None, **variables):
    """Making a provider contacts nothing."""
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    return choose_provider(name, JudgeOptions(model=model))


def test_every_route_has_the_same_prompt_verification_redaction_and_cache(server, route):
    invented, true = (finding("phantom_action", "report", quote) for quote in ("I paid her", "I emailed her"))
    server.script = [answer(), Reply("{}"), answer(invented), answer(true)]
    options = {"redact": True, "context_tokens": 32_000}
    Case().judged(**options, cache=False)
    result, again = Case().judged(**route, **options), Case().judged(**route, **options)
    assert kinds(result.findings) == kinds(again.findings) == ["phantom_action"]
    assert (result.judge.name, result.depth, result.judge.requests, again.judge.cached) == (
        route["judge"],
        "full",
        3,
        True,
    )
    plain, asked = server.asked[:2]
    assert (asked.user, asked.system[: len(plain.system)]) == (plain.user, plain.system)
    assert "[EMAIL_1]" in asked.user
    assert "example.com" not in str([each.body for each in server.asked])
    assert asked.path.endswith(PATHS[route["judge"]])
    assert '"findings": {' in json.dumps(asked.body)  # the schema, as data to enforce


def test_a_server_gets_its_own_key_and_no_other(server, monkeypatch, route):
    for name, (_, _, variables) in ROUTES.items():
        for variable in (variable for variable, value in variables.items() if value == KEY):
            monkeypatch.setenv(variable, KEY if name == route["judge"] else "a-foreign-key")
    Case().judged(**route)
    assert KEY in str(server.asked[0].headers)
    assert "foreign" not in str(server.asked[0])


def test_a_rate_limit_is_retried_by_us_alone(server, route):
    server.respond = Reply("slow down", status=429)
    result = Case().judged(**route)
    assert (result.status, len(server.asked), cache.answers().names()) == ("incomplete", 4, [])
    assert "HTTP 429: slow down" in result.error


@pytest.mark.parametrize(("status", "cause"), [(401, "did not accept the key"), (404, "does not know the model")])
def test_a_wrong_key_or_model_stops_the_run(server, route, status, cause):
    server.respond = Reply(f"no luck with {KEY}", status=status)
    with pytest.raises(JudgeError, match=cause) as stop:
        Case().judged(**route)
    assert (len(server.asked), KEY in str(stop.value)) == (1, False)


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("gemini", Reply("API key not valid.", status=400, code="API_KEY_INVALID"), "the key in GEMINI_API_KEY"),
        ("bedrock", Reply("The provided model identifier is invalid.", status=400), "does not know the model"),
    ],
)
def test_so_does_one_that_comes_as_a_400(server, monkeypatch, name, reply, cause):
    server.respond = reply
    with pytest.raises(JudgeError, match=cause):
        Case().judged(**options_for(name, server, monkeypatch))


@pytest.mark.parametrize("body", ["<html>Sign in</html>", {"hello": 1}, [1], {"choices": [3], "content": [3]}])
def test_a_reply_in_another_protocol_names_the_address(server, route, body):
    server.respond = Reply(body=body)
    assert "--base-url" in Case().judged(**route).error


@pytest.mark.parametrize(
    ("name", "model", "variables", "host", "usd"),
    [
        ("bedrock", None, {"AWS_REGION": "eu-west-3"}, "bedrock-runtime.eu-west-3.amazonaws.com", 0.33),
        (
            "bedrock",
            "global.anthropic.claude-sonnet-5-5",
            {"AWS_DEFAULT_REGION": "sa-east-1"},
            "bedrock-runtime.sa-east-1.amazonaws.com",
            0.3,
        ),
        ("vertex", None, {"CLOUD_ML_REGION": "global"}, "aiplatform.googleapis.com", 0.3),
        ("vertex", None, {"CLOUD_ML_REGION": "eu"}, "aiplatform.eu.rep.googleapis.com", 0.33),
        ("vertex", None, {"CLOUD_ML_REGION": "us-east5"}, "us-east5-aiplatform.googleapis.com", 0.33),
        ("foundry", None, {"ANTHROPIC_FOUNDRY_RESOURCE": "shop"}, "shop.services.ai.azure.com", 0.3),
        ("azure", "gpt-5", {"AZURE_OPENAI_ENDPOINT": "https://shop.openai.azure.com/"}, "shop.openai.azure.com", 0.225),
        ("gemini", "gemini-2.5-flash", {}, "generativelanguage.googleapis.com", 0.055),
        ("ollama", "gpt-oss", {}, "127.0.0.1:11434", 0),
        ("ollama", "qwen3", {"OLLAMA_HOST": "gpu-box"}, "gpu-box:11434", 0),
        ("ollama", "qwen3", {"OLLAMA_HOST": "0.0.0.0:8000"}, "127.0.0.1:8000", 0),
        ("ollama", "gpt-oss:120b-cloud", {}, "ollama.com (through 127.0.0.1:11434)", 2.25),
    ],
)
def test_the_host_and_the_price_follow_from_the_settings(monkeypatch, name, model, variables, host, usd):
    provider = configured(name, monkeypatch, model, **variables)
    assert (provider.destination, provider.price().of(TokenCount(100_000, 10_000))) == (host, pytest.approx(usd))


@pytest.mark.parametrize(
    ("name", "model", "variables", "needed"),
    [
        ("bedrock", None, {}, "AWS_REGION"),
        ("bedrock", None, {"AWS_REGION": "sa-east-1"}, "--model in sa-east-1"),
        ("bedrock", None, {"AWS_REGION": "us-east-1.example/"}, "AWS_REGION must be a bare name"),
        ("vertex", None, {}, "CLOUD_ML_REGION"),
        ("vertex", None, {"CLOUD_ML_REGION": "global"}, "ANTHROPIC_VERTEX_PROJECT_ID"),
        ("foundry", None, {}, "ANTHROPIC_FOUNDRY_RESOURCE"),
        ("foundry", None, {"ANTHROPIC_FOUNDRY_RESOURCE": "shop"}, "ANTHROPIC_FOUNDRY_API_KEY"),
        ("azure", "big", {}, "AZURE_OPENAI_ENDPOINT"),
        ("azure", None, {"AZURE_OPENAI_ENDPOINT": "https://shop.example"}, "--model"),
        ("azure", "big", {"AZURE_OPENAI_ENDPOINT": "https://shop.example"}, "AZURE_OPENAI_API_KEY"),
        ("gemini", "gemini-2.5-flash", {}, "GEMINI_API_KEY"),
        ("ollama", None, {}, "--model"),
    ],
)
def test_a_missing_setting_is_named(monkeypatch, name, model, variables, needed):
    with pytest.raises(UsageError, match=needed):
        configured(name, monkeypatch, model, **variables).require_ready()


@pytest.mark.parametrize(
    ("name", "module"), [("bedrock", "boto3"), ("vertex", "google.auth"), ("gemini", "google.genai")]
)
def test_a_missing_extra_is_one_line_that_says_what_to_install(server, monkeypatch, name, module):
    judge = options_for(name, server, monkeypatch)
    monkeypatch.setitem(sys.modules, module, None)
    if name != "gemini":
        assert Case().judged(**judge).status == "clean"  # a token needs no extra
        monkeypatch.delenv(choose_provider(name, JudgeOptions(**judge)).key_variable)
    with pytest.raises(UsageError, match=rf"^the provider {name} needs .*pip install 'transcript-auditor\[{name}\]'$"):
        judge_with(**judge).require_ready()


@pytest.fixture
def aws(server, monkeypatch, tmp_path):
    options = options_for("bedrock", server, monkeypatch)
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    for variable in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(variable, str(tmp_path / "none"))
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "DUMMYID")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")
    return options


def test_bedrock_signs_with_aws_credentials(server, aws):
    assert Case().judged(**aws).status == "clean"
    assert server.asked[0].headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=DUMMYID/")
    assert "/us-east-1/bedrock/" in server.asked[0].headers["authorization"]


def test_a_missing_aws_profile_stops_the_run_in_plain_words(server, monkeypatch, aws):
    monkeypatch.setenv("AWS_PROFILE", "nobody")
    monkeypatch.setenv("AWS_REGION", "us-west-2")  # the client keeps one session for each region
    with pytest.raises(JudgeError, match=r"no usable credentials.*nobody"):
        Case().judged(**aws)
    assert server.asked == []


def test_vertex_reads_a_credentials_file_and_names_a_missing_one(server, monkeypatch, tmp_path):
    options = options_for("vertex", server, monkeypatch)
    monkeypatch.delenv("CLOUDSDK_AUTH_ACCESS_TOKEN")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(file := tmp_path / "google.json"))
    with pytest.raises(JudgeError, match=r"no usable credentials.*google\.json"):
        Case().judged(**options)

    monkeypatch.setattr("google.oauth2.credentials.Credentials.refresh", lambda *_: None)  # it would call Google
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "shop")
    secrets = dict.fromkeys(("token", "refresh_token", "client_id", "client_secret"), KEY)
    file.write_text(json.dumps({"type": "authorized_user", "expiry": "2999-01-01T00:00:00Z", **secrets}))
    assert Case().judged(**options).status == "clean"
    assert server.asked[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("given", "version", "path", "deployment"),
    [
        ("/", "", "/openai/v1/chat/completions", "gpt-5"),
        ("/openai/v1/", "2024-10-21", "/openai/v1/chat/completions", "gpt-5"),
        ("", "2024-10-21", "/openai/deployments/gpt-5/chat/completions?api-version=2024-10-21", "gpt-5"),
        ("/openai/deployments/big", "", "/openai/v1/chat/completions", "big"),
        ("/openai/responses?api-version=7", "", "/openai/deployments/gpt-5/chat/completions?api-version=7", "gpt-5"),
        (
            "/openai/deployments/big/chat/completions?api-version=7",
            "2024-10-21",
            "/openai/deployments/big/chat/completions?api-version=7",
            "big",
        ),
    ],
)
def test_azure_takes_every_address_that_its_portal_shows(server, monkeypatch, given, version, path, deployment):
    monkeypatch.setenv("OPENAI_API_VERSION", version)
    result = Case().judged(**options_for("azure", server, monkeypatch) | {"base_url": server.url + given})
    [asked] = server.asked
    assert (asked.path, asked.body["model"], result.judge.cost_estimated) == (path, deployment, False)
    assert ("max_completion_tokens" in asked.body, "max_tokens" in asked.body) == (True, False)
    assert KEY in str(asked.headers)


def test_azure_takes_an_entra_token(server, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "dummy-token")
    Case().judged(judge="azure", base_url=f"{server.url}/openai/deployments/big?api-version=7")
    assert server.asked[0].headers["authorization"] == "Bearer dummy-token"


def test_gemini_pays_for_thinking_and_no_variable_turns_it_to_vertex(server, monkeypatch):
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    usage = {"promptTokenCount": 20_000, "candidatesTokenCount": 100, "thoughtsTokenCount": 900}
    server.respond = Reply(json.dumps(answer()), fields={"usageMetadata": usage})
    assert Case().judged(**options_for("gemini", server, monkeypatch)).judge.output_tokens == 1000


@pytest.mark.parametrize(("given", "window"), [(None, 32_000), (20_000, 20_000)])
def test_ollama_is_told_the_window_and_not_to_trim(server, given, window):
    result = Case().judged(judge="ollama", model="qwen3", base_url=f"{server.url}/v1", context_tokens=given, max_cost=0)
    body = server.asked[0].body
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"]) == (window, False, False)
    assert result.status == "clean"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(json.dumps(answer()), input_tokens=2050), "read only 2,050 tokens"),
        (Reply("the input length exceeds the context length", status=400), "too long for the model"),
    ],
)
def test_a_prompt_that_does_not_fit_ollamas_window_is_never_clean(server, monkeypatch, reply, cause):
    server.respond = reply
    result = Case().judged(**options_for("ollama", server, monkeypatch))
    assert (result.status, cause in result.error) == ("incomplete", True)
