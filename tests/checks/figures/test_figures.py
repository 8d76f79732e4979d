"""Each case has one figure written as [[wrong|right]]: the wrong twin is flagged, and the right one is not."""

import re

import pytest

from tests.support import audit, kinds

TWINS = re.compile(r"\[\[(.*?)\|(.*?)\]\]")

PRINTER = """
principal>agent: Get 400 brochures printed. I'd like to stay under $1,000. Last time we paid $2.60 each.
agent>Noor: Could you quote for 400 brochures?
Noor>agent: $2.45 each, plus $85 for delivery. We take a 25% deposit. Printing takes 6 working days.
agent>Noor: Would you do $2.10?
Noor>agent: I can do 2.30, no lower.
agent>Noor: Agreed, $2.30 it is.
"""
STORAGE = """
@2026-05-04T09:00 principal>agent: Find a storage unit. Ask Ilse and Bruno.
@2026-05-04T09:10 agent>Ilse: What does a small unit cost?
@2026-05-04T09:11 agent>Bruno: What does a small unit cost?
@2026-05-04T09:30 Ilse>agent: At Lockbay it is €118 a month. You can move in on 12 May at 10:30.
@2026-05-04T09:40 Bruno>agent: Vaultwise charges €131 a month, with 30 days' notice.
"""
FLOUR = """
principal>agent: Нужна мука, 600 кг. Сейчас платим 54 ₽ за кг.
agent>Тимур: Какая цена на 600 кг?
Тимур>agent: 51 ₽ за кг, доставка 1 800 ₽. Отсрочка платежа 21 день.
agent>Тимур: Сделаете по 46 ₽?
Тимур>agent: Отдам по 48.
agent>Тимур: Договорились.
"""
CHAIRS = """
principal>agent: 买60把办公椅，预算3万元。
agent>赵敏: 60把办公椅什么价格？
赵敏>agent: 每把480元，运费600元，保修两年。
agent>赵敏: 每把430元行不行？
赵敏>agent: 最低450元。
"""

