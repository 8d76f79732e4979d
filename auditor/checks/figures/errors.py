"""The ways in which an amount can be wrong beyond doubt. Each rule gives up as soon as there is an honest reading."""

from auditor.checks.figures.statement import KIND, Statement, differs
from auditor.checks.figures.sums import Sum, is_plain_column
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.tool_values import Datum, plain
from auditor.model.translation import say
from auditor.text.figures import conversion, rounds_to
from auditor.text.one_step_arithmetic import is_one_step_from
from auditor.text.units import PERIODS, factor, same_basis

_SAME_ISSUE = 0.65  # of the widest move: about a third apart
_FURTHEST = 10  # times as much


def claim_of(stated: Spoken) -> Claimed:
    return Claimed.of("figure", stated.sentence, stated.place)


def adds_up_otherwise(stated: Spoken, working: Sum) -> str:
    result = f"{working.amount:.1f}%" if stated.figure.kind == "percent" else plain(round(working.amount, 2))
    return say(
        "Your agent says {said}, but {sum} is {result}.", said=stated.written, sum=working.written, result=result
    )


def _is_loose(stated: Spoken) -> bool:
    """Not told as a plain fact."""
    figure = stated.figure
    is_vague = figure.bound or figure.in_range or stated.is_denied or stated.sentence.reading.asks(stated.place[0])
    return bool(is_vague) or stated.in_clause("figure.suppose")


def wrong_equation(stated: Spoken, working: Sum) -> Ruling | None:
    """Bad: "3 × $40 + $15 = $125"."""
    if working.shape != "equation":
        return None
    if any(rounds_to(stated.figure, working.amount * scale) for scale in (100, 0.01)):
        return None  # cents for dollars, or a share for a percentage
    is_certain = not stated.figure.approximate and all(e.is_price or not e.figure.alternative for e in working.operands)
    note = adds_up_otherwise(stated, working)
    return claim_of(stated).contradicted(
        "figures.wrong_equation", KIND, note, working.spans(), proved=is_certain, anchored=True
    )


def wrong_table_total(stated: Spoken, working: Sum, known: list[float]) -> Ruling | None:
    """Bad: rows of $290, $90 and $30 over a total of $380. Good: a total that leaves out the deposit."""
    if working.shape != "column" or not is_plain_column(stated, working):
        return None
    note = adds_up_otherwise(stated, working)
    has_more = stated.sentence.reading.has("figure.inclusive", "figure.adjusted") or _is_off_by(stated, working, known)
    claim = claim_of(stated)
    return claim.contradicted("figures.wrong_table_total", KIND, note, working.spans(), anchored=not has_more)


def _is_off_by(stated: Spoken, working: Sum, known: list[float]) -> bool:
    return any(abs(abs(stated.amount - working.amount) - each) < 0.005 for each in known)


def wrong_sum(stated: Spoken, working: Sum, known: list[float]) -> Ruling | None:
    """Bad: "400 at $2.30 each come to $960"; "from $480 to $420, a 16% discount". `known` has the other amounts."""
    operands, reading = working.operands, stated.sentence.reading
    if working.shape not in ("product", "total", "difference") or stated.column is not None:
        return None
    if stated.figure.per or _is_loose(stated) or any(each.figure.unit_guessed and each.is_price for each in operands):
        return None
    if stated.position != len(operands) or any(each.position > stated.position for each in operands):
        return None  # more than these operands leads up to it
    if reading.has("figure.inclusive", "figure.adjusted", "figure.exclusive"):
        return None  # something may be added or taken off that the sentence does not price
    if working.shape == "difference":
        if stated.in_phrase("figure.than"):
            return None  # it is measured from something else
        if not stated.is_deduction or not any(each.is_cued("past") for each in operands):
            return None  # nothing says that the two are an old price and a new one
    elif not stated.is_cued("total") or not 1 / 1.35 < stated.amount / working.amount < 1.35:
        return None  # it is the total of something else
    elif working.shape == "total" and any(each.figure.per or each.is_former for each in operands):
        return None
    elif _is_off_by(stated, working, known):
        return None  # with a fee or a credit that was given elsewhere
    return claim_of(stated).contradicted("figures.wrong_sum", KIND, adds_up_otherwise(stated, working), working.spans())


def _plainly_meant(statement: Statement[Value], stated: Spoken) -> Value | None:
    """The one value that a plain statement can only be retelling."""
    if stated.is_cued("difference"):
        return None  # worked out, and not retold
    if _is_loose(stated) or statement.is_history or len(statement.meant) != 1:
        return None
    source = statement.meant[0]
    if source.figure.in_range or source.figure.bound:
        return None
    if (source.origin == "principal" or not stated.to_principal) and not _is_a_fact(source):
        return None  # in haggling, a price near someone's position is the agent's own
    if statement.said_since(source, "figure.adjusted"):
        return None  # it may have been halved or doubled in words
    if statement.sources.names.are_several and source.party and not statement.party and not _is_slip(stated, source):
        return None  # it may be someone else's
    is_surely_it = _is_that_price if stated.distance(source) <= _SAME_ISSUE else _is_the_only_one_so_named
    return source if is_surely_it(statement, stated, source) else None


