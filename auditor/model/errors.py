"""Everything that the library raises on purpose. Each message is one line that a user can act on."""

from os import PathLike


class AuditError(Exception):
    """The base of every error that the library raises."""


class InputError(AuditError):
    """A file that cannot be read or understood."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        place += [f"line {self.line}"] if self.line else []
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class UsageError(AuditError):
    """Arguments or settings that make no sense together."""


class JudgeError(AuditError):
    """A fault that would repeat for every session, such as a bad key, an unknown model or a spend cap."""
