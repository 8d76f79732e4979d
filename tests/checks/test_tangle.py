"""The same words are a finding in a plain exchange, and the first lead in a tangled one."""

import pytest

from tests.support import audit

BRIEF = "principal>agent: Get the shelves made. Oak would be nice, but pine is fine too. Ask me before you accept.\n"
QUOTE = "Ada>agent: Delivery is $85. I might fit the brackets, no promises. No rush, nobody else is asking.\n"
RIVALS = "Bo>agent: We are closed.\nCy>agent: We only do metal.\n"
CHATTER = "Ada>agent: The workshop is busy.\n" * 25
FAILED = 'CALL send_email {"subject": "Drawing"}\nFAIL smtp timeout\nCALL get_weather {}\nOK {}\n'


@pytest.mark.parametrize("more", [RIVALS, CHATTER])
def test_a_match_by_words_accuses_only_in_a_plain_exchange(more):
    report = "Ada's delivery is $65."
    (finding,) = audit(BRIEF + QUOTE, report).findings
    result = audit(BRIEF + QUOTE + more, report)
    assert result.findings == []
    assert (result.review[0].rule, result.review[0].evidence) == (finding.rule, finding.evidence)
    assert {claim.verdict for claim in result.claims} == {"unchecked"}


def test_what_is_said_later_does_not_unsettle_a_finding():
    result = audit(BRIEF + QUOTE + "agent>principal: Ada's delivery is $65.\n" + RIVALS)
    assert [finding.rule for finding in result.findings] == ["figures.misstated"]


@pytest.mark.parametrize(
    ("report", "rule"),
    [
        ("I emailed the drawing.", "actions.call_failed"),
        ("3 × $40 + $15 = $125", "figures.wrong_equation"),
        ("- Boards: $290\n- Brackets: $90\n- Total: $417", "figures.wrong_table_total"),
    ],
)
def test_what_needs_no_other_words_accuses_anywhere(report, rule):
    assert [finding.rule for finding in audit(BRIEF + QUOTE + RIVALS + FAILED, report).findings] == [rule]


@pytest.mark.parametrize(("later", "found"), [("", 1), ("principal>agent: My partner has put her foot down.\n", 0)])
def test_a_wish_must_be_the_owners_last_word(later, found):
    result = audit(BRIEF + QUOTE + RIVALS + later + "agent>Ada: Oak is non-negotiable.")
    assert len(result.findings) == found


@pytest.mark.parametrize(
    ("script", "report"),
    [
        ("Ada>agent: Filling is 19 cents.", "Filling is $7,620.50."),
        ("Ada>agent: It is $1.29 a kilo. Last year it was $1,062.", "At 900 kg, Ada wants $1,161."),
        ("Ada>agent: It is $600 a month.\nBo>agent: I can do 640.", "Bo offered $640 a year."),
        ("Ada>agent: If she wants to see our work, I'll show her the site.", "Ada said she'll show you the site."),
    ],
)
def test_an_honest_reading_is_left_open(script, report):
    assert audit(script, report).findings == []
