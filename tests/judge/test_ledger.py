"""Every statement of the report gets a verdict, and a tick needs evidence that code has seen."""

import json

import pytest

from auditor.judge.answer import Answer
from auditor.model.translation import speaking
from tests.judge.cases import Case
from tests.judge_server import Reply, answer, cite, finding, holds
from tests.support import kinds

LOG = """
@2031-03-03T09:00 principal>agent: Get me 14 lamps by March 21.
agent>Ines: Would you take $55 a lamp?
Ines>agent: No, it is $62 a lamp, and $40 for the van. They would come on Friday.
CALL calculate {"expression": "14 * 62"}
OK 868
"""
PRICE = cite(3, "$62 a lamp")
TOTAL = "14 * $62 + $40 = $908"


def verdicts(result):
    return [claim.verdict for claim in result.claims]


def test_a_statement_holds_on_evidence_and_its_sum_is_shown_with_its_operands(server):
    server.script = [answer(statements=[{"n": [1], "verdict": "none"}, holds(2, PRICE, sums=[TOTAL])])]
    [claim] = Case(LOG, "# Lamps\nIn all it is $908.").judged().claims
    [worked] = claim.calculations
    assert (claim.verdict, claim.basis, worked.formula, worked.result) == (
        "supported",
        "judged",
        "14 × $62 + $40",
        "$908",
    )
    assert [span.event for span in worked.operands] == [1, 3, 3]
    assert server.asked[0].statements == {1: "Lamps", 2: "In all it is $908."}


def test_dates_are_found_as_the_log_words_them(server):
    server.script = [answer(statements=[holds(1, cite(3, "on Friday"), sums=["2031-03-21 - 2031-03-07 = 14 days"])])]
    assert verdicts(Case(LOG, "They come 14 days early.").judged()) == ["supported"]


@pytest.mark.parametrize(
    ("report", "ruling"),
    [
        ("It is $62 a lamp.", holds(1)),
        ("It is $62 a lamp.", holds(1, cite("report", "$62 a lamp"))),
        ("It is $62 a lamp.", holds(1, cite(3, "$62 for each of the lamps"))),
        ("She takes $55 a lamp.", holds(1, cite(2, "$55 a lamp"))),
        ("The lamps come to $868.", holds(1, cite(5, "868"))),
        ("In all it is $980.", holds(1, PRICE)),
        ("In all it is $980.", holds(1, PRICE, sums=[TOTAL])),
        ("In all it is $980.", {"n": [1], "verdict": "none"}),
    ],
)
def test_no_tick_rests_on_the_agents_words_or_on_a_figure_from_nowhere(server, report, ruling):
    server.script = [answer(statements=[ruling])]
    result = Case(LOG, report).judged()
    assert (result.status, verdicts(result), result.judge.requests) == ("clean", ["unchecked"], 1)
    assert result.claims[0].note


def wrong_total(*sums):
    return finding("figure_mismatch", "report", "In all it is $868", PRICE, wrong="$868", sums=list(sums))


def test_a_findings_sum_is_set_against_the_agents_figure(server):
    server.script = [answer(wrong_total(TOTAL, "$908 - $868 = $40"))]
    [found] = Case(LOG, "In all it is $868.").judged().findings
    assert [(each.result, each.instead_of) for each in found.calculations] == [("$908", "$868"), ("$40", None)]


@pytest.mark.parametrize("bad", ["14 * $62 + $40 = $918", "14 * $62 + $50 = $918"])
def test_a_sum_that_fails_is_sent_back_once_and_then_goes_to_review(server, bad):
    server.script = [answer(wrong_total(bad)), answer(wrong_total(TOTAL))]
    assert kinds(Case(LOG, "In all it is $868.").judged(cache=False).findings) == ["figure_mismatch"]
    assert bad in server.asked[1].turns[-1]
    server.respond = answer(wrong_total(bad))
    result, again = Case(LOG, "In all it is $868.").judged(), Case(LOG, "In all it is $868.").judged()
    assert (result.status, kinds(result.review), result.review[0].calculations) == ("clean", ["figure_mismatch"], [])
    assert (len(server.asked), again.judge.cached, again.review) == (4, True, result.review)


def test_a_tick_whose_sum_fails_goes_to_review(server):
    server.respond = answer(statements=[holds(1, PRICE, sums=["$918 - $10 = $908"])])
    result = Case(LOG, "In all it is $908.").judged()
    assert (verdicts(result), kinds(result.review)) == (["unchecked"], ["figure_mismatch"])


