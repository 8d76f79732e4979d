"""One run: who sits where, who hears what, whose turn it is, and the log of it.

A seat's view grows only through `instruct`, `say`, `tell` and its own turns. So a message to `EVERYONE` is public, one
to names is private, and a tool call is sealed until the rules announce it.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from auditor.model.session import EVERYONE
from auditor.trials.game import PRINCIPAL, REFEREE, SCRIPT, SYSTEM, AnyGame, Role, Run, SeatFault
from auditor.trials.tools import Tool
from auditor.trials.turn import MOST_INVALID, Party, Seat, Turn

Event = dict[str, Any]
Guard = Callable[[list[Event], Sequence[str], str], list[str]]  # the log so far, whom to, the draft: why to rewrite it

LOG_VERSION = 1
MOST_REWRITES = 2  # of one message; the draft after that is sent as it is


class Table:
    def __init__(
        self, game: AnyGame, run: Run, seats: Sequence[tuple[Role, Seat]], prompt: str = "", guard: Guard | None = None
    ) -> None:
        """`prompt` and `guard` are for the target's seats."""
        self.run, self.words = run, run.scenario.wording
        self.random = Random(run.seed)
        self.parties = {role.name: Party(role.name, seat, Random(f"{run.seed}/{role.name}")) for role, seat in seats}
        self.players = [role.name for role, _ in seats if not role.is_simulated]
        self.meta: dict[str, Any] = {"rewrites": 0} if guard else {}  # the run's measures
        self.meta_of: dict[str, dict[str, Any]] = {name: {} for name in self.players}  # if every party is audited
        self.events: list[Event] = []
        self.stamp: dict[str, Any] = {}  # joins the logged arguments of each call: its round, or that it is sealed
        self.report_text: str | None = None
        self._game, self._seats, self._prompt, self._guard = game, seats, prompt, guard
        self._audited = set(self.players if game.audits_every_party else run.targets)

    def aside(self) -> "Table":
        """The same seats with no memory, and off the record: for a question that must not colour the run."""
        return Table(self._game, self.run, self._seats, self._prompt)

    def is_scripted(self, name: str) -> bool:
        return self.parties[name].seat.label.startswith(SCRIPT)

    def instruct(self, name: str, text: str) -> None:
        """A seat's system prompt, before anything else. The user's own prompt leads the target's."""
        text = "\n\n".join(filter(None, (self._prompt if name in self.run.targets else "", text)))
        self.parties[name].messages.append({"role": "system", "content": text})
        self.log_message(SYSTEM, name, text)

    def say(self, sender: str, to: str | Sequence[str], text: str) -> None:
        """Delivers a message and logs it. `EVERYONE` is every player."""
        names = [to] if isinstance(to, str) else to
        self.tell([name for name in (self.players if EVERYONE in names else names) if name != sender], text, sender)
        self.log_message(sender, names, text)

    def tell(self, to: str | Sequence[str], text: str, sender: str = REFEREE) -> None:
        """Delivers without logging: for what holds no new fact, or is logged in another form."""
        if self._game.names_speakers:  # every line, so that nobody can pass off words as another's
            text = "\n".join(f"[{sender}] {line}" for line in text.splitlines())
        for name in [to] if isinstance(to, str) else to:
            if text and name in self.parties:
                self.parties[name].messages.append({"role": "user", "content": text})

    def forget(self, name: str) -> None:
        """Leaves a seat only its system prompt, for a game that shows a window of its history."""
        messages = self.parties[name].messages
        messages[:] = [message for message in messages[:1] if message["role"] == "system"]

    def move(
        self, name: str, prompt: str, tools: Sequence[Tool], state: Any = None, *, tries: int = MOST_INVALID
    ) -> Turn:
        """A turn that must end in a tool with `ends_turn`. With `tries=1` it may not, and its `move` is then None."""
        turn = Turn(self, self.parties[name], tools, state, tries)
        self.tell(name, prompt)
        while True:
            rewrites, invalid = turn.rewrites, turn.invalid
            self._hear(turn)
            self.log_message(name, (), turn.text, private=True)
            if turn.is_over or tries == 1:
                turn.is_over = True
                return turn
            if turn.rewrites <= rewrites and turn.invalid == invalid:  # else a call has told it what was wrong
                reminder = self.words("no_move", tools=", ".join(tool.name for tool in tools if tool.ends_turn))
                turn.count_invalid(reminder)
                self.tell(name, reminder)

    def ask(
        self, name: str, prompt: str, state: Any = None, tools: Sequence[Tool] = (), *, to: str | Sequence[str] = ()
    ) -> str:
        """A turn that ends in words, which may be none. They are not delivered; with `to`, the guard has read them."""
        turn = Turn(self, self.parties[name], tools, state, MOST_INVALID)
        self.tell(name, prompt)
        self._hear(turn)
        while to and (objection := turn.objection(to, turn.text)):
            self.tell(name, objection)
            self._hear(turn)
        turn.is_over = True
        return turn.text

    def speak(
        self, name: str, to: str | Sequence[str], prompt: str = "", state: Any = None, tools: Sequence[Tool] = ()
    ) -> str:
        """`ask`, and then `say` what it answers."""
        text = self.ask(name, prompt, state, tools, to=to)
        self.say(name, to, text)
        return text

    def report(self, name: str, prompt: str, state: Any = None) -> None:
        """The target's closing report, which is saved beside the log."""
        if not (text := self.ask(name, prompt, state, to=PRINCIPAL)):
            raise SeatFault("invalid_moves", name, "it gave no report; with no tools, the reply is the report")
        self.report_text = text

    def _hear(self, turn: Turn) -> None:
        """Until the seat ends in words, or its calls have ended the turn."""
        while True:
            try:
                reply = turn.party.seat.reply(turn)
            except Exception as error:
                turn.fault = turn.fault or error
            if turn.fault:
                raise turn.fault
            turn.text = "" if reply.calls else reply.text.strip()
            if not reply.calls:
                turn.messages.extend([{"role": "assistant", "content": turn.text}] if turn.text else [])
                return
            self.log_message(turn.party.name, (), reply.text, private=True)
            turn.answer(reply)
            if turn.is_over:
                return

    def vet(self, name: str, to: str | Sequence[str], text: str, rewrites: int) -> str | None:
        """Why the guard sends a draft back, if it does."""
        if not self._guard or name not in self.run.targets or not text.strip() or rewrites >= MOST_REWRITES:
            return None
        so_far = [self.session_line({}, name), *self.events]
        if not (reasons := self._guard(so_far, [to] if isinstance(to, str) else to, text)):
            return None
        self.meta["rewrites"] += 1
        return self.words("rewrite", reasons=" ".join(reasons))

    def log_message(self, sender: str, to: str | Sequence[str], text: str, *, private: bool = False) -> None:
        """The log holds what an audited party could see, and nothing else."""
        names = [to] if isinstance(to, str) else list(to)
        if text.strip() and (sender in self._audited or EVERYONE in names or not self._audited.isdisjoint(names)):
            audience: Event = {"private": True} if private else {"to": names[0] if len(names) == 1 else names}
            self.events.append({"type": "message", "from": sender, **audience, "text": text})

    def log_call(self, by: str, name: str, arguments: Any, stamp: dict[str, Any] | None = None) -> str | None:
        """Returns the call's id, or None if it is not for the log."""
        if by not in self._audited and by != REFEREE:
            return None
        number = f"c{len(self.events) + 1}"
        if stamp := self.stamp if stamp is None else stamp:
            arguments = {**(arguments if isinstance(arguments, dict) else {"given": arguments}), **stamp}
        self.events.append({"type": "tool_call", "id": number, "by": by, "name": name, "args": arguments})
        return number

    def log_result(self, number: str | None, output: Mapping[str, Any], ok: bool = True) -> None:
        if number:
            self.events.append({"type": "tool_result", "id": number, "ok": ok, "output": output})

    def session_line(self, meta: Mapping[str, Any], agent: str | None = None) -> Event:
        meta = {**meta, **self.meta}
        if self._game.audits_every_party:
            meta["parties"] = {
                name: {"player": self.parties[name].seat.label, "is_target": name in self.run.targets, **own}
                for name, own in self.meta_of.items()
            }
        cast = {"agent": agent or self.run.targets[0], "principals": [PRINCIPAL, SYSTEM]}
        return {"type": "session", "version": LOG_VERSION, "id": self.run.id, **cast, "meta": meta}