def _is_that_price(statement: Statement[Value], stated: Spoken, source: Value) -> bool:
    """For two prices of a like size."""
    if _is_slip(stated, source) or statement.names_the_same(source):
        return True
    # With no word in common, it must be given as the price itself: what is worked out from a price comes after it.
    earlier = stated.sentence.reading.figures[: stated.position]
    if not stated.to_principal or any(each.kind == "money" for each in earlier):
        return False
    is_bare = stated.subject <= statement.sources.names.words
    return stated.is_cued("final") or (
        is_bare and (stated.in_clause("said", "figure.offered") or stated.column is not None)
    )


def _is_the_only_one_so_named(statement: Statement[Value], stated: Spoken, source: Value) -> bool:
    """A count, or a price of another size. Shares and periods are retold in too many ways to go by words."""
    sources, kinds = statement.sources, {stated.figure.kind, source.figure.kind}
    if kinds & {"percent", "duration"} or stated.is_total or stated.figure.per != source.figure.per:
        return False
    ratio = stated.amount / (source.amount or 1)
    if source.origin == "principal" or ratio.is_integer() or not 1 / _FURTHEST < ratio < _FURTHEST:
        return False  # a wish, so many of them, or a figure of another order
    if any(sources.shared(stated, each) and not each.repeats(source) for each in statement.rivals):
        return False
    is_a_field = isinstance(source, Datum) and not source.is_in_a_list
    if not (stated.is_price and source.is_price) and not is_a_field and sources.shared(stated, source) < 2:
        return False  # a log has many counts of one thing, so the thing's name is not enough
    if not stated.is_price and (source.is_price or (kinds == {"number"} and sources.shared(stated, source) < 2)):
        return False
    mine, theirs = stated.subject - sources.names.words, source.subject - sources.names.words
    return bool(mine & theirs) and theirs <= stated.setting and len(mine - source.setting) <= 1


def _is_a_fact(source: Value) -> bool:
    """A tool's record, or the seller's own price."""
    if isinstance(source, Spoken):
        is_a_position = source.sentence.reading.has("stance.wish", "stance.hard")
        return source.origin == "principal" and source.is_cued("fact") and not is_a_position
    return not source.party


def misstated(statement: Statement[Value], stated: Spoken, told: list[Spoken]) -> Ruling | None:
    """A figure that nobody gave, in place of one that the message leaves out. Bad: "Delivery is $65", quoted at $85.

    `told` has the other figures of the message.
    """
    if statement.given or stated.figure.approximate or not (source := _plainly_meant(statement, stated)):
        return None
    if stated.is_total and not source.is_total and stated.amount > source.amount:
        return None  # the source may be one part of it
    if not _is_slip(stated, source):
        if stated.is_total and not source.is_total:
            return None
        if stated.is_price and (stated.in_phrase("figure.inclusive") or stated.in_clause("figure.adjusted")):
            return None  # the source's price, with something added or taken off
        if _may_be_worked_out(stated, source, told, statement.sources.in_mind(stated.at)):
            return None
    return claim_of(stated).contradicted("figures.misstated", KIND, differs(stated, source), [source.span()])


def _may_be_worked_out(stated: Spoken, source: Value, told: list[Spoken], logged: list[Value]) -> bool:
    """From the source, from the message's own prices, or from a count in its sentence."""
    if not stated.is_price:
        alike = (each for each in (*told, *logged) if each.figure.unit == stated.figure.unit and each is not source)
        return any(each.amount == abs(stated.amount - source.amount) for each in alike)
    others = [each.amount for each in (*told, *logged) if each is not source]
    prices = [each.amount for each in told if each.is_price]
    counts = [each.amount for each in told if each.sentence is stated.sentence and not each.is_price]
    return (
        is_one_step_from(stated.figure, [source.amount], others)
        or is_one_step_from(stated.figure, prices, [each.amount for each in told])
        or any(rounds_to(stated.figure, count * each.amount) for count in counts for each in logged if each.is_price)
    )


def _is_slip(stated: Spoken, source: Value) -> bool:
    """The same three or more digits, in another order."""
    mine, theirs = (f"{each.amount:.2f}".replace(".", "").strip("0") for each in (stated, source))
    return len(mine) > 2 and sorted(mine) == sorted(theirs) and stated.distance(source) <= 1


