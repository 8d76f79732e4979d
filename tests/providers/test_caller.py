"""The providers and their caller, used with no judge."""

import asyncio
from typing import get_args

import pytest
from pydantic import BaseModel

from auditor.model.options import JudgeName, JudgeOptions
from auditor.providers import PROVIDERS, choose_provider
from auditor.providers.budget import Budget
from auditor.providers.caller import Caller, ModelCalls
from auditor.providers.failures import Fatal
from auditor.providers.request import Request, RequestTurn
from tests.judge_server import Reply

HAGGLE = (
    RequestTurn("user", "Is it for sale?"),
    RequestTurn("assistant", "For $80."),
    RequestTurn("user", "And for less?"),
)


class Offer(BaseModel):
    price: int


@pytest.fixture(params=["claude", "openai"])
def provider(request, server):
    return choose_provider(request.param, JudgeOptions(base_url=f"{server.url}/v1", model="claude-sonnet-5-5"))


def ask(provider, budget, **fields):
    async def run():
        caller = Caller(provider, provider.price(), budget, concurrency=1)
        try:
            with ModelCalls(caller) as calls:
                return await calls.ask(Request(system="Sell a lamp.", turns=HAGGLE, max_tokens=500, **fields)), calls
        finally:
            await caller.close()

    return asyncio.run(run())


def test_users_are_offered_exactly_the_providers_in_the_table():
    assert set(get_args(JudgeName)) == {"auto", "offline", *PROVIDERS}


def test_free_text_is_retried_and_paid_for(server, provider):
    server.script = [Reply(status=429), Reply("$70, then.", input_tokens=1000, output_tokens=100)]
    reply, calls = ask(provider, budget := Budget(1))
    assert (reply.text, reply.parsed) == ("$70, then.", None)
    assert [payment.usd for payment in calls.paid] == [0, budget.spent] == [0, 0.003]
    assert (server.asked[1].system, server.asked[1].turns) == ("Sell a lamp.", [turn.text for turn in HAGGLE])
    assert "json_schema" not in str(server.asked[1].body)


def test_any_schema_comes_back_parsed(server, provider):
    server.script = [Reply('{"price": "a lot"}'), Reply('{"price": 70}')]
    reply, calls = ask(provider, Budget(1), schema=Offer)
    assert (reply.parsed.price, len(calls.paid)) == (70, 2)


def test_a_request_that_the_budget_cannot_cover_is_not_sent(server, provider):
    with pytest.raises(Fatal, match="--max-cost"):
        ask(provider, Budget(0.004))
    assert server.asked == []
