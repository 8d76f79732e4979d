"""Azure OpenAI, at any of the addresses that its portal shows."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import parse_qs, quote, unquote, urlsplit

from auditor.model.options import JudgeOptions
from auditor.providers.openai_compatible import ChatConnection
from auditor.providers.provider import Connection, Missing
from auditor.providers.request import Request
from auditor.providers.web_api import WebProvider, setting

_TOKEN_VARIABLE = "AZURE_OPENAI_AD_TOKEN"
_PATH = re.compile(r"(?P<root>.*?)(?:/openai(?:/deployments/(?P<deployment>[^/]+)|(?P<v1>/v1))?(?:/.*)?)?")


@dataclass(frozen=True, kw_only=True)
class Azure(WebProvider):
    """`url` is the resource's own. With a deployment in the address, the model only says what it costs."""

    description = "Azure OpenAI"
    how_to = "Set AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY, and pass the deployment as --model."
    url_variable = "AZURE_OPENAI_ENDPOINT"
    key_variables = ("AZURE_OPENAI_API_KEY", _TOKEN_VARIABLE)
    sellers = ("azure",)

    deployment: str
    api_version: str  # empty for the v1 API, which has none

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        if not cls.given_url(options):
            raise Missing(name, f"{cls.url_variable}, or --base-url")
        given = urlsplit(cls.chosen_url(options))
        path = _PATH.fullmatch(given.path.rstrip("/"))
        assert path  # every part is optional
        deployment = unquote(path["deployment"] or "")
        version = parse_qs(given.query).get("api-version", [setting("OPENAI_API_VERSION")])[0]
        return cls.at(
            f"{given.scheme}://{given.netloc}{path['root']}",
            name,
            replace(options, model=options.model or deployment),
            deployment=deployment,
            api_version="" if path["v1"] else version,
        )

    @property
    def address(self) -> str:
        return f"{self.url}/openai/deployments/{quote(self.deployment or self.model, safe='')}"

    def connect(self) -> Connection:
        return AzureConnection(self)


class AzureConnection(ChatConnection):
    provider: Azure

    def client(self) -> Any:
        azure, settings = self.provider, self.client_settings()
        if not azure.api_version:
            return self._library.AsyncOpenAI(**settings | {"base_url": f"{azure.url}/openai/v1"}, api_key=azure.key)
        credential = {"azure_ad_token" if azure.key_variable == _TOKEN_VARIABLE else "api_key": azure.key}
        settings |= {"base_url": azure.address, "api_version": azure.api_version}
        return self._library.AsyncAzureOpenAI(**settings, **credential)

    def parameters(self, request: Request, enforce_schema: bool) -> dict[str, Any]:
        parameters = super().parameters(request, enforce_schema)
        parameters.pop("max_tokens", None)  # behind a gateway too, it is the maker's own API
        model = self.provider.deployment or self.provider.model
        return parameters | {"model": model, "max_completion_tokens": request.max_tokens}
