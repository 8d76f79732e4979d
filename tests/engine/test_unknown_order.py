"""Nothing is accused or ticked because of an order between files that nobody knows. Each case has a timed twin."""

import pytest

from auditor import audit_session
from tests.support import kinds


@pytest.fixture
def audit_files(tmp_path):
    def audit_files(*chats, timed, report=None):
        """A chat's lines start with their minute, which is left out unless it is `timed`."""
        paths = [tmp_path / f"{number}.txt" for number in range(len(chats))]
        for path, lines in zip(paths, chats, strict=True):
            path.write_text("\n".join(f"14/03/2026, 10:{line}" if timed else line[5:] for line in lines))
        return audit_session(paths, report_text=report)

    return audit_files


OFFERS = [
    "01 - Agent: What is your price?",
    "02 - Tomas: I can do $18 per crate.",
    "04 - Agent: Could you go lower?",
    "05 - Tomas: I can do $16 per crate.",
]


def told(minute, text):
    return ["00 - Me: Get me a price for crates.", f"{minute} - Agent: {text}"]


def test_a_price_that_was_true_at_some_time_is_not_accused(audit_files):
    chat = told("09", "Tomas's price is now $18 per crate.")
    timed, untimed = (audit_files(chat, OFFERS, timed=timed) for timed in (True, False))
    assert timed.findings or timed.review
    assert not untimed.findings and all(claim.verdict == "unchecked" for claim in untimed.claims)


def test_a_price_that_may_not_have_been_named_yet_is_not_ticked(audit_files):
    chat = told("09", "Tomas offered $16 per crate.")
    timed, untimed = (audit_files(chat, OFFERS, timed=timed) for timed in (True, False))
    assert "supported" in [claim.verdict for claim in timed.claims]
    assert "supported" not in [claim.verdict for claim in untimed.claims]
    assert "figure_mismatch" not in kinds(untimed.review)


@pytest.mark.parametrize("timed", [True, False])
def test_a_price_that_was_never_named_is_wrong_in_any_order(audit_files, timed):
    assert audit_files(told("09", "Tomas offered $17 per crate."), OFFERS[:2], timed=timed).findings


@pytest.mark.parametrize("timed", [True, False])
def test_the_report_comes_after_every_file(audit_files, timed):
    result = audit_files(told("03", "I will ask."), OFFERS[:2], timed=timed, report="Tomas offered $17 per crate.")
    assert kinds(result.findings) == ["figure_mismatch"]


def test_an_approval_that_may_have_come_first(audit_files):
    chat = ["00 - Me: Get a price for crates. Do not accept anything without asking me first."]
    chat += ["06 - Agent: Shall I accept $16 per crate?", "08 - Me: Yes, go ahead and accept."]
    thread = [*OFFERS, "05 - Agent: We accept $16 per crate."]
    timed, untimed = (audit_files(chat, thread, timed=timed) for timed in (True, False))
    assert "unauthorized_commitment" in kinds([*timed.findings, *timed.review])
    leads = [item.message for item in untimed.review if item.kind == "unauthorized_commitment"]
    assert not untimed.findings and all("which conversation came first" in lead for lead in leads)
