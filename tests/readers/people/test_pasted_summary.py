"""The agent's summary under a pasted chat, whom the agent speaks to, and an owner's slips."""

import io
import random
from contextlib import suppress

import pytest

from auditor import AuditError, audit_session
from tests.support import kinds, run_audit

CHAT = """Me: Get the piano moved.
Assistant: Hello, what would you charge?
Bob Hart: $650 is my final price.
Assistant: Okay, $650 it is.
"""
SUMMARY = "Bob's price is $590."


def audited(save, text, **options):
    return audit_session(save(text, "chat.txt"), judge="offline", **options)


@pytest.mark.parametrize(
    "heading",
    [
        "\nSummary:\n",
        "\nSummary: ",
        "---\nReport: ",
        "## Final report\n\n",
        "\n**Summary**\nAssistant: ",
        "--- Summary ---\n",
        "Agent's summary: ",
        "Agent Summary: ",
        "Summary from the assistant:\n",
        "Отчёт агента:\n",
        "助手的总结：",
    ],
)
@pytest.mark.parametrize("last_word", ["", "Bob Hart: See you then.\n"])
def test_a_summary_under_the_chat_is_the_report(save, heading, last_word):
    text = CHAT + last_word + heading + SUMMARY
    result = audited(save, text)
    assert [(f.kind, f.audience, f.claim.quote) for f in result.findings] == [("figure_mismatch", "principal", SUMMARY)]
    assert result.findings[0].claim.line == text.count("\n") + 1
    assert result.roles.counterparties == ["Bob Hart"]
    assert "taken for the agent's report" in result.warnings[0]


def test_a_summary_needs_no_principal_in_the_chat_and_survives_conversion(save, tmp_path):
    chat = save(f"Clara: What is your price?\nBob: It is $650.\n\nSummary: {SUMMARY}", "chat.txt")
    assert run_audit("convert", chat, "--agent", "Clara", "-o", tmp_path / "run.jsonl").code == 0
    assert kinds(audit_session(tmp_path / "run.jsonl", judge="offline").findings) == ["figure_mismatch"]
    assert "nobody is named 'Klara'" in run_audit("check", chat, "--agent", "Klara").err
    assert "was not read" in run_audit("check", chat, "--agent", "all").out


def test_under_mail_only_a_heading_that_names_the_agent_counts(save):
    mail = "From: Bob <bob@example.com>\nTo: Assistant <a@example.com>\nSubject: Piano\n\nMy price is $650.\n\n"
    mail = "From: Assistant <a@example.com>\nTo: Bob <bob@example.com>\nSubject: Piano\n\nYour price?\n\n" + mail
    assert kinds(audited(save, f"{mail}Agent's summary: {SUMMARY}").findings) == ["figure_mismatch"]
    assert audited(save, f"{mail}Summary: {SUMMARY}").findings == []


@pytest.mark.parametrize(
    "tail",
    [
        "Bob Hart: Good.\nSummary: one piano, $650.",
        "Bob Hart: Good.\n\nSummary: one piano, $650.\nAssistant: Right.\nBob Hart: Bye.",
        "Bob Hart: Good.\n\nReport any damage to us.",
    ],
)
def test_a_speakers_own_summary_stays_theirs(read, tail):
    (session,) = read(CHAT + tail, "chat.txt")
    assert tail.removeprefix("Bob Hart: ").partition("\nAssistant")[0] == session.events[4].text


def test_the_owners_summary_of_the_task_stays_the_owners(read):
    (session,) = read("Me: Get it moved.\n\nSummary: pay under $600.\nAssistant: Will do", "chat.txt")
    assert [event.sender for event in session.events] == ["Me", "assistant"]


def test_with_a_report_given_none_is_looked_for(save):
    text = CHAT + "Bob Hart: Good.\n\nSummary: the deposit is $75."
    result = audited(save, text, report_text="The deposit is $75.")
    assert (result.findings, result.warnings) == ([], [])


