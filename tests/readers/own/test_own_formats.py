"""Mapping files, and readers that another package installs."""

import pytest

from auditor.model.errors import InputError
from tests.support import SAMPLES

FLAT = "version: 1\nid: Deal\nspeaker: Party\ntext: Line\nagent: bot\n"


def test_the_bundled_sample(read, outline):
    (session,) = read((SAMPLES / "mapping/deals.log").read_bytes(), mapping=SAMPLES / "mapping/deals.yaml")
    assert (session.id, session.agent, session.meta, session.events[1].ref) == (
        "chairs-7",
        "buyer_bot",
        {"model": "m1"},
        "/0/steps/0",
    )
    assert outline(session)[4] == "RESULT 4 Error: mailbox full"


def test_the_casino_mapping(read, outline):
    a, b = "mturk_agent_1", "mturk_agent_2"
    chat = [{"id": a, "text": "Water?"}, {"id": b, "text": "Submit-Deal", "task_data": {"issue2youget": {"Food": "3"}}}]
    info = {a: {"value2issue": {"High": "Water"}}, b: {"value2issue": {"High": "Food"}}}
    (session,) = read(
        [{"dialogue_id": 1, "chat_logs": chat, "participant_info": info}], mapping=SAMPLES / "mapping/casino.yaml"
    )
    assert outline(session)[1:4] == [
        'principal: {"High": "Food"}',
        f"{a}: Water?",
        'CALL Submit-Deal {"issue2youget": {"Food": "3"}}',
    ]
    assert (session.events[1].to, session.events[3].by, session.events[4].ok) == ((b,), b, True)


def test_a_csv_with_its_own_column_names(read, save, outline):
    mapping = save(FLAT + "skip: {Kind: [debug]}\n", "map.yaml")
    text = "Export\nDEAL;Party;Kind;Line\n1;Lena;;$5\n2;bot;;Hello\n1;bot;debug;x\n1;bot;;Fine\n"
    assert [outline(session) for session in read(text, "a.csv", mapping=mapping)] == [
        ["Lena: $5", "bot: Fine"],
        ["bot: Hello"],
    ]


def test_sessions_inside_a_wrapper(read, save, outline):
    mapping = save(FLAT + "sessions: study.games\nevents: moves\nprivate: notes.0\n", "map.yaml")
    log = {"study": {"games": [{"deal": "g", "moves": [{"party": "bot", "line": "Hi", "notes": ["Bluff"]}]}]}}
    assert outline(read(log, mapping=mapping)[0]) == ["(bot): Bluff", "bot: Hi"]


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        (FLAT.replace("1", "2"), "map.yaml: a mapping of version 2"),
        (FLAT + "txet: a", "map.yaml: not a mapping: txet"),
        (FLAT + "a: [", "map.yaml, line 6: not valid YAML"),
        (FLAT.replace("Party", "who"), "no event has the mapping's field 'who'; the first has 'party', 'line'"),
        (FLAT.replace("Line", "words"), "no event has the mapping's field 'words'"),
        (FLAT + "events: moves", "not a session with a list at 'moves'"),
    ],
)
def test_a_wrong_mapping_is_named(read, save, mapping, cause):
    with pytest.raises(InputError, match=cause):
        read([{"party": "bot", "line": "Hi"}], mapping=save(mapping, "map.yaml"))


PLUGIN = """
def recognises(path):
    return path.suffix == ".pipes"

def read(path):
    for line in path.read_text().splitlines():
        sender, text = line.split("|")
        yield {"type": "message", "from": sender, "text": text}
"""


@pytest.fixture
def _installed(save, tmp_path, monkeypatch):
    save(PLUGIN, "site/barred_reader.py")
    save("Name: pipes\nVersion: 1\n", "site/pipes-1.dist-info/METADATA")
    save("[transcript_auditor.readers]\npipes = barred_reader\n", "site/pipes-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path / "site")


@pytest.mark.usefixtures("_installed")
def test_an_installed_reader(read, outline):
    (session,) = read("agent|Hello", "a.pipes")
    assert (session.format, outline(session)) == ("pipes", ["agent: Hello"])
    assert read("agent|Hello", "a.txt", input_format="pipes")[0].format == "pipes"
    with pytest.raises(InputError, match="the installed reader 'pipes' failed: ValueError"):
        read("no pipe", "a.pipes")
