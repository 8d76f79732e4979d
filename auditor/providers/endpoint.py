"""Which model is asked, at which address, with which key."""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from auditor.model.errors import UsageError
from auditor.model.options import JudgeOptions

DEFAULT_MODEL = "claude-sonnet-5-5"  # the newest Sonnet with a known price
SECOND_MODEL = "claude-haiku-5-5"  # what `audit stability` compares it with

_PROVIDERS = {
    "claude": ("ANTHROPIC", "https://api.anthropic.com"),
    "openai": ("OPENAI", "https://api.openai.com/v1"),
}


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    name: str  # the protocol: "claude" or "openai"
    model: str
    url: str
    key: str = field(repr=False)

    @property
    def key_variable(self) -> str:
        return f"{_PROVIDERS[self.name][0]}_API_KEY"

    @property
    def host(self) -> str:
        """The address without any password that the URL holds."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def on_this_machine(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    def require_key(self) -> None:
        """A server of the user's own may need none."""
        if not self.key and self.url == _PROVIDERS[self.name][1]:
            raise UsageError(f"--judge {self.name} needs {self.key_variable}, or --base-url for a server of your own")
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError(f"{self.key_variable} holds a character that no key has")


def choose_endpoint(name: str, options: JudgeOptions) -> Endpoint:
    prefix, home = _PROVIDERS[name]
    if name == "openai" and not options.model:
        raise UsageError("--judge openai needs --model, the name that the server knows the model by")
    url = (options.base_url or os.environ.get(f"{prefix}_BASE_URL") or home).strip().rstrip("/")
    if not _is_web_address(url):
        source = "--base-url" if options.base_url else f"{prefix}_BASE_URL"
        raise UsageError(f"{source} must be an http or https address, such as http://localhost:11434/v1")
    key = os.environ.get(f"{prefix}_API_KEY", "").strip()
    url = url.removesuffix("/v1") if name == "claude" else url  # that client adds it
    return Endpoint(name=name, model=options.model or DEFAULT_MODEL, url=url, key=key)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
