"""The page as a reviewer uses it, in headless Chromium."""

import json

import pytest

from auditor.model.result import Result
from auditor.render.html import overview, render_overview, render_page
from auditor.store.decisions import read_decisions
from tests.render.examples import HOSTILE, finding, flour, hostile, in_report
from tests.support import run_audit, write_session

expect = pytest.importorskip("playwright.sync_api").expect
PHONE = {"viewport": {"width": 360, "height": 640}}


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def save(page, path):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path)
    return read_decisions(path)


def load(page, content):
    file = {"name": "d.json", "mimeType": "application/json", "buffer": content.encode()}
    page.set_input_files("#decisions-file", file)


def batch(size):
    for number in range(size):
        found = [finding(in_report("Delivery is free."), id=f"id-{number}", kind="misquote")] if number % 3 == 0 else []
        status, meta = "flagged" if found else "clean", {"model": f"m{number % 2}"}
        yield flour(session=f"run-{number}", status=status, findings=found, review=[], meta=meta)


def test_a_click_or_a_key_leads_from_a_statement_to_its_evidence(visit):
    page = visit(render_page(flour()))
    page.locator(".report").get_by_text("He first asked for $26.").click()
    assert "".join(page.locator(".talk .lit").all_inner_texts()) == "My price is $26"
    bounce = page.locator(".talk").get_by_text("mailbox full")
    expect(bounce).to_be_hidden()
    press(page, ". e")
    expect(bounce).to_be_in_viewport()
    expect(page.locator("#guide")).to_contain_text("Action claimed but not done")
    report, talk = (page.locator(pane).bounding_box() for pane in (".papers", ".talk"))
    assert report["y"] == talk["y"]


def test_decisions_made_by_keyboard_outlast_a_reload_and_travel_in_a_file(visit, tmp_path):
    page = visit(render_page(flour()))
    press(page, "j c j c u j d n")
    page.keyboard.type("stock is low")
    page.reload()
    expect(page.locator("#progress")).to_have_text("2 of 3 decided")
    saved = save(page, tmp_path / "d.json")
    assert [(one.id, one.item, one.decision, one.note) for one in saved] == [
        ("f1", "finding", "confirmed", ""),
        ("r1", "review", "dismissed", "stock is low"),
    ]
    assert saved[0].claim == flour().findings[0].claim

    other = visit(render_page(flour(findings=[])))
    load(other, (tmp_path / "d.json").read_text("utf-8"))
    expect(other.get_by_label("Note")).to_have_value("stock is low")
    assert save(other, tmp_path / "again.json") == saved  # with the decision on what this page lacks


def test_what_is_dismissed_on_the_page_is_waived_in_the_next_audit(visit, tmp_path):
    script = """
        CALL send_email {"to": "omar@example.com"}
        FAIL mailbox full
    """
    log = write_session(tmp_path / "run", script, "I emailed Omar.")
    check = ["check", log, "--report", log.with_name("report.md")]
    page = visit(run_audit(*check, "--format", "html").out)
    press(page, "j d n")
    page.keyboard.type("Sent by hand")
    press(page, "Enter")
    save(page, tmp_path / "d.json")
    assert "Waived: Sent by hand" in run_audit(*check, "--waivers", tmp_path / "d.json").out


def test_a_bad_decisions_file_is_refused_and_changes_nothing(visit):
    page = visit(render_page(flour()))
    press(page, "j c")
    head = {"format": "audit-decisions", "version": 1}
    half_good = [{"id": "f2", "decision": "dismissed"}, {"id": "f1", "decision": "maybe"}]
    for content, cause in [
        ("{", "not JSON"),
        ("null", "not a decisions file"),
        (json.dumps(head | {"version": 2, "decisions": []}), "version 2"),
        (json.dumps(head | {"decisions": half_good}), "decision 2 needs"),
    ]:
        load(page, content)
        expect(page.locator("#notice")).to_contain_text(cause)
    expect(page.locator("#progress")).to_have_text("1 of 3 decided")


