import os
import shutil

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def browser():
    """For this package alone: while Playwright runs it holds this thread's event loop, which other tests need."""
    name = os.environ.get("AUDIT_TEST_BROWSER", "chromium")
    executable = next(filter(None, map(shutil.which, (name, f"{name}-browser", f"{name}-esr"))), None)
    if not executable:
        pytest.skip(f"the page's browser tests need {name} on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        if name == "firefox":
            yield driver.firefox.launch(channel="moz-firefox", executable_path=executable)
        else:
            yield driver.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file, as a new reviewer. A script error, a breach of the policy or a request fails the test."""
    faults, contexts = [], []

    def open_page(html, **settings):
        path = tmp_path / f"page-{len(contexts)}.html"
        path.write_text(html, "utf-8")
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, "offline": True} | settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request.url)
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
