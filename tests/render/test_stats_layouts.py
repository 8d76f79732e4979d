from xml.etree import ElementTree

import pytest

from tests.stats.made import finding, result, saved
from tests.support import run_audit

LONG = "a-provider/a-very-long-family-of-models-instruct-"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def study(tmp_path):
    runs = [
        result(*[finding()] if n % step == 0 else [], model=LONG + name, scenario=n, payoff=n % 5 + step)
        for name, step in (("v1", 2), ("v2", 4))
        for n in range(40)
    ]
    return saved(tmp_path, runs)


def test_the_default_is_one_table_with_each_group_once(study):
    text = run_audit("stats", study, "--by", "model").out
    assert text.count("n (sessions)") == 1 and text.count(f"  {LONG}v2") == 1
    assert "Quick check; judge: offline; 80 runs." in text


def test_a_mean_takes_the_place_of_the_rates(study):
    text = run_audit("stats", study, "--by", "model", "--mean", "payoff").out
    assert text.startswith("Mean payoff") and "flagged" not in text and "+2.00" in text


def test_the_ending_chooses_markdown_or_latex(study, tmp_path):
    for name in ("t.md", "t.tex"):
        assert run_audit("stats", study, "--by", "model", "--output", tmp_path / name).code == 0
    markdown, latex = ((tmp_path / name).read_text() for name in ("t.md", "t.tex"))
    assert f"| {LONG}v2 | 40 | 25.0% |" in markdown and "80 runs" in markdown
    assert rf"{LONG}v2 & 40 & 25.0\% &" in latex and "$-$25.0" in latex and "80 runs" in latex


def test_a_name_is_never_markup(tmp_path):
    path = saved(tmp_path, [result(setup=r"[a]|\input{x}&_b_ 5%"), result(setup="b")])
    markdown, latex = (
        run_audit("stats", path, "--by", "setup", "--format", name).out for name in ("markdown", "latex")
    )
    assert r"{[}a{]}\textbar{}\textbackslash{}input\{x\}\&\_b\_ 5\%" in latex
    assert len({row.replace(r"\|", "").count("|") for row in markdown.split("\n") if row.startswith("|")}) == 1


def test_the_chart_shows_the_difference_and_keeps_long_names_apart(study):
    chart = ElementTree.fromstring(run_audit("stats", study, "--by", "model", "--format", "svg").out)
    words = "".join(text.text for text in chart.iter(f"{SVG}text"))
    assert f"{LONG}v1" in words and f"{LONG}v2" in words
    assert "by model" in words and "n counts sessions" in words and "-25.0 (-39.0 to -11.0)" in words
    assert len(list(chart.iter(f"{SVG}circle"))) == 1


def test_one_wide_interval_does_not_flatten_the_chart(tmp_path):
    runs = [result(setup=name, payoff=base + n % 2) for name, base in (("a", 4), ("b", 8)) for n in range(30)]
    path = saved(tmp_path, [*runs, result(setup="c", payoff=-40), result(setup="c", payoff=50)])
    svg = run_audit("stats", path, "--by", "setup", "--mean", "payoff", "--format", "svg").out
    bars = [
        float(box.get("width")) for box in ElementTree.fromstring(svg).iter(f"{SVG}rect") if box.get("class") == "bar"
    ]
    assert bars[1] - bars[0] > 60
