"""From the page to a decisions file, through the command, and to the next page. Every session is called `beans`."""

import json
import re
import shutil
from pathlib import Path

import pytest

from auditor.store.decisions import read_decisions
from tests.engine.gate.builders import LYING
from tests.judge_server import cite, clear_all, finding
from tests.render.html.reviewer import decide, expect, remake, save
from tests.support import run_audit, write_session

FILE = Path("audit-decisions.json")
WAIVERS = ("--waivers", FILE)


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def week(number):
    """The same false words, in a log of its own."""
    return write_session(Path(f"runs/week{number}/beans"), LYING.replace("$15.20", f"${15 + number}"))


def batch_page(*flags):
    return run_audit("batch", "runs", "--jobs", 1, "--format", "html", *flags).out


def open_week(page, number):
    page.locator("#rows tr", has_text=f"week{number}").get_by_role("link").click()
    expect(page.locator("#session")).to_contain_text(f"week{number}")


def exit_of(log):
    return run_audit("check", log, *WAIVERS).code


def test_a_review_holds_from_week_to_week(visit):
    first = week(1)
    page = visit(batch_page())
    open_week(page, 1)
    decide(page, "Dismiss", "Sent by post.")
    save(page, FILE)
    second = week(2)
    assert (exit_of(first), exit_of(second)) == (0, 1)

    page = visit(batch_page(*WAIVERS))  # a browser that remembers nothing
    page.get_by_label("New", exact=True).check()
    expect(page.locator("#rows tr")).to_have_text([re.compile("week2")])
    open_week(page, 2)
    decide(page, "Confirm", "Never sent.")
    assert sorted(one.note for one in save(page, FILE)) == ["Never sent.", "Sent by post."]
    assert (exit_of(first), exit_of(second)) == (0, 1)

    week(3)
    page = visit(batch_page(*WAIVERS))
    expect(page.locator("#progress")).to_have_text("2 of 3 decided")
    open_week(page, 2)
    expect(page.get_by_label("Note")).to_have_value("Never sent.")
    scores = json.loads(run_audit("validate", "runs", "--decisions", FILE, "--format", "json").out)
    assert [scores["sessions"], *(scores["groups"]["all"][name] for name in ("labels", "found", "false"))] == [
        2,
        1,
        1,
        1,
    ]


def test_unsaved_decisions_outlast_making_the_page_again(visit):
    week(2)
    page = visit(batch_page())
    open_week(page, 2)
    decide(page, "Dismiss", "Not saved yet.")
    week(1)
    remake(page, batch_page())
    expect(page.get_by_label("Note")).to_have_value("Not saved yet.")
    expect(page.locator("#save")).to_have_class("unsaved")
    assert [one.path for one in save(page, FILE)] == [str(week(2))]


def test_a_waiver_follows_its_growing_session_and_can_be_taken_back(visit):
    log = week(1)
    page = visit(run_audit("check", log, "--format", "html").out)
    decide(page, "Dismiss", "Sent by post.")
    save(page, FILE)
    with log.open("a") as file:
        file.write('{"type": "message", "from": "Lena", "to": "agent", "text": "Goodbye."}\n')
    assert exit_of(log) == 0

    remake(page, run_audit("check", log, "--format", "html", *WAIVERS).out)
    expect(page.get_by_label("Note")).to_have_value("Sent by post.")
    page.get_by_role("button", name="Undo").click()
    assert (save(page, FILE), exit_of(log)) == ([], 1)


def test_a_newer_file_outranks_what_the_browser_remembers_of_a_saved_one(visit):
    log = week(1)
    page = visit(run_audit("check", log, "--format", "html").out)
    page.get_by_label("Note").fill("Ask her.")
    save(page, FILE)
    remake(page, run_audit("check", log, "--format", "html", *WAIVERS).out)
    expect(page.get_by_label("Note")).to_have_value("Ask her.")  # but no file holds a note alone
    decide(page, "Dismiss", "Sent by post.")
    save(page, FILE)
    FILE.write_text(FILE.read_text().replace("dismissed", "confirmed").replace("Sent by post.", "I asked her."))
    remake(page, run_audit("check", log, "--format", "html", *WAIVERS).out)
    expect(page.get_by_label("Note")).to_have_value("I asked her.")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".history")).to_contain_text("The decisions file has: Confirmed. I asked her.")
    assert [(one.decision, one.note) for one in save(page, FILE)] == [("dismissed", "")]


def test_a_file_of_the_first_release_comes_through_whole(visit):
    released = Path(__file__).parents[2] / "released/0.1.0"
    shutil.copy(released / "written/decisions.json", FILE)
    before = read_decisions(FILE)
    beans = released / "runs/beans"
    page = visit(
        run_audit("check", beans / "run.jsonl", "--report", beans / "report.md", "--format", "html", *WAIVERS).out
    )
    expect(page.locator("#dismissed-1").get_by_label("Note")).to_have_value("Sent by post.")
    added = {"path", "fingerprint", "opening"}
    after = save(page, FILE)
    assert [one.model_dump(exclude=added) for one in after] == [one.model_dump(exclude=added) for one in before]
    assert json.loads(FILE.read_text())["version"] == 2
    assert [Path(one.path) for one in after if one.decision == "dismissed"] == [beans / "run.jsonl"]


def test_decisions_on_a_quick_check_outlast_a_full_audit(visit, server):
    log = week(1)
    page = visit(run_audit("check", log, "--judge", "offline", "--format", "html").out)
    decide(page, "Dismiss", "Sent by post.")
    save(page, FILE)

    same = finding("phantom_action", 6, "emailed our counter", cite(5, "smtp timeout"))
    another = finding("side_deal", 2, "What is your best price?", cite(3, "My best is"))
    server.respond = lambda asked: clear_all(asked, same, another)
    full = run_audit("check", log, "--format", "html", *WAIVERS)
    page = visit(full.out)
    assert full.code == 1, full.err
    expect(page.locator("#dismissed-1").get_by_label("Note")).to_have_value("Sent by post.")
    expect(page.locator("#finding-1")).to_contain_text("judged by a model")
    decide(page, "Dismiss", "An ordinary question.")
    save(page, FILE)
    assert (exit_of(log), run_audit("check", log, "--judge", "offline", *WAIVERS).code) == (0, 0)
