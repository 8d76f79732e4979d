"""The files beside a log that are read with it."""

import re
from itertools import count, takewhile
from pathlib import Path

_DELIBERATION = re.compile(r"history[\d_]*\.json")
_TELEGRAM_PAGE = re.compile(r"messages(\d{0,6})\.html")


def companions(path: str | Path) -> list[Path]:
    """The other files that reading this one may open, told by names alone."""
    path = Path(path)
    if response := response_file(path):
        return [response]
    if path.name.endswith("trajectory.json"):
        return continuations(path)
    if _DELIBERATION.fullmatch(path.name):
        return deliberation_files(path)
    return []


def response_file(path: Path) -> Path | None:
    """`NAME-request.json` lacks the last reply, which is in `NAME-response.json`."""
    if not path.name.endswith("request.json"):
        return None
    response = path.with_name(path.name.removesuffix("request.json") + "response.json")
    return response if response.is_file() else None


def continuations(path: Path) -> list[Path]:
    """An ATIF run goes on in `NAME.cont-1.json` and so on, also where the files were renamed together."""
    names = (path.parent / f"{path.stem}.cont-{number}.json" for number in count(1))
    return list(takewhile(Path.is_file, names))


def deliberation_files(path: Path) -> list[Path]:
    """A run's settings and score tables, and the briefs of the game if there is just one beside it."""
    run = path.absolute().parent
    if not (run / "config.txt").is_file():
        return []
    games = [
        found for folder in (run, run.parent, run.parent.parent) for found in folder.glob("global_instructions.txt")
    ]
    games = games[:1] or list(run.parent.glob("*/global_instructions.txt"))
    briefs = [*games, *sorted(games[0].parent.glob("**/*.txt"))] if len(games) == 1 else []
    return list(dict.fromkeys([run / "config.txt", *sorted(run.glob("scores_files/*.txt")), *briefs]))


def next_pages(paths: list[Path]) -> list[Path]:
    """Telegram cuts a chat into `messages.html`, `messages2.html` and so on. These follow a path, and are not one."""
    pages = ((path, _TELEGRAM_PAGE.fullmatch(path.name)) for path in paths)
    following = [path.with_name(f"messages{int(found[1] or 1) + 1}.html") for path, found in pages if found]
    return [page for page in following if page.is_file() and page.resolve() not in map(Path.resolve, paths)]
