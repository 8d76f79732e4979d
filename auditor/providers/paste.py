"""Any chat window. The request is a file that a person carries there, and the reply is a file that they bring back."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from auditor.model.errors import InputError
from auditor.model.options import JudgeOptions
from auditor.model.translation import phrase, say
from auditor.providers.failures import Fatal, NoAnswer
from auditor.providers.one_text import one_text
from auditor.providers.prices import Price
from auditor.providers.provider import UNKNOWN_MODEL, Connection, Meter, Provider
from auditor.providers.request import ModelReply, Request
from auditor.providers.tokens import TokenCount, count_tokens
from auditor.providers.wrapped import CutOff, NotThere, Unusable, answers_in, in_shape
from auditor.store.exchange import DEFAULT_EXCHANGE, KEY_LENGTH, Exchange

FORMAT_VERSION = 1

_OPENING = (
    f"<!-- transcript-auditor request, version {FORMAT_VERSION} -->\n"
    "Please carry out the audit below now. This message, or file, holds all that you need. Its last line reads "
    '"End of request" and a code. If you cannot see all of it, down to that line, say so and give no answer.\n\n'
)
# The code stands only at the end, so that a request which a chat window cut short gets no usable answer.
_CODE = 'Add one field to the schema, and put it first: "request": "{key}".'
_END = "End of request {key}"


class Waiting(NoAnswer):
    """The next move is a person's. `problem` is what was wrong with their last reply, if they brought one."""

    def __init__(self, exchange: Exchange, key: str, problem: str = "", *, same_chat: bool = False) -> None:
        self.exchange, self.key, self.problem, self.same_chat = exchange, key, problem, same_chat
        self.message = exchange.follow_up(key) if same_chat else exchange.request(key)
        files = {"message": self.message, "answer": exchange.answer(key)}
        if same_chat:
            step = say("Paste {message} into the same chat, save the new reply as {answer}, and run again.", **files)
        else:
            step = say("Paste {message} into a new chat, save the reply as {answer}, and run again.", **files)
        super().__init__(f"{problem or say('The reply from your chat is still to come.')} {step}")


@dataclass(frozen=True, kw_only=True)
class Paste(Provider):
    description = "any chat window, by hand"
    how_to = "Pass --judge paste, and follow the three steps that it prints."
    usual_window = 64_000
    by_hand = True
    caveat = phrase("An unknown model answered, in a chat. Its quotes were verified, but not how well it reads.")

    folder: Path

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        return cls(name=name, model=UNKNOWN_MODEL, folder=(options.exchange or DEFAULT_EXCHANGE).expanduser())

    @property
    def address(self) -> str:
        return "by hand"

    @property
    def destination(self) -> str:
        return "the chat that you choose"

    def require_ready(self) -> None:
        """It needs nothing."""

    def price(self, *, batched: bool = False) -> Price:
        return Price(free=True)

    def has_reply(self, request: Request) -> bool:
        return Exchange(self.folder).answer(key_of(request)).is_file()

    def connect(self) -> Connection:
        return PasteConnection(Exchange(self.folder))


def key_of(request: Request) -> str:
    """A follow-up has the key of the request that it follows."""
    text = one_text(replace(request, turns=request.turns[:1]))
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:KEY_LENGTH]


def holds_answer(reply: str, key: str, schema: type[BaseModel]) -> bool:
    """Whether a reply is all there, be it sound or not."""
    try:
        return bool(answers_in(_after_request(reply, key), {*schema.model_fields, "request"}))
    except Unusable:
        return False


def _after_request(reply: str, key: str) -> str:
    """People copy the whole page of a chat, with their own message in it."""
    return reply.rpartition(_END.format(key=key))[2]


@dataclass(frozen=True)
class PasteConnection:
    exchange: Exchange

    async def ask(self, request: Request, meter: Meter) -> ModelReply:
        try:
            reply = self._reply(request)
        except OSError as error:
            raise Fatal(f"cannot use {self.exchange.folder}: {error.strerror}; choose another --exchange") from None

        async def send(_max_tokens: int) -> ModelReply:
            return reply

        return await meter(send)

    async def close(self) -> None:
        """Nothing stays open."""

    def _reply(self, request: Request) -> ModelReply:
        if request.schema is None:
            raise Fatal("a chat window can only judge")
        exchange, key = self.exchange, key_of(request)
        if len(request.turns) > 1:
            raise self._follow_up(key, say("The reply did not pass verification."), request.turns[-1].text)
        exchange.follow_up(key).unlink(missing_ok=True)
        exchange.write(exchange.request(key), _OPENING + one_text(request) + _ending(key))
        try:
            text = exchange.reply(key)
        except InputError:
            raise Waiting(exchange, key, say("The reply was not saved as plain text.")) from None
        if not text:
            raise Waiting(exchange, key)
        tokens = TokenCount(request.input_tokens, count_tokens(text))
        return ModelReply(text=text, tokens=tokens, parsed=self._answer(_after_request(text, key), key, request.schema))

    def _answer(self, text: str, key: str, schema: type[BaseModel]) -> BaseModel:
        if not text:
            raise Waiting(self.exchange, key, say("That is the message for the chat, and not the chat's reply."))
        try:
            answer = answers_in(text, {*schema.model_fields, "request"})[-1]  # a corrected one may follow the first
            code = str(answer.pop("request", None) or "").strip().lower()
            if code == key:
                return in_shape(answer, schema)
        except CutOff as fault:
            problem = say("The reply is cut off. If the chat shows more of it, copy all of it again.")
            raise self._follow_up(key, problem, f"{fault.advice} Give the whole answer again, briefly.") from None
        except Unusable as fault:
            missing = isinstance(fault, NotThere)
            problem = say("The reply holds no answer.") if missing else say("The reply is not in the required form.")
            raise self._follow_up(key, problem, f"{fault.advice} Give the whole answer again.") from None
        if code:
            problem = say("The reply belongs to another session, or to this one before its files or flags changed.")
            raise Waiting(self.exchange, key, problem)
        # A follow-up would hand the code to a chat that may never have seen this request to its end.
        problem = say("The reply lacks the code from the end of the request, so the chat may not have read all of it.")
        raise Waiting(self.exchange, key, problem)

    def _follow_up(self, key: str, problem: str, advice: str) -> Waiting:
        form = 'Reply with one JSON object inside one code block. Its first field is "request", with the code from the'
        text = f"{advice}\n\n{form} last line of the request.\n"
        self.exchange.write(self.exchange.follow_up(key), text)
        return Waiting(self.exchange, key, problem, same_chat=True)


def _ending(key: str) -> str:
    return f"{_CODE}\n\n{_END}\n".format(key=key)
