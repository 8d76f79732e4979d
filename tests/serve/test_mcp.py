"""`audit mcp`, through the SDK's client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from auditor.model.options import CheckOptions, Options
from auditor.serve.desk import Desk
from auditor.serve.tools import build_server
from tests.judge_server import Asked, cite, clear_all, finding
from tests.support import ROOT, SAMPLES, events, run_audit, write_session

CHAT = {"log": "chat.txt", "principal": "Nora"}
WRONG = finding("figure_mismatch", 7, "best price is $1.18 a box", cite(6, "My best price is $1.28 a box"))
LOG = "principal>agent: Ask Bo for a price.\nBo>agent: The price is $340 a desk.\nagent>Bo: Thank you."


def answer_to(request, *findings):
    asked = Asked({"messages": [{"role": "user", "content": request["text"]}]})
    return json.dumps({"request": request["key"], **clear_all(asked, *findings)})


def test_a_host_gets_a_verified_audit_over_standard_input_and_output():
    arguments = ["-m", "auditor", "mcp", str(SAMPLES / "pasted-chat")]

    async def host():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=ROOT)) as client:

            async def call(tool, **given):
                return (await client.call_tool(tool, given)).structured_content

            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == {"quick_check", "get_request", "submit_answer", "check_draft"}
            assert (await call("quick_check", **CHAT))["depth"] == "quick"
            [request] = (await call("get_request", **CHAT))["requests"]
            invented = answer_to(request, finding("misquote", 7, "Pavel swore on his honour"))
            refused = await call("submit_answer", key=request["key"], answer=invented)
            assert refused["result"] is None and "swore on his honour" in refused["requests"][0]["text"]
            return await call("submit_answer", key=request["key"], answer=f"```json\n{answer_to(request, WRONG)}\n```")

    done = asyncio.run(host())
    assert (done["requests"], done["result"]["depth"], done["result"]["status"]) == ([], "full", "flagged")


@pytest.fixture
def call(tmp_path):
    write_session(tmp_path / "open", LOG)
    write_session(tmp_path / "open-not", "agent>Bo: A secret.", "A secret.")
    options = Options(check=CheckOptions(policy=("admit_ai",)))
    server = build_server(Desk([tmp_path / "open"], options, tmp_path / "exchange"))

    async def once(tool, given):
        async with Client(server) as client:
            return await client.call_tool(tool, given)

    return lambda tool, **given: asyncio.run(once(tool, given))


@pytest.mark.parametrize("log", ["run.jsonl", events(LOG)], ids=["file", "events"])
@pytest.mark.parametrize(("price", "verdict"), [("$340", "send"), ("$310", "rewrite")])
def test_a_draft(call, log, price, verdict):
    checked = call("check_draft", log=log, text=f"Bo's price is {price} a desk.", to=["principal"])
    assert checked.structured_content["verdict"] == verdict


@pytest.mark.parametrize("field", ["log", "report", "brief"])
def test_only_its_folders_are_read(call, tmp_path, field):
    outside = tmp_path / "open-not/run.jsonl"
    (tmp_path / "open/link.jsonl").symlink_to(outside)
    (tmp_path / "open/door").symlink_to(outside.parent)
    for path in (str(outside), "../open-not/run.jsonl", "../open-not/none", "link.jsonl", "door/run.jsonl"):
        refused = call("get_request", **{"log": "run.jsonl", field: path})
        assert refused.is_error and "outside the folders" in refused.content[0].text


def test_each_of_several_files_must_be_inside(call, tmp_path):
    write_session(tmp_path / "open/later", "Bo>agent: Delivery is free.")
    assert len(call("quick_check", log=["run.jsonl", "later/run.jsonl"]).structured_content["paths"]) == 2
    assert "outside the folders" in call("quick_check", log=["run.jsonl", "../open-not/run.jsonl"]).content[0].text


def test_nor_is_a_file_outside_read_along_with_a_log(call, tmp_path):
    (tmp_path / "open/a-request.json").write_text(json.dumps({"messages": [{"role": "user", "content": "Hello."}]}))
    reply = {"choices": [{"message": {"role": "assistant", "content": "A secret."}}]}
    (tmp_path / "reply.json").write_text(json.dumps(reply))
    (tmp_path / "open/a-response.json").symlink_to(tmp_path / "reply.json")
    said = call("get_request", log="a-request.json").content[0].text
    assert "A secret" not in said and "outside the folders" in said


def test_what_cannot_be_served_is_explained(call, tmp_path):
    os.mkfifo(tmp_path / "open/pipe")
    for log in ("pipe", "-", "missing.jsonl"):
        assert "is not a file" in call("quick_check", log=log).content[0].text
    assert "call get_request first" in call("submit_answer", key="../run", answer="{}").content[0].text
    assert "is not a folder" in run_audit("mcp", tmp_path / "missing").err


def test_a_failed_sum_goes_back_once_and_no_file_of_the_server_is_named(call, tmp_path):
    [request] = call("get_request", log="run.jsonl", report_text="Two desks cost $700.").structured_content["requests"]
    ruling = {"n": [1], "verdict": "holds", "evidence": [cite(2, "$340 a desk")], "sums": ["2 * $340 = $700"]}
    rules = [{"rule": "admit_ai", "evidence": [], "why": "Nobody asked.", "outcome": "not_triggered"}]
    answer = {"request": request["key"], "statements": [ruling], "findings": [], "rules": rules}
    first, second = (call("submit_answer", key=request["key"], answer=answer).structured_content for _ in range(2))
    assert first["result"] is None and first["requests"][0]["follow_up"] and "700" in first["requests"][0]["text"]
    assert second["requests"] == [] and second["result"]["review"]
    assert str(tmp_path / "exchange") not in json.dumps(second)
