"""A worker process: pickled work on standard input, one pickled outcome a session on standard output.

It ends when its input does, so a parent that is killed leaves nothing behind.
"""

import faulthandler
import gc
import os
import pickle
import sys
from contextlib import redirect_stderr
from pathlib import Path
from typing import BinaryIO

_YOUNG_OBJECTS = 100_000  # the checks make many small objects and few cycles


def serve(inbox: BinaryIO, outbox: BinaryIO, nowhere: BinaryIO) -> None:
    def answer(value: object) -> None:
        pickle.dump(value, outbox)
        outbox.flush()

    gc.set_threshold(_YOUNG_OBJECTS)
    while True:
        job, sessions = pickle.load(inbox)
        job.prepare()
        if not gc.get_freeze_count():
            gc.freeze()  # what the imports made is here to stay, so no collection need walk it
        answer("ready")
        for session in sessions:
            # This watchdog is a C thread, so it ends the process even when the checks hang in C.
            faulthandler.dump_traceback_later(job.timeout, exit=True, file=nowhere)
            with redirect_stderr(None):  # with no memory left, Python prints fragments of its own errors
                outcome = job.run(session)
            faulthandler.cancel_dump_traceback_later()
            answer(outcome)


def main() -> None:
    outbox = os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)  # a stray print must not reach the parent as an answer
        try:
            serve(sys.stdin.buffer, outbox, nowhere)
        except (EOFError, OSError, MemoryError, pickle.UnpicklingError, KeyboardInterrupt):
            os._exit(0)


if __name__ == "__main__":
    main()
