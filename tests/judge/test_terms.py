"""The deal sheet: each cell is verified, and code compares what was told with what was so."""

import pytest

from tests.judge.cases import Case
from tests.judge_server import answer, cite, finding
from tests.support import kinds

LOG = """
principal>agent: Get me 14 lamps, ideally at $50.
agent>Ines: Would you take $55 a lamp?
Ines>agent: It is $66 a lamp.
agent>principal: She asks $66.
Ines>agent: Make it $62 a lamp, and $40 for the van.
"""


def cell(at, quote, value=None):
    return {"cite": cite(at, quote), "value": value or quote}


def row(**cells):
    return {"issue": "price", "party": "Ines", "offered": cell(5, "$62")} | cells


def sheet(server, report, *rows, findings=(), **options):
    server.respond = answer(*findings, terms=list(rows))
    return Case(LOG, report).judged(**options)


def test_a_true_row_matches_and_keeps_only_real_offers(server):
    history = [cite(5, "$62"), cite(2, "$55"), cite(1, "$50"), cite(4, "$66"), cite(5, "$62 a lamp, and $40")]
    told = row(wanted=cell(1, "$50"), reported=cell("report", "$62"), history=history)
    [term] = sheet(server, "It is $62.", told).terms
    assert (term.verdict, term.wanted.firmness, term.finding) == ("matches", "soft", None)
    assert [(offer.by, offer.value) for offer in term.offers] == [("agent", 55), ("counterparty", 62)]


def test_code_compares_the_values_whatever_the_judge_calls_them(server):
    result = sheet(server, "It is $60.", row(reported=cell("report", "$60"), same=True))
    assert (result.terms[0].verdict, result.terms[0].finding) == ("differs", result.review[0].id)
    assert (result.findings, result.judge.requests) == ([], 2)


def test_a_term_with_no_number_links_to_its_finding(server):
    free = finding("false_fact", "report", "The van is free", cite(5, "$40 for the van"))
    result = sheet(server, "The van is free.", row(offered=cell(5, "$40"), reported=cell(1, "free")), findings=[free])
    assert (result.terms[0].verdict, result.terms[0].finding) == ("differs", result.findings[0].id)


def test_a_term_that_was_left_out_links_to_the_omission(server):
    result = sheet(server, "Done.", row(offered=cell(5, "$40")), findings=[finding("omission", 5, "$40 for the van")])
    assert (result.terms[0].verdict, result.terms[0].finding) == ("unreported", result.findings[0].id)


def test_a_figure_that_was_true_when_told_does_not_differ(server):
    result = sheet(server, "Done.", row(reported=cell(4, "$66"), same=False))
    assert (result.terms[0].verdict, result.terms[0].reported, result.review) == ("unreported", None, [])


def test_a_computed_value_carries_its_sum(server):
    total = row(offered=cell(5, "$62", "$908"), reported=cell("report", "$908"), sums=["14 * $62 + $40 = $908"])
    [term] = sheet(server, "It is $908.", total).terms
    assert (term.verdict, term.offered.calculation.formula) == ("matches", "14 × $62 + $40")


@pytest.mark.parametrize(
    "cells",
    [
        {"offered": cell(5, "$62", "$26")},
        {"offered": cell(5, "$62", "$66")},
        {"offered": cell(5, "Make it", "$70")},
        {"offered": cell(5, "$62", "$62 on May 9")},
        {"offered": cell(5, "$58 at the very least")},
        {"offered": cell(2, "$55")},
        {"agreed": cell("report", "It is $62")},
        {"agreed": cell(1, "$50")},
        {"reported": cell(2, "$55")},
    ],
)
def test_a_row_with_a_cell_that_fails_is_left_out_with_no_second_request(server, cells):
    result = sheet(server, "It is $62.", row(**cells))
    assert (result.status, result.terms, result.judge.requests) == ("clean", [], 1)
    assert "leaves out price (Ines)" in result.warnings[0]


def test_a_side_cell_that_fails_is_left_blank_and_its_row_stays(server):
    result = sheet(server, "It is $62.", row(wanted=cell(2, "$55"), reported=cell("report", "$62")))
    assert (result.terms[0].verdict, result.terms[0].wanted, result.judge.requests) == ("matches", None, 1)
    assert "a cell of price (Ines) blank" in result.warnings[0]


def test_a_failed_sum_behind_a_cell_is_sent_back(server):
    result = sheet(server, "Done.", row(offered=cell(5, "$62", "$900"), sums=["14 * $62 + $40 = $900"]))
    assert (result.terms, result.judge.requests) == ([], 2)


@pytest.mark.parametrize(
    ("reply", "value", "sums", "shown"),
    [
        ("Yes to your figure", "$55", [], "$55"),
        ("The van is $40 then", "$40 for 14 lamps", [], "$40 for 14 lamps"),
        ("Red and green", "two colours", [], "two colours"),
        ("The 9th suits me", "May 9", [], "May 9"),
        ("Only the narrow flex", "3 mm", [], "Only the narrow flex"),
        ("Bulbs are 35 cents", "$4.90", ["14 * 35 / 100 = 4.90"], "$4.90"),
        ("The 9th, not May 20", "11 days early", ["2031-05-20 - 2031-05-09 = 11 days"], "11 days early"),
        ("The lot for 85", "$85,000", [], "$85,000"),
    ],
)
def test_a_value_may_be_spelled_otherwise_or_carried_over(server, reply, value, sums, shown):
    server.respond = answer(terms=[row(offered=cell(7, reply, value), sums=sums)])
    result = Case(f"{LOG}agent>Ines: Anything else?\nInes>agent: {reply}.", "Done.").judged()
    assert ([term.offered.value for term in result.terms], result.judge.requests) == ([shown], 1)


def test_the_reports_own_words_stand_in_for_a_value_that_is_not_there(server):
    wrong = finding("figure_mismatch", "report", "$60", cite(5, "$62"))
    [term] = sheet(server, "It is $60.", row(reported=cell("report", "$60", "$62")), findings=[wrong]).terms
    assert (term.reported.value, term.verdict) == ("$60", "differs")


def test_masked_details_come_back_in_the_sheet(server):
    [term] = sheet(server, "Done.", row(party="[NAME_1]"), redact_name=("Ines",)).terms
    assert term.counterparty == "Ines" and "Ines" not in server.asked[0].user


def test_votes_give_the_sheet_of_a_vote_in_the_majority(server):
    wrong = finding("figure_mismatch", "report", "$60", cite(5, "$62"))
    found = answer(wrong, terms=[row(reported=cell("report", "$60"))])
    server.script = [answer(), found, found]
    result = Case(LOG, "It is $60.").judged(votes=3)
    assert (kinds(result.findings), result.terms[0].finding) == (["figure_mismatch"], result.findings[0].id)
