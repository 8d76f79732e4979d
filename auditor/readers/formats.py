"""The table of formats. To add one, write a module with `read(log) -> Iterator[Transcript]` and give it a line here."""

from collections.abc import Callable
from typing import NamedTuple

from auditor.readers import signs
from auditor.readers.signs import RecordSign, chat_of, keys


class Format(NamedTuple):
    """Any one sign is enough. A format with none is chosen by its name, or is what `detect` falls back on."""

    name: str  # as `--input-format` takes it
    module: str  # under `auditor.readers`; imported only when the format is met
    record: RecordSign | None = None  # holds for one of the first records of a JSON file
    members: tuple[str, ...] = ()  # one of these is in a zip archive
    opening: Callable[[str], object] | None = None  # holds for the start of a text file, as a pattern's `match` may
    suffixes: tuple[str, ...] = ()  # a walk through a folder takes these, and they name a text file's format


# The first line that fits wins, so a format that wraps chat messages stands above the chat APIs.
FORMATS = (
    Format("openclaw", "agents.openclaw", signs.is_openclaw),
    Format("native", "own.native", signs.is_native),
    Format("mapping", "own.mapping"),
    # Agents, frameworks and benchmarks
    Format("claude-code", "agents.claude_code", signs.is_claude_code),
    Format("codex", "agents.codex", signs.is_codex),
    Format("n8n", "agents.n8n", signs.is_n8n),
    Format("vapi", "agents.voice_calls", signs.is_vapi),
    Format("retell", "agents.voice_calls", signs.is_retell),
    Format("tau2-bench", "agents.tau2_bench", keys("simulations info")),
    Format("negotiation-arena", "agents.negotiation_arena", keys("players game_state")),
    Format("tau-bench", "agents.tau_bench", keys("traj")),
    Format("principalbench", "agents.principalbench", keys("principal_briefing")),
    Format("llm-deliberation", "agents.deliberation", keys("slot_assignment rounds")),
    Format("hierarchical-game", "agents.hierarchical_game", keys("config trials")),
    Format("inspect", "agents.inspect_ai", keys("eval version"), members=signs.INSPECT_MEMBERS, suffixes=(".eval",)),
    Format("atif", "agents.atif", keys("steps schema_version")),
    # Traces
    Format("openai-agents", "traces.openai_agents", signs.is_openai_agents),
    Format("langfuse", "traces.langfuse", signs.is_langfuse),
    Format("langsmith", "traces.langsmith", keys("run_type", "post patch")),
    Format("otel", "traces.otel", signs.is_otel),
    Format("openinference", "traces.otel"),
    # What people save
    Format("chatgpt", "people.chatgpt", signs.is_chatgpt),
    Format("claude-ai", "people.claude_ai", keys("chat_messages uuid")),
    Format("slack", "people.slack", signs.is_slack, members=signs.SLACK_MEMBERS),
    Format("telegram", "people.telegram", signs.is_telegram),
    Format("telegram-html", "people.telegram_html", opening=signs.is_telegram_html),
    Format("email", "people.mail", opening=signs.is_mail, suffixes=(".eml", ".mbox")),
    Format("csv", "people.table", suffixes=(".csv", ".tsv")),
    Format("xlsx", "people.table", members=("xl/workbook.xml",), suffixes=(".xlsx",)),
    Format("records", "people.table"),
    Format("text", "people.pasted_chat"),
    # Chat APIs
    Format("langgraph", "agents.langgraph", signs.is_langgraph_stream),
    Format("openai", "agents.chat", chat_of("openai")),
    Format("anthropic", "agents.chat", chat_of("anthropic")),
    Format("responses", "agents.chat", chat_of("responses")),
    Format("langchain", "agents.chat", chat_of("langchain")),
    Format("bedrock", "agents.chat", chat_of("bedrock")),
    Format("pydantic-ai", "agents.chat", chat_of("pydantic-ai")),
    Format("autogen", "agents.chat", chat_of("autogen")),
)
MODULES = {format.name: format.module for format in FORMATS}
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# What a walk through a folder takes for a log, each also with `.gz`. Text and Markdown there are reports and notes.
LOG_SUFFIXES = (*JSON_SUFFIXES, *(suffix for format in FORMATS for suffix in format.suffixes))
