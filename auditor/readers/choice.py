"""Picking one session from a file of many, by its id or its title."""

from collections.abc import Iterable, Iterator

from auditor.model.errors import InputError
from auditor.readers.log_input import LogInput
from auditor.readers.roles import listing
from auditor.readers.transcript import Transcript, folded

_MOST_HELD = 20


def with_ids(transcripts: Iterable[Transcript], log: LogInput) -> Iterator[Transcript]:
    uses: dict[str, int] = {}
    for transcript in transcripts:
        name = wanted = transcript.id or log.name
        while name in uses:
            uses[wanted] += 1
            name = f"{wanted}#{uses[wanted]}"
        uses[name], transcript.id = 1, name
        yield transcript


def chosen(transcripts: Iterable[Transcript], wanted: str, log: LogInput, *, or_only: bool = False) -> Transcript:
    """By its id, a party's `ID:PARTY`, its title, or words of just one title. `or_only` takes a file's only one."""
    fits: dict[str, list[Transcript]] = {"party": [], "title": [], "words": []}
    seen: list[str] = []
    last, has_titles = None, False
    for last in transcripts:
        if last.id == wanted:
            return last
        title = title_of(last)
        seen.append(title or str(last.id))
        has_titles |= bool(title)
        if wanted.startswith(f"{last.id}:"):
            fits["party"] = [max([*fits["party"], last], key=lambda each: len(str(each.id)))]
        elif title and folded(wanted) in folded(title):
            found = fits["title" if folded(wanted) == folded(title) else "words"]
            found += [last] if len(found) < _MOST_HELD else []
    best = next(filter(None, fits.values()), [last] if or_only and last is not None and len(seen) == 1 else [])
    if len(best) == 1:
        return best[0]
    if best:
        options = ", ".join(f"{each.id} ({title_of(each)[:60]!r})" for each in best)
        raise InputError(f"several conversations fit {wanted!r}; give --session one of these ids: {options}", log.path)
    if has_titles:
        raise InputError(f"no conversation has the id or title {wanted!r}; the titles are {listing(seen)}", log.path)
    raise InputError(f"no session has the id {wanted!r}; the ids found are {listing(seen)}", log.path)


def title_of(transcript: Transcript) -> str:
    return str(transcript.meta.get("title") or transcript.meta.get("chat") or "")


def several_sessions(transcripts: Iterable[Transcript], why: str, log: LogInput) -> InputError:
    names = listing(title_of(transcript) or str(transcript.id) for transcript in transcripts)
    return InputError(f"holds several sessions, and {why}; choose it with --session, from such as {names}", log.path)
