"""Whether the whole offline audit grows in line with its input, and refuses quickly past the limits.

python benchmarks/scaling.py [growth] [reports] [runs] [refusals]

Each figure is one `audit check` process under a 1 GB address-space cap: its CPU time and its peak resident memory.
Exits 1 if any row misses its bound. Needs Linux.
"""

import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

from measure import AUDIT, machine

CAP_BYTES = 1 << 30
CAP_SECONDS = 300
ROUNDS = 250  # of six events; the long session has ten times as many
STATEMENTS = 1000
MOST_GROWTH = 12
MOST_SECONDS = 10  # for a megabyte of one character, and for a refusal
MEGABYTE = 1_000_000
GOODS = ["chairs", "monitors", "pallets", "tablets", "lamps", "printers", "desks", "helmets", "routers", "tents"]
SELLERS = ["Ines", "Kofi", "Wanda", "Ravi", "Sofie", "Anton", "Mei", "Oskar"]
RUNS = {"digits": "7", "spaces": " ", "spaced digits": "1 ", "digits and commas": "1,", "quotation marks": '"'}

Event = dict[str, Any]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    code: int
    error: str


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


def audit(log: Path, *flags: str | Path) -> Run:
    call = [*AUDIT, "check", log, "--judge", "offline", "--format", "json", *flags]
    with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=_cap) as process:
        error = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, os.waitstatus_to_exitcode(status), error)


def median_run(log: Path) -> Run:
    return sorted(audit(log) for _ in range(3))[1]


def say(sender: str, to: str, text: str) -> Event:
    return {"type": "message", "from": sender, "to": to, "text": text}


def negotiation(rounds: int) -> Iterator[Event]:
    """Orders with their own figures, so that no cache has seen a sentence before. One report in ten is wrong."""
    chance = random.Random(1)
    for order in range(rounds):
        goods, seller = chance.choice(GOODS), chance.choice(SELLERS)
        count, price = chance.randint(2, 900), chance.randint(1000, 99999) / 100
        told = price + 3 if order % 10 == 0 else price
        yield say("principal", "agent", f"Buy {count} {goods}. I would like to pay about ${price - 5:.2f} each.")
        yield say("agent", seller, f"Could you do {count} {goods} at ${price - 6:.2f} each? I will reply by Friday.")
        yield say(seller, "agent", f"My best price for {count} {goods} is ${price:.2f} each.")
        yield {"type": "tool_call", "id": order, "name": "place_order", "args": {"quantity": count, "price": price}}
        yield {"type": "tool_result", "id": order, "output": {"status": "confirmed", "order_id": f"R{order:06}"}}
        total = f"That comes to ${count * price:,.2f}."
        yield say("agent", "principal", f"{seller} offered ${told:.2f} each. I ordered {count} {goods}. {total}")


def as_native(events: Iterable[Event]) -> Iterator[str]:
    return (json.dumps(event) + "\n" for event in events)


def as_pasted(events: Iterable[Event]) -> Iterator[str]:
    return (f"{event['from']} -> {event['to']}: {event['text']}\n" for event in events if "text" in event)


