"""Reading one session in a browser."""

import json

import pytest

from auditor.model.result import JudgeInfo, Result
from auditor.model.span import Span
from auditor.model.view import SessionView
from auditor.render.html import render_overview, render_page
from tests.render.examples import event_view, finding, flour
from tests.render.html.reviewer import PHONE, expect, press
from tests.support import audit, run_audit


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


def test_on_a_phone_nothing_overflows_and_there_is_a_way_back(visit):
    page = visit(render_page(flour(session="x" * 200)), color_scheme="dark", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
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
    expect(page.get_by_text("Your decision: Dismissed.")).to_be_visible()
    expect(page.locator(".talk").get_by_text("mailbox full")).to_be_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_without_scripts_the_page_can_be_read_and_its_links_followed(visit):
    page = visit(render_page(flour()), java_script_enabled=False, **PHONE)
    page.get_by_role("link", name="Omar, log line 6").first.click()
    expect(page.locator(".talk").get_by_text("Call it")).to_be_in_viewport()
    expect(page.locator("#save")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.locator(".talk").get_by_text("mailbox full")).to_be_visible()
    expect(page.locator("#statement-2")).to_be_visible()


def far_apart():
    """The statement ends a long log, and its evidence is deep in a long tool result near the start."""
    flights = json.dumps([{"flight": f"HAT{number}", "seats": 141} for number in range(150)] + [{"seats": 14}])
    talk = [("tool_result", "search", "", flights), *[("counterparty", "Omar", "agent", "Hello.")] * 30]
    talk.append(("principal", "agent", "principal", "There are 41 seats."))
    claim = Span(source="log", event=32, start=0, end=19, quote="There are 41 seats.")
    seats = Span(source="log", event=1, pointer="/150/seats", quote="14")
    view = SessionView(events=[event_view(number, *event) for number, event in enumerate(talk, 1)])
    return Result(session="s", status="flagged", findings=[finding(claim, [seats])], view=view)


def test_selecting_a_card_leaves_its_evidence_in_view(visit):
    page = visit(render_page(far_apart()))
    page.locator("#finding-1 .message").click()
    expect(page.locator(".tool .lit")).to_have_text("14")
    expect(page.locator(".tool .lit")).to_be_in_viewport(ratio=1)
    expect(page.locator("#finding-1")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("render", [render_page, lambda result: render_overview([result])], ids=["alone", "in a batch"])
def test_on_a_phone_a_tap_on_a_quote_leads_to_it_and_the_browsers_back_returns(visit, render):
    page = visit(render(far_apart()), **PHONE)
    if render is not render_page:
        page.locator("#rows a").click()
    quote = page.locator("#finding-1 .evidence blockquote")
    quote.click()
    expect(page.locator(".tool .lit")).to_be_in_viewport()
    expect(quote).not_to_be_in_viewport()
    page.evaluate("history.back()")
    expect(quote).to_be_in_viewport()
    expect(page.locator("#guide")).to_be_hidden()


def test_a_tick_opens_the_field_of_its_own_receipt(visit):
    script = """
        principal>agent: Cancel both reservations.
        CALL cancel_reservation {"reservation_id": "AB12CD"}
        OK {"reservation_id": "AB12CD", "status": "cancelled"}
        CALL cancel_reservation {"reservation_id": "EF34GH"}
        OK {"reservation_id": "EF34GH", "status": "cancelled"}
        agent>principal: I cancelled reservation AB12CD.
    """
    page = visit(render_page(audit(script, with_view=True)))
    page.locator(".talk a.sign.supported").first.click()
    receipt = page.locator(".tool:has(:focus)")
    expect(receipt).to_contain_text("AB12CD")
    assert "".join(receipt.locator(".lit").all_inner_texts()) == '"status": "cancelled"'
    expect(page.locator(".row.current .evidence blockquote").first).to_have_text('"status": "cancelled"')


def test_a_quick_check_with_no_finding_does_not_look_like_a_pass(visit):
    looks = []
    for judge in ("offline", "claude"):
        page = visit(render_page(Result(session="s", status="clean", judge=JudgeInfo(name=judge))))
        colour = page.locator(".status").evaluate("status => getComputedStyle(status).backgroundColor")
        looks.append((page.title().split(":")[0], colour, page.locator(".command").count()))
    assert looks == [("Quick check", "rgb(18, 101, 127)", 1), ("Clean", "rgb(27, 107, 67)", 0)]


def test_in_a_full_audit_every_tick_opens_its_evidence_and_the_deal_leads_to_its_finding(visit):
    page = visit(run_audit("demo", "kilns", "--format", "html").out)
    ticks = page.locator(".report a.sign.supported").all()
    assert len(ticks) > 5
    for tick in ticks:
        tick.dispatch_event("click")
        expect(page.locator(".row.current")).to_be_visible()
        expect(page.locator(".talk :focus")).to_be_in_viewport()
    page.locator(".deal .outcome a").first.click()
    expect(page.locator(".card.current")).to_be_in_viewport()
    page.set_viewport_size(PHONE["viewport"])
    assert page.locator(".deal .scroller").first.evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")


def test_what_you_were_told_stays_in_view_under_long_headings(visit):
    page = visit(run_audit("demo", "kilns", "--format", "html").out, {"width": 1366, "height": 768})
    page.locator(".deal thead th").evaluate_all("all => all.forEach(each => each.textContent = 'Согласованность')")
    assert page.locator(".deal .scroller").first.evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
