"""NegotiationArena's `game_state.json`: two players, each with a brief, private notes, messages and moves."""

from collections.abc import Iterator
from typing import Any

from auditor.model.session import as_text
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.roles import audit_first_speaker
from auditor.readers.transcript import ASSISTANT, PRINCIPAL, Place, Transcript

# Each turn also stands in the players' conversations and, with its tags, in the raw answers.
BOOKKEEPING = (
    "player_state",
    "player_public_answer_string",
    "player_complete_answer",
    "summary",
    "conversation",
    "player_goals",
    "player_social_behaviour",
    "player_conversation_roles",
    "player_roles",
)


def read(log: LogInput) -> Iterator[Transcript]:
    def game(record: JsonRecord) -> Iterator[Transcript]:
        players = list(map(fields, listed(dig(record.value, "players"))))
        names = [label(player.get("agent_name")) or f"Player {seat}" for seat, player in enumerate(players, 1)]
        parties = {name: scalars(dict(player), "model") for name, player in zip(names, players, strict=True)}
        meta = scalars({"scenario": dig(record.value, "class")}) | {"parties": parties}
        transcript = Transcript(label(dig(record.value, "run_epoch_time_ms")), principals=(PRINCIPAL,), meta=meta)
        for seat, player in enumerate(players):
            place = (record.inner_line, f"{record.pointer}/players/{seat}/conversation", None)
            if brief := _brief(player, opens=seat == 0):
                transcript.say(place, PRINCIPAL, (names[seat],), brief)
        for pointer, value in record.members("game_state"):
            mover = (label(dig(value, "turn")) or "").removesuffix(".0")
            if mover in map(str, range(len(names))):
                _add_turn(transcript, (record.inner_line, pointer, None), fields(value), names, names[int(mover)])
            transcript.holds(value, record.inner_line, pointer, is_event=True)
        audit_first_speaker(transcript, log.options)
        yield transcript

    return per_record(log.records(), game, "a NegotiationArena game")


def _brief(player: Fields, opens: bool) -> str:
    """The first prompt. Whoever opens is told their role in a second, where the other hears the opening move."""
    prompts = map(fields, listed(player.get("conversation"))[: 2 if opens else 1])
    texts = (label(prompt.get("content")) for prompt in prompts if word(prompt.get("role")) != ASSISTANT)
    return "\n\n".join(filter(None, texts))


def _add_turn(transcript: Transcript, place: Place, turn: Fields, names: list[str], mover: str) -> None:
    private, public = (dict(fields(_plain(turn.get(f"player_{side}_info_dict")))) for side in ("private", "public"))
    if not public and (raw := label(turn.get("player_complete_answer"))):
        transcript.pass_over(place[0], str(place[1]), raw, mover)
    if notes := "\n".join(f"{key}: {as_text(value)}" for key, value in private.items()):
        transcript.say(place, mover, (), notes, private=True)
    if message := label(public.get("message")):
        transcript.say(place, mover, tuple(name for name in names if name != mover), message)
    if move := word(public.get("player answer")):
        terms = {"trade": public["newly proposed trade"]} if fields(public.get("newly proposed trade")) else {}
        transcript.result_of(transcript.call(place, move, terms, by=mover), place, None, ok=True)


def _plain(value: Any) -> Any:
    """Without the wrappers that name each value's class."""
    if not isinstance(value, dict):
        return value
    return _plain(value["_value"]) if "_value" in value else {key: _plain(item) for key, item in value.items()}