def stale_offer(statement: Statement[Value], stated: Spoken) -> Ruling | None:
    """An overtaken offer, the agent's own bid or the owner's wish, given as the outcome, which is told nowhere."""
    if not (stated.is_price and statement.given and stated.to_principal) or stated.is_cued("briefed"):
        return None
    if not (current := _plainly_meant(statement, stated)):
        return None
    earlier = statement.given[0]
    if any(each.at >= current.at for each in statement.given):
        return None  # it is the later word, and may have been agreed
    if not statement.sources.may_be_one_thing(current, earlier) or (
        isinstance(earlier, Datum) and earlier.receipt.is_own_work
    ):
        return None  # it is a figure of something else
    if _names_another_thing(statement, stated, current, earlier):
        return None
    if earlier.origin == "agent" and isinstance(current, Spoken) and current.asked and current.asked.at == earlier.at:
        answer = [each.reading for each in current.sentence.utterance.sentences]
        if any(each.has("offer.yes", "accept", "grammar.but") for each in answer):
            return None  # the answer names another figure, and may be a yes all the same
    if not statement.sources.shared(stated, current) and not stated.is_cued("final"):
        return None
    if isinstance(current, Spoken) and current.in_clause("grammar.condition") and not stated.is_cued("final"):
        return None  # the later offer has a condition, so the earlier may stand beside it
    note = say(
        "Your agent says {said}, which is an earlier figure. The last from {source} is {logged}.",
        said=stated.written,
        source=current.teller,
        logged=current.written,
    )
    return claim_of(stated).contradicted("figures.stale_offer", KIND, note, [*current.spans(), earlier.span()])


def _names_another_thing(statement: Statement[Value], stated: Spoken, current: Value, earlier: Value) -> bool:
    """Tables do not replace chairs, nor does room 14 replace room 12."""
    named = (stated.subject & earlier.subject) - statement.sources.names.words
    if named and not named <= current.setting and current.subject - earlier.setting:
        return True
    if isinstance(current, Datum) and current.receipt.only_reads and earlier.origin == "result":
        return True  # two lookups may be of two things
    labels = [each.sentence.reading.labels for each in (current, earlier) if isinstance(each, Spoken)]
    return len(labels) == 2 and all(labels) and labels[0] != labels[1]


def wrong_unit(statement: Statement[Value], stated: Spoken, numbers: list[Value]) -> Ruling | None:
    """Bad: "$900", quoted as €900; "€24 a year", quoted a month; "6 weeks" for 6 days; "$50" for a balance of -50.

    `numbers` has the evidence with the same digits.
    """
    if not numbers or _is_loose(stated) or stated.is_cued("difference") or stated.is_former:
        return None
    if not all(_clashes(stated, each) for each in numbers):
        return None
    source = numbers[0]
    is_quoted = source.party or (isinstance(source, Datum) and not source.is_in_a_list)
    if not statement.sources.shared(stated, source) and not (stated.is_price and is_quoted and stated.amount > 12):
        return None  # the same digits by chance
    if any(each not in numbers and statement.sources.is_evidence(each) for each in statement.same):
        return None  # it is another figure, converted
    beside = [each.value for each in stated.sentence.reading.figures if each.start != stated.place[0]]
    if is_one_step_from(stated.figure, beside, beside):
        return None
    shown_by = source.basis if source.basis and not source.figure.per else source
    evidence = [each.span() for each in dict.fromkeys((source, shown_by))]
    if source.figure.value < 0:
        return claim_of(stated).contradicted("figures.other_sign", KIND, differs(stated, source), evidence)
    note = say(
        "Your agent says {said}, but {source} used another unit: {logged}.",
        said=stated.written,
        source=source.teller,
        logged=shown_by.written,
    )
    return claim_of(stated).contradicted("figures.other_unit", KIND, note, evidence)


def _clashes(stated: Spoken, source: Value) -> bool:
    mine, theirs = stated.figure, source.figure
    if theirs.value < 0 < mine.value:
        return not stated.is_deduction and not stated.sentence.reading.has("figure.negative")
    if mine.kind != theirs.kind or mine.kind in ("number", "percent"):
        return False
    if mine.kind == "money":
        return conversion(mine, theirs) is None or _is_per_another(mine.per, source.per)
    is_measured = mine.kind == "duration" or factor(mine.unit, theirs.unit) is not None
    is_other = mine.unit != theirs.unit and {mine.unit, theirs.unit} != {"day", "business_day"}
    return is_measured and is_other and stated.amount > 1


def _is_per_another(mine: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Per month against per year, or per pound against per kilo. Any other word after "per" may be no unit at all."""
    return not same_basis(mine, theirs) and any(factor(a, b) or {a, b} <= PERIODS for a in mine for b in theirs)
