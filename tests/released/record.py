"""Has an installed release write its files: `python -m tests.released.record VENV FOLDER`."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.released.loopback import BATCHED, JUDGED, FixedAddressServer, wavering
from tests.render.html.conftest import QUIET

WRITTEN = Path("written")


def audit(*arguments):
    return subprocess.run(["audit", *arguments], capture_output=True, encoding="utf-8", check=False)


def save_json(name, data):
    (WRITTEN / name).write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", "utf-8")


def record_results():
    beans = ["runs/beans/run.jsonl", "--report", "runs/beans/report.md"]
    audit("batch", "runs", "--policy", "policy.yaml", "--out", "written/audited")
    audit("check", *beans, "--output", "written/baseline.json")
    audit("convert", "runs/beans/run.jsonl", "--output", "written/native.jsonl")
    audit("batch", "logs/study.jsonl", "--output", "written/study.jsonl")
    audit("check", "logs/council/run.jsonl", "--agent", "all", "--output", "written/parties.jsonl")
    with TemporaryDirectory() as scratch, sync_playwright() as driver:
        audit("check", *beans, "--output", f"{scratch}/page.html")
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.goto(Path(scratch, "page.html").as_uri())
        for finding in json.loads((WRITTEN / "baseline.json").read_bytes())["findings"]:
            card = page.locator(f'[data-record*="{finding["id"]}"]').first
            card.locator(f"[value={'dismissed' if finding['kind'] == 'phantom_action' else 'confirmed'}]").click()
            if finding["kind"] == "phantom_action":
                card.locator("textarea").fill("Sent by post.")
                card.locator("textarea").press("Enter")
        with page.expect_download() as download:
            page.locator("#save").click()
        download.value.save_as(WRITTEN / "decisions.json")


def record_calls():
    (WRITTEN / "outputs").mkdir()
    codes = {}
    for line in Path("calls.txt").read_text("utf-8").splitlines():
        name, *arguments = shlex.split(line)
        done = audit(*arguments)
        codes[name] = {"arguments": arguments, "exit": done.returncode}
        print(done.returncode, name, done.stderr.strip()[-150:])
        if Path(name).suffix:
            (WRITTEN / "outputs" / name).write_text(done.stdout, "utf-8")
    save_json("calls.json", codes)


def record_cache(server):
    """One answer, and one batch whose command is stopped while the server still works on it."""
    os.environ["AUDIT_CACHE_DIR"] = "written/cache"
    audit(*JUDGED)
    server.batches_end = False
    with subprocess.Popen(["audit", *BATCHED]) as waiting:
        while not any(json.loads(path.read_bytes())["id"] for path in WRITTEN.glob("cache/batches/*.json")):
            assert waiting.poll() is None
            time.sleep(0.1)
        waiting.send_signal(signal.SIGINT)
    save_json("batches-on-the-server.json", server.batches)


def main(venv, folder):
    tools, surface = Path(venv, "bin").absolute(), Path(__file__).with_name("surface.py").absolute()
    os.chdir(folder)
    WRITTEN.mkdir()
    with FixedAddressServer(wavering) as server, TemporaryDirectory() as cache:
        os.environ.clear()
        os.environ.update(PATH=f"{tools}:{os.defpath}", AUDIT_JUDGE="offline", AUDIT_CACHE_DIR=cache)
        os.environ.update(ANTHROPIC_BASE_URL=server.url, ANTHROPIC_API_KEY="loopback-key")
        record_results()
        record_calls()
        record_cache(server)
    (WRITTEN / "surface.json").write_bytes(subprocess.check_output([tools / "python", surface]))


if __name__ == "__main__":
    main(*sys.argv[1:])
