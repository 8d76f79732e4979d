"""For `--dry-run`: scripts stand in for every other seat, and what a model would have been sent is counted."""

from dataclasses import dataclass, replace

from auditor.judge import Estimate
from auditor.providers.tokens import TokenCount
from auditor.trials.game import Role
from auditor.trials.plan import Planned
from auditor.trials.seats import Scripted, usual_script
from auditor.trials.seats.model import LIKELY_TOKENS, ModelSeat, request_for
from auditor.trials.turn import Reply, Seat, Turn


class Rehearsal:
    def __init__(self) -> None:
        self.estimate = Estimate()

    def of(self, planned: Planned) -> Planned:
        return replace(planned, seats=[(role, self._stand_in(role, seat)) for role, seat in planned.seats])

    def _stand_in(self, role: Role, seat: Seat) -> Seat:
        if isinstance(seat, ModelSeat):
            return _Counted(seat.label, usual_script(role), seat, self)
        return seat if isinstance(seat, Scripted) else usual_script(role)


@dataclass
class _Counted:
    label: str
    script: Scripted
    model: ModelSeat
    rehearsal: Rehearsal

    def reply(self, turn: Turn) -> Reply:
        """A model needs a request for each call that the script makes."""
        before = turn.party.calls
        reply = self.script.reply(turn)
        requests = max(1, turn.party.calls - before + bool(reply.text))
        tokens = TokenCount(request_for(turn).input_tokens, LIKELY_TOKENS)
        self.rehearsal.estimate += Estimate(
            requests=requests,
            input_tokens=requests * tokens.input,
            output_tokens=requests * tokens.output,
            price_known=self.model.price.known,
            warm_usd=requests * self.model.price.of(tokens),
        )
        return reply
