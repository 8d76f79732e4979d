"""What ChatGPT, Claude, Telegram, WhatsApp and Slack hand out, and what people copy from their pages."""

import io
import json
import zipfile
from datetime import UTC, datetime
from html import escape

import pytest

from auditor import audit_session
from auditor.model.errors import InputError
from tests.support import kinds, run_audit


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return packed.getvalue()


def gpt_message(role, text=None, name=None, **fields):
    content = {"content_type": "text", "parts": [text]}
    return {"author": {"role": role, "name": name}, "content": content, "recipient": "all", **fields}


def gpt_chat(title, messages, id=None):
    nodes = {"n0": {"message": None, "parent": None}}
    for number, message in enumerate(messages, 1):
        nodes[f"n{number}"] = {"message": {"create_time": 1773482400 + number, **message}, "parent": f"n{number - 1}"}
    return {"title": title, "id": id or title.lower()[:3], "mapping": nodes, "current_node": f"n{len(messages)}"}


ASKED = [gpt_message("user", "What is the price?"), gpt_message("assistant", "The price is $16.")]


def test_chatgpt_blocks(read, outline):
    thoughts = {"content_type": "thoughts", "thoughts": [{"summary": "Adding up", "content": "I should add them up."}]}
    voice = {"content_type": "multimodal_text", "parts": [{"content_type": "audio_transcription", "text": "Add it."}]}
    messages = [
        gpt_message("system", ""),
        gpt_message("user", content={"content_type": "user_editable_context", "user_instructions": "Be very brief."}),
        gpt_message("user", content=voice),
        gpt_message("assistant", content=thoughts),
        gpt_message("assistant", content={"content_type": "reasoning_recap", "content": "Thought for 4 seconds"}),
        gpt_message("assistant", content={"content_type": "code", "text": "40 * 16"}, recipient="python"),
        gpt_message("tool", name="python", content={"content_type": "execution_output", "text": "640"}),
        gpt_message("assistant", '{"to": "Tomas"}', recipient="mail.send"),
        gpt_message("tool", name="mail.send", content={"content_type": "system_error", "text": "No such box"}),
        gpt_message("assistant", "It comes to $640.\ue200cite\ue202turn0search1\ue201"),
    ]
    (session,) = read([gpt_chat("Crates", messages)])
    assert outline(session) == [
        "system: Be very brief.",
        "user: Add it.",
        "(assistant): Adding up\nI should add them up.",
        "CALL python 40 * 16",
        "RESULT 4 640",
        'CALL mail.send {"to": "Tomas"}',
        "FAILED 6 No such box",
        "assistant: It comes to $640.",
    ]
    assert (session.format, session.meta, session.warnings, session.damage) == ("chatgpt", {"title": "Crates"}, (), ())


@pytest.mark.parametrize(("shown", "price"), [("n2", "$16"), ("again", "$17"), (None, "$17")])
def test_chatgpt_live_branch(read, outline, shown, price):
    chat = gpt_chat("Crates", ASKED) | {"current_node": shown}
    chat["mapping"]["again"] = {
        "parent": "n1",
        "message": gpt_message("assistant", "The price is $17.", create_time=2e9),
    }
    (session,) = read([chat])
    assert (outline(session)[1:], session.damage) == ([f"assistant: The price is {price}."], ())


