"""Claude on Amazon Bedrock."""

from dataclasses import dataclass, replace
from typing import Self

from auditor.model.options import JudgeOptions
from auditor.providers.claude import DEFAULT_MODEL, ClaudeAnywhere, MessagesConnection
from auditor.providers.failures import NoAnswer
from auditor.providers.provider import Connection, Missing
from auditor.providers.web_api import host_part

# The profiles that keep a request within a region's own geography, by how the region's name starts.
_PROFILES = {"us-gov-": "us-gov", "us-": "us", "eu-": "eu"}


@dataclass(frozen=True, kw_only=True)
class Bedrock(ClaudeAnywhere):
    description = "Claude on Amazon Bedrock"
    how_to = "Set AWS_REGION, and AWS_BEARER_TOKEN_BEDROCK or, with the `bedrock` extra, your usual AWS credentials."
    url_variable = "ANTHROPIC_BEDROCK_BASE_URL"
    key_variables = ("AWS_BEARER_TOKEN_BEDROCK",)
    sellers = ("aws",)
    model_can_reroute = True  # `global.` sends a request to any region, and an ARN to any account

    region: str

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        region = host_part(name, "AWS_REGION", "AWS_DEFAULT_REGION")
        url = cls.chosen_url(options, f"https://bedrock-runtime.{region}.amazonaws.com")
        if not options.model:
            profile = next((profile for start, profile in _PROFILES.items() if region.startswith(start)), None)
            if profile is None:
                raise Missing(name, f"--model in {region}, such as global.anthropic.{DEFAULT_MODEL}")
            options = replace(options, model=f"{profile}.anthropic.{DEFAULT_MODEL}")
        return cls.at(url, name, options, region=region)

    def require_other_credentials(self) -> None:
        """Whether there are any shows only when a request is signed: looking may itself use the network."""
        self.require_extra("boto3", "bedrock")

    def connect(self) -> Connection:
        return BedrockConnection(self, "AsyncAnthropicBedrock", aws_region=self.region, api_key=self.key or None)


class BedrockConnection(MessagesConnection):
    def failure(self, error: Exception) -> NoAnswer | None:
        if isinstance(error, RuntimeError) or type(error).__module__.startswith("botocore."):
            return self.no_credentials(error)
        return super().failure(error)
