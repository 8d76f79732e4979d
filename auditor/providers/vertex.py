"""Claude on Google Cloud's Vertex AI."""

from dataclasses import dataclass, replace
from typing import Self

from auditor.model.options import JudgeOptions
from auditor.providers.claude import ClaudeAnywhere, MessagesConnection
from auditor.providers.failures import NoAnswer
from auditor.providers.prices import Price
from auditor.providers.provider import Connection, Missing
from auditor.providers.web_api import host_part, setting

_GLOBAL = "global"
_HOSTS = {_GLOBAL: "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
_REGIONAL_PREMIUM = 1.1  # the price list has only the global endpoint's prices


@dataclass(frozen=True, kw_only=True)
class Vertex(ClaudeAnywhere):
    description = "Claude on Google Vertex AI"
    how_to = (
        "Set CLOUD_ML_REGION and ANTHROPIC_VERTEX_PROJECT_ID, and CLOUDSDK_AUTH_ACCESS_TOKEN or, with the `vertex` "
        "extra, your usual Google credentials."
    )
    url_variable = "ANTHROPIC_VERTEX_BASE_URL"
    key_variables = ("CLOUDSDK_AUTH_ACCESS_TOKEN",)
    sellers = ("google",)

    region: str
    project: str

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        region = host_part(name, "CLOUD_ML_REGION")
        url = cls.chosen_url(options, f"https://{_HOSTS.get(region, f'{region}-aiplatform')}.googleapis.com/v1")
        project = setting("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT")
        return cls.at(url, name, options, region=region, project=project)

    def require_ready(self) -> None:
        if not self.project:
            raise Missing(self.name, "ANTHROPIC_VERTEX_PROJECT_ID")
        super().require_ready()

    def require_other_credentials(self) -> None:
        """Whether there are any shows only when a request is signed: looking may itself use the network."""
        self.require_extra("google.auth", "vertex")

    def price(self, *, batched: bool = False) -> Price:
        price = super().price()
        return price if self.region == _GLOBAL else replace(price, factor=_REGIONAL_PREMIUM)

    def connect(self) -> Connection:
        return VertexConnection(
            self, "AsyncAnthropicVertex", region=self.region, project_id=self.project, access_token=self.key or None
        )


class VertexConnection(MessagesConnection):
    def failure(self, error: Exception) -> NoAnswer | None:
        if isinstance(error, RuntimeError) or type(error).__module__.startswith("google.auth."):
            return self.no_credentials(error)
        return super().failure(error)
