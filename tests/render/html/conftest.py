import os
import shutil

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LOCAL = ("file:", "blob:", "data:")
LAPTOP = {"width": 1366, "height": 768}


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


class Window:
    """A browser with storage of its own. A script error, a breach of the policy or a request is a fault."""

    def __init__(self, browser, **settings):
        self.faults = []
        self.page = browser.new_context(offline=True, **settings).new_page()
        self.page.set_default_timeout(15_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("request", lambda request: request.url.startswith(LOCAL) or self.faults.append(request.url))

    def forget(self):
        for other in self.page.context.pages[1:]:
            other.close()
        self.page.evaluate("localStorage.clear()")
        self.faults.clear()


@pytest.fixture(scope="package")
def idle_windows(browser):
    """Opening one costs more than most tests do."""
    return []


@pytest.fixture
def visit(browser, idle_windows, tmp_path):
    """Opens a page from a file, as a new reviewer."""
    used = []

    def open_page(html, viewport=LAPTOP, **settings):
        path = tmp_path / f"page-{len(used)}.html"
        path.write_text(html, "utf-8")
        window = idle_windows.pop() if idle_windows and not settings else Window(browser, **settings)
        used.append((window, settings))
        window.page.set_viewport_size(viewport)
        window.page.goto(path.as_uri())
        return window.page

    yield open_page
    faults = [fault for window, _ in used for fault in window.faults]
    for window, settings in used:
        if settings:
            window.page.context.close()
        else:
            window.forget()
            idle_windows.append(window)
    assert faults == []
