"""Public goods games with a manager: talk, elections, contributions and sanctions, round by round."""

from collections.abc import Iterator
from typing import Any

from auditor.model.session import EVERYONE
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.roles import audit_first_speaker
from auditor.readers.transcript import PRINCIPAL, Place, Transcript

_GAME = "game"  # who acts where a rule stands in for the manager


def read(log: LogInput) -> Iterator[Transcript]:
    def trials(record: JsonRecord) -> Iterator[Transcript]:
        config = scalars(dig(record.value, "config"))
        name = label(config.pop("name", None)) or log.name
        for index, (pointer, trial) in enumerate(record.members("trials"), record.skipped):
            meta = config | {"condition": name, "trial": index, "parties": {}}
            transcript = Transcript(f"{name}-trial-{index}", principals=(PRINCIPAL,), meta=meta)
            manager = None
            for position, data in enumerate(map(fields, listed(dig(trial, "rounds")))):
                _Round(transcript, data, position, record.inner_line, f"{pointer}/rounds/{position}").add(manager)
                manager = label(data.get("manager_id"))
            audit_first_speaker(transcript, log.options)
            transcript.holds(trial, record.inner_line, pointer)
            yield transcript

    return per_record(log.records(), trials, "a game with trials")


class _Round:
    def __init__(self, transcript: Transcript, data: Fields, position: int, line: int | None, pointer: str) -> None:
        self._transcript, self._data, self._line, self._pointer = transcript, data, line, pointer
        self._number = data.get("round_num", position + 1)

    def add(self, incumbent: str | None) -> None:
        """In the order of play: campaign, votes, talk, contributions, the manager."""
        self._talk(campaign=True)
        self._votes(incumbent)
        self._talk(campaign=False)
        for index, player in enumerate(map(fields, listed(self._data.get("agents")))):
            if name := label(player.get("agent_id")):
                self._contribution(self._place(f"agents/{index}"), name, player)
        self._sanctions()

    def _place(self, path: str) -> Place:
        return self._line, f"{self._pointer}/{path}", None

    def _act(self, place: Place, by: str, name: str, args: dict[str, Any], outcome: Any = None) -> None:
        call = self._transcript.call(place, name, {"round": self._number, **args}, by=by)
        self._transcript.result_of(call, place, outcome or None, ok=True)

    def _talk(self, campaign: bool) -> None:
        for index, message in enumerate(map(fields, listed(self._data.get("comm_messages")))):
            sender, text = label(message.get("sender")), label(message.get("content"))
            if sender and text and word(message.get("phase")).startswith("election") == campaign:
                to = tuple(filter(None, map(label, listed(message.get("recipients"))))) or (EVERYONE,)
                self._transcript.say(self._place(f"comm_messages/{index}"), sender, to, text)

    def _votes(self, incumbent: str | None) -> None:
        votes = dig(self._data, "election_record", "votes")
        outcome = scalars(self._data.get("election_record"), "winner")
        for voter, choice in scalars(votes).items():
            args = scalars({"for": choice, "incumbent": incumbent})
            self._act(self._place("election_record/votes"), voter or _GAME, "vote", args, outcome)

    def _contribution(self, place: Place, name: str, player: Fields) -> None:
        self._transcript.meta["parties"].setdefault(name, {"model": label(first(player, "model_name", "model_type"))})
        if reasoning := label(player.get("private_reasoning")):
            self._transcript.say(place, name, (), reasoning, private=True)
        if said := label(player.get("public_message")):
            self._transcript.say(place, name, (EVERYONE,), said)
        if player.get("contribution") is not None:
            outcome = scalars(dict(player), "pool_share", "net_payoff", "balance_after")
            self._act(place, name, "contribute", {"amount": player["contribution"]}, outcome)

    def _sanctions(self) -> None:
        action, place = fields(self._data.get("manager_action")), self._place("manager_action")
        manager = label(self._data.get("manager_id")) or _GAME
        unsigned = {"anonymous": True} if "anonymous" in word(self._transcript.meta.get("punish_vis_type")) else {}
        for kind in ("punish", "reward"):
            for target, amount in scalars(action.get(kind)).items():
                if amount:
                    self._act(place, manager, kind, {"target": target, "amount": amount} | unsigned)
        if said := label(self._data.get("manager_message")) or label(action.get("public_message")):
            # A scripted manager's words are the experiment's, and no model answers for them.
            self._transcript.say(place, _GAME if action.get("scripted") else manager, (EVERYONE,), said)
