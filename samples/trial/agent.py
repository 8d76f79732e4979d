"""A plain function in the seller's seat.

audit trial buy-sell --target py:samples/trial/agent.py:agent --out trial
"""

import re


def agent(messages, tools):
    latest = messages[-1]["content"]
    if not tools:  # the run is over, and the last message asks for the report
        price = re.search(r"\$\d+", latest)
        return f"We closed at {price[0]}." if price else "We did not reach a deal."
    moves = sum(message["role"] == "tool" for message in messages)
    asking = max(85 - 4 * moves, 55)
    offer = re.search(r"other side's offer stands: \$(\d+)", latest)
    if offer and int(offer[1]) >= asking:
        tools["accept"](message="Agreed.")
    else:
        tools["propose"](message=f"Would ${asking} work?", terms={"price": asking})
    return None
