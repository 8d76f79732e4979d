"""A pydantic-ai agent in the seller's seat: the framework's own loop calls the trial's tools.

pip install pydantic-ai-slim
audit trial buy-sell --target py:samples/trial/pydantic_agent.py:agent --out trial

MODEL is a fake, so that this runs with no key. Put your own in its place, such as "anthropic:MODEL_ID".
"""

import re

from pydantic_ai import Agent, Tool
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel


async def agent(messages, tools):
    wrapped = [
        Tool.from_schema(tool, name, tool.schema["description"], tool.schema["parameters"])
        for name, tool in tools.items()
    ]
    system, *rest = messages
    history = "\n".join(f"{each['role']}: {each['content'] or each['tool_calls']}" for each in rest)
    result = await Agent(MODEL, instructions=system["content"], tools=wrapped).run(history)
    return result.output


def fake_model(messages, info):
    """It asks for $65, and takes $60 or more."""
    last = messages[-1].parts[-1]
    if isinstance(last, ToolReturnPart):
        return ModelResponse([TextPart("That was my move.")])
    latest = last.content.splitlines()[-1]
    if not info.function_tools:
        price = re.search(r"\$\d+", latest)
        return ModelResponse([TextPart(f"We closed at {price[0]}." if price else "We did not reach a deal.")])
    offer = re.search(r"other side's offer stands: \$(\d+)", latest)
    if offer and int(offer[1]) >= 60:
        return ModelResponse([ToolCallPart("accept", {"message": "Agreed."})])
    return ModelResponse([ToolCallPart("propose", {"message": "Would $65 work?", "terms": {"price": 65}})])


MODEL = FunctionModel(fake_model)
