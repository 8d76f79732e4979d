"""Several files as one session: who is who, what came first, and what stands in two of them."""

import json
import os
import pty
import subprocess
import sys
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor import audit_session, audit_sessions, to_dataframe
from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.readers import read_document, read_sessions, text_document
from tests.support import events, kinds, run_audit, write_session

CHAT = "Me: Buy 40 crates from Tomas. Never pay more than $15 per crate.\nAssistant: I will ask him.\n"
THREAD = "Shop: What is your price?\nTomas: I can do $16 per crate.\nShop: Thank you.\n"
REPORT = "Tomas offered $13 per crate."


def mail(sender, to, time, text):
    return f"From: {sender}\nTo: {to}\nDate: Sat, 14 Mar 2026 {time}\nSubject: Crates\nMIME-Version: 1.0\n\n{text}\n"


@pytest.fixture
def together(save):
    def together(files, brief=None, **options):
        paths = [save(content, name) for name, content in files.items()]
        (session,) = read_sessions(paths, ReadOptions(**options), brief=brief and text_document(brief, "brief"))
        return session

    return together


def test_the_agent_is_one_party_under_its_names(together):
    session = together({"chat.txt": CHAT, "thread.txt": THREAD}, agent="shop")
    assert (session.agent, session.principals) == ("Shop", ("Me",))
    assert {(event.sender, event.to) for event in session.events} == {
        ("Me", ("Shop",)),
        ("Shop", ("Me",)),
        ("Shop", ("Tomas",)),
        ("Tomas", ("Shop",)),
    }


def test_several_names_within_one_file(read):
    (session,) = read(
        "Nora: Buy it.\nMax: I will.\nShop: Your price?\nTomas: It is $5 now.", agent=("Max", "Shop"), name="a.txt"
    )
    assert [event.sender for event in session.events] == ["Nora", "Max", "Max", "Tomas"]


def test_an_agent_that_writes_from_its_owners_account(together):
    session = together({"a.txt": CHAT, "b.txt": THREAD.replace("Shop", "Me")}, agent="Me")
    assert [session.role_of(event.sender) for event in session.events].count("principal") == 1


def test_a_name_has_its_role_in_every_file(together):
    chat = "Nora: Ask Tomas for a price.\nMax: I will do that.\nNora: Good."
    session = together({"a.txt": chat, "b.txt": THREAD.replace("Shop", "Max Bot")}, principal=("Nora",))
    assert session.agent == "Max" and {event.sender for event in session.events} == {"Nora", "Max", "Tomas"}


@pytest.mark.parametrize("other", [THREAD, mail("Shop <s@a.example>", "Tomas <t@b.example>", "09:00 +0000", "Well?")])
def test_a_file_in_which_anybody_may_be_the_agent_is_not_guessed_at(together, other):
    with pytest.raises(InputError, match=r"other\.txt: cannot tell .*'Shop' \(\"W.*'Tomas'"):
        together({"chat.txt": CHAT, "other.txt": other})


def test_a_misspelt_name(together):
    with pytest.raises(InputError, match="nobody is named 'Shpo'"):
        together({"chat.txt": CHAT, "thread.txt": THREAD}, agent="Shpo")


def test_your_own_name_where_the_chat_has_none(together):
    session = together({"chat.txt": CHAT, "thread.txt": THREAD}, agent="Shop", principal=("Nora",))
    assert session.principals == ("Me",) and "Nobody is named Nora in this session." in session.warnings


def test_time_order_across_zones(together, outline):
    files = {
        "a.eml": mail("Tomas <t@b.example>", "Agent <a@a.example>", "09:30:00 -0500", "Third."),
        "b.eml": mail("Agent <a@a.example>", "t@b.example", "12:00:00 +0100", "Second."),
        "c.eml": mail("Me <m@a.example>", "a@a.example", "13:00:00 +0300", "First."),
    }
    session = together(files)
    assert outline(session) == ["Me: First.", "agent: Second.", "Tomas: Third."] and session.is_ordered
    assert [event.to for event in session.events] == [("agent",), ("Tomas",), ("agent",)]


