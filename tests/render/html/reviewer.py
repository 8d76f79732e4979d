"""What a reviewer does at the page."""

import json
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from auditor.store.decisions import read_decisions

expect = pytest.importorskip("playwright.sync_api").expect
PHONE = {"viewport": {"width": 360, "height": 640}}


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def decide(page, verdict, note="", card="#finding-1"):
    page.locator(card).get_by_role("button", name=verdict).click()
    page.locator(card).get_by_label("Note").fill(note)
    press(page, "Enter")


def save(page, path):
    with page.expect_download() as download:
        page.locator("#save").click()
    download.value.save_as(path)
    return read_decisions(path)


def load(page, content):
    text = content if isinstance(content, str) else json.dumps(content)
    page.set_input_files("#decisions-file", {"name": "d.json", "mimeType": "application/json", "buffer": text.encode()})


def remake(page, html):
    """The same file is written again, and opened in the same browser."""
    Path(url2pathname(urlsplit(page.url).path)).write_text(html, "utf-8")
    page.reload()