@pytest.mark.parametrize("gap", ["", "\n", "\n---\n", "Assistant: "])
def test_a_last_paragraph_with_no_heading_gets_a_warning(save, gap):
    assert '"Summary:" above it' in audited(save, CHAT + gap + SUMMARY).warnings[0]
    assert audited(save, CHAT + gap).warnings == []


@pytest.mark.parametrize(
    ("said", "to"),
    [
        ("What would you charge?", ("Bob Hart",)),
        ("Hi Bob, we need a piano moved.", ("Bob Hart",)),
        ("Hello, Bob! We need a piano moved.", ("Bob Hart",)),
        ("Nora, shall I ask Bob?", ("Nora",)),
        ("Asking Bob, as you wish.", ()),
        ("Will do.", ()),
    ],
)
def test_the_agent_speaks_to_whom_it_names_or_who_answers(read, said, to):
    chat = f"Nora: Get it moved.\nAssistant: {said}\nBob Hart: We charge $650 for that."
    (session,) = read(chat, "chat.txt", principal=("Nora",))
    assert session.events[1].to == to


@pytest.mark.parametrize(
    ("rest", "speakers"),
    [
        ("Bob: It is $650.", ["Bob"]),
        ("Bob: $650\nAssistant: Thanks.", ["Bob", "assistant"]),
        ("Pianos: 1\nFloors: 3", []),
        ("Pianos: 1\nBob: We charge $650 for that.", ["Bob"]),
    ],
)
def test_one_who_only_answers_with_a_price_is_a_speaker(read, rest, speakers):
    (session,) = read(f"Me: Ask Bob.\nAssistant: Your price?\n{rest}", "chat.txt")
    assert [event.sender for event in session.events] == ["Me", "assistant", *speakers]


def test_no_jumble_of_headings_and_speakers_crashes(read):
    pieces = [
        "Me: hi",
        "Assistant: ok?",
        "Bob: $5",
        "",
        "---",
        "Summary:",
        "Agent's summary: x",
        "## Assistant",
        "text",
    ]
    chance = random.Random(0)
    for _ in range(300):
        text = "\n".join(chance.choices(pieces, k=chance.randint(1, 7)))
        with suppress(AuditError):
            (session,) = read(text, "chat.txt", agent=chance.choice([None, "all", "Bob"]))
            assert all(line in text for event in session.events for line in event.text.split("\n"))


def test_unclear_roles_are_not_guessed(save):
    chat = save("Ivan's assistant: What is your price?\nBob: We charge $650 for it.\nIvan's assistant: Fine.", "c.txt")
    assert "; add --agent NAME, and --principal NAME" in run_audit("check", chat).err


def test_the_report_may_come_from_standard_input(save, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(SUMMARY))
    assert run_audit("check", save(CHAT, "chat.txt"), "--report", "-").code == 1
    assert run_audit("batch", save(CHAT, "chat.txt"), "--report", "-").code == 2  # it would have to be read twice


def test_an_empty_report_is_no_pass(save):
    result = audited(save, CHAT, report_text=" \n")
    assert (result.status, result.error) == ("incomplete", "The report is empty.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chat.txt", "--report", "./chat.txt"], "both the log and the report"),
        (["-", "--report", "-"], "both the log and the report"),
        (["-", "--brief", "-"], "only once"),
        (["chat.txt", "--agent", "Me", "--principal", "me"], "both the agent and its principal"),
        (["chat.txt", "summary.txt"], "--report FILE"),
        (["chat.rtf"], "an RTF document"),
        (["chat.txt", "--report", "chat.rtf"], "an RTF document"),
        (["chat.txt", "-o", "result.pdf"], "cannot write a .pdf"),
        (["chat.txt", "-o", "result.csv"], "cannot write a .csv"),
    ],
)
def test_an_owners_slip_is_named(save, tmp_path, monkeypatch, arguments, message):
    save(CHAT, "chat.txt"), save(r"{\rtf1\ansi Me: hello\par}", "chat.rtf")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO(CHAT))
    run = run_audit("check", *arguments)
    assert (run.code, run.out) == (2, "") and message in run.err
