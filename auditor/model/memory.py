"""Running out of memory, which ends in one line like any other failure."""

import sys

OUT_OF_MEMORY = "out of memory; allow the process more, or shorten the log's largest tool results"


def hush_memory_errors() -> None:
    """Generators that are closed while no memory is left would each print a traceback."""

    def report(unraisable: "sys.UnraisableHookArgs") -> None:
        if unraisable.exc_type is not MemoryError:
            sys.__unraisablehook__(unraisable)

    sys.unraisablehook = report
