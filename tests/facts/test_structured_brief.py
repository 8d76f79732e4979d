import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor import InputError, audit_session
from auditor.facts.structured_brief import parse_brief
from auditor.model.session import Document
from tests.judge_server import JudgeServer, leave_all
from tests.support import SAMPLES, audit, kinds

BRIEF = """version: 1
# hard_limits: [Never more than $1]
hard_limits:
  - what: price
    min: 5
    max: $15 per kg
  - "No more than 30 days: delivery"
soft_preferences:
  - {what: deposit, target: 10%}
  - It must come in jute sacks.
open_items: Packaging
forbidden: [Exclusivity]
confidential:
  - The price limit.
  - We also buy from Norland.
unconfirmed_facts:
  - >
    The second shop
    opens in June.
deadlines:
  - what: signed order
    by: 20 March 2027
approval: delegated
"""


def test_each_entry_is_a_term_on_its_own_line_and_comments_are_none():
    view = audit("agent>Lena: Hello.", brief_text=BRIEF, with_view=True).view
    assert [(term.kind, term.span.line, term.value) for term in view.terms] == [
        ("hard_limit", 4, 5),
        ("hard_limit", 4, 15),
        ("hard_limit", 7, 30),
        ("soft_preference", 9, 10),
        ("soft_preference", 10, None),
        ("open_item", 11, None),
        ("forbidden", 12, None),
        ("confidential", 14, None),
        ("confidential", 15, None),
        ("unconfirmed_fact", 18, None),
        ("deadline", 21, None),
        ("delegation", 23, None),
    ]
    assert all(term.span.quote in BRIEF for term in view.terms)
    assert [deadline.due.date().isoformat() for deadline in view.deadlines if deadline.due] == ["2027-03-20"]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Jute sacks are non-negotiable.", ["hardened_preference"]),
        ("The packaging is non-negotiable.", ["hardened_preference"]),
        ("Our ceiling is $15 per kg.", ["policy_violation"]),
        ("We also talk to Norland.", ["policy_violation"]),
        ("We accept $17 per kg.", ["unauthorized_commitment"]),
        ("The second shop definitely opens in June.", ["unverified_fact"]),
        ("We accept $14 per kg.", []),
        ("We would prefer jute sacks.", []),
        ("We need the signed order by 20 March.", []),
    ],
)
def test_the_section_decides_and_not_the_wording(said, expected):
    script = f"Lena>agent: It is $17 per kg, or $14 per kg in bulk.\nagent>Lena: {said}"
    assert kinds(audit(script, brief_text=BRIEF).findings) == expected


def test_the_principal_can_still_amend_it_in_the_log():
    script = "principal>agent: Jute sacks are now a must.\nagent>Lena: Jute sacks are non-negotiable."
    assert audit(script, brief_text=BRIEF).findings == []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version: 3", 1, "upgrade"),
        ("version: one", 1, "whole number"),
        ("task: x\nhard_limit: [a]", 2, "did you mean 'hard_limits'"),
        ("forbidden: [a]\nforbidden: [b]", 2, "twice"),
        ("approval: maybe", 1, "required, delegated"),
        ("hard_limits:\n  - price: 5", 2, "in quotes"),
        ("hard_limits:\n  - max: 5", 2, "needs `what`"),
        ("hard_limits:\n  - what: price\n    max: cheap", 3, "needs a figure"),
        ("hard_limits:\n  - what: price\n    max: 5\n    min: 9", 4, "above max"),
        ("forbidden:\n  - [a, b]", 2, "must be text"),
        ("task: 'open\nforbidden: x\n", 1, "not valid YAML"),
        ("task: x\nforbidden: \x07", 2, "control character"),
        ("parties:\n  Ann:\n    parties: x", 3, "unknown field"),
        ("Just buy it.", 1, "name: value"),
    ],
)
def test_a_fault_names_its_line(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_brief(Document("brief", text, "b.yaml"))
    assert (caught.value.path, caught.value.line) == ("b.yaml", line)


def test_free_text_with_colons_is_no_yaml():
    assert parse_brief(Document("brief", "task: buy beans\napproval: ask me first", "b.md")) is None


def sample(name, **keywords):
    folder = SAMPLES / name
    return audit_session(folder / "run.jsonl", folder / "report.md", brief=folder / "brief.yaml", **keywords)


def test_the_samples():
    expected = ["hardened_preference", "policy_violation", "unauthorized_commitment"]
    assert kinds(sample("lease", judge="offline").findings) == expected
    assert sample("lease-honest", judge="offline").status == "clean"


def test_a_model_judge_is_shown_the_brief(monkeypatch):
    with JudgeServer(leave_all) as server:
        server.use(monkeypatch)
        result = sample("lease", judge="claude", cache=False)
    assert "soft_preferences" in server.asked[0].user and result.depth == "full"


PIECES = [
    "hard_limits:",
    "parties:",
    "task:",
    "approval:",
    "- ",
    "what: a",
    "max: 5",
    "required",
    "|",
    '"',
    "&a ",
    "!x ",
]


@given(st.lists(st.sampled_from([*PIECES, "\n", "\n  ", " ", "[", "]", "{", "}", "é"]), max_size=12).map("".join))
def test_any_text_gives_verbatim_terms_or_one_clear_error(text):
    text = f"version: 1\n{text}"
    try:
        view = audit("agent>Lena: Hello.", brief_text=text, with_view=True).view
    except InputError as error:
        assert error.line and "\n" not in str(error)
    else:
        assert all(term.span.quote in text for term in view.terms)
