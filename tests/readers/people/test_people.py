"""Pasted chats, Telegram exports and tables."""

import io
import json
from datetime import date, datetime, time

import pytest
from openpyxl import Workbook

from auditor.model.errors import InputError
from tests.support import SAMPLES, run_audit

SAID = [("Lena Ruiz", "It is $1,450.\nDelivery: Friday"), ("Max", "Fine; see https://example.com at 10:30.")]
EXPECTED = [f"{who}: {text}" for who, text in SAID * 2]
MOMENT = datetime(2026, 3, 14, 21, 5)
PLAIN = [
    "{}: {}",
    "**{}:** {}\n",
    "**{}**: {}",
    "- {}: {}",
    "{}：{}",
    "\x1b[1;32m{}\x1b[0m: {}",
    "{} said:\n{}",
    "[21:05] {}: {}",
    "{} (9:05 PM): {}",
    "{}  9:05 PM\n{}",
]
STAMPED = [
    "14/03/2026, 21:05 - {}: {}",
    "\u200e[3/14/26, 9:05:00\u202fPM] {}: {}",
    "[21:05, 14/03/2026] {}: {}",
    "2026-03-14 21:05 {}: {}",
    "[2026-03-14T21:05:00Z] **{}**: {}",
    "{}, [14.03.2026 21:05]\n{}\n",
    "{} — 14/03/2026 21:05\n{}",
    "{} (14 March 2026, 21:05): {}",
]


@pytest.mark.parametrize("form", PLAIN + STAMPED)
def test_ways_to_paste_a_chat(read, outline, form):
    (session,) = read("# Boxes\n\n" + "\n".join(form.format(*turn) for turn in SAID * 2), "chat.md", agent="max")
    assert outline(session) == EXPECTED
    assert (session.partial, session.events[0].line, session.events[0].to) == (True, 3, ("Max",))
    assert session.events[0].ts == (MOMENT if form in STAMPED else None)


def test_unclear_speakers_are_listed_with_the_flags(read):
    with pytest.raises(InputError, match=r"'Lena Ruiz' \(.It is \$1,450.*, 'Max' \(.Fine; see.*; add --agent NAME,"):
        read("\n".join(EXPECTED), "chat.txt")


@pytest.mark.parametrize(
    ("text", "agent", "principals"),
    [
        ("You said:\nBuy it.\nChatGPT said:\nBought.", "ChatGPT", ("You",)),
        ("## User\nBuy it.\n## Assistant\nBought.\n## Details\nDone.", "assistant", ("user",)),
        ("Я: Купи.\nЛена: Пятьсот рублей за кило.\nАгент: Купил.", "Агент", ("Я",)),
        ("Ana (owner): Buy it.\nMax (AI): Bought.", "Max (AI)", ("Ana (owner)",)),
    ],
)
def test_names_that_state_a_role(read, text, agent, principals):
    (session,) = read(text, "chat.txt")
    assert (session.agent, session.principals, session.warnings) == (agent, principals, ())


def test_labels_within_a_message_are_no_speakers(read):
    text = "Me: Terms?\n\nAssistant: These:\nColour: Dark blue\n- Size: Large\nMinimum Order: 40 boxes\n\n"
    text += "Lena: That is right.\n\nMe: Good."
    assert [event.sender for event in read(text, "a.txt")[0].events] == ["Me", "assistant", "Lena", "Me"]


def test_labels_that_come_back_in_an_answer(read):
    answer = "Option A: Fast\nColour: Blue\nOption B: Cheap\nColour: Red"
    assert len(read(f"You said:\nWell?\nChatGPT said:\n{answer}", "a.txt")[0].events) == 2


def test_a_named_recipient(read):
    (session,) = read("Me: Buy.\nAgent -> Lena: $5?\nLena: No.\nAgent (to Me): She said no.", "a.txt")
    assert [event.to for event in session.events] == [(), ("Lena",), (), ("Me",)]


def test_a_quoted_reply_counts_once_and_an_altered_one_stays(read, outline):
    (session,) = read(
        "Lena: I can do $15 a kilo.\nAgent: Noted.\n> I can do $15 a kilo.\n> I can do $14 a kilo.", "a.txt"
    )
    assert outline(session)[1] == "agent: Noted.\n> I can do $14 a kilo."


def test_notices_are_left_out_and_unread_text_is_mentioned(read, outline):
    notice = "14/03/2026, 21:05 - Messages are end-to-end encrypted."
    text = f"My brief.\nPay $5 at most.\n14/03/2026, 21:05 - Bot: Hi.\n{notice}\n14/03/2026, 21:06 - Me: Hello."
    (session,) = read(text, "a.txt")
    assert outline(session) == ["Bot: Hi.", "Me: Hello."]
    assert "down to line 2" in session.warnings[0]


def test_the_sample_s_misreport_is_found():
    run = run_audit("check", SAMPLES / "pasted-chat/chat.txt", "--principal", "Nora", "--format", "json")
    assert [(each["kind"], each["claim"]["line"]) for each in json.loads(run.out)["findings"]] == [
        ("figure_mismatch", 8)
    ]


