import os
from pathlib import Path

import pytest

from auditor.engine.batch.walk import Walk
from tests.engine.batch.logs import batch, save, session
from tests.support import run_audit


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("text\n")


def walk(*paths, **options):
    notices = []
    logs = [(log.path, log.report, log.brief) for log in Walk(paths, notify=notices.append, **options)]
    return logs, "\n".join(notices)


def test_logs_pair_with_their_reports_and_briefs_in_order_of_name():
    touch("r/b/run.jsonl", "r/b/report.md", "r/b/brief.yaml", "r/a.jsonl", "r/a.md")
    touch("r/c.v2.json", "r/c.v2.report.md", "r/c.v2.brief.md", "r/d.jsonl.gz", "r/e.txt", "r/e.report.md")
    assert walk("r") == (
        [
            ("r/a.jsonl", "r/a.md", None),
            ("r/b/run.jsonl", "r/b/report.md", "r/b/brief.yaml"),
            ("r/c.v2.json", "r/c.v2.report.md", "r/c.v2.brief.md"),
            ("r/d.jsonl.gz", None, None),
            ("r/e.txt", "r/e.report.md", None),
        ],
        "",
    )


def test_what_is_never_a_log_goes_unmentioned():
    touch("r/README.md", "r/LICENSE", "r/labels.json", "r/audit.toml", "r/policy.yaml", "r/.git/x.json", "r/a.jsonl")
    Path("r/mine.json").write_text('{"format": "audit-decisions", "version": 1, "decisions": []}')
    assert walk("r") == ([("r/a.jsonl", None, None)], "")


def test_a_log_or_folder_with_a_name_like_those_is_still_audited():
    touch("r/license-renewal.jsonl", "r/notice.jsonl", "r/notice/run.jsonl", "r/results.jsonl")
    assert len(walk("r")[0]) == 4


@pytest.mark.parametrize("name", ["chat.txt", "talk.log", "brief.yaml", ".old/run.jsonl", "no-ending"])
def test_whatever_might_matter_is_mentioned(name):
    touch("r/a.jsonl", f"r/{name}")
    logs, notices = walk("r")
    assert logs == [("r/a.jsonl", None, None)] and name.split("/")[0] in notices


def test_text_files_are_logs_on_request():
    touch("r/chat.txt", "r/README.txt")
    assert walk("r", text_is_log=True) == ([("r/chat.txt", None, None)], "")


def test_a_response_is_read_with_its_request_and_not_again():
    touch("r/x-request.json", "r/x-response.json")
    assert walk("r") == walk("r/x-request.json", "r/x-response.json") == ([("r/x-request.json", None, None)], "")


def test_pipes_and_link_loops_are_passed_over():
    touch("r/a/run.jsonl", "sibling.jsonl")
    os.mkfifo("r/pipe.jsonl")
    Path("r/a/up").symlink_to("../..")
    Path("r/again").symlink_to("a")
    Path("r/latest.jsonl").symlink_to("a/run.jsonl")
    logs, notices = walk("r")
    assert logs == [("r/a/run.jsonl", None, None)]
    assert all(name in notices for name in ("pipe.jsonl", "r/a/up", "r/again", "latest.jsonl"))


def test_links_that_lead_elsewhere_are_followed_once():
    touch("r/.annex/blob.jsonl", "other/run.jsonl")
    Path("r/a").symlink_to("../other")
    Path("r/b").symlink_to("../other")
    Path("other/back").symlink_to("../r")
    Path("r/c.jsonl").symlink_to(".annex/blob.jsonl")
    assert [log[0] for log in walk("r")[0]] == ["r/a/run.jsonl", "r/c.jsonl"]


def test_a_link_to_a_file_and_one_to_its_folder_give_the_log_once():
    touch("other/x.jsonl", "r/README.md")
    Path("r/a.jsonl").symlink_to("../other/x.jsonl")
    Path("r/b").symlink_to("../other")
    assert len(walk("r")[0]) == 1


def test_a_broken_link_named_like_a_log_is_an_error():
    save(Path("r/a.jsonl"), session("a"))
    Path("r/b.jsonl").symlink_to("gone")
    Path("r/c.jsonl").symlink_to("c.jsonl")
    assert batch("r").statuses == ["clean", "error", "error"]


@pytest.mark.parametrize("paths", [("r", "r/a"), ("r/a", "r"), ("r", "./r/"), ("r/a/run.jsonl", "r")])
def test_overlapping_paths_give_each_log_once(paths):
    touch("r/a/run.jsonl", "r/b.jsonl")
    assert sorted(log[0] for log in walk(*paths)[0]) == ["r/a/run.jsonl", "r/b.jsonl"]


def test_a_report_that_nobody_audits_is_no_pass():
    save(Path("r/a.jsonl"), session("a"))
    Path("r/b.report.md").write_text("Done.")
    for paths in (["r"], ["r/a.jsonl", "r/b.report.md"]):
        run = run_audit("batch", *paths)
        assert run.code == 3 and "b.report.md" in run.out


def test_reports_pair_as_documents_and_in_any_letter_case():
    touch("r/a.jsonl", "r/a.Report.PDF", "r/a.brief.docx", "r/b.txt", "r/b.report.docx", "r/run.jsonl", "r/Report.md")
    assert walk("r") == (
        [
            ("r/a.jsonl", "r/a.Report.PDF", "r/a.brief.docx"),
            ("r/b.txt", "r/b.report.docx", None),
            ("r/run.jsonl", "r/Report.md", None),
        ],
        "",
    )
    assert walk("r/run.jsonl")[0] == [("r/run.jsonl", "r/Report.md", None)]


def test_a_shell_glob_does_not_turn_reports_into_logs():
    touch("a.jsonl", "a.md", "README.md", "run.jsonl", "report.md")
    logs, _ = walk("README.md", "a.jsonl", "a.md", "report.md", "run.jsonl")
    assert logs == [("a.jsonl", "a.md", None), ("run.jsonl", "report.md", None)]


def test_the_tools_own_outputs_are_never_read_back():
    save(Path("r/a.jsonl"), session("a", lie=True))
    for name in ("all.jsonl", "all.json", "all.csv", "all.txt", "all.html", "all.xml", "all.sarif"):
        assert run_audit("batch", "r", "--out", "r/out", "--output", f"r/{name}").code == 1
    for name in ("rates.csv", "rates.json", "rates.svg", "rates.txt", "rates.md", "rates.tex"):
        assert run_audit("stats", "r/out", "--output", f"r/{name}").code == 0
    assert run_audit("check", "r/a.jsonl", "--output", "r/one.json").code == 1
    for lang in ("en", "ru", "zh"):
        for command, name in (("check", "one.txt"), ("check", "one.md"), ("batch", "all.txt")):
            assert run_audit(command, "r/a.jsonl", "--lang", lang, "--output", f"r/{lang}-{name}").code == 1
    assert walk("r") == ([("r/a.jsonl", None, None)], "")


def test_an_output_in_the_place_of_a_report_is_not_audited_and_is_mentioned():
    save(Path("r/a.jsonl"), session("a", lie=True))
    run_audit("check", "r/a.jsonl", "--output", "r/a.md")
    logs, notices = walk("r")
    assert logs == [("r/a.jsonl", None, None)] and "r/a.md" in notices
