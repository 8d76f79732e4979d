"""Any program that takes a request on standard input and prints a model's reply."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from auditor.model.options import JudgeOptions
from auditor.model.translation import phrase
from auditor.providers.one_text import one_text
from auditor.providers.prices import Price
from auditor.providers.program import command_words, run_program
from auditor.providers.provider import UNKNOWN_MODEL, Connection, Meter, Missing, Provider
from auditor.providers.request import ModelReply, Request
from auditor.providers.tokens import TokenCount, count_tokens
from auditor.providers.wrapped import Unusable, extract_answer


@dataclass(frozen=True, kw_only=True)
class Command(Provider):
    description = "a program of your choice"
    how_to = 'Pass --judge command --judge-command "PROGRAM ARGS", such as a model\'s own command-line client.'
    usual_window = 64_000
    caveat = phrase(
        "An unknown model answered, through a program. Its quotes were verified, but not how well it reads."
    )

    words: tuple[str, ...]
    timeout: float

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        if not options.judge_command:
            raise Missing(name, '--judge-command "PROGRAM ARGS"')
        words = command_words(options.judge_command, "--judge-command")
        return cls(name=name, model=UNKNOWN_MODEL, words=words, timeout=options.judge_timeout)

    @property
    def address(self) -> str:
        return shlex.join(self.words)

    @property
    def destination(self) -> str:
        return Path(self.words[0]).name  # its arguments may hold a key

    def require_ready(self) -> None:
        """The program was found when it was named."""

    def price(self, *, batched: bool = False) -> Price:
        return Price(free=True)

    def connect(self) -> Connection:
        return CommandConnection(self)


@dataclass(frozen=True)
class CommandConnection:
    command: Command

    async def ask(self, request: Request, meter: Meter) -> ModelReply:
        reply = await self._run(request, meter)
        if request.schema is None:
            return reply
        try:
            return replace(reply, parsed=extract_answer(reply.text, request.schema))
        except Unusable as fault:
            reply = await self._run(
                request.followed_by(reply.text, f"{fault.advice} Give the whole answer again."), meter
            )
        return replace(reply, parsed=extract_answer(reply.text, request.schema))

    async def close(self) -> None:
        """Nothing stays open."""

    async def _run(self, request: Request, meter: Meter) -> ModelReply:
        async def send(_max_tokens: int) -> ModelReply:
            text = await run_program(self.command.words, one_text(request), self.command.timeout)
            return ModelReply(text=text, tokens=TokenCount(request.input_tokens, count_tokens(text)))

        return await meter(send)