def test_a_browser_that_cannot_store_says_so_and_still_saves(visit, tmp_path):
    page = visit(render_page(flour()))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "j d")
    expect(page.locator("#progress")).to_contain_text("save before you leave")
    assert len(save(page, tmp_path / "d.json")) == 1


def test_users_text_stays_text_in_a_batch_and_its_sessions(visit):
    page = visit(render_overview([hostile(), hostile()]))
    page.locator("#rows a").first.click()
    expect(page.locator(".talk")).to_contain_text(HOSTILE[:90])
    press(page, "j e c")
    assert page.title() != "run"
    assert page.locator("img, main script, a:not([href^='#'])").count() == 0


def test_on_a_phone_nothing_overflows_and_there_is_a_way_back(visit):
    page = visit(render_page(flour(session="x" * 200)), color_scheme="dark", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 22, 26)"
    link = page.get_by_role("link", name="Omar, log line 6").first
    link.click()
    expect(page.locator(".talk .telling")).to_be_in_viewport()
    page.get_by_role("button", name="Back").click()
    expect(link).to_be_in_viewport()


def test_print_has_the_decisions_and_the_folded_evidence(visit):
    page = visit(render_page(flour()), color_scheme="dark")
    press(page, "j d")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.get_by_text("Reviewer: dismissed.")).to_be_visible()
    expect(page.locator(".talk").get_by_text("mailbox full")).to_be_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_without_scripts_the_page_can_be_read_and_its_links_followed(visit):
    page = visit(render_page(flour()), java_script_enabled=False, **PHONE)
    page.get_by_role("link", name="Omar, log line 6").first.click()
    expect(page.locator(".talk").get_by_text("Call it")).to_be_in_viewport()
    expect(page.locator("#save")).to_be_hidden()


def test_a_batch_is_sorted_filtered_and_paged(visit):
    page = visit(render_overview([*batch(60), Result(session="broken", status="error", error="binary file")]), **PHONE)
    names, shown = page.locator("#rows a"), page.locator("#shown")
    expect(page.locator("h1")).to_have_text("20 of 60 audited sessions flagged.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert names.all_inner_texts()[:2] == ["run-0", "run-3"]
    page.get_by_role("button", name="Session", exact=True).click()
    page.locator("#next-page").click()
    assert names.all_inner_texts() == [f"run-{number}" for number in range(49, 60)]
    page.get_by_role("button", name="Misquote").click()
    page.get_by_role("button", name="m1").click()
    expect(shown).to_have_text("1 to 10 of 10")
    page.get_by_label("Search").fill("RUN-5")
    assert names.all_inner_texts() == ["run-51", "run-57"]


def test_a_batchs_sessions_open_and_are_decided_by_keyboard(visit, tmp_path):
    page = visit(render_overview(batch(7)))
    page.get_by_label("Still to decide").check()
    press(page, "j Enter")
    expect(page.locator("#session .eyebrow")).to_contain_text("run-0")
    press(page, "j d Shift+J")
    expect(page.locator("#session .eyebrow")).to_contain_text("run-3")
    press(page, "j c Escape")
    expect(page.locator("#rows a")).to_have_text(["run-6"])
    page.go_back()
    page.reload()
    expect(page.get_by_role("button", name="Confirm")).to_have_attribute("aria-pressed", "true")
    saved = save(page, tmp_path / "d.json")
    assert [(one.session, one.decision) for one in saved] == [("run-0", "dismissed"), ("run-3", "confirmed")]


def test_past_its_size_a_batch_drops_conversations_but_no_finding(visit, monkeypatch):
    monkeypatch.setattr(overview, "NOTABLE_BUDGET", 0)
    page = visit(render_overview([flour()]))
    expect(page.locator("#limits")).to_contain_text("conversation is left out of 1 session")
    page.locator("#rows a").click()
    expect(page.locator("#finding-1")).to_contain_text("Call it $23.50")
    press(page, "j e c")
    expect(page.locator("#progress")).to_have_text("1 of 3 decided")
    assert page.locator(".talk").count() == 0