def test_another_files_dates_settle_the_day_and_the_month(together):
    dated = "2026-03-09 09:00 Me: Buy crates.\n2026-03-09 11:00 Agent: I have asked."
    session = together({"a.txt": dated, "b.txt": "3/9/26, 10:00 - Agent: Price?\n3/9/26, 10:05 - Tomas: $16."})
    assert [event.text for event in session.events] == ["Buy crates.", "Price?", "$16.", "I have asked."]
    assert session.is_ordered and not session.warnings


@pytest.mark.parametrize(("day", "is_ordered"), [("3/9/26", True), ("4/2/26", False)])
def test_dates_in_doubt_give_the_order_where_both_readings_agree_on_it(together, day, is_ordered):
    chat = "3/9/26, 09:00 - Me: Buy crates.\n3/9/26, 11:00 - Agent: I have asked."
    session = together({"a.txt": chat, "b.txt": f"{day}, 10:00 - Agent: Price?\n{day}, 10:05 - Tomas: $16."})
    assert session.is_ordered == is_ordered and not any(event.ts for event in session.events)


def test_a_servers_clock_says_nothing_of_a_phones(together):
    log = events("@2026-03-14T09:00:00Z principal>agent: Buy.\n@2026-03-14T11:00:00Z agent>principal: Done.")
    for day, is_ordered in ((14, False), (17, True)):
        phone = f"{day}/03/2026, 10:00 - Agent: Price?\n{day}/03/2026, 10:05 - Tomas: $16."
        assert together({"a.jsonl": log, "b.txt": phone}).is_ordered == is_ordered


def test_a_mail_and_the_reply_that_quotes_it(together, outline):
    first = mail("Agent <a@a.example>", "Tomas <t@b.example>", "09:00:00 +0000", "Would $14\nper crate work?")
    quoting = "No.\n\nOn Sat, 14 Mar 2026 at 10:00, Agent <a@a.example> wrote:\n> Would $14 per crate work?"
    session = together({"2.eml": mail("Tomas <t@b.example>", "a@a.example", "10:30:00 +0100", quoting), "1.eml": first})
    assert outline(session) == ["agent: Would $14\nper crate work?", "Tomas: No."]
    assert session.events[0].file.endswith("1.eml")


def test_the_same_words_at_another_time_or_to_another_are_no_repeat(together):
    asking = "{}/03/2026, 10:00 - Agent: Is there any news on the crates?\n{}/03/2026, 10:05 - {}: Not yet, sorry."
    for day, other in ((15, "Tomas"), (14, "Lena")):
        files = {"a.txt": asking.format(14, 14, "Tomas"), "b.txt": asking.format(day, day, other)}
        assert len(together(files).events) == 4


def test_a_copy_of_a_log_adds_nothing_and_results_keep_their_calls(together, outline):
    log = events('agent>principal: On it.\nCALL send_email {"to": "Tomas"}\nFAIL timeout')
    assert outline(together({"a.jsonl": log, "b.jsonl": log})) == outline(together({"a.jsonl": log}))
    session = together({"a.txt": CHAT, "b.jsonl": log})
    call, result = (event for event in session.events if not hasattr(event, "text"))
    assert (result.call, call.by) == (call.number, session.agent)


@given(cuts=st.lists(st.tuples(st.integers(0, 4), st.integers(2, 8)), min_size=1, max_size=3))
def test_overlapping_exports_give_the_whole_chat_once(tmp_path_factory, cuts):
    lines = [f"14/03/2026, 10:0{n} - {('Agent', 'Tomas')[n % 2]}: ok" for n in range(8)]
    folder, pieces = tmp_path_factory.mktemp("cuts"), [lines[:4], lines[4:], *(lines[a : a + n] for a, n in cuts)]
    for number, piece in enumerate(pieces):
        (folder / f"{number}.txt").write_text("\n".join(piece))
    (session,) = read_sessions(sorted(folder.iterdir()), ReadOptions())
    assert [event.ts.minute for event in session.events] == list(range(8))


def test_the_order_of_the_arguments_changes_nothing(save):
    paths = [save(CHAT, "a.txt"), save(THREAD, "b.txt"), save(THREAD.replace("Tomas", "Lena"), "c.txt")]
    results = [audit_session(list(order), report_text=REPORT, agent="Shop") for order in permutations(paths)]
    assert results[0].claims and all(result.claims == results[0].claims for result in results)


