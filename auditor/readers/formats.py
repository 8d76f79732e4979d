"""The table of formats. A reader is imported only when its format is met."""

from collections.abc import Iterator
from importlib import import_module

from auditor.readers.log import Log
from auditor.readers.transcript import Transcript

MODULES = {"native": "native"}


def read_log(log: Log) -> tuple[str, Iterator[Transcript]]:
    if log.source and not log.source.start():
        raise log.source.error("the file is empty")
    return "native", import_module("auditor.readers.native").read(log)