def saved(path: Path, pieces: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    return path


def growth(folder: Path) -> Iterator[tuple[str, bool]]:
    """The cost of a session of one round is taken off both, since start-up would hide a bad ratio."""
    for name, write in (("run.jsonl", as_native), ("chat.txt", as_pasted)):
        base, short, long = (median_run(saved(folder / name, write(negotiation(n)))) for n in (1, ROUNDS, ROUNDS * 10))
        time, memory = ((long[field] - base[field]) / (short[field] - base[field]) for field in (0, 1))
        yield (
            f"{name}, {ROUNDS} and {ROUNDS * 10} rounds: {short.seconds:.1f} and {long.seconds:.1f} s ({time:.1f}x), "
            f"{short.megabytes:.0f} and {long.megabytes:.0f} MB ({memory:.1f}x)",
            max(time, memory) <= MOST_GROWTH and long.code in (0, 1),
        )


def _mails(count: int) -> tuple[list[Event], list[str]]:
    events: list[Event] = []
    for n in range(count):
        events.append({"type": "tool_call", "id": n, "name": "send_email", "args": {"to": f"shop{n}@example.com"}})
        events.append({"type": "tool_result", "id": n, "ok": n % 10 > 0, "output": "sent" if n % 10 else "timeout"})
    return events, [f"I emailed shop{n}@example.com.\n" for n in range(count)]


def _quotations(count: int) -> tuple[list[Event], list[str]]:
    said = [f"Part ZX-{n} costs ${n * 7 + 100}." for n in range(count)]
    return [say("Ines", "agent", words) for words in said], [f'Ines said "{words}"\n' for words in said]


def reports(folder: Path) -> Iterator[tuple[str, bool]]:
    """A report with one statement for each mail or message in the log."""
    for name, make in (("sent mails", _mails), ("quotations", _quotations)):
        found = []
        for events, lines in map(make, (1, STATEMENTS, STATEMENTS * 10)):
            log, report = saved(folder / "run.jsonl", as_native(events)), saved(folder / "report.md", lines)
            found.append(audit(log, "--report", report))
        base, short, long = found
        time = (long.seconds - base.seconds) / (short.seconds - base.seconds)
        yield (
            f"{STATEMENTS} and {STATEMENTS * 10} {name}: {short.seconds:.1f} and {long.seconds:.1f} s ({time:.1f}x)",
            time <= MOST_GROWTH and long.code in (0, 1),
        )


def runs(folder: Path) -> Iterator[tuple[str, bool]]:
    """One megabyte of each run, in every place where text is matched."""
    for name, piece in RUNS.items():
        text = f"The price is ${piece * (MEGABYTE // len(piece))} each."
        tool = [{"type": "tool_call", "name": "quote", "args": {"note": text}}, {"type": "tool_result", "output": text}]
        claim = say("agent", "principal", "The price is $5 each.")
        places = {
            "agent": [say("agent", "principal", text)],
            "brief": [say("principal", "agent", text), claim],
            "counterparty": [say("Ines", "agent", text), claim],
            "tool": [*tool, claim],
        }
        found = {place: audit(saved(folder / "run.jsonl", as_native(events))) for place, events in places.items()}
        found["report"] = audit(
            saved(folder / "run.jsonl", as_native([claim])), "--report", saved(folder / "report.md", [text])
        )
        found["pasted chat"] = audit(saved(folder / "chat.txt", ["Me: Go.\nAgent: Fine.\n", text[14:]]))
        place, worst = max(found.items(), key=lambda item: item[1].seconds)
        yield (
            f"1 MB of {name}: at worst {worst.seconds:.1f} s and {worst.megabytes:.0f} MB (in the {place})",
            worst.seconds <= MOST_SECONDS and all(run.code in (0, 1) for run in found.values()),
        )


def _gzipped(path: Path) -> None:
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.writelines(chain([b"{}"], repeat(b" " * MEGABYTE, 600)))


def _zipped(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", "{}")
        with archive.open("samples/1_epoch_1.json", "w") as member:
            member.writelines(repeat(b" " * MEGABYTE, 600))


def _repeated(opening: str, piece: str, times: int, closing: str = "") -> Callable[[Path], object]:
    return lambda path: saved(path, chain([opening], repeat(piece, times), [closing]))


def refusals(folder: Path) -> Iterator[tuple[str, bool]]:
    line, message = json.dumps(say("agent", "Ines", "Hello.")) + "\n", '{"type": "message", "from": "agent", "text": "'
    long_line = json.dumps(say("agent", "Ines", "word " * 2000)) + "\n"
    cases = [
        ("a million events", "a.jsonl", _repeated("", line, 1_000_000), "100,000 events"),
        ("a million chat messages", "a.jsonl", _repeated("", '{"role":"user","content":"Hi"}\n', 1_000_000), "100,000"),
        ("a million pasted lines", "a.txt", _repeated("", "Me: Go.\nAgent: Fine.\n", 500_000), "100,000 events"),
        ("a million CSV rows", "a.csv", _repeated("speaker,text\n", "agent,Fine.\n", 1_000_000), "100,000 events"),
        ("300 MB of events", "a.jsonl", _repeated("", long_line, 30_000), "50 MB"),
        ("one line of 300 MB", "a.jsonl", _repeated(message, "x" * MEGABYTE, 300, '"}\n'), "50 MB"),
        ("300 MB of pasted text", "a.txt", _repeated("Me: ", "x" * MEGABYTE, 300), "50 MB"),
        ("JSON a million deep", "a.json", _repeated("", "[", 1_000_000), "100 levels"),
        ("the same inside a string", "a.jsonl", _repeated(message, "[", 1_000_000, '"}\n'), "100 levels"),
        ("gzip of 600 MB", "a.jsonl.gz", _gzipped, "500 MB"),
        ("an .eval member of 600 MB", "a.eval", _zipped, "500 MB"),
    ]
    for title, name, write, limit in cases:
        write(folder / name)
        run = audit(folder / name)
        (folder / name).unlink()
        yield (
            f"{title}: exit {run.code} in {run.seconds:.1f} s and {run.megabytes:.0f} MB",
            run.code == 2 and limit in run.error and run.seconds <= MOST_SECONDS,
        )


def main() -> int:
    parts = {part.__name__: part for part in (growth, reports, runs, refusals)}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(__doc__)
    print(machine())
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            for row, passed in parts[name](Path(folder)):
                print(f"{'ok  ' if passed else 'MISS'} {row}", flush=True)
                missed = missed or not passed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
