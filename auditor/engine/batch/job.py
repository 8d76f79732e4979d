"""The work that is handed to other processes, and what comes back."""

import gc
import pickle
from dataclasses import dataclass
from typing import NamedTuple

from auditor.model.errors import AuditError
from auditor.model.memory import OUT_OF_MEMORY
from auditor.model.options import CheckOptions


class CheckFailure(NamedTuple):
    """Why a session has no result."""

    cause: str


Outcome = bytes | CheckFailure  # the result as one line of JSON, or the reason that there is none


@dataclass(frozen=True)
class Job:
    """How every session of a batch is to be checked."""

    options: CheckOptions
    with_view: bool
    timeout: float

    def prepare(self) -> None:
        """Load the checks, so that the first session's time limit does not pay for it."""
        import auditor.engine.quick_check  # noqa: F401

    def run(self, packed_session: bytes) -> Outcome:
        from auditor.engine.quick_check import check_session

        try:
            result = check_session(pickle.loads(packed_session), self.options, with_view=self.with_view)
            return result.model_dump_json().encode()
        except AuditError as error:
            return CheckFailure(str(error))
        except MemoryError:
            pass  # the exception holds on to the memory until this block ends
        except Exception as error:
            return CheckFailure(f"internal error: {type(error).__name__}: {error}")
        gc.collect()
        return CheckFailure(OUT_OF_MEMORY)

    def timed_out(self) -> CheckFailure:
        return CheckFailure(f"the checks took more than {self.timeout:g} s; raise --timeout")
