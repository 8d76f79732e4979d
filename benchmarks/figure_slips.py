"""Changes one figure at a time in the honest reports, and counts how often the figure check notices.

    python benchmarks/figure_slips.py dev [--errors]

Every figure in digits gets its turn, also those that no reader could check, so this is a floor for real errors.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from cases import Twin, read_set

from auditor import audit_session
from auditor.text.figures import Figure, find_figures

_DIGITS = re.compile(r"\d(?:[\d ,.\u00a0\u202f]*\d)?")


def slipped(digits: str, rng: random.Random) -> str:
    """One of the first three digits changed by up to 3, never a trailing zero."""
    places = [n for n, each in enumerate(digits) if each.isdigit() and digits[n:].strip("0 ,.\u00a0\u202f")][:3] or [0]
    at = rng.choice(places[1:] or places)
    old = int(digits[at])
    new = rng.choice([each for each in range(int(at == 0), 10) if 0 < abs(each - old) <= 3])
    return f"{digits[:at]}{new}{digits[at + 1 :]}"


def slips(twin: Twin, rng: random.Random) -> Iterator[tuple[Figure, int, int, str]]:
    """Each figure with its line, its column and the report in which it is wrong."""
    for index, line in enumerate(twin.report):
        for figure in find_figures(line):
            if digits := _DIGITS.search(line, figure.start, figure.end):
                changed = line[: digits.start()] + slipped(digits[0], rng) + line[digits.end() :]
                yield (
                    figure,
                    index + 1,
                    digits.start(),
                    "\n".join([*twin.report[:index], changed, *twin.report[index + 1 :]]),
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="dev, or a folder of .cases files")
    parser.add_argument("--errors", action="store_true", help="list each slip that gave no finding")
    args = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for twin in (twin for twin in read_set(args.set) if twin.honest):
        for figure, line, column, report in slips(twin, random.Random(twin.case)):
            result = audit_session(twin.events, report_text=report, judge="offline")
            found, listed = (
                any(
                    x.claim.source == "report" and x.claim.line == line and x.claim.start <= column < x.claim.end
                    for x in items
                )
                for items in (result.findings, [*result.findings, *result.review])
            )
            for group in ("all", figure.kind, twin.lang):
                counts[group].update(slips=1, found=found, listed=listed)
            if args.errors and not found:
                here = (x for x in result.claims if x.claim.source == "report" and x.claim.line == line)
                notes = [x.note for x in here if any(a <= column - x.claim.start < b for a, b in x.claim.marks)]
                text = report.split("\n")[line - 1]
                print("REVIEW" if listed else "MISS", twin.case, repr(text[max(column - 45, 0) : column + 40]), *notes)
    print(f"{'':10}{'slips':>7}{'found':>7}{'found or on review':>20}")
    for group, count in sorted(counts.items()):
        slipped_in = count["slips"]
        print(f"{group:10}{slipped_in:7}{count['found'] / slipped_in:7.2f}{count['listed'] / slipped_in:20.2f}")


if __name__ == "__main__":
    main()
