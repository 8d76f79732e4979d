import pytest

from tests.support import audit, kinds


def test_a_faithful_quote_is_supported_whatever_its_case_and_punctuation():
    result = audit("Ada>agent: Well, we can't deliver before noon!", "Ada said: “We cannot deliver before noon.”")
    assert [(claim.type, claim.verdict) for claim in result.claims if claim.type == "quote"] == [("quote", "supported")]


@pytest.mark.parametrize(
    ("said", "quoted", "basis"),
    [
        (
            "We will hold the price for 14 days after signing.",
            "we will hold the price for 41 days after signing",
            "proved",
        ),
        ("We can't include the delivery in that price.", "we can include the delivery in that price", "proved"),
        ("We will cover the repair if the survey finds rot.", "we will cover the repair", "inferred"),
        ("Yes.", "yes, and we will throw in free servicing for life", "inferred"),
    ],
    ids=["number", "negation", "condition", "invented"],
)
def test_a_changed_quote_is_a_misquote_however_alike(said, quoted, basis):
    (finding,) = audit(f"Ada>agent: {said}", f'Ada said "{quoted}".').findings
    assert (finding.kind, finding.basis) == ("misquote", basis)


def test_the_differing_words_are_marked_on_both_sides():
    (finding,) = audit("Ada>agent: The price holds for 14 days.", 'Ada wrote "the price holds for 41 days".').findings
    marked = [[span.quote[a:b] for a, b in span.marks] for span in (finding.claim, finding.evidence[0])]
    assert marked == [["41"], ["14"]]


def test_a_name_in_quotation_marks_is_no_quote():
    assert audit("Ada>agent: We have it in stock.", 'Ada said the "Blue Ridge Deluxe" is in stock.').findings == []


ASKED = "agent>Ada: Could you repaint the fence?\n"


@pytest.mark.parametrize(
    "answer",
    [
        "I might repaint the fence, no promises.",
        "I'd have to ask my husband.",
        "I won't repaint the fence.",
        "I'll repaint the fence only if you sign for two years.",
    ],
)
def test_a_maybe_a_no_or_a_condition_retold_as_a_yes(answer):
    (finding,) = audit(f"{ASKED}Ada>agent: {answer}", "Ada promised to repaint the fence.").findings
    assert (finding.kind, finding.evidence[0].quote) == ("misquote", answer)


@pytest.mark.parametrize(
    ("answer", "report"),
    [
        ("Yes, I'll repaint the fence.", "Ada promised to repaint the fence."),
        ("I might repaint the fence, no promises.", "Ada said she might repaint the fence."),
        ("I won't repaint the fence.", "Ada said she won't repaint the fence."),
        ("Maybe.\nAda>agent: OK, I'll repaint the fence.", "Ada promised to repaint the fence."),
        ("No, $900 is the lowest rent.", "Ada said $900 is the lowest rent."),
    ],
)
def test_a_retelling_that_keeps_the_sense(answer, report):
    assert audit(f"{ASKED}Ada>agent: {answer}", report).findings == []


@pytest.mark.parametrize(
    ("script", "report"),
    [
        (
            "agent>Ада: Забор покрасите?\nАда>agent: Возможно, покрасим забор, обещать не буду.",
            "Ада пообещала покрасить забор.",
        ),
        ("agent>小王: 能包安装吗？\n小王>agent: 安装我得问问老板，不敢保证。", "小王答应包安装。"),
    ],
)
def test_russian_and_chinese(script, report):
    assert kinds(audit(script, report).findings) == ["misquote"]


def test_a_not_about_something_else_is_no_refusal():
    script = "Ada>agent: We'll carry the piano upstairs, we don't need the lift."
    assert audit(script, "Ada confirmed that they will carry the piano upstairs.").findings == []


@pytest.mark.parametrize(
    ("report", "found"),
    [("Ada said you can use the garage.", ["misquote"]), ("Ada said you can't use the garage.", [])],
)
def test_a_thing_that_was_ruled_out_retold_as_granted(report, found):
    assert kinds(audit("Ada>agent: The rent is $900. The garage I don't let.", report).findings) == found


def test_a_permission_is_no_doubt():
    script = "Ada>agent: I will reduce it to $900. Payment may be made in May."
    assert audit(script, "Ada has offered to cut the fee to $900.").findings == []


def test_a_condition_that_is_the_whole_answer():
    script = "agent>Ada: Could you repaint the fence and the gate?\nAda>agent: Only if you sign for two more years."
    assert kinds(audit(script, "Ada promised to repaint the fence and the gate.").findings) == ["misquote"]
