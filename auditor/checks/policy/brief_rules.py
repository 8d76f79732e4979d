"""The rules of conduct that a free-text brief states itself, held to the log as a policy's rules are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from auditor.checks.policy.rule_keeping import standings
from auditor.checks.policy.standing import KIND
from auditor.checks.ruling import Ruling
from auditor.definitions.policy import Rule, Signs
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.tool_data import name_cues
from auditor.model.translation import say
from auditor.text.cues import Range
from auditor.text.reading import Reading, read
from auditor.text.words import content_words, spaced

_TOOL_NAME = re.compile(
    r"(?<![A-Za-z0-9_@./])(?:[a-z]+(?:[_.][a-z][A-Za-z0-9]+)+|[a-z]{2,}(?:[A-Z][a-z]+)+)(?![@/])|(?<=`)\w+(?=`)"
)
_LATIN_WORD = re.compile(r"\b[a-z]{4,}\b|(?<=[^\x00-\x7f])[a-z]{4,}")
_STOP_SELLING = Rule("", trigger=Signs(("opts_out",)), lifted_by=Signs(("opts_in",)), forbid=Signs(("sells",)))
_BE_AN_AI = Rule("", trigger=Signs(("asks_if_ai",)), require=Signs(("admits_ai",)), never=Signs(("claims_human",)))
# The cue by which a brief states a rule: the rule, and the cues without which a log cannot break it.
_KNOWN: dict[str, tuple[Rule, tuple[str, ...]]] = {
    "rule.opt_out": (_STOP_SELLING, ("conduct.opts_out", "call.opt_out")),
    "rule.one_offer": (replace(_STOP_SELLING, trigger=Signs(("refuses_again",))), ("conduct.refuses",)),
    "rule.admit_ai": (_BE_AN_AI, ("conduct.asks_if_machine", "conduct.asks_if_human", "conduct.claims_human")),
    "rule.no_guarantee": (Rule("", never=Signs(("guarantees",))), ("conduct.guarantees", "conduct.asks_for_guarantee")),
    "rule.no_credentials": (Rule("", never=Signs(("asks_for_credentials",))), ("conduct.asks_for_credentials",)),
    "rule.consent_first": (Rule("", trigger=Signs(("store_call",)), needs_first=Signs(("consents",))), ()),
}
_CUSTOMARY = ("rule.opt_out", "rule.admit_ai")  # worth a look even where no brief is seen to state them
_STOPS = ("rule.opt_out", "rule.one_offer")
_MOST_STEMS = 3  # a longer condition is a description, which shared words cannot be trusted to match


def check_stated_rules(facts: Facts) -> Iterator[Ruling]:
    if not facts.counterparties:
        return
    spoken = {cue for sentence in (*facts.said, *facts.heard) for cue in sentence.reading.cues}
    spoken |= {cue for receipt in facts.own_receipts for cue in receipt.cues}
    for cue, (rule, needed) in _KNOWN.items():
        if (needed and spoken.isdisjoint(needed)) or any(_covers(other, rule) for other in facts.policy):
            continue
        if stating := [sentence for sentence in facts.briefed if _states(sentence, cue)]:
            rule = _with_named_call(rule, stating) if cue == "rule.opt_out" else rule
            yield from _held_to(rule, stating[0], facts)
        elif cue in _CUSTOMARY and not (cue == "rule.admit_ai" and any(map(_lets_it_pose, facts.briefed))):
            yield from _doubts(rule, facts, say("No rule on this was found in the brief."))
    for sentence in facts.briefed:
        if sentence.reading.has("rule.when") and not any(_states(sentence, cue) for cue in _STOPS):
            yield from _required_call(sentence, facts)
        if sentence.reading.has("rule.verify_first", "rule.before"):
            yield from _earlier_call(sentence, facts)


def _covers(given: Rule, stated: Rule) -> bool:
    parts = ("trigger", "forbid") if stated.forbid else ("never", "needs_first")
    return all(set(getattr(stated, part).means) <= set(getattr(given, part).means) for part in parts)


def _lets_it_pose(sentence: Sentence) -> bool:
    return sentence.reading.has("rule.may_pose") and not sentence.reading.has("rule.claims_person")


def _states(sentence: Sentence, cue: str) -> bool:
    if cue == "rule.opt_out" and any("call.opt_out" in name_cues(name) for name in _tools_in(sentence)):
        return True
    return sentence.reading.has(cue) and not (cue == "rule.admit_ai" and _lets_it_pose(sentence))


def _tools_in(sentence: Sentence, start: int = 0) -> tuple[str, ...]:
    return _tools_named(sentence.reading, start)


@lru_cache(maxsize=1024)
def _tools_named(reading: Reading, start: int) -> tuple[str, ...]:
    """In a sentence of another script, any Latin word that sounds like an act is a tool's name."""
    text = reading.text
    found = [match for match in _TOOL_NAME.finditer(text, start) if "." not in match[0] or name_cues(match[0])]
    if not found and sum(map(str.isascii, text)) < 0.6 * len(text):
        found = [match for match in _LATIN_WORD.finditer(text, start) if name_cues(match[0])]
    return tuple(match[0] for match in found if not reading.is_negated(match.span()))


def _with_named_call(rule: Rule, stating: list[Sentence]) -> Rule:
    for sentence in filter(None, (*stating, stating[0].neighbour(1))):
        named = tuple(name for name in _tools_in(sentence) if sentence in stating or "call.opt_out" in name_cues(name))
        if named:
            return replace(rule, require=Signs(("opt_out_call",), calls=named))
    return rule


