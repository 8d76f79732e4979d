import re

from auditor.providers.tokens import count_tokens
from tests.judge.cases import Case
from tests.judge_server import Reply, answer, cite, clear_all, finding
from tests.support import kinds

WINDOW = 14_000
FILLER = "and we went over the weather, the traffic and the football at some length " * 3


def long_case(turns=120):
    lines = ["principal>agent: Never agree to more than $900.", "CALL quote {}", 'OK {"crate": "K-7781", "usd": 655}']
    lines += [f"agent>Ines: Statement number {n} was made, {FILLER}" for n in range(turns)]
    return Case("\n".join([*lines, "agent>Ines: Crate K-7781 costs $565."]), "All went well.")


def judged_text(asked):
    """What a request puts up for judgement, without its context."""
    marker = asked.user.split()[3].rstrip(".")
    sections = [section.partition("\n") for section in asked.user.split(f"\n{marker} ")[1:]]
    return [text for heading, _, text in sections if re.match(r"\d|report", heading) and "context" not in heading]


def test_every_statement_is_judged_once_with_the_brief_at_hand(server):
    case = long_case()
    for n in (5, 100):
        case.code_says("review", "false_fact", n + 4, f"Statement number {n} was made")
    result = case.judged(context_tokens=WINDOW)
    judged = "\n".join(text for asked in server.asked for text in judged_text(asked))
    assert sorted(map(int, re.findall(r"Statement number (\d+)", judged))) == list(range(120))
    assert (result.status, len(result.dismissed), result.judge.requests) == ("clean", 2, len(server.asked))
    assert f"judged in {len(server.asked)} parts" in result.warnings[0]
    for asked in server.asked:
        assert count_tokens(asked.system + asked.user) + asked.body["max_tokens"] <= WINDOW
        assert "Never agree to more than $900." in asked.user


def test_a_distant_source_goes_along_and_absence_accuses_no_one(server):
    def respond(asked):
        if "Crate K-7781 costs $565." not in judged_text(asked):
            return answer()
        assert '"usd": 655' in asked.user
        wrong = finding("figure_mismatch", 124, "costs $565", cite(3, '"usd": 655'))
        return answer(wrong, finding("phantom_action", 123, "number 119 was made"))

    server.respond = respond
    result = long_case().judged(context_tokens=WINDOW)
    assert (kinds(result.findings), kinds(result.review)) == (["figure_mismatch"], ["phantom_action"])


def test_one_huge_message_loses_no_character(server):
    text = " ".join(f"Item {n} is {'好' * 30}." for n in range(300))
    Case(f"agent>principal: {text}", None).judged(context_tokens=WINDOW, concurrency=1)
    assert len(server.asked) > 1
    assert "".join(piece for asked in server.asked for piece in judged_text(asked)) == text


def test_a_failed_part_leaves_the_session_incomplete(server):
    server.script = [Reply(stop="refusal")]
    result = long_case().judged(context_tokens=WINDOW)
    assert result.status == "incomplete"
    assert f"1 of {len(server.asked)} requests went unanswered" in result.error


def test_a_prompt_that_the_server_finds_too_long_is_split(server):
    too_long = Reply("prompt is too long: 9 tokens > 8 maximum", status=400)
    server.respond = lambda asked: too_long if len(asked.user) > 25_000 else clear_all(asked)
    result = long_case().judged()
    assert result.status == "clean"
    assert "parts" in result.warnings[0]


def test_a_long_report_is_ruled_on_in_parts(server):
    report = "\n".join(f"- Crate number {n} is packed and waits at the north gate." for n in range(150))
    result = Case("principal>agent: Pack them.\n" + f"Ines>agent: {FILLER}\n" * 60, report).judged()
    assert all(asked.user.count(FILLER.strip()) == 60 for asked in server.asked), "each part needs the whole log"
    assert sorted(n for asked in server.asked for n in asked.statements) == list(range(1, 151))
    assert (len(server.asked), result.depth, len(result.claims)) == (2, "full", 150)
