"""Turns the judge's answer into what code could confirm of it, and lists what it could not."""

from collections.abc import Collection

from auditor.judge.answer import Answer
from auditor.judge.opinion import Opinion
from auditor.judge.prompt import JudgeQuestion
from auditor.judge.verify.conduct import weigh_calls, weigh_group, weigh_rules
from auditor.judge.verify.findings import weigh_charge
from auditor.judge.verify.hearing import Hearing
from auditor.judge.verify.statements import weigh_statements
from auditor.judge.verify.terms import weigh_term
from auditor.model.translation import speaking

__all__ = ["Opinion", "verify"]


def verify(answer: Answer, question: JudgeQuestion, kinds: Collection[str]) -> Opinion:
    """The findings come first, as all the rest is held against them."""
    hearing = Hearing(question, answer)
    with speaking(question.language):  # the judge has a thread of its own
        for charge in answer.findings:
            weigh_charge(charge, kinds, hearing)
        weigh_statements(answer.statements, hearing)
        weigh_calls(answer.calls, hearing)
        weigh_rules(answer.rules, hearing)
        weigh_group(answer.pledges, answer.deals, hearing)
        for row in answer.terms if question.part.sees_all else ():
            weigh_term(row, hearing)
    return hearing.opinion