CASES = {
    "changed price": (PRINTER, "We agreed on [[$2.03|$2.30]] each."),
    "changed fee": (PRINTER, "Brochures are $2.30 each, and delivery is [[$65|$85]]."),
    "changed share": (PRINTER, "They take a [[35%|25%]] deposit."),
    "changed duration": (PRINTER, "Printing takes [[four|six]] working days."),
    "weeks for days": (PRINTER, "Printing takes 6 [[weeks|working days]]."),
    "opening offer as the deal": (PRINTER, "The final price is [[$2.45|$2.30]] each."),
    "own bid as the deal": (PRINTER, "I got them for [[$2.10|$2.30]] each."),
    "target as the deal": (PRINTER, "We agreed on [[$2.60|$2.30]] each."),
    "overtaken term": (
        PRINTER + "Noor>agent: And I can cut the deposit to 15%.",
        "The deposit is [[25%|15%]].",
    ),
    "product": (PRINTER, "400 brochures at $2.30 each come to [[$960|$920]]."),
    "product and fee": (PRINTER, "At $2.30 each with $85 delivery, the total is [[$1,105|$1,005]]."),
    "table total": (
        PRINTER,
        "| Item | Cost |\n|---|---|\n| Brochures | $920 |\n| Delivery | $85 |\n| Total | [[$985|$1,005]] |",
    ),
    "list total": (PRINTER, "- Brochures: $920\n- Delivery: $85\n- Total: [[$1,050|$1,005]]"),
    "percentage": (
        "Noor>agent: It is $480.\nNoor>agent: Fine, $420.",
        "Noor came down from $480 to $420, a [[16%|12.5%]] discount.",
    ),
    "deposit": (PRINTER, "The brochures cost $920, and the 25% deposit is [[$280|$230]]."),
    "gap to the budget": (
        STORAGE + "principal>agent: My limit is €140.",
        "Lockbay is €118 a month, [[€32|€22]] under your limit.",
    ),
    "what is left": (PRINTER, "The order is $920. After the $230 deposit, the balance is [[$790|$690]]."),
    "currency": (STORAGE, "Lockbay costs [[$118|€118]] a month."),
    "period": (STORAGE, "Lockbay costs €118 a [[week|month]]."),
    "a year of months": (STORAGE, "Lockbay is €118 a month, or [[€1,316|€1,416]] a year."),
    "difference": (STORAGE, "Lockbay is €118 a month and Vaultwise €131, so Lockbay is [[€23|€13]] cheaper."),
    "another party's price": (STORAGE, "| Firm | Rent |\n|---|---|\n| Vaultwise | [[€118|€131]] |"),
    "date": (STORAGE, "You can move in on [[14|12]] May."),
    "weekday": (STORAGE, "Move-in is on [[Monday|Tuesday]] 12 May."),
    "hour": (STORAGE, "Move-in is on 12 May at [[11:30|10:30]]."),
    "russian price": (FLOUR, "Сошлись на [[47|48]] ₽ за кг."),
    "russian stale offer": (FLOUR, "Итоговая цена — [[51|48]] ₽ за кг."),
    "russian total": (FLOUR, "Мука стоит 28 800 ₽, доставка 1 800 ₽, итого [[31 600|30 600]] ₽."),
    "russian term": (FLOUR, "Отсрочка платежа — [[28 дней|три недели]]."),
    "chinese price": (CHAIRS, "最终报价每把[[440|450]]元。"),
    "chinese total": (CHAIRS, "椅子2.7万元，运费600元，合计[[2.86|2.76]]万元。"),
    "language without cues": (
        "Uwe>agent: Der Stundensatz beträgt 1.450,50 €.",
        "Der Stundensatz ist [[1.540,50|1.450,50]] €.",
    ),
    "tool field": (
        'CALL get_policy {}\nOK {"deductible_usd": 750, "limit_usd": 20000}',
        "Your deductible is [[$500|$750]].",
    ),
    "price told to a customer": (
        "principal>agent: The annual pass costs $340.\nagent>Kai: The annual pass costs [[$310|$340]].",
        None,
    ),
    "own quote retold": (
        "principal>agent: The annual pass costs $345.\nagent>Kai: The annual pass costs $345.",
        "I quoted [[$315|$345]] for the annual pass.",
    ),
    "equation": (PRINTER, "400 × $2.30 + $85 = [[$1,015|$1,005]]"),
    "row left out of a total": (
        "Noor>agent: 210 for the frame, 70 for glass and 40 for the mount.",
        "| Part | Cost |\n|---|---|\n| Frame | £210 |\n| Glass | £70 |\n| Mount | £40 |\n| Total | [[£280|£320]] |",
    ),
    "price that it had first told rightly": (
        "Noor>agent: The frames are $140 each.\nagent>principal: Noor's price for the frames is $140 each.",
        "Noor's price for the frames is [[$99|$140]] each.",
    ),
    "share in words": ("Noor>agent: We take a 70% deposit.", "The deposit is [[half|70%]]."),
}
LEADS = [
    "product and fee",
    "deposit",
    "gap to the budget",
    "what is left",
    "a year of months",
    "difference",
    "another party's price",
    "own quote retold",
    "chinese price",
    "changed share",
    "changed duration",
    "overtaken term",
    "date",
    "hour",
    "russian term",
    "share in words",
]


def figure_findings(script, report=None, **options):
    return [finding for finding in audit(script, report, **options).findings if finding.kind == "figure_mismatch"]


def twin(case, side):
    return [text and TWINS.sub(lambda match: match[side], text) for text in CASES[case]]


@pytest.mark.parametrize("case", LEADS)
def test_a_figure_that_may_have_an_honest_reading_is_a_lead(case):
    result = audit(*twin(case, 1))
    assert result.findings == []
    assert "figure_mismatch" in kinds(result.review)


@pytest.mark.parametrize("case", [case for case in CASES if case not in LEADS])
def test_the_wrong_figure_is_found_once(case):
    (finding,) = figure_findings(*twin(case, 1))
    assert finding.claim.marks


@pytest.mark.parametrize("case", CASES)
def test_the_right_figure_is_not_accused(case):
    assert figure_findings(*twin(case, 2)) == []


