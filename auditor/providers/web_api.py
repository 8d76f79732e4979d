"""What providers with a web address and a key have in common: their settings, and the meaning of an HTTP error."""

import ipaddress
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any, ClassVar
from urllib.parse import urlsplit

from auditor.model.errors import UsageError
from auditor.model.options import JudgeOptions
from auditor.providers.failures import Fatal, NoAnswer, TooLong, Transient
from auditor.providers.prices import Price, find_listing
from auditor.providers.provider import Provider

_SPEND_CAP = re.compile(r"spend.limit|insufficient_quota|credit balance|usage limits|billing", re.IGNORECASE)
_TOO_LONG = re.compile(r"too long|context.(?:length|size|window)|too many tokens", re.IGNORECASE)
_LONGEST_DETAIL = 200


@dataclass(frozen=True, kw_only=True)
class WebProvider(Provider):
    home: ClassVar[str]  # the maker's own address
    url_variable: ClassVar[str]
    key_variable: ClassVar[str]
    sellers: ClassVar[tuple[str, ...]] = ("anthropic", "openai")  # in the price list; a gateway may lead to either
    batch_factor: ClassVar[float] = 1.0  # the share of the price that a batch costs

    url: str
    key: str = field(repr=False)

    @classmethod
    def chosen_url(cls, options: JudgeOptions) -> str:
        url = (options.base_url or os.environ.get(cls.url_variable) or cls.home).strip().rstrip("/")
        if not _is_web_address(url):
            source = "--base-url" if options.base_url else cls.url_variable
            raise UsageError(f"{source} must be an http or https address, such as http://localhost:11434/v1")
        return url

    @classmethod
    def chosen_key(cls) -> str:
        return os.environ.get(cls.key_variable, "").strip()

    @property
    def address(self) -> str:
        return self.url

    @property
    def destination(self) -> str:
        """The host, without any password that the URL holds."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def require_ready(self) -> None:
        """A server of the user's own may need no key."""
        if not self.key and self.url == self.home:
            raise UsageError(f"--judge {self.name} needs {self.key_variable}, or --base-url for a server of your own")
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError(f"{self.key_variable} holds a character that no key has")

    def price(self, *, batched: bool = False) -> Price:
        listing = find_listing(self.model, self.url, self.sellers)
        # A key suggests a gateway to a paid model, even on this machine.
        free = listing is None and _is_on_this_machine(self.url) and not self.key
        return Price(listing=listing, free=free, factor=self.batch_factor if batched else 1.0)

    def failure(self, status: int, body: Any, headers: Mapping[str, str]) -> NoAnswer:
        host, detail = self.destination, f"HTTP {status}: {_detail(body, self.key)}"
        if status == 402 or (status in (400, 403, 429) and _SPEND_CAP.search(str(body))):
            return Fatal(f"the account at {host} has reached its spend cap ({detail})")
        if status in (401, 403):
            return Fatal(f"{host} did not accept the key in {self.key_variable} ({detail})")
        if status == 404:
            return Fatal(f"{host} does not know the model {self.model}; check --model and --base-url ({detail})")
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(str(body))):
            return TooLong(f"the prompt is too long for the model; set --context-tokens ({detail})")
        cause = f"the judge's server failed ({detail})"
        if status in (408, 409, 429) or status >= 500:
            return Transient(cause, wait=_retry_after(headers), everyone=status in (429, 529))
        return NoAnswer(cause)


def _is_on_this_machine(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _detail(body: Any, key: str) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    text = " ".join(str(body).split())
    return (text.replace(key, "[key]") if len(key) > 7 else text)[:_LONGEST_DETAIL]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * scale)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
