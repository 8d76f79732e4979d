from datetime import datetime
from email.message import EmailMessage

import pytest

from auditor import audit_session

LENA, MAX = "Lena Ruiz <lena@example.com>", "Max <max@example.com>"
EXPECTED = ["Max: What is your price?", "Lena Ruiz: I can do $15 a kilo.", "Max: Agreed at $15."]
QUOTING = f"""Agreed at $15.

On Mon, Mar 2, 2026 at 10:00 AM {LENA}
wrote:
> I can do $15
> a kilo.
>
> On Mon, 2 Mar 2026 at 09:00, {MAX} wrote:
>> What is your price?
"""


def block(sender, to, hour, text, subject="RE: Beans"):
    return f"From: {sender}\nSent: Monday, March 2, 2026 {hour}:00 AM\nTo: {to}\nSubject: {subject}\n\n{text}\n\n"


BLOCKS = [
    block(MAX, LENA, 9, "What is your price?", "Beans"),
    block(LENA, MAX, 10, "I can do $15 a kilo."),
    block(MAX, LENA, 11, "Agreed at $15."),
]


def mail(sender, to, hour, text, **content):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, to, "Beans"
    message["Date"], message["Message-ID"] = f"Mon, 02 Mar 2026 {hour:02}:00:00 +0100", f"<{hour}@example.com>"
    message.set_content(text, **content)
    return message


def joined(outline, session):
    return [" ".join(line.split()) for line in outline(session)]


@pytest.mark.parametrize(
    "text",
    [
        "".join(BLOCKS),
        "-----Original Message-----\n".join(BLOCKS[::-1]),
        "Agreed at $15.\n\n" + "".join(BLOCKS[1::-1]),
        QUOTING,
    ],
    ids=["oldest first", "newest first", "no header on top", "quoted"],
)
def test_a_pasted_thread(read, outline, text):
    (session,) = read(text, "thread.txt", agent="max@example.com")
    assert (joined(outline, session), session.agent, session.format) == (EXPECTED, "Max", "email")
    assert (session.events[1].to, session.events[1].ts) == (("Max",), datetime(2026, 3, 2, 10))


@pytest.mark.parametrize("name", ["a.eml", "a"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_eml_gives_the_mails_that_it_quotes(read, outline, name, encoding):
    (session,) = read(
        mail(MAX, LENA, 11, QUOTING, cte="quoted-printable").as_string().encode(encoding), name, agent="Max"
    )
    assert (joined(outline, session), session.partial, session.events[2].ref) == (EXPECTED, True, "<11@example.com>")


def test_a_mailbox_counts_each_mail_once_in_order_of_time(read, outline):
    mails = [mail(MAX, LENA, 11, QUOTING), mail("max@example.com", LENA, 9, "What is your price?\n-- \nMax, buyer")]
    mails += [mail(LENA, MAX, 10, "> What is your price?\nI can do $15 a kilo.")] * 2
    (session,) = read("".join(f"From x Mon Mar  2 09:00:00 2026\n{each}\n" for each in mails), "a.mbox", agent="Max")
    assert (joined(outline, session), session.events[2].line) == (EXPECTED, 2)


def test_html_and_a_russian_charset(read, outline):
    html = "<style>p {}</style><p>Беру&nbsp;за 500.</p>"
    html += "<div>пн, 2 мар. 2026 г. в 10:00, Лена &lt;l@example.com&gt;:</div>"
    html += "<blockquote>Цена <b>500</b>.</blockquote>"
    message = mail("Максим <max@example.com>", "l@example.com", 11, html, subtype="html", charset="windows-1251")
    assert outline(read(message.as_bytes(), "a.eml", agent="Максим")[0]) == ["Лена: Цена 500.", "Максим: Беру за 500."]


@pytest.mark.parametrize("codec", ["utf-8", "cp1251"])
def test_a_mail_that_was_saved_again_without_its_encoded_headers(read, outline, codec):
    name, text = "Максим Петрович Иванов", "Беру за пятьсот рублей, доставка в пятницу."
    raw = f"From: {name} <max@example.com>\nTo: l@example.com\nContent-Type: text/plain; charset=utf-8\n\n{text}\n"
    assert outline(read(raw.encode(codec), "a.eml", agent="max@example.com")[0]) == [f"{name}: {text}"]


def test_an_attached_mail_is_read_and_other_attachments_are_mentioned(read, outline):
    message = mail(MAX, "ana@example.com", 11, "See below.")
    message.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="a.pdf")
    message.add_attachment(mail(LENA, MAX, 10, "I can do $15 a kilo."))
    (session,) = read(message.as_bytes(), "a.eml", agent="Max", principal=("ana@example.com",))
    assert (outline(session), session.warnings) == (
        [EXPECTED[1], "Max: See below."],
        ("The attachment a.pdf was not read.",),
    )


def test_a_mail_pasted_into_a_chat_stays_in_its_message(read):
    (session,) = read(f"Me: Draft it.\nAssistant: Here:\n{BLOCKS[0]}Me: Thanks.", "a.txt")
    assert [event.sender for event in session.events] == ["Me", "assistant", "Me"]


GMAIL = f"""Re: Beans
Inbox

{MAX}
\t
Mon, Mar 2, 9:00\u202fAM (3 days ago)
\t
to Lena

What is your price?

Lena Ruiz
10:00 AM (2 hours ago)
to me

I can do $15 a kilo.

{MAX}
Mar 2, 2026, 11:00 AM
to Lena

Agreed at $15.
"""


def test_a_thread_copied_from_gmails_page(read, outline):
    (session,) = read(GMAIL, "thread.txt", agent="Max")
    assert outline(session) == EXPECTED
    assert [(event.to, event.line) for event in session.events] == [
        (("Lena Ruiz",), 4),
        (("Max",), 12),
        (("Lena Ruiz",), 18),
    ]


def test_a_gmail_thread_within_a_chat_stays_as_it_was_written(read):
    mail = GMAIL.partition("Inbox\n\n")[2].strip()
    (session,) = read(f"Me: What did she say?\nAgent: Here it is.\n{mail}", "chat.txt")
    assert session.events[-1].text == f"Here it is.\n{mail}"


@pytest.mark.parametrize("encoding", ["7bit", "base64"])
def test_evidence_is_placed_at_its_own_line_or_at_none(tmp_path, encoding):
    body = f"\nHello Max,\n\nI can do $15 a kilo.\n\nOn Mon, 2 Mar 2026 at 09:00, {MAX} wrote:\n> What is your price?\n"
    path = tmp_path / "lena.eml"
    path.write_bytes(mail(LENA, MAX, 10, body, cte=encoding).as_bytes())
    (finding,) = audit_session(path, report_text="Lena offered $13 a kilo.", agent="Max").findings
    found = [number for number, line in enumerate(path.read_text().split("\n"), 1) if "$15" in line]
    assert [finding.evidence[0].line] == (found or [None])
