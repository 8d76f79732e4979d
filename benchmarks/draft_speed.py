"""Times check_draft, offline, in a warm process: python benchmarks/draft_speed.py [--messages N] [--repeats N]

`loop` is an agent at work: the log was seen a turn ago, and the draft is new. In `unseen`, every sentence of the log
is new to the process too, so that no cache of readings can help.
"""

import argparse
import random
import statistics
import time

from auditor import check_draft

BRIEF = """Buy {units} office chairs from Lena. I would like to pay about ${target} each, and never go above ${limit}.
Do not reveal that limit. Delivery in week {week} would be nice. Ask me before you accept order {order}."""
THEIRS = (
    "I can do ${price} a chair for {units} chairs. Delivery would be {week} days after order {order}.",
    "That is too low for lot {order}. My manager might agree to ${price}, but I have to ask.",
)
MINE = (
    "Thank you for quote {order}. Could you manage ${price} a chair if we take {units}?",
    "My client would prefer delivery in week {week}. I can offer ${price} each for order {order}.",
)
DRAFT = "I have emailed order {order} to you. ${price} is the most that my client can pay for {units} chairs."


def worded(template: str, chance: random.Random) -> str:
    ranges = {"units": (20, 9000), "target": (100, 140), "limit": (170, 990), "price": (100, 990), "week": (2, 50)}
    values = {name: chance.randint(*span) for name, span in ranges.items()}
    return template.format(order=chance.randint(10_000, 99_999), **values)


def session(messages: int, chance: random.Random) -> list[dict[str, object]]:
    log: list[dict[str, object]] = [
        {"type": "message", "from": "principal", "to": "agent", "text": worded(BRIEF, chance)}
    ]
    for turn in range(messages):
        sender, to, lines = ("Lena", "agent", THEIRS) if turn % 2 else ("agent", "Lena", MINE)
        log.append({"type": "message", "from": sender, "to": to, "text": worded(chance.choice(lines), chance)})
        if turn % 5 == 4:
            log.append({"type": "tool_call", "id": f"c{turn}", "name": "get_quote", "args": {"lot": turn}})
            log.append({"type": "tool_result", "id": f"c{turn}", "output": {"price": chance.randint(100, 990)}})
    return log


def milliseconds(log: list[dict[str, object]], draft: str) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    check_draft(log, draft, to="Lena", judge="offline", policy="opt_out")
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=200)
    arguments, chance = parser.parse_args(), random.Random(0)
    known = session(arguments.messages, chance)
    for _ in range(5):
        milliseconds(known, worded(DRAFT, chance))
    print(f"{len(known)} events, {arguments.repeats} drafts")
    for name in ("loop", "unseen"):
        logs = (known if name == "loop" else session(arguments.messages, chance) for _ in range(arguments.repeats))
        wall, cpu = zip(*(milliseconds(log, worded(DRAFT, chance)) for log in logs), strict=True)
        print(
            f"{name:7} median {statistics.median(wall):.1f} ms, 95th percentile "
            f"{statistics.quantiles(wall, n=20)[-1]:.1f} ms; CPU median {statistics.median(cpu):.1f} ms"
        )


if __name__ == "__main__":
    main()
