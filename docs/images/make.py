"""Remake the pictures in this folder from the real results of two samples. Needs chromium on PATH."""

import io
import os
import shutil
import sys
import tempfile
from html import escape
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.terminal_theme import TerminalTheme

from auditor import audit_session
from auditor.cli.app import run
from auditor.model.result import Result
from auditor.render.terminal import print_result

HERE = Path(__file__).resolve().parent
LOG, REPORT = "samples/beans/run.jsonl", "samples/beans/report.md"
COLUMNS = 92
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# black, red, green, yellow, blue, magenta, cyan, white
COLOURS = ["14161a", "ff9288", "74d0a0", "efc065", "8fb2ff", "c4a7fb", "7cc8e2", "e8e9ec"]


def terminal_picture(result: Result, browser: Browser) -> None:
    console = Console(record=True, file=io.StringIO(), width=COLUMNS, color_system="truecolor", no_color=False)
    print_result(result, console)
    palette = [tuple(bytes.fromhex(colour)) for colour in COLOURS]
    theme = TerminalTheme((0x40, 0x44, 0x4C), palette[-1], palette)  # dim text is blended with the first colour
    output = console.export_html(theme=theme, code_format="{code}", inline_styles=True)
    command = escape(f"$ audit check {LOG} --report {REPORT}")
    style = f"background: #{COLOURS[0]}; color: #{COLOURS[-1]}; padding: 18px 22px; width: {COLUMNS}ch"
    page = browser.new_page()
    page.set_content(f"<pre style=\"{style}; font: 14px/1.3 'DejaVu Sans Mono', monospace\">{command}\n{output}</pre>")
    page.locator("pre").screenshot(path=HERE / "terminal.png")


def page_picture(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        run(["demo", "kilns", "--output", str(path)])
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(path.as_uri())
        page.locator("#finding-3 .message").click()
        page.locator(".outcomes").evaluate("pane => pane.scrollTo(0, 0)")
        page.screenshot(path=HERE / "page.png")


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("The pictures need chromium on PATH.")
    os.chdir(HERE.parent.parent)
    result = audit_session(LOG, REPORT, judge="offline", with_view=True)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        terminal_picture(result, browser)
        page_picture(browser)


if __name__ == "__main__":
    main()