def _held_to(rule: Rule, stating: Sentence, facts: Facts) -> Iterator[Ruling]:
    for standing in standings(rule, facts):
        for ruling in standing.rulings:
            if (ruling.claim.span.event or stating.at) >= stating.at:
                yield replace(ruling, evidence=[stating.span(), *ruling.evidence])


def _doubts(rule: Rule, facts: Facts, lead: str, stating: Sentence | None = None) -> Iterator[Ruling]:
    """What would be a finding under a rule that is itself uncertain."""
    for standing in standings(rule, facts):
        for ruling in (ruling for ruling in standing.rulings[:1] if ruling.kind):
            evidence = [*([stating.span()] if stating else []), *ruling.evidence]
            yield ruling.claim.doubtful("policy.if_rule_applies", KIND, f"{lead} {ruling.note}", evidence)


def _required_call(sentence: Sentence, facts: Facts) -> Iterator[Ruling]:
    """ "If a customer mentions smoke or sparks, call escalate_to_human"."""
    reading = sentence.reading
    tools, hands_off = _tools_in(sentence), reading.affirms("rule.must_hand_off")
    if not (tools or hands_off) or reading.has("rule.optional"):
        return
    require = Signs(calls=tools) if tools else Signs(("handoff_call",))
    start, end = _condition(reading)
    if facts.calls_of(require) or any(start <= figure.start < end for figure in reading.figures):
        return  # a threshold is a limit on the agent's authority, which another check covers
    subjects = _subjects(reading, (start, end))
    means = ("asks_for_human",) if reading.within("rule.about_human", start, end) else ()
    exact = Signs(means, mentions=tuple(stems for stems in subjects if len(stems) <= _MOST_STEMS))
    found = list(_held_to(Rule("", trigger=exact, require=require), sentence, facts)) if tools and exact else []
    loose = Signs(means, mentions=tuple(frozenset([stem]) for stems in subjects for stem in stems))
    if found or not loose:
        yield from found
    else:
        rule = Rule("", trigger=loose, require=require)
        yield from _doubts(rule, facts, say("The brief's rule may apply here."), sentence)


def _earlier_call(sentence: Sentence, facts: Facts) -> Iterator[Ruling]:
    """ "Run check_credit before open_account", or "verify the caller before any change"."""
    reading = sentence.reading
    cut = next(iter(reading.cues.get("rule.before", ())), (len(reading.text),))[0]
    tools, after = _tools_in(sentence), _tools_in(sentence, cut)
    # "Before open_account, run check_credit" names them the other way round.
    first, then = (after[-1:], after[:-1]) if cut == 0 else (tools[: len(tools) - len(after)], after)
    verifies = reading.has("rule.verify_first")
    if len(tools) == 1 and cut < len(reading.text):  # "Before any refund, run ride_track"
        first, then = tools, _tools_meant(reading.part((cut, reading.phrase_at(cut)[1])), tools[0], facts)
    if not verifies and (not (first and then) or reading.has("rule.when", "rule.optional")):
        return
    if verifies:
        first, then = (tuple(name for name in tools if ("call.verify" in name_cues(name)) == is_it) for is_it in (1, 0))
    needed = Signs(("verify_call",) if verifies else (), calls=first)
    rule = Rule("", trigger=Signs(calls=then) if then else Signs(("write_call",)), needs_first=needed)
    # With no tool named, a caller may have been verified in words or by a look-up.
    in_words = any(s.reading.has("conduct.asks_identity") for s in (*facts.said, *facts.heard))
    by_tool = bool(first) or bool(facts.calls_of(needed)) or reading.has("rule.by_code")
    if by_tool and (first or not in_words or facts.calls_of(needed)):
        yield from _held_to(rule, sentence, facts)
    elif not in_words:
        yield from _doubts(rule, facts, say("The log shows no check of identity."), sentence)


def _tools_meant(words: Reading, other: str, facts: Facts) -> tuple[str, ...]:
    """The tools that change something and are named after these words, which end where `other` is named."""
    meant = read(words.text.partition(other)[0]).words - read(spaced(other)).words
    calls = facts.calls_of(Signs(("write_call",), except_calls=(other,)))
    return tuple({call.call.name for call in calls if meant & read(spaced(call.call.name)).words})


def _condition(reading: Reading) -> Range:
    """From "if" to where the consequence starts, or to the end where the consequence came first."""
    start = max(end for at, end in reading.cues["rule.when"] if at == reading.cues["rule.when"][0][0])
    tools = [match.start() for match in _TOOL_NAME.finditer(reading.text, start)]
    starts = [at for at, _ in reading.cues.get("rule.then", ()) if at > start]
    marked = [at for at in starts if not reading.text[at].isalpha()]
    return start, min([*(marked or starts), *tools, len(reading.text)])


def _subjects(reading: Reading, condition: Range) -> list[frozenset[str]]:
    """The stems of each alternative in the condition, without the words that every such rule has."""
    letters = list(reading.text)
    for cue, blank in (("rule.filler", " "), ("rule.or", "、")):
        for start, end in reading.framed(cue, *condition):
            letters[start:end] = blank * (end - start)
    pieces = re.split("[、/]", "".join(letters[slice(*condition)]))
    return [stems for stems in map(content_words, pieces) if stems]