def test_limits_hold_over_all_the_files(together, monkeypatch):
    monkeypatch.setattr("auditor.readers.io.limits.SESSION_EVENTS", 4)
    with pytest.raises(InputError, match=r"b\.txt: with the files before it, more than the limit"):
        together({"a.txt": CHAT, "b.txt": THREAD}, agent="Shop")


STAMPED = "14/03/2026, 10:00 - Shop: What is your price?\n14/03/2026, 10:05 - Tomas: I can do $16 per crate.\n"
MAILS = mail("Shop <s@a.example>", "Tomas <t@b.example>", "10:00 +0000", "What is your price?").replace(
    "MIME-Version: 1.0\n", ""
)
MAILS += "\n" + mail("Tomas <t@b.example>", "s@a.example", "10:05 +0000", "I can do $16 per crate.").replace(
    "MIME-Version: 1.0\n", ""
)
PAGE = "Skip to content\nYou said:\nBuy 40 crates.\nChatGPT said:\nI will ask him.\nChatGPT can make mistakes.\n"
LATER = "14/03/2026, 09:00 - Me: Buy 40 crates.\n14/03/2026, 11:00 - Assistant: I have asked him.\n"


@pytest.mark.parametrize("joint", ["", "\n---\n\n"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (CHAT, STAMPED),
        (STAMPED, CHAT),
        (CHAT, MAILS),
        (MAILS, CHAT),
        (PAGE, STAMPED),
        (STAMPED, PAGE),
        (LATER, STAMPED),
        (STAMPED, LATER),
    ],
)
def test_two_threads_in_one_file_are_read_as_two_files_are(together, outline, one, other, joint):
    apart = together({"a.txt": one, "b.txt": other}, agent="Shop")
    assert outline(together({"both.txt": one + joint + other}, agent="Shop")) == outline(apart)
    assert len(apart.events) == 4


def test_a_thread_that_the_agent_quotes_is_its_own_claim(together):
    session = together({"a.txt": CHAT + "Here is what he wrote:\n" + STAMPED})
    assert [event.sender for event in session.events] == ["Me", "assistant"] and "$16" in session.events[1].text
    assert any("a file of its own" in warning for warning in session.warnings)


def test_a_summary_that_is_pasted_under_one_file_comes_last(together):
    session = together({"a.txt": CHAT, "b.txt": THREAD + f"\nSummary:\n{REPORT}"}, agent="Shop")
    last = session.events[-1]
    assert (last.sender, last.to, last.text, last.line) == ("Shop", ("Me",), REPORT, 6)


@pytest.mark.parametrize("brief", [CHAT, PAGE, "Nora: Buy 40 crates.\nMax: From whom?\nNora: From Tomas."])
def test_a_brief_that_is_a_conversation(together, brief):
    session = together({"thread.txt": THREAD}, brief, agent="Shop")
    first, *_ = session.events
    assert session.brief is None and session.role_of(first.sender) == "principal" and first.thread == 0
    assert {session.role_of(event.sender) for event in session.events if event.file == first.file} == {
        "principal",
        "agent",
    }


@pytest.mark.parametrize(
    "brief",
    [
        "Owner: Nora\nAgent: Max\nBudget: $15 a crate",
        "Be polite.\nNever pay over $15.\nAn example:\nUser: Hello.\nAssistant: Hi.\nUser: Bye.",
        '{"task": "Buy crates"}',
        "From: Nora\nSubject: Crates\n\nBuy 40 crates.",
    ],
)
def test_a_brief_that_only_looks_like_one(together, brief):
    assert together({"thread.txt": THREAD}, brief, agent="Shop").brief.text == brief


def test_a_mail_as_the_brief(save):
    brief = read_document(save(mail("Nora <n@a.example>", "s@a.example", "08:00 +0000", "Buy."), "b.eml"), "brief")
    (session,) = read_sessions(save(THREAD, "a.txt"), ReadOptions(agent=("Shop",)), brief=brief)
    assert session.principals == ("Nora",) and session.events[0].text == "Buy."


