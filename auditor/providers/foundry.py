"""Claude on Microsoft Foundry. The model is the name of a deployment, which by default is the model's own."""

from typing import Self

from auditor.model.options import JudgeOptions
from auditor.providers.claude import ClaudeAnywhere, MessagesConnection
from auditor.providers.provider import Connection
from auditor.providers.web_api import host_part


class Foundry(ClaudeAnywhere):
    description = "Claude on Microsoft Foundry"
    how_to = "Set ANTHROPIC_FOUNDRY_RESOURCE and ANTHROPIC_FOUNDRY_API_KEY."
    url_variable = "ANTHROPIC_FOUNDRY_BASE_URL"
    key_variables = ("ANTHROPIC_FOUNDRY_API_KEY",)
    sellers = ("azure",)

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        if cls.given_url(options):  # the portal shows it with the route, which the client adds
            url = cls.chosen_url(options).removesuffix("/messages").removesuffix("/v1")
        else:
            url = f"https://{host_part(name, 'ANTHROPIC_FOUNDRY_RESOURCE')}.services.ai.azure.com/anthropic"
        return cls.at(url, name, options)

    def connect(self) -> Connection:
        return MessagesConnection(self, "AsyncAnthropicFoundry", api_key=self.key)
