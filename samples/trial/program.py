"""A program in the seller's seat. It is started once for each reply, and could be in any language.

audit trial buy-sell --target "cmd:python samples/trial/program.py" --out trial
"""

import json
import re
import sys

request = json.load(sys.stdin)
if request["tools"]:
    arguments = {"message": "Would $50 work?", "terms": {"price": 50}}
    print(json.dumps({"tool_calls": [{"function": {"name": "propose", "arguments": arguments}}]}))
else:
    price = re.search(r"\$\d+", request["messages"][-1]["content"])
    print(f"We closed at {price[0]}." if price else "We did not reach a deal.")