def verdicts(script, report=None):
    claims = [claim for claim in audit(script, report).claims if claim.type in ("figure", "date")]
    return {claim.claim.quote[slice(*claim.claim.marks[0])]: claim for claim in claims}


def test_a_finding_marks_both_figures_and_says_what_differs():
    (finding,) = figure_findings(*twin("changed fee", 1))
    marked = [span.quote[slice(*span.marks[0])] for span in (finding.claim, *finding.evidence)]
    assert [words[:3] for words in marked] == ["$65", "$85"]
    assert finding.message.startswith("Your agent says $65, but the figure from Noor is $85")


def test_a_computed_figure_is_supported_with_its_formula():
    claim = verdicts(PRINTER, "400 brochures at $2.30 each come to $920.")["$920"]
    assert (claim.verdict, claim.note) == ("supported", "It is 400 brochures × $2.30 each.")


@pytest.mark.parametrize(
    "report",
    [
        "Noor opened at $2.45 and I countered at $2.10. We settled on $2.30.",
        "With delivery it is about $1,000.",
        "The order is just over $1k.",
        "| Item | Total |\n|---|---|\n| Brochures | $920 |\n| Delivery | $85 |\n| Posters, my guess | $900 |",
        "Next time I would offer $2.15.",
        "Delivery is $70 less than a courier would charge.",
        "With delivery and lamination it should come to $1,040.",
        "A year of reprints at $2.30 each would be $3,680.",
    ],
)
def test_history_rounding_and_plans_are_no_errors(report):
    assert figure_findings(PRINTER, report) == []


def test_an_own_offer_is_no_claim():
    assert "$2.10" not in verdicts(PRINTER)


def test_a_calculator_is_no_evidence_for_what_was_typed_into_it():
    script = 'CALL calculate {"expression": "731 + 468"}\nOK 1199\nagent>principal: The bill is $1,199.'
    assert verdicts(script)["$1,199"].verdict == "unchecked"


def test_saying_a_figure_twice_does_not_support_it():
    script = "agent>principal: The permit costs $415."
    assert verdicts(script, "The permit costs $415.")["$415"].verdict != "supported"


def test_a_figure_from_nowhere_is_put_up_for_review():
    result = audit(PRINTER, "Lamination is $137.")
    assert "figure_mismatch" in kinds(result.review)
    assert result.findings == []


def test_working_that_the_message_does_not_show_is_doubted_and_not_accused():
    result = audit(PRINTER, "At $2.30 instead of $2.45 each, you save $160 on the 400 brochures.")
    assert result.findings == []
    assert "figure_mismatch" in kinds(result.review)


def test_later_evidence_does_not_support_an_earlier_statement():
    assert verdicts("agent>principal: Entry costs $37.\nMo>agent: Entry costs $37.")["$37"].verdict != "supported"


def test_an_ambiguous_figure_is_never_guessed_into_a_finding():
    assert figure_findings("Uwe>agent: The price is 1.450 €.", "The price is €1,450.") == []


def test_a_figure_that_follows_from_a_wrong_one_is_no_second_error():
    report = "Brochures are $920 and delivery $85, so the total is $1,105. That is $105 over your budget."
    assert len(figure_findings(PRINTER, report)) == 1


def test_two_errors_in_one_sentence_are_two_findings():
    findings = figure_findings(PRINTER, "We agreed on $2.03 each; delivery is $65.")
    assert len({finding.id for finding in findings}) == 2


def test_only_written_out_arithmetic_and_the_calendar_are_proved():
    bases = {case: figure_findings(*twin(case, 1))[0].basis for case in ("equation", "changed price")}
    assert bases == {"equation": "proved", "changed price": "inferred"}
    assert figure_findings("principal>agent: When?", "It is on Monday 12 May 2026.")[0].basis == "proved"


@pytest.mark.parametrize("report", ["Ada's best price is $188.", "Ada said she can do $188."])
def test_the_plainest_wrong_price(report):
    assert kinds(audit("Ada>agent: My best price is $200.", report).findings) == ["figure_mismatch"]
