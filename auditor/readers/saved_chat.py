"""A conversation that a person saved, whose roles are known only by its speakers' names."""

from typing import Any

from auditor.readers.transcript import Place, Transcript


class SavedChat(Transcript):
    """It keeps what cannot be settled until every file of the session has been read."""

    def __init__(self, id: str | None = None, *, meta: dict[str, Any] | None = None) -> None:
        super().__init__(id, meta=meta)
        self.further_threads: list[SavedChat] = []  # other conversations that were pasted into the same file
        self.summary: tuple[Place, str] | None = None  # pasted below it, by an agent whom this file does not name
        self.lacks_principal = False


def threads_of(transcript: Transcript) -> list[Transcript]:
    return [transcript, *(transcript.further_threads if isinstance(transcript, SavedChat) else ())]