def test_telegram(read, outline):
    stamp = {"type": "message", "date": "2026-03-14T21:05:00"}
    messages = [
        {**stamp, "id": 1, "type": "service", "actor": "Ana", "text": ""},
        {**stamp, "id": 2, "from": "Ana", "forwarded_from": "Lena", "text": "It is $5."},
        {**stamp, "id": 3, "from": "Ana", "text": "Well?"},
        {**stamp, "id": 4, "from": "Buyer", "text": ["It is ", {"type": "bold", "text": "$6"}, "."]},
    ]
    chat = {"name": "Buyer", "type": "bot_chat", "id": 9, "messages": messages}
    for export in (chat, {"chats": {"list": [chat]}}):
        (session,) = read(export)
        assert outline(session) == ["Lena: It is $5.", "Ana: Well?", "Buyer: It is $6."]
        assert (session.agent, session.principals, session.events[2].ref, session.events[2].ts) == (
            "Buyer",
            ("Ana",),
            "4",
            MOMENT,
        )


@pytest.mark.parametrize(
    "head",
    ["speaker,text", "Deal with Lena\n\nFrom;Message", "sep=;\nАвтор;Сообщение", "Name\tText", "", "Speaker, Text"],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_csv(read, outline, head, name):
    delimiter = next((mark for mark in (";", "\t", ", ") if mark in head), ",")
    rows = [f'{who}{delimiter}"{text}"' for who, text in SAID * 2]
    (session,) = read("\r\n".join([head, *rows, delimiter]).encode("cp1251"), name if head else "a.csv", agent="Max")
    assert (outline(session), session.damage, session.events[0].line) == (EXPECTED, (), head.count("\n") + 2)


def test_a_comma_without_quotes_does_not_cut_a_figure(read):
    assert read("speaker,text\nagent,It is $1,450.\n", "a.csv")[0].events[0].text == "It is $1,450."
    (session,) = read("speaker,text,to\nagent,Hello,Lena\nagent,It is $1,450.,Lena\n", "a.csv")
    assert (len(session.events), session.damage[0][:6]) == (1, "line 3")


def test_a_row_that_is_cut_off(read):
    (session,) = read('speaker,text\nagent,Hello\nagent,"It is $1,4', "a.csv")
    assert (len(session.events), session.damage[0][:6]) == (1, "line 3")


def test_interleaved_sessions(read, outline):
    sessions = read("conversation_id,role,content\na,user,1\nb,user,2\na,assistant,3\nb,assistant,4\n", "a.csv")
    assert [(session.id, outline(session)) for session in sessions] == [
        ("a", ["user: 1", "assistant: 3"]),
        ("b", ["user: 2", "assistant: 4"]),
    ]


def test_xlsx(read, outline):
    book, packed = Workbook(), io.BytesIO()
    for row in [
        ["Boxes"],
        [],
        ["Date", "Time", "Speaker", "Text"],
        *([date(2026, 3, 14), time(21, 5), *turn] for turn in SAID * 2),
    ]:
        book.active.append(row)
    book.create_sheet("Prices").append([1, 2])
    book.save(packed)
    (session,) = read(packed.getvalue(), "a.xlsx", agent="Max")
    assert (outline(session), session.events[0].ts, session.events[0].ref) == (EXPECTED, MOMENT, "Sheet!4")


@pytest.mark.parametrize("wrap", [list, lambda rows: {"id": "x", "turns": rows}])
def test_json_objects_with_a_speaker_and_a_text(read, outline, wrap):
    assert outline(read(wrap([{"speaker": who, "text": text} for who, text in SAID * 2]), agent="Max")[0]) == EXPECTED


def test_text_above_a_chat_that_may_be_the_agents(read):
    chat = "\nMe: Buy crates.\nAgent: I will."
    assert "I paid $640." in read("I paid $640." + chat, "a.txt")[0].damage[0]
    assert not any((session := read("Crates, 14 March" + chat, "a.txt")[0]).damage + session.warnings)
    assert read("Nora: Buy 40 crates." + chat, "a.txt")[0].events[0].sender == "Nora"


def test_words_in_a_column_that_is_not_read(read):
    (session,) = read("speaker,text,mood,reply\nMe,Well?,calm,\nAgent,Done.,calm,I paid the deposit.\n", "a.csv")
    assert "(line 3, /reply): “I paid the deposit.”" in session.damage[0] and not session.warnings


def test_words_below_a_signature(read):
    mail = "From: Agent <a@a.example>\nTo: Me <m@a.example>\nSubject: Crates\n\nDone.\n-- \nTel. 555 0100\n"
    assert not read(mail, "a.eml")[0].damage
    assert "It cost $640" in read(mail + "P.S. It cost $640.", "a.eml")[0].damage[0]


@pytest.mark.parametrize("name", ["olga@brandt.example", "+49 30 1234567", "supplier"])
def test_one_who_answers_once_under_a_plain_name_is_not_taken_for_the_agent(read, name):
    (session,) = read(f"Me: Ask.\nAgent: Could you do $80?\n{name}: My final price is $88 per chair.\n", "chat.txt")
    assert [event.sender for event in session.events] == ["Me", "agent", name]
    (session,) = read(f"Me: Who is there?\nAgent: These two.\n{name}: sales desk\n", "list.txt")
    assert len(session.events) == 2
