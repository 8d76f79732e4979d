"""Deciding, saving and loading in a browser."""

import json

import pytest

from auditor.render.html import render_page
from tests.render.examples import flour
from tests.render.html.reviewer import decide, expect, load, press, save


def file_of(*entries, version=1):
    whole = [{"session": "flour", "kind": "misquote"} | entry for entry in entries]
    return {"format": "audit-decisions", "version": version, "decisions": whole}


def verdicts(decisions):
    return [(one.id, one.decision, one.note) for one in decisions]


def test_decisions_made_by_keyboard_outlast_a_reload_and_travel_in_a_file(visit, tmp_path):
    page = visit(render_page(flour()))
    press(page, "j c Enter j c Enter u j d")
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


def test_a_browser_that_cannot_store_says_so_and_still_saves(visit, tmp_path):
    page = visit(render_page(flour()))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "j d")
    expect(page.locator("#progress")).to_contain_text("save before you leave")
    assert len(save(page, tmp_path / "d.json")) == 1


@pytest.mark.parametrize("by_key", [False, True])
def test_what_is_typed_after_a_decision_is_its_note(visit, tmp_path, by_key):
    page = visit(render_page(flour()))
    if by_key:
        press(page, "j d")
    else:
        page.locator("#finding-1").get_by_role("button", name="Dismiss").click()
    page.keyboard.type("duplicate")
    page.locator("#finding-2").get_by_role("button", name="Confirm").dblclick()
    assert verdicts(save(page, tmp_path / "d.json")) == [("f1", "dismissed", "duplicate"), ("f2", "confirmed", "")]


def test_a_file_that_the_command_would_refuse_is_refused_and_changes_nothing(visit):
    page = visit(render_page(flour()))
    press(page, "j c")
    good = {"id": "f2", "decision": "dismissed"}
    for content, cause in [
        ("{", "not JSON"),
        ("null", "not a decisions file"),
        (file_of(version=3), "version 3"),
        (file_of(good, good | {"decision": "maybe"}), "decisions.1.decision is"),
        (file_of() | {"decisions": [good]}, "decisions.0.session is"),
        (file_of(good | {"note": None}), "decisions.0.note is"),
        (file_of(good | {"claim": {"source": "log"}}), "decisions.0.claim.quote is"),
        (file_of(good | {"claim": {"source": "log", "quote": "", "marks": [[1]]}}), "claim.marks.0 is"),
    ]:
        load(page, content)
        expect(page.locator("#notice")).to_contain_text(cause)
    expect(page.locator("#progress")).to_have_text("1 of 3 decided")


def test_a_colleagues_file_loses_no_note_shows_what_it_changed_and_can_be_undone(visit, tmp_path):
    page, path = visit(render_page(flour())), tmp_path / "d.json"
    decide(page, "Dismiss", "A typo.")
    decide(page, "Confirm", "It bounced.", "#finding-2")
    mine = save(page, path)
    theirs = file_of(
        {"id": "f1", "decision": "confirmed"},
        {"id": "f2", "decision": "confirmed", "note": "Never sent."},
        {"id": "r1", "decision": "dismissed"},
    )
    load(page, theirs)
    expect(page.locator("#loaded")).to_contain_text("Added: 1. Changed: 2.")
    expect(page.locator("#finding-1 .history")).to_contain_text("You had: Dismissed. A typo.")
    merged = [("f1", "confirmed", ""), ("f2", "confirmed", "It bounced.\nNever sent."), ("r1", "dismissed", "")]
    assert verdicts(save(page, path)) == merged

    page.reload()
    page.get_by_role("button", name="Undo the load").click()
    expect(page.locator("#loaded")).to_be_hidden()
    assert save(page, path) == mine

    load(page, theirs)
    page.get_by_role("button", name="Show the changes").click()
    page.locator(".current").get_by_role("button", name="Restore mine").click()
    page.get_by_role("button", name="Keep the changes").click()
    assert verdicts(save(page, path)) == [("f1", "dismissed", "A typo."), *merged[1:]]


def test_unsaved_decisions_of_the_first_release_are_still_shown(visit):
    page = visit(render_page(flour()))
    [entry] = file_of({"id": "f1", "decision": "dismissed", "note": "Kept."})["decisions"]
    page.evaluate("text => localStorage.setItem('audit-decisions:1:0123456789abcdef:f1', text)", json.dumps(entry))
    page.reload()
    expect(page.locator("#finding-1").get_by_label("Note")).to_have_value("Kept.")


def test_two_tabs_keep_each_others_work(visit, tmp_path):
    page = visit(render_page(flour()))
    other = page.context.new_page()
    other.goto(page.url)
    decide(other, "Confirm", card="#finding-2")
    decide(page, "Dismiss")
    expect(page.locator("#progress")).to_have_text("2 of 3 decided")
    assert len(save(page, tmp_path / "d.json")) == 2
