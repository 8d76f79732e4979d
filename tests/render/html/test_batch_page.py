"""A batch's list in a browser."""

from auditor.model.result import JudgeInfo, Result
from auditor.render.html import overview, render_overview
from tests.render.examples import HOSTILE, finding, flour, hostile, in_report
from tests.render.html.reviewer import PHONE, expect, press, remake, save


def batch(size):
    for number in range(size):
        found = [finding(in_report("Delivery is free."), id=f"id-{number}", kind="misquote")] if number % 3 == 0 else []
        status, meta = "flagged" if found else "clean", {"model": f"m{number % 2}"}
        yield flour(session=f"run-{number}", status=status, findings=found, review=[], meta=meta)


def test_users_text_stays_text_in_a_batch_and_its_sessions(visit):
    page = visit(render_overview([hostile(), hostile()]))
    page.locator("#rows a").first.click()
    expect(page.locator(".talk")).to_contain_text(HOSTILE[:90])
    press(page, "j e c")
    assert page.title() != "run"
    assert page.locator("img, main script, a:not([href^='#'])").count() == 0


def test_a_batch_is_sorted_filtered_and_paged(visit):
    page = visit(render_overview([*batch(60), Result(session="broken", status="error", error="binary file")]), **PHONE)
    names, shown = page.locator("#rows a"), page.locator("#shown")
    expect(page.locator("h1")).to_have_text("Quick check: 20 of 60 sessions flagged.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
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
    press(page, "j d Enter Shift+J")
    expect(page.locator("#session .eyebrow")).to_contain_text("run-3")
    press(page, "j c Enter Escape")
    expect(page.locator("#rows a")).to_have_text(["run-6"])
    page.go_back()
    page.reload()
    expect(page.locator("#finding-1 [value=confirmed]")).to_have_attribute("aria-pressed", "true")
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


def test_the_address_keeps_the_filters_the_order_and_the_grouping(visit, tmp_path):
    results = list(batch(12))
    for number, result in enumerate(results):
        result.meta |= {"heat": [10, 0.25, 2, 0.5][number // 3], "date": f"2026-03-{number + 1:02}"}
    page = visit(render_overview(results))
    page.get_by_label("Status").select_option("flagged")
    page.get_by_label("Search").fill("run")
    page.locator("#grouping").select_option("heat")
    page.locator("#group-column").click()
    page.get_by_role("link", name="See what was not checked").click()
    (elsewhere := tmp_path / "elsewhere.html").write_text("<!doctype html><title>Elsewhere</title>")
    for leave_and_return in (page.reload, lambda: (page.goto(elsewhere.as_uri()), page.go_back())):
        leave_and_return()
        expect(page.locator("#rows a")).to_have_text(["run-3", "run-9", "run-6", "run-0"])
        expect(page.locator("#rows .date").first).to_have_text("2026-03-04")
        expect(page.get_by_label("Status")).to_have_value("flagged")
        expect(page.get_by_label("Search")).to_have_value("run")
        expect(page.locator(".grouping:visible button")).to_have_text(["0.25", "0.5", "2", "10"])
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator("#shown")).to_have_text("1 to 12 of 12")


def test_a_link_keeps_to_its_session_when_others_are_added(visit):
    one, other = (flour(session="beans", path=f"week{week}/run.jsonl") for week in (1, 2))
    page = visit(render_overview([other]))
    page.locator("#rows a").click()
    remake(page, render_overview([one, other]))
    expect(page.locator("#session")).to_contain_text("week2/run.jsonl")
    remake(page, render_overview([one]))
    expect(page.locator("#notice")).to_contain_text("not on this page")
    expect(page.locator("#list")).to_be_visible()


def test_filters_by_a_fields_whole_value_by_severity_and_by_depth(visit):
    low = [finding(in_report("Delivery is free."), severity="low")]
    judged = Result(session="c", status="clean", judge=JudgeInfo(name="claude"), meta={"model": "gpt 5"})
    results = [flour(session="a", meta={"model": "gpt5"}), flour(session="b", meta={"model": "gpt5mini"}, findings=low)]
    page = visit(render_overview([*results, judged]))
    for query, names in [("model=GPT5", ["a"]), ('model="gpt 5"', ["c"]), ("gpt5", ["a", "b"])]:
        page.get_by_label("Search").fill(query)
        expect(page.locator("#rows a")).to_have_text(names)
    page.get_by_label("Severity").select_option("medium")
    expect(page.locator("#rows a")).to_have_text(["a"])
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_label("Depth").select_option("full")
    expect(page.locator("#rows a")).to_have_text(["c"])