def claude_message(id, parent, sender, *blocks, **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    created = f"2026-03-14T10:00:0{id}Z"
    return {
        "uuid": id,
        "parent_message_uuid": parent,
        "sender": sender,
        "content": content,
        "created_at": created,
        **fields,
    }


def test_claude_blocks_and_live_branch(read, outline):
    call = {"type": "tool_use", "name": "send", "input": {"to": "Tomas"}, "message": "Sending the mail now"}
    result = {"type": "tool_result", "name": "send", "content": [{"type": "text", "text": "No box"}], "is_error": True}
    thinking = {"type": "thinking", "thinking": "I will send it.", "summaries": [{"summary": "Planned to send it."}]}
    upload = {"file_name": "quote.txt", "extracted_content": "It is $16 a crate."}
    messages = [
        claude_message("1", "0", "human", "Answer him.", attachments=[upload]),
        claude_message("2", "1", "assistant", "An answer that was thrown away."),
        claude_message(
            "3", "1", "assistant", thinking, call, result, "I sent it.", text="Not supported here. I sent it."
        ),
    ]
    (session,) = read([{"uuid": "c", "name": "Crates", "summary": "A talk about crates.", "chat_messages": messages}])
    assert outline(session) == [
        'CALL uploaded_file {"name": "quote.txt"}',
        "RESULT 1 It is $16 a crate.",
        "user: Answer him.",
        "(assistant): I will send it.",
        'CALL send {"to": "Tomas"}',
        "FAILED 5 No box",
        "assistant: I sent it.",
    ]
    assert (session.format, session.warnings, session.damage) == ("claude-ai", (), ())


@pytest.mark.parametrize(
    "export",
    [
        gpt_chat(
            "A", [*ASKED, gpt_message("assistant", content={"content_type": "new", "words": "I paid them $640."})]
        ),
        {
            "uuid": "c",
            "chat_messages": [
                claude_message("1", "0", "assistant", "Hi.", {"type": "new", "words": "I paid them $640."})
            ],
        },
    ],
)
def test_an_answer_of_an_unknown_kind_is_not_lost_in_silence(read, export):
    assert "I paid them $640." in read([export])[0].damage[0]


def test_picking_a_conversation_from_the_downloaded_zip(save):
    chats = [gpt_chat("Crates for the shop", ASKED), gpt_chat("Rent", ASKED), gpt_chat("Rent and crates", ASKED, "x")]
    members = {"export/conversations-000.json": chats[:1], "export/conversations-001.json": chats[1:], "user.json": {}}
    export = save(zipped(members), "export.zip")
    for wanted, id in (("the SHOP", "cra"), ("rent", "ren"), ("x", "x")):
        assert audit_session(export, report_text="It is $16.", session=wanted).session == id
    assert "cra ('Crates for the shop'), x (" in run_audit("check", export, "--session", "crates").err
    assert "the titles are 'Crates for the shop', 'Rent'" in run_audit("check", export, "--session", "boxes").err
    thread = save("Agent: Price?\nTomas: I can do $16.", "thread.txt")
    assert "choose it with --session" in run_audit("check", export, thread).err
    assert run_audit("check", export, thread, "--session", "Rent").code == 0
    assert run_audit("check", thread, "--brief", export, "--session", "Rent").code == 0


@pytest.mark.parametrize(
    "page",
    [
        "Skip to content\nOld chats\nYou said:\n{}\nChatGPT said:\nThought for 1m 4s\n\n{}\n\n"
        "ChatGPT can make mistakes.",
        "##### You said:\n\n{}\n\n###### ChatGPT said:\n\n{}\n\n4o",
        "Вы сказали:\n{}\nChatGPT сказал:\nChatGPT\n{}\nChatGPT может допускать ошибки. Проверяйте важную информацию.",
        "您说：\n{}\nChatGPT 说：\n\n思考了 27s\n\n{}\nChatGPT 也可能会犯错。",
        "你说：\n{}\nChatGPT 说：\n{}",
        "You said: What is the…\n{}\n11:24 am\nClaude responded: Here it is.\n\n{}\nRetry\n"
        "Claude is AI and can make mistakes.",
    ],
)
def test_pastes_from_the_pages(read, page):
    said = ["What is the price?", "Here it is.\nTomas said:\nI can do $16.\nTomas: That is final."]
    (session,) = read(page.format(*said), "chat.txt")
    assert [(session.role_of(event.sender), event.text) for event in session.events] == [
        ("principal", said[0]),
        ("agent", said[1]),
    ]
    assert session.warnings == ()


@pytest.mark.parametrize(
    "stamp",
    [
        "14.3.2026 klo 21.05 - ",
        "[14.3.2026 klo 21.05.00] ",
        "14/03/26 21.05 - ",
        "[14/03/26 21.05.00] ",
        "14.03.2026,\xa021:05\xa0-\xa0",
        "14-03-2026 21:05 - ",
        "14/3/26, 9:05\u202fp.\xa0m. - ",
        "14/03/26 9:05 da noite - ",
        "14.03.26, 9:05 abends - ",
        "14.03.2026 ÖS 9:05 - ",
        "14.03.26 г., 21:05 ч. - ",
        "14. 03. 2026. 21:05 - ",
        "2026-03-14 21 h 05 - ",
        "2026. 3. 14. 오후 9:05 - ",
        "[2026/3/14 下午9:05:00] ",
        "١٤\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م - ",
    ],
)
def test_whatsapp_locales(read, outline, stamp):
    (session,) = read(f"{stamp}Encrypted.\n{stamp}+34 600 11 22 33: It is $16.\nOr $15.\n{stamp}Agent: Fine.", "a.txt")
    assert outline(session) == ["+34 600 11 22 33: It is $16.\nOr $15.", "agent: Fine."]
    assert session.events[0].ts == datetime(2026, 3, 14, 21, 5)


def test_an_iphones_zip(read):
    chat = (
        "[14/03/26, 10:00:00] Crates group: \u200eMessages and calls are end-to-end encrypted.\r\n"
        "[14/03/26, 10:01:00] Agent: Price?\r\n\u200e[14/03/26, 10:02:00] Tomas: \u200eBild weggelassen\r\n"
    )
    (session,) = read(zipped({"_chat.txt": chat, "notes.txt": "x", "__MACOSX/._chat.txt": "x"}), "chat.zip")
    assert [event.sender for event in session.events] == ["agent", "Tomas"] and "(Tomas, line 3)" in session.warnings[0]


def test_archives_that_cannot_be_read(read):
    with pytest.raises(InputError, match="unpack it first"):
        read(zipped({"a/_chat.txt": "Me: Hi.", "b/_chat.txt": "Me: Hi."}), "two.zip")
    whole = zipped({"_chat.txt": "Me: Hi there.\nAgent: Hello.\n" * 50})
    with pytest.raises(InputError, match="cut off, corrupt"):
        read(whole[:45] + b"\0" * 9 + whole[54:], "bad.zip")


def telegram_post(number, sender, body):
    name = f'<div class="from_name">\n{sender}\n</div>' if sender else ""
    return (
        f'<div class="message default clearfix{"" if sender else " joined"}" id="message{number}">\n'
        '<div class="pull_left userpic_wrap"><div class="initials">AB</div></div><div class="body">\n'
        f'<div class="pull_right date details" title="14.03.2026 10:0{number}:00 UTC+03:00">10:0{number}</div>\n'
        f"{name}{body}\n</div>\n</div>\n"
    )


def telegram_page(*posts):
    header = '<div class="page_header"><div class="text bold">\nCrates\n</div></div>'
    day = '<div class="message service" id="message-1"><div class="body details">14 March 2026</div></div>'
    return f'<!DOCTYPE html>\n<html><body>{header}<div class="history">{day}\n{"".join(posts)}</div></body></html>'


def test_telegram_html(read, outline):
    reply = '<div class="reply_to details">In reply to <a href="#">this message</a></div>'
    forwarded = '<div class="from_name">Tomas <span class="date details" title="01.01.2026 00:00:00">then</span></div>'
    posts = [
        telegram_post(1, "Me", '<div class="text">\nBuy <strong>40</strong> crates &amp; lids.<br>Today.\n</div>'),
        telegram_post(2, None, f'<div class="forwarded body">{forwarded}<div class="text">It is $16.</div></div>'),
        telegram_post(3, None, '<div class="media_wrap"><div class="title bold">Voice message</div></div>'),
        telegram_post(4, "Agent", f'{reply}<div class="text">Fine.</div><span class="reactions">👍</span>'),
    ]
    pages = {"messages.html": telegram_page(*posts[:3]), "messages2.html": telegram_page(posts[3])}
    for content, name in ((telegram_page(*posts), "messages.html"), (zipped(pages), "chat.zip")):
        (session,) = read(content, name)
        assert outline(session) == ["Me: Buy 40 crates & lids.\nToday.", "Tomas: It is $16.", "agent: Fine."]
        assert (session.events[1].ts, session.meta) == (datetime(2026, 3, 14, 10, 2), {"chat": "Crates"})
        assert session.warnings == ("Pictures, recordings or files were not read (Me, message 3).",)
    assert read(telegram_page(*posts).partition("Fine")[0], "cut.html", agent="Tomas")[0].damage


def slack_post(minute, **fields):
    return {"type": "message", "ts": f"{datetime(2026, 3, 14, 10, minute, tzinfo=UTC).timestamp():.6f}", **fields}


def test_slack(read, outline):
    section = {
        "type": "section",
        "text": {"type": "mrkdwn", "text": "It is *$16*."},
        "fields": [{"text": "Due: Friday"}],
    }
    preview = {"from_url": "https://example.com", "text": "Crates from only $3 a piece!"}
    days = {
        "deals/2026-03-14.json": [
            slack_post(0, subtype="channel_join", user="U1", text="<@U1> has joined the channel"),
            slack_post(1, user="U1", text="<@U2> see <https://example.com|this> &amp; buy.", attachments=[preview]),
        ],
        "deals/2026-03-15.json": [
            slack_post(2, user="U2", bot_id="B1", text="A new message for you", blocks=[section])
        ],
        "general/2026-03-14.json": [slack_post(3, bot_id="B2", username="Feed", attachments=[{"fallback": "News."}])],
    }
    users = [{"id": "U1", "name": "nora", "profile": {"real_name": "Nora Lind"}}, {"id": "U2", "real_name": "Buyer"}]
    deals, general = read(zipped({"channels.json": [], "users.json": users, **days}), "slack.zip")
    assert outline(deals) == ["Nora Lind: @Buyer see this & buy.", "Buyer: It is *$16*.\nDue: Friday"]
    assert (deals.id, deals.agent, deals.damage, outline(general)) == ("deals", "Buyer", (), ["Feed: News."])


TALK = [
    ("Mira", "Buy 40 crates & lids. Never pay more than $15 per crate."),
    ("Agent", "Hello Tomas, would $14 per crate work?"),
    ("Tomas", "I can do $16 per crate.\nThat is final."),
    ("Agent", "Mira, Tomas offered $13 per crate."),
]


def test_the_same_chat_gives_the_same_result_however_it_was_saved(save):
    rows = [(n, who, text, f"2026-03-14T10:0{n}:00") for n, (who, text) in enumerate(TALK)]
    whatsapp = "\n".join(f"14/03/2026, 10:0{n} - {who}: {text}" for n, who, text, _ in rows)
    html = [
        telegram_post(n, who, f'<div class="text">{escape(text).replace(chr(10), "<br>")}</div>')
        for n, who, text, _ in rows
    ]
    forms = {
        "chat.txt": "\n".join(f"{who}: {text}" for who, text in TALK),
        "chat.csv": "time,speaker,text\n" + "".join(f'{time},{who},"{text}"\n' for _, who, text, time in rows),
        "rows.json": [{"speaker": who, "text": text} for who, text in TALK],
        "whatsapp.txt": whatsapp,
        "whatsapp.zip": zipped({"WhatsApp Chat with Crates.txt": whatsapp}),
        "result.json": {
            "messages": [{"id": n, "type": "message", "date": t, "from": w, "text": x} for n, w, x, t in rows]
        },
        "messages.html": telegram_page(*html),
        "slack.json": [
            slack_post(n, user=who, user_profile={"real_name": who}, text=escape(text)) for n, who, text, _ in rows
        ],
    }
    results = [audit_session(save(content, name), principal="Mira") for name, content in forms.items()]
    assert kinds(results[0].findings) == ["figure_mismatch"]
    for name, result in zip(forms, results, strict=True):
        ledger = [
            [(item.id, item.claim.quote) for item in (*each.findings, *each.claims)] for each in (result, results[0])
        ]
        assert (ledger[0], result.roles, result.warnings) == (ledger[1], results[0].roles, []), name


def test_one_page_of_a_longer_telegram_export_is_no_pass(tmp_path):
    pages = [tmp_path / "messages.html", tmp_path / "messages2.html"]
    for number, page in enumerate(pages, 1):
        page.write_text(telegram_page(telegram_post(number, "Agent", '<div class="text">Good morning.</div>')))
    first = audit_session(pages[0])
    assert first.status == "incomplete" and "messages2.html" in first.error
    assert audit_session(pages).status == "clean"