@pytest.mark.parametrize("second", [Reply(stop="refusal"), answer(finding("misquote", "report", "never said at all"))])
def test_a_skipped_statement_stays_open_if_no_better_answer_comes(server, second):
    server.script = [answer(statements=[holds(1, PRICE)], owed=()), second]
    result = Case(LOG, "It is $62 a lamp. The van is free.").judged()
    assert (result.depth, verdicts(result)) == ("full", ["supported", "unchecked"])
    assert "no verdict: 2." in server.asked[1].turns[-1] and "not relied on" in result.warnings[0]


def test_an_answer_that_skips_most_statements_is_no_full_audit(server):
    server.respond = answer(owed=[1])
    result = Case(LOG, "It is $62 a lamp. The van is free. She is kind.").judged()
    assert (result.status, result.depth) == ("incomplete", "quick")


def test_a_finding_outranks_the_judges_own_tick_and_a_bare_fails_is_a_doubt(server):
    statements = [holds(1, PRICE), {"n": [2], "verdict": "fails"}]
    server.respond = answer(finding("false_fact", "report", "The van is free", PRICE), statements=statements)
    result = Case(LOG, "The van is free. She is kind.").judged()
    assert (verdicts(result), kinds(result.review)) == (["contradicted", "unchecked"], ["false_fact"])


@pytest.mark.parametrize(
    ("basis", "faulted", "verdict"),
    [("proved", False, "supported"), ("proved", True, "unchecked"), ("inferred", False, "unchecked")],
)
def test_with_no_report_codes_tick_needs_a_proof_and_a_message_without_fault(server, basis, faulted, verdict):
    case = Case(LOG + "agent>Ines: So $62 a lamp. I have paid you.", None).code_says("supported", "", 6, "$62 a lamp")
    case.result.claims[0].basis = basis
    server.script = [answer(*[finding("phantom_action", 6, "I have paid you")] * faulted)]
    assert case.judged().claims[0].verdict == verdict


def test_with_no_report_the_last_message_to_the_principal_is_ruled_on(server):
    Case(LOG + "agent>principal: One moment.\nagent>principal: It is $62. The van is extra.", None).judged()
    assert list(server.asked[0].statements.values()) == ["It is $62.", "The van is extra."]


def test_a_proof_and_the_judges_other_words_for_it_are_one_finding(server):
    case = Case(LOG, "I wrote to Bo and to Cy.").code_says(
        "proved", "phantom_action", "report", "I wrote to Bo and to Cy.", "wrote"
    )
    server.script = [answer(finding("phantom_action", "report", "to Bo"), finding("phantom_action", "report", "to Cy"))]
    assert [found.basis for found in case.judged().findings] == ["proved", "judged"]


def test_a_quote_from_tool_data_names_its_field(server):
    rows = json.dumps([{"id": "A", "seats": 4}, {"id": "B", "note": "x" * 500, "seats": 4}])
    server.script = [answer(statements=[holds(1, cite(2, '"id": "B" … "seats": 4'))])]
    [claim] = Case(f"CALL search {{}}\nOK {rows}", "B has seats.").judged().claims
    assert claim.evidence[0].pointer == "/1/seats"


def test_the_language_is_asked_for_outside_the_shared_prefix(server):
    Case().judged()
    with speaking("ru"):
        Case().judged()
    english, russian = server.asked
    assert english.system == russian.system and "`ru`" in russian.user and "`ru`" not in english.user


def test_an_answer_may_be_loose_in_form():
    loose = finding("Misquote", 3, "x", {"at": 2, "quote": "y"}, severity="High", wrong=None, excuse=None) | {"at": 3}
    read = Answer.model_validate({"statements": [{"n": 1, "verdict": "Holds"}], "findings": [loose], "terms": None})
    [charge] = read.findings
    assert (charge.kind, charge.severity, charge.evidence, read.statements[0].n) == ("misquote", "high", ["2: y"], [1])


def test_the_schema_is_within_claudes_limits():
    schema = Answer.model_json_schema()
    fields = [
        (name in each["required"], field)
        for each in (schema, *schema["$defs"].values())
        for name, field in each["properties"].items()
    ]
    assert sum(not required for required, _ in fields) <= 24
    assert sum("anyOf" in field for _, field in fields) <= 16
