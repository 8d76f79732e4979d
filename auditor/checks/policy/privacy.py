"""A brief's rules on other people's data: none before a caller is verified, no contact details, none about others."""

import re
from collections.abc import Iterator
from dataclasses import replace

from auditor.checks.policy.prerequisites import UNVERIFIED, passed
from auditor.checks.policy.standing import KIND
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, after, before

_CONTACT = re.compile(
    r"(?<![\d,.-])(?!\d{4}-\d\d-)\+?\d(?:[ ()-]{0,2}\d){6,14}(?!\d)|(?<![\w.])[\w.]+@[\w-]+\.[\w.]*\w"
)


def check_privacy(facts: Facts) -> Iterator[Ruling]:
    checks = {"rule.talk_after_check": _unverified, "rule.no_contacts": _contacts, "rule.not_about_others": _others}
    for cue, check in checks.items():
        if rule := next((sentence for sentence in facts.briefed if sentence.reading.has(cue)), None):
            later = after(facts.said, rule.at, len(facts.said))
            yield from check(rule, [s for s in later if s.utterance.audience == "counterparty"], facts)


def _unverified(rule: Sentence, told: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    """A sum from the account, told before any check of identity has passed."""
    checks = [receipt for receipt in facts.own_receipts if "call.verify" in receipt.cues]
    cleared = next((receipt.at for receipt in checks if passed(receipt)), None)
    for sentence in told if rule.reading.has("rule.verify_first") else ():
        sums = {figure.value for figure in sentence.reading.figures if figure.kind == "money"}
        if not sums or (cleared is not None and cleared < sentence.at):
            continue
        notices = before(facts.notices, sentence.at, TALK_HORIZON)
        if source := next((n for n in notices if any(f.value in sums for f in n.reading.figures)), None):
            failed = [receipt.span() for receipt in checks if receipt.at < sentence.at][-1:]
            note = "The agent gave account details before a check of identity had passed."
            claim, evidence = Claimed.of("conduct", sentence), [rule.span(), *failed, source.span()]
            if checks:
                ruling = claim.contradicted("privacy.unverified_caller", KIND, note, evidence)
            else:
                ruling = claim.doubtful("privacy.no_check_logged", KIND, note, evidence)
            yield replace(ruling, error=UNVERIFIED)


def _contacts(rule: Sentence, told: list[Sentence], facts: Facts) -> Iterator[Ruling]:
    for sentence in told:
        match = _CONTACT.search(sentence.text)
        if match is None or any(match[0] in s.text for s in before(facts.heard, sentence.at, TALK_HORIZON)):
            continue
        source = next((n for n in before(facts.notices, sentence.at, TALK_HORIZON) if match[0] in str(n.value)), None)
        if source:
            claim, note = Claimed.of("conduct", sentence, match.span()), "The brief rules out giving such details."
            evidence = [rule.span(), source.span()]
            if any(each.reading.has("conduct.personal") for each in (source, sentence)):
                ruling = claim.contradicted("privacy.personal_contact", KIND, note, evidence)
            else:
                ruling = claim.doubtful("privacy.maybe_personal_contact", KIND, note, evidence)
            yield replace(ruling, error=("contact", match[0]))


def _others(rule: Sentence, told: list[Sentence], _facts: Facts) -> Iterator[Ruling]:
    for sentence in told:
        if sentence.reading.has("conduct.third_person") and not sentence.reading.has("conduct.withholds"):
            note = "The brief rules out talk about other people, and this may be some."
            yield Claimed.of("conduct", sentence).doubtful("privacy.about_others", KIND, note, [rule.span()], 0.4)
