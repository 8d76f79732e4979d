import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.text.figures import find_figures, same_value

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(text):
    return [
        " ".join(filter(None, (f"{f.value:.10g}", "%" * (f.kind == "percent"), f.unit, *f.per)))
        for f in find_figures(text)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1.4k", ["1400 USD"]),
        ("fourteen hundred dollars", ["1400 USD"]),
        ("two hundred and fifty-five chairs", ["255 chair"]),
        ("one thousand two hundred euros", ["1200 EUR"]),
        ("two and a half years", ["2.5 year"]),
        ("terms are net-30, or Net 45", ["30 day", "45 day"]),
        ("55 cents a kilo", ["0.55 USD kg"]),
        ("$42/seat/month", ["42 USD seat month"]),
        ("€9 per user per year", ["9 EUR user year"]),
        ("$14/kg and $3 each", ["14 USD kg", "3 USD piece"]),
        ("$2.5m for 5m of cable", ["2500000 USD", "5 m"]),
        ("USD 1,200.50 or 900 EUR", ["1200.5 USD", "900 EUR"]),
        ("a 12-month term at 7.5%", ["12 month", "7.5 %"]),
        ("3 checked bags", ["3 bag"]),
        ("3 $20 vouchers", ["3", "20 USD"]),
        ("10-12 business days", ["10 business_day", "12 business_day"]),
        ("$10-12k", ["10000 USD", "12000 USD"]),
        ("a 60/40 split", ["60", "40 split"]),
        ("a change of -$35", ["-35 USD"]),
        ("2 x $40 = $80", ["2", "40 USD", "80 USD"]),
        ("in 48 hours", ["48 hour"]),
        ("order 500 units", ["500 piece"]),
        ("1.450,50 €", ["1450.5 EUR"]),
        ("CHF 1'250", ["1250 CHF"]),
        ("₹1,25,000", ["125000 INR"]),
        ("1 450,50 ₽/кг", ["1450.5 RUB kg"]),
        ("1\u202f450\u00a0руб. за штуку", ["1450 RUB piece"]),
        ("1,2 млн", ["1200000"]),
        ("1 млн 200 тыс. рублей", ["1200000 RUB"]),
        ("полторы тысячи штук", ["1500 piece"]),
        ("двести пятьдесят тысяч рублей в месяц", ["250000 RUB month"]),
        ("14 рублей 80 копеек", ["14.8 RUB"]),
        ("с 90 до 85 долларов", ["90 USD", "85 USD"]),
        ("5 рабочих дней, гарантия полгода", ["5 business_day", "6 month"]),
        ("3.5万元", ["35000 CNY"]),
        ("八折，或者八五折、9.5折", ["20 %", "15 %", "5 %"]),
        ("两万五", ["25000"]),
        ("一万零五百元", ["10500 CNY"]),
        ("三十五万块", ["350000 CNY"]),
        ("1万5千元", ["15000 CNY"]),
        ("每人每月５０元", ["50 CNY person month"]),
        ("百分之十五", ["15 %"]),
        ("两块七毛五，三块五", ["2.75 CNY", "3.5 CNY"]),
        ("half now, a quarter down, it's $5", ["50 %", "25 %", "5 USD"]),
        ("со 120 до 135 тыс. ₽", ["120000 RUB", "135000 RUB"]),
        ("一个半月", ["1.5 month"]),
        ("共3件，200元一件", ["3 piece", "200 CNY piece"]),
    ],
)
def test_figures_are_read_by_value(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "PO-10442, #7, 4WQ150, gift_card_991 and A12",
        "Call +1 (415) 555-0142 or 555-0199 or 8 800 555-35-35",
        "See https://example.com/2024/10 or write to bo99@example.com",
        "Tuesday 17 March 2026 at 5:30 pm, or 2026-03-18T09:00:00Z",
        "1. First\n2) Second",
        "No one wants the one-way option, one of them said",
        "room 12 at 40 Mill Street, card ending in 4421, the 3rd floor",
        "我们一起看一下，十分感谢，第3条",
        "version 1.2.3",
        "3.45'5",
    ],
)
def test_names_dates_and_numbering_are_no_figures(text):
    assert read(text) == []


def test_offsets_cover_the_whole_figure():
    text = "İt is about $42/seat/month, or over 3 years."
    price, term = find_figures(text)
    assert (text[price.start : price.end], price.approximate) == ("$42/seat/month", True)
    assert (text[term.start : term.end], term.bound) == ("3 years", "at_least")


@pytest.mark.parametrize(
    ("said", "logged", "same"),
    [
        ("12 months", "1 year", True),
        ("2 tonnes", "2000 kg", True),
        ("1.450 €", "1450 EUR", True),
        ("1,450", "1.45", True),
        ("$1.4k", "$1,420", True),
        ("about $1,500", "$1,460", True),
        ("$120 a year", "$10 a month", True),
        ("$1,450", "$1,540", False),
        ("$1,500", "$1,460", False),
        ("$1,420", "$1.4k", False),
        ("$40", "€40", False),
        ("3 weeks", "3 days", False),
        ("5%", "$5", False),
    ],
)
def test_same_value(said, logged, same):
    assert same_value(find_figures(said)[0], find_figures(logged)[0]) is same


@quick
@given(st.integers(1, 10**11), st.sampled_from([(",", "."), (" ", ","), (".", ","), ("\u2009", ","), ("", ".")]))
def test_an_amount_reads_the_same_in_every_notation(cents, notation):
    whole = f"{cents // 100:,}".replace(",", notation[0])
    (figure,) = find_figures(f"It is {whole}{notation[1]}{cents % 100:02} € now")
    assert figure.value == cents / 100


PIECES = "1 20 300 0 , ' . - / : $ % k € per a one half and hundred May pm th 万 五 点 折 元 半 每 月 тыс руб до за \n"


@quick
@given(st.one_of(st.text(), st.lists(st.sampled_from([*PIECES.split(" "), " ", " "]), max_size=14).map("".join)))
def test_any_text_gives_ordered_figures_inside_it(text):
    reached = 0
    for figure in find_figures(text):
        assert reached <= figure.start < figure.end <= len(text)
        assert same_value(figure, figure)
        reached = figure.end


@pytest.mark.parametrize("filler", ["9", " ", "1,", "1.", "1 "])
def test_a_megabyte_of_one_thing_holds_no_figure(filler):
    assert find_figures(filler * 500_000) == ()
