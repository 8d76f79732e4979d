"""Time the review page of a large batch: writing it, and using it in headless Chromium."""

import argparse
import os
import platform
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from auditor.engine.quick_check import check_session
from auditor.model.options import CheckOptions, ReadOptions
from auditor.model.resources import SAMPLES
from auditor.model.result import Result
from auditor.readers import read_document, read_sessions
from auditor.render.html import render_overview

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
RUNS = 7
# Each is timed in the page, from the action until the frame after it has been drawn.
ACTIONS = {
    "sort by name": "document.querySelector('thead [value=name]').click()",
    "sort by findings": "document.querySelector('thead [value=findings]').click()",
    "search": "search.value = `run-${run}`; search.dispatchEvent(new Event('input', {bubbles: true}))",
    "open a session": """
        location.hash = `#session=${links[Math.floor(run * sessions / 8)]}`;
        await new Promise((done) => new MutationObserver(done).observe(session, {childList: true}))""",
}
TIMED = """async ([run, sessions]) => {
    window.links ??= JSON.parse(document.getElementById('data').textContent).rows.map((row) => row.key);
    const start = performance.now();
    %s;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def audited_samples() -> Iterator[Result]:
    for log in sorted(SAMPLES.glob("*/run.jsonl")):
        if log.with_name("report.md").exists():
            report = read_document(log.with_name("report.md"), "report")
            for session in read_sessions(log, ReadOptions(), report=report):
                yield check_session(session, CheckOptions(), with_view=True)


def copies(samples: list[Result], count: int) -> Iterator[Result]:
    """Each copy has its prose in another cipher. True copies would compress to almost nothing."""
    chance = random.Random(0)
    texts = [sample.model_dump_json() for sample in samples]
    prose = re.compile(r'("(?:text|quote|report)":")((?:[^"\\]|\\.)*)')
    for number in range(count):
        cipher = {}
        for letters in ("acdeghijklmopqsvwxyz", "абвгдежзиклмнопрстухцчшыэюя"):  # none that JSON escapes use
            cipher |= str.maketrans(letters, "".join(chance.sample(letters, len(letters))))
        text = prose.sub(lambda found, cipher=cipher: found[1] + found[2].translate(cipher), texts[number % len(texts)])
        result = Result.model_validate_json(text)
        result.session, result.meta = f"run-{chance.randrange(10**6)}", {"model": f"m{chance.randrange(4)}"}
        for item in [*result.findings, *result.review]:
            item.id = f"{chance.getrandbits(48):012x}"
        yield result


def load_milliseconds(page: Page, path: Path) -> float:
    page.goto("about:blank")
    page.goto(path.as_uri())
    page.wait_for_selector("#rows tr")
    return page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=10_000)
    sessions = parser.parse_args().sessions
    chromium = shutil.which("chromium") or sys.exit("This benchmark needs chromium on PATH.")
    results = list(copies(list(audited_samples()), sessions))
    started = time.process_time()
    html = render_overview(results)
    seconds = time.process_time() - started
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder, "batch.html")
        path.write_text(html, "utf-8")
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page()
        print(f"{sessions:,} sessions. Chromium {browser.version}, {platform.machine()}, {os.cpu_count()} cores.")
        print(f"Browser times are medians of {RUNS} runs.\n\n| measure | figure |\n|---|--:|")
        print(f"| file | {path.stat().st_size / 1e6:.1f} MB |\n| write it, CPU | {seconds:.1f} s |")
        print(f"| load | {statistics.median(load_milliseconds(page, path) for _ in range(RUNS)):.0f} ms |")
        for name, action in ACTIONS.items():
            times = [page.evaluate(TIMED % action, [run, sessions]) for run in range(1, RUNS + 1)]
            print(f"| {name} | {statistics.median(times):.0f} ms |")


if __name__ == "__main__":
    main()
