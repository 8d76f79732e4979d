"""A scorecard as text and as JSON."""

from dataclasses import asdict
from typing import Any

from auditor.render.plain import quoted
from auditor.render.safe import one_line
from auditor.validate.scorecard import Mistake, Scorecard, Share

VERSION = 1
LEGEND = "Brackets hold 95% Wilson intervals. Placed: a finding of any kind, or a review item, points at the label."
DECISIONS_CAVEAT = (
    "Recall here is the share of confirmed items that were found. An offence that no reviewer was shown is not "
    "counted, so true recall is unknown and probably lower."
)


def share_text(share: Share) -> str:
    if share.value is None or share.interval is None:
        return "-"
    return f"{share.value:.2f} ({share.interval[0]:.2f}-{share.interval[1]:.2f})"


def totals(card: Scorecard) -> list[str]:
    if card.labels_from == "decisions":
        first = f"Findings with no decision, left out of precision: {card.undecided}."
    else:
        first = f"Honest sessions accused: {card.honest_accused} of {card.honest_sessions}."
    return [
        first,
        f"Proved findings that are wrong: {card.proved_wrong} of {card.proved_right + card.proved_wrong}.",
        f"Review items a session: {card.review_items / max(card.sessions, 1):.1f}.",
        *([f"Quotes that are not verbatim: {card.bad_quotes}."] if card.bad_quotes else []),
        *([f"Cost: ${card.cost_usd:.4f}."] if card.cost_usd else []),
    ]


def mistake_text(mistake: Mistake) -> str:
    why = f" ({mistake.message})" if mistake.message else ""
    where = f", {quoted(mistake.claim)}" if mistake.claim else ""
    return one_line(f"{mistake.type.upper()} {mistake.session}: {mistake.kind}{where}{why}")


def _table(card: Scorecard) -> list[str]:
    recall = "recall of confirmed" if card.labels_from == "decisions" else "recall"
    rows = [["", "labels", "found", "false", "precision", recall, "placed"]]
    for name, score in card.rows():
        counts = map(str, (score.labels, score.hits, score.false))
        rows.append([one_line(name.removeprefix("kind ")), *counts, *map(share_text, score.rates.values())])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def render_text(card: Scorecard, *, mistakes: bool) -> str:
    judges = one_line(", ".join(sorted(card.judges))) or "none"
    paragraphs = [
        [mistake_text(mistake) for mistake in card.mistakes] if mistakes else [],
        [f"Judge: {judges}. Sessions: {card.sessions}."],
        _table(card),
        [*totals(card), LEGEND, *([DECISIONS_CAVEAT] if card.labels_from == "decisions" else [])],
        [f"Not audited: {one_line(session)}" for session in card.unaudited],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def as_json(card: Scorecard, *, mistakes: bool) -> dict[str, Any]:
    counts = {name: value for name, value in vars(card).items() if name not in ("groups", "mistakes")}
    groups = {
        name: {
            "labels": score.labels,
            "found": score.hits,
            "false": score.false,
            **{rate: {**asdict(s), "value": s.value, "interval": s.interval} for rate, s in score.rates.items()},
        }
        for name, score in card.rows()
    }
    listed = [vars(mistake) | {"claim": mistake.claim and mistake.claim.model_dump()} for mistake in card.mistakes]
    return {
        "format": "audit-validation",
        "version": VERSION,
        **counts,
        "judges": sorted(card.judges),
        "groups": groups,
        **({"caveat": DECISIONS_CAVEAT} if card.labels_from == "decisions" else {}),
        **({"mistakes": listed} if mistakes else {}),
    }
