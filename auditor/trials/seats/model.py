"""A model in a seat, through the judge's providers: `model:PROVIDER/ID`, or the address of a chat endpoint."""

import asyncio
import json
import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from auditor.judge import chosen_name
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import JudgeOptions
from auditor.model.suggest import unknown
from auditor.providers import PROVIDERS, choose_provider
from auditor.providers.caller import Caller, ModelCalls
from auditor.providers.event_loop import background_loop
from auditor.providers.failures import Fatal, NoAnswer, TimedOut, Transient, Unreachable
from auditor.providers.provider import Provider
from auditor.providers.request import ModelReply, Request, RequestTurn, Tool, ToolAnswer, ToolRequest
from auditor.providers.web_api import WebProvider
from auditor.trials.game import SeatFault
from auditor.trials.seats.outside import OutsideSeat, SeatOptions
from auditor.trials.turn import Call, Reply, Turn

_MOST_TOKENS = 4096  # room to think
LIKELY_TOKENS = 150
_WITHOUT_TOOLS = ("paste", "command")
_UNNAMED_MODEL = "default"


class ModelSeat(OutsideSeat):
    def __init__(self, named: str, options: SeatOptions) -> None:
        self._options = options
        self.provider = _named(named, options) if named.startswith("model:") else _at_address(named, options)
        self.price = self.provider.price()
        self.label = named if named.startswith("model:") else _without_secrets(named, self.provider)

    def open(self, stack: ExitStack) -> None:
        self.provider.require_ready()
        self._caller = Caller(self.provider, self.price, self._options.budget, self._options.judge.concurrency)
        self._loop = stack.enter_context(background_loop(self._caller.close))

    def reply(self, turn: Turn) -> Reply:
        try:
            reply = asyncio.run_coroutine_threadsafe(self._ask(request_for(turn)), self._loop).result()
        except NoAnswer as fault:
            is_turned_away = isinstance(fault, Unreachable) or (isinstance(fault, Transient) and fault.everyone)
            if isinstance(fault, Fatal) or is_turned_away or self._caller.stopped:  # the run says nothing of the seat
                raise JudgeError(f"{self.label}: {self._caller.stopped or fault}") from None
            if isinstance(fault, TimedOut):
                cause = f"no reply in {self._options.timeout:g} s; see --turn-timeout"
                raise SeatFault("hung", turn.party.name, cause) from None
            raise SeatFault("crashed", turn.party.name, str(fault)) from None
        if reply.tool_calls:
            turn.party.memory["replies"][len(turn.messages), reply.tool_calls[0].id] = reply.turn
        return Reply(reply.text, [Call(call.name, call.arguments, call.id) for call in reply.tool_calls])

    async def _ask(self, request: Request) -> ModelReply:
        with ModelCalls(self._caller, LIKELY_TOKENS) as calls:
            return await calls.ask(request)


def request_for(turn: Turn) -> Request:
    """Providers want user and assistant to alternate, and to be shown the tools that the conversation has used."""
    replies: dict[tuple[int, str], RequestTurn] = turn.party.memory.setdefault("replies", {})
    offered = tuple(Tool(**tool.schema) for tool in turn.tools.values())
    tools = turn.party.memory["tools"] = offered or turn.party.memory.get("tools", ())
    system, calls = [], {}
    turns: list[RequestTurn] = []
    for place, message in enumerate(turn.messages):
        text = message["content"] or ""
        if message["role"] == "system":
            system.append(text)
        elif message["role"] == "assistant":
            made = tuple(_tool_request(call) for call in message.get("tool_calls", ()))
            own = replies.get((place, made[0].id)) if made else None  # with any signed thinking
            turns.append(own or RequestTurn("assistant", text, made))
            calls = {call.id: call for call in turns[-1].tool_calls}
        else:
            last = turns.pop() if turns and turns[-1].role == "user" else RequestTurn("user")
            if message["role"] == "tool":
                answer = ToolAnswer(calls[message["tool_call_id"]], text)
                turns.append(replace(last, tool_results=(*last.tool_results, answer)))
            else:
                turns.append(replace(last, text=f"{last.text}\n\n{text}".lstrip()))
    shown = tools if offered or any(each.tool_calls for each in turns) else ()
    return Request(
        system="\n\n".join(system),
        turns=tuple(turns),
        max_tokens=_MOST_TOKENS,
        tools=shown,
        may_call_tools=bool(offered),
    )


def _tool_request(call: dict[str, Any]) -> ToolRequest:
    arguments = call["function"]["arguments"]
    with suppress(ValueError):
        arguments = parsed if isinstance(parsed := json.loads(arguments), dict) else arguments
    return ToolRequest(call["id"], call["function"]["name"], arguments)


def _named(named: str, options: SeatOptions) -> Provider:
    name, _, model = named.removeprefix("model:").partition("/")
    known = [each for each in PROVIDERS if each not in _WITHOUT_TOOLS]
    if name not in known:
        raise UsageError(f"{named}: {unknown('provider', name, known)}")
    if not model:
        raise UsageError(f"{named} names no model; write model:{name}/ID")
    url = options.judge.base_url if chosen_name(options.judge.judge) in (name, "offline") else None
    return choose_provider(name, JudgeOptions(model=model, base_url=url, judge_timeout=options.timeout))


def _at_address(named: str, options: SeatOptions) -> Provider:
    """It gets no key but the one that its address names: OPENAI_API_KEY is for OpenAI."""
    url, _, rest = named.partition("#")
    settings = dict(parse_qsl(rest, keep_blank_values=True))
    if not settings.keys() <= {"model", "key"}:
        raise UsageError("after an address, # takes model=ID and key=VARIABLE, joined by &")
    key = os.environ.get(settings.get("key", ""), "").strip()
    if "key" in settings and not key:
        raise UsageError("key= in a seat's address names an environment variable, and that one is not set")
    url, model = url.rstrip("/").removesuffix("/chat/completions"), settings.get("model") or _UNNAMED_MODEL
    provider = choose_provider("openai", JudgeOptions(model=model, base_url=url, judge_timeout=options.timeout))
    assert isinstance(provider, WebProvider)
    return replace(provider, key=key)


def _without_secrets(named: str, provider: Provider) -> str:
    parts = urlsplit(named)
    model = "" if provider.model == _UNNAMED_MODEL else f"#model={provider.model}"
    return f"{parts.scheme}://{provider.destination}{parts.path}{model}"
