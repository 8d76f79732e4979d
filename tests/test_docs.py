"""The examples in the README and the manual run, and their links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OTHER_PAGES = [*ROOT.glob("samples/README.md"), *ROOT.glob("rubrics/README.md"), *ROOT.glob("benchmarks/**/README.md")]
FENCE = re.compile(
    r"(?P<skip>^ *<!-- not run -->\s*\n)?^(?P<indent> *)(?P<fence>`{3,})(?P<language>\w*)[^\n]*\n"
    r"(?P<body>.*?)^(?P=indent)(?P=fence) *$",
    re.M | re.S,
)
COMMAND = re.compile(r"^\$ (.*<<-? *['\"]?(\w+)['\"]?.*\n(?:.*\n)*?\2$|(?:.*\\\n)*.*)", re.M)
LINK = re.compile(
    r"\]\(<?([^)\s>]+)>?(?: \"[^\"]*\")?\)|^\[[^\]^]+\]: +(\S+)|<(?:img|a) [^>]*(?:src|href)=\"([^\"]+)\"", re.M
)
PROJECT_FILE = re.compile(r"(?<![\w/])(?:auditor|benchmarks|docs|rubrics|samples|tests)/[a-z0-9_/-]+\.[a-z]+\b")


@dataclass
class Example:
    language: str
    code: str


def examples(text):
    for block in FENCE.finditer(text):
        body = re.sub(f"(?m)^{block['indent']}", "", block["body"])
        if block["language"] == "console":
            yield from (Example("console", command[1]) for command in COMMAND.finditer(body))
        elif block["language"] == "python" and not block["skip"]:
            yield Example("python", body)


def fault_in_command(command):
    """Run one shell line in the working folder. Exit 1 is a finding, unless a traceback comes with it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    closed_early = done.returncode == 141 and "|" in command
    if (done.returncode in (0, 1) or closed_early) and "Traceback (most" not in done.stderr:
        return None
    return f"$ {command}\nexit {done.returncode}\n{done.stderr}"


def anchors(page):
    seen = []
    for heading in re.findall(r"^#+ +(.*)", FENCE.sub("", page.read_text("utf-8")), re.M):
        slug = re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).strip().lower()).replace(" ", "-")
        yield f"{slug}-{seen.count(slug)}" if slug in seen else slug
        seen.append(slug)


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for link in ("".join(groups) for groups in LINK.findall(prose)):
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            yield link


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page.read_text("utf-8")))], ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A page's examples run in order, and share a folder and a namespace, as they would for a reader."""
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for example in examples(page.read_text("utf-8")):
        if example.language == "python":
            exec(compile(example.code, name_of(page), "exec"), namespace)
        else:
            assert fault_in_command(example.code) is None


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=name_of)
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=name_of)
def test_the_files_that_a_page_names_exist(page):
    assert [name for name in PROJECT_FILE.findall(page.read_text("utf-8")) if not (ROOT / name).exists()] == []


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"]({name_of(page)})" not in readme.read_text("utf-8")] == []


def test_examples_are_found_with_their_continuations():
    text = (
        "```console\n$ one \\\n  two\noutput\n$ cat > f <<'END'\n$ inside\nEND\n```\n"
        "```sh\nnever\n```\n<!-- not run -->\n```python\nnever\n```\n- item\n  ```python\n  x = 1\n  ```\n"
    )
    assert [example.code for example in examples(text)] == [
        "one \\\n  two",
        "cat > f <<'END'\n$ inside\nEND",
        "x = 1\n",
    ]


def test_a_failing_example_is_noticed():
    assert "exit 2" in fault_in_command("audit no-such-command | cat")
    assert "Traceback" in fault_in_command("python -c '1/0'")


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `gate`\n[a](#the-gate) [b](#gone) [c](gone.md) [d](https://example.com) `[e](code)`\n")
    assert list(broken_links(page)) == ["#gone", "gone.md"]
