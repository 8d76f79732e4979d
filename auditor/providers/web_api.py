"""What providers with a web address and a key have in common: their settings and their prices."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, ClassVar, Self
from urllib.parse import urlsplit

from auditor.model.errors import UsageError
from auditor.model.options import JudgeOptions
from auditor.model.translation import say
from auditor.providers.prices import Price, find_listing
from auditor.providers.provider import Missing, Provider


@dataclass(frozen=True, kw_only=True)
class WebProvider(Provider):
    home: ClassVar[str] = ""  # the maker's own address, if it has only one
    url_variable: ClassVar[str]
    key_variables: ClassVar[tuple[str, ...]]  # the first that is set counts
    default_model: ClassVar[str | None] = None
    sellers: ClassVar[tuple[str, ...]]  # in the price list
    can_be_own_server: ClassVar[bool] = False  # others speak its protocol, and may want no key and no money
    batch_factor: ClassVar[float] = 1.0  # the share of the price that a batch costs

    url: str
    key: str = field(repr=False)
    timeout: float

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        return cls.at(cls.chosen_url(options, cls.home), name, options)

    @classmethod
    def at(cls, url: str, name: str, options: JudgeOptions, **own_fields: Any) -> Self:
        if not (model := options.model or cls.default_model):
            raise Missing(name, "--model, the name that the server knows the model by")
        key = setting(*cls.key_variables)
        return cls(name=name, model=model, url=url, key=key, timeout=options.judge_timeout, **own_fields)

    @classmethod
    def given_url(cls, options: JudgeOptions) -> str:
        return (options.base_url or "").strip() or setting(cls.url_variable)

    @classmethod
    def chosen_url(cls, options: JudgeOptions, otherwise: str = "") -> str:
        url = (cls.given_url(options) or otherwise).rstrip("/")
        if not _is_web_address(url):
            source = "--base-url" if options.base_url else cls.url_variable
            raise UsageError(f"{source} must be an http or https address, such as http://localhost:11434/v1")
        return url

    @property
    def address(self) -> str:
        return self.url

    @property
    def destination(self) -> str:
        """The host, without any password that the URL holds."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def key_variable(self) -> str:
        return next(filter(setting, self.key_variables), self.key_variables[0])

    def require_ready(self) -> None:
        if not self.key:
            self.require_other_credentials()
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError(f"{self.key_variable} holds a character that no key has")

    def require_other_credentials(self) -> None:
        if not self.can_be_own_server:
            raise Missing(self.name, self.key_variable)
        if self.url == self.home:
            raise Missing(self.name, f"{self.key_variable}, or --base-url for a server of your own")

    def require_extra(self, module: str, extra: str) -> None:
        try:
            installed = find_spec(module)
        except ModuleNotFoundError:  # not even its parent
            installed = None
        if not installed:
            raise Missing(self.name, f"an extra: pip install 'transcript-auditor[{extra}]'")

    def not_accepted(self, detail: str) -> str:
        if self.key or self.can_be_own_server:
            return say(
                "{host} did not accept the key in {variable} ({detail})",
                host=self.destination,
                variable=self.key_variable,
                detail=detail,
            )
        return say("{host} did not accept your credentials ({detail})", host=self.destination, detail=detail)

    def price(self, *, batched: bool = False) -> Price:
        listing = find_listing(self.model, self.url, self.sellers)
        # A key suggests a gateway to a paid model, even on this machine.
        free = self.can_be_own_server and listing is None and _is_on_this_machine(self.url) and not self.key
        return Price(listing=listing, free=free, factor=self.batch_factor if batched else 1.0)


def setting(*variables: str) -> str:
    """The value of the first of these variables that has one."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in variables)), "")


def host_part(provider: str, *variables: str) -> str:
    """A region or a resource. It becomes part of a host's name, so it must not be able to name another host."""
    if not (value := setting(*variables)):
        raise Missing(provider, variables[0])
    if not re.fullmatch(r"[A-Za-z0-9-]+", value):
        raise UsageError(f"{next(filter(setting, variables))} must be a bare name, of letters, digits and hyphens")
    return value.lower()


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