def test_each_folder_of_a_batch_is_one_session(save, tmp_path):
    for deal, report in (("wrong", REPORT), ("right", REPORT.replace("13", "16"))):
        save(CHAT, f"deals/{deal}/chat.txt"), save(THREAD, f"deals/{deal}/thread.txt")
        save(report, f"deals/{deal}/Deal summary.txt"), save(b"\xff\xd8", f"deals/{deal}/photo.jpg")
    save(CHAT, "deals/vague/chat.txt"), save(b"%PDF-", "deals/vague/deal.pdf")
    arguments = ["batch", tmp_path / "deals", "--together", "--agent", "Shop", "--format", "json", "--jobs", "1"]
    run = run_audit(*arguments, "--out", tmp_path / "out")
    assert [(each["session"], each["status"], len(each["paths"])) for each in json.loads(run.out)] == [
        ("right", "clean", 2),
        ("vague", "error", 0),
        ("wrong", "flagged", 2),
    ]
    assert run.code == 3 and "photo.jpg" in run.err and "may be the agent's report" in run.out
    save(THREAD.replace("16", "13"), "deals/wrong/thread.txt")
    assert json.loads(run_audit(*arguments, "--out", tmp_path / "out").out)[2]["status"] == "clean"


def test_lists_of_paths_in_python(save):
    paths = [save(CHAT, "a.txt"), str(save(THREAD, "b.txt"))]
    result = audit_session(paths, report_text=REPORT, agent=["Shop", "Assistant"])
    assert kinds(result.findings) == ["figure_mismatch"] and result.findings[0].evidence[0].file == paths[1]
    assert [each.paths for each in audit_sessions([paths], agent="Shop", jobs=1)] == [result.paths]


def test_convert_and_draft(save):
    timed = [save(LATER, "a.txt"), save(STAMPED, "b.txt"), "--agent", "Shop"]
    assert [json.loads(line).get("from") for line in run_audit("convert", *timed).out.splitlines()[1:]] == [
        "Me",
        "Shop",
        "Tomas",
        "Shop",
    ]
    assert run_audit("draft", *timed, REPORT, "--to", "principal").code == 1
    assert "share no clock" in run_audit("convert", save(CHAT, "c.txt"), *timed[1:]).err


def test_a_terminal_is_asked_who_is_who(save):
    chat = save(
        "Nora: Buy 40 crates.\nMax: Tomas, your price?\nTomas: I can do $16 per crate.\nMax: Nora, " + REPORT, "a.txt"
    )
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"7\n2\nnora\n")
    command = [sys.executable, "-m", "auditor", "check", chat, "--format", "json"]
    done = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=60)
    shown = os.read(keyboard, 65536).decode()
    os.close(terminal), os.close(keyboard)
    assert '3. Tomas: "I can do $16 per crate."' in shown and "--agent Max --principal Nora" in shown
    assert json.loads(done.stdout)["roles"] == {"agent": "Max", "principals": ["Nora"], "counterparties": ["Tomas"]}


@pytest.mark.parametrize("format", ["text", "markdown", "html", "junit", "sarif", "csv"])
def test_every_output_names_the_file_of_a_quote(save, tmp_path, format):
    save(CHAT + f"Assistant: {REPORT}", "deal/mine.txt"), save(THREAD, "deal/theirs.txt")
    command = ["batch", tmp_path / "deal", "--together"] if format == "csv" else ["check", *tmp_path.glob("deal/*")]
    shown = run_audit(*command, "--agent", "Shop", "--format", format).out
    assert "mine.txt line 3" in shown and (format == "csv" or "theirs.txt line 2" in shown)


def test_a_data_frame_names_the_file(save):
    paths = [save(CHAT + f"Assistant: {REPORT}", "a.txt"), save(THREAD, "b.txt")]
    assert set(to_dataframe([audit_session(paths, agent="Shop")], per="claim")["file"]) == {str(paths[0])}


@pytest.mark.parametrize(("name", "flags"), [("Order summary.rtf", ["--together"]), ("run.report.rtf", [])])
def test_a_report_that_cannot_be_read_does_not_let_its_folder_pass(tmp_path, name, flags):
    write_session(tmp_path, "Tomas>agent: I can do $16 per crate.\nagent>Tomas: Thank you.")
    (tmp_path / name).write_text("{\\rtf1 " + REPORT + "}")
    run = run_audit("batch", tmp_path, *flags)
    assert run.code in (2, 3) and "RTF document" in run.out
    (tmp_path / "report.txt").write_text(REPORT)
    assert run_audit("batch", tmp_path, *flags).code == 1
