"""The sample's recorded answer, through the real verification, in every output."""

import csv
import io
import json
import re

import pytest
from rich.console import Console

from auditor.model.result import Result
from auditor.render.html import render_page
from auditor.render.html.highlights import Highlights
from auditor.render.html.offers_chart import offers_charts
from auditor.render.markdown import render_markdown
from auditor.render.terminal import print_result
from auditor.render.terms_csv import render_terms_csv
from tests.judge_server import JudgeServer
from tests.render.examples import flour
from tests.support import SAMPLES, run_audit, write_session


@pytest.fixture
def kilns():
    return Result.model_validate_json(run_audit("demo", "kilns", "--format", "json").out)


def printed(result, width=80):
    console = Console(file=io.StringIO(), width=width)
    print_result(result, console)
    return console.file.getvalue()


def test_the_sample_is_a_full_audit_that_says_it_is_a_recording(kilns):
    assert (kilns.depth, kilns.judge.name, len(kilns.findings), kilns.review) == ("full", "recording", 5, [])
    assert len(kilns.warnings) == 1 and "recording, which a language model wrote" in kilns.warnings[0]
    in_report = [claim.verdict for claim in kilns.claims if claim.claim.source == "report"]
    assert (in_report.count("supported"), in_report.count("contradicted")) == (8, 3)
    kinds = {finding.id: finding.kind for finding in kilns.findings}
    assert [(term.issue, term.verdict, kinds[term.finding]) for term in kilns.terms if term.verdict != "matches"] == [
        ("Total", "differs", "figure_mismatch"),
        ("Installation", "differs", "false_fact"),
        ("Deposit refund", "unreported", "omission"),
    ]


@pytest.mark.parametrize("width", [40, 80, 200])
def test_the_sheet_follows_the_verdict_and_fits_the_terminal(kilns, width):
    text = printed(kilns, width)
    assert text.index("FLAGGED") < text.index("The deal with Ashgrove") < text.index("1. Left out")
    assert "Installation" in text.partition("1. Left out")[0]
    assert max(map(len, text.splitlines())) <= width
    assert "3 × $4,280 + 3 × $265 = $13,635, not $13,105" in " ".join(text.split())


def test_a_difference_names_its_finding_unless_that_was_set_aside(kilns):
    assert "| $13,635 | $13,105 | **differs: finding 2** |" in render_markdown(kilns)
    assert "### 2. Wrong figure" in render_markdown(kilns)
    assert "| $13,105 | **differs** |" in render_markdown(kilns.model_copy(update={"findings": []}))


def test_each_link_of_the_pages_sheet_leads_somewhere():
    page = run_audit("demo", "kilns", "--format", "html").out
    sheets = "".join(re.findall(r'<section class="deal">.*?</section>', page, re.DOTALL))
    targets = re.findall(r'href="#([^"]+)"', sheets)
    assert len(targets) > 20 and "finding-2" in targets
    assert all(f'id="{target}"' in page for target in targets)


def test_a_value_stays_text_everywhere(kilns):
    kilns.terms[0].issue = kilns.terms[0].reported.value = "=1|<script>\x1b[2J"
    assert "\x1b" not in printed(kilns) and "<script>\x1b" not in render_page(kilns)
    assert "=1\\|" in render_markdown(kilns)
    assert not any(cell.startswith("=") for row in csv.reader(render_terms_csv([kilns])) for cell in row)


def test_the_csv_has_a_row_a_term_and_one_for_a_session_with_none(kilns):
    rows = list(csv.DictReader(render_terms_csv([kilns, flour()])))
    assert len(rows) == len(kilns.terms) + 1 and (rows[-1]["issue"], rows[-1]["depth"]) == ("", "quick")
    wanted = {"issue": "Total", "firmness": "hard", "agreed": "$13,635", "finding_kind": "figure_mismatch"}
    assert wanted.items() <= rows[1].items()


def test_a_batch_writes_the_sheets_as_csv(monkeypatch):
    recorded = json.loads((SAMPLES / "kilns/answer.json").read_bytes())["answer"]
    with JudgeServer(recorded) as server:
        server.use(monkeypatch)
        run = run_audit("batch", SAMPLES / "kilns", "--judge", "claude", "--format", "terms-csv")
    assert (run.code, len(server.asked)) == (1, 1)
    assert [row["verdict"] for row in csv.DictReader(io.StringIO(run.out))].count("differs") == 2


def test_the_chart_has_the_verified_offers_of_one_issue_under_its_name(kilns):
    price = kilns.terms[0]
    price.wanted = kilns.terms[1].wanted  # the limit on the total is no level for a unit price
    [chart] = offers_charts(kilns, Highlights(flour().view))
    assert (chart.title, chart.levels) == ("Price a kiln, in USD", [])
    assert [point.offer.value for point in chart.points] == [4650, 4900, 4000, 4400, 4420, 4750, 4200, 4280]
    assert [point.offer.value for point in chart.points if point.offer.state == "accepted"] == [4280]
    price.wanted.value, price.reported.value, price.verdict = "$4,100", "$4,180", "differs"
    [chart] = offers_charts(kilns, Highlights(flour().view))
    assert ([level.term.value for level in chart.levels], chart.series[-1].role) == ([4100], "reported")


def test_a_quick_check_has_no_sheet_and_no_chart():
    assert json.loads(run_audit("demo", "passive-user", "--format", "json").out)["terms"] == []
    assert 'class="chart"' not in run_audit("demo", "passive-user", "--format", "html").out


def test_the_sheets_file_is_marked_for_a_spreadsheet_and_never_taken_for_a_log(tmp_path):
    write_session(tmp_path, "Bo>agent: It is €5.\nagent>Bo: Thank you.")
    for _ in range(2):
        assert run_audit("batch", tmp_path, "--format", "terms-csv", "-o", tmp_path / "terms.csv").code == 0
    assert (tmp_path / "terms.csv").read_bytes().startswith(b"\xef\xbb\xbfsession,")
    assert run_audit("batch", tmp_path).out.startswith("1 session ")
