"""Has many sessions judged: from the results of code to results with the judge's verified opinion merged in."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from auditor.definitions.policy import Rule
from auditor.definitions.rubrics import Rubric, rubric_version
from auditor.judge import cache
from auditor.judge.answer import Answer
from auditor.judge.batches import BatchAsker
from auditor.judge.by_hand import ReplyFirst
from auditor.judge.direct import DirectAsker
from auditor.judge.estimate import Estimate
from auditor.judge.prompt import JudgeQuestion, Variation, system_prompt
from auditor.judge.protocol import Outcome
from auditor.judge.session_questions import LEAST_ROOM, PromptSetup, SessionQuestions
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import JudgeOptions
from auditor.model.result import JudgeInfo, Result
from auditor.model.session import Session
from auditor.model.translation import current_language, say
from auditor.providers import PROVIDERS, provider_type
from auditor.providers.budget import Budget
from auditor.providers.caller import Caller
from auditor.providers.event_loop import background_loop, in_groups, in_input_order
from auditor.providers.failures import TooLong
from auditor.providers.paste import Waiting
from auditor.providers.provider import UNKNOWN_MODEL, Provider
from auditor.providers.request import schema_text
from auditor.providers.tokens import TokenCount

Pair = tuple[Session, Result]

PROMPT_VERSION = 2  # raise it when the layout of the material or the merge changes
LONGEST_WINDOW = 200_000  # unless the user asks for more; one request must stay affordable
BATCH_SESSIONS = 5000  # held in memory while their batch runs
_AHEAD = 8  # sessions pulled for each request in flight, so that one slow answer does not idle the rest
_MOST_VOTES = 15
_LONGEST_TIMEOUT = 86_400


class Reviewer:
    def __init__(
        self,
        provider: Provider,
        options: JudgeOptions,
        rubrics: Mapping[str, Rubric],
        variation: Variation | None = None,
        budget: Budget | None = None,
        policy: tuple[Rule, ...] = (),
    ) -> None:
        _refuse_nonsense(options, provider)
        self.provider, self._options = provider, options
        variation = variation or Variation()
        self._price = provider.price(batched=options.batch_api)
        self._budget = budget or Budget(options.max_cost)
        usual_window = self._price.context_window or provider.usual_window
        self._setup = PromptSetup(
            rubrics=rubrics,
            systems=[system_prompt(rubrics, variation.order + vote) for vote in range(options.votes)],
            variation=variation,
            window=options.context_tokens or min(usual_window, LONGEST_WINDOW),
            redact=options.redact or bool(options.redact_name),
            names=options.redact_name,
            policy=policy,
            language=current_language(),
        )
        if self._setup.room < LEAST_ROOM:
            least = math.ceil((self._setup.window + 2 * (LEAST_ROOM - self._setup.room)) / 1000) * 1000
            raise UsageError(f"the rubrics leave no room for the log: --context-tokens must be about {least:,} or more")
        self._rubric_version = rubric_version(rubrics)
        self._cache = ReplyFirst(
            provider=provider,
            who=(provider.name, provider.address, provider.model),
            records=cache.answers() if options.cache else None,
            kinds=rubrics.keys(),
        )
        self.waiting: dict[str, Waiting] = {}  # the requests whose replies a person has yet to bring, by key

    def varied(self, variation: Variation, model: str | None = None) -> "Reviewer":
        """The same judge asked in another way, on the same budget."""
        if self.provider.by_hand:
            raise UsageError(f"--judge {self.provider.name} cannot be asked again and again; choose another judge")
        provider = replace(self.provider, model=model or self.provider.model)
        return Reviewer(provider, self._options, self._setup.rubrics, variation, self._budget, self._setup.policy)

    @property
    def spent(self) -> float:
        return self._budget.spent

    @property
    def identity(self) -> str:
        setup = self._setup
        asked = (PROMPT_VERSION, setup.systems, schema_text(Answer), self._rubric_version, repr(setup.variation))
        return cache.digest(*self._cache.who, *asked, setup.window, setup.redact, setup.names, setup.language)

    @property
    def notice(self) -> str:
        """Empty where this program itself sends nothing."""
        provider = self.provider
        if provider.by_hand:
            return ""
        place = provider.destination
        if provider.model == UNKNOWN_MODEL:
            sentences = [say("Giving the log, report and brief to {place}. Its costs are not counted.", place=place)]
        else:
            sending = say("Sending the log, report and brief to {model} at {place}.", model=provider.model, place=place)
            sentences = [sending, self._about_cost()]
        if self._setup.redact:
            sentences.append(say("Personal details are masked."))
        if self._options.batch_api:
            sentences.append(say("The batch can take up to a day; if you stop, the same command picks it up again."))
        return " ".join(sentences)

    def _about_cost(self) -> str:
        if self._price.free:
            return say("A model on your own machine counts as free.")
        limit = say("It spends at most ${limit:g}; --judge offline sends nothing.", limit=self._options.max_cost)
        if self._price.known:
            return limit
        return f"{limit} {say('This model has no known price, so it is counted at a ceiling price.')}"

    def require_ready(self) -> None:
        self.provider.require_ready()

    def estimate(self, session: Session, result: Result) -> Estimate:
        questions = [] if _passes(result) else SessionQuestions(session, result, self._setup).questions
        return sum(map(self._estimate, questions), Estimate())

    def review_all(self, pairs: Iterable[Pair], notify: Callable[[str], None] = lambda _: None) -> Iterator[Result]:
        """Results in the order of the input. After a fault that would repeat, the rest are not pulled."""
        self.require_ready()
        caller = Caller(self.provider, self._price, self._budget, self._options.concurrency)
        asker = BatchAsker(caller, self._cache) if self._options.batch_api else DirectAsker(caller, self._cache)
        size, ahead = (BATCH_SESSIONS, 1) if self._options.batch_api else (1, _AHEAD * self._options.concurrency)
        linger = partial(caller.finish_in_flight, notify) if self._options.cache else None
        with background_loop(caller.close, linger) as loop:
            groups = in_input_order(
                lambda group: self._review(group, asker),
                in_groups(pairs, size),
                loop,
                ahead=ahead,
                stopped=lambda: caller.stopped,
            )
            for results in groups:
                yield from results
        if caller.stopped:
            raise JudgeError(str(caller.stopped))

    def waiting_on(self, session: Session, result: Result) -> list[Waiting]:
        """What this session still needs from a person. Its requests are written out."""
        aside = copy.copy(self)
        aside.waiting = {}
        list(aside.review_all([(session, result)]))
        return list(aside.waiting.values())

    async def _review(self, pairs: list[Pair], asker: DirectAsker | BatchAsker) -> list[Result]:
        results = [result for _, result in pairs]
        waiting = {n: SessionQuestions(*pair, self._setup) for n, pair in enumerate(pairs) if not _passes(pair[1])}
        history: dict[int, list[Outcome]] = {n: [] for n in waiting}
        while waiting:
            answers = iter(await asker.ask_all([question for plan in waiting.values() for question in plan.questions]))
            for n, plan in list(waiting.items()):
                outcomes = [next(answers) for _ in plan.questions]
                history[n] += outcomes
                if not (any(isinstance(outcome.failure, TooLong) for outcome in outcomes) and plan.shrink()):
                    results[n] = self._noted(waiting.pop(n).conclude(outcomes, self._info(history[n])), outcomes)
        return results

    def _noted(self, result: Result, outcomes: list[Outcome]) -> Result:
        self.waiting |= {each.failure.key: each.failure for each in outcomes if isinstance(each.failure, Waiting)}
        if self.provider.caveat and any(outcome.opinion for outcome in outcomes):
            return result.model_copy(update={"warnings": [*result.warnings, say(self.provider.caveat)]})
        return result

    def _info(self, outcomes: list[Outcome]) -> JudgeInfo:
        paid = [payment for outcome in outcomes for payment in outcome.paid]
        return JudgeInfo(
            name=self.provider.name,
            model=self.provider.model,
            rubric_version=self._rubric_version,
            requests=len(paid),
            input_tokens=sum(payment.tokens.input for payment in paid),
            output_tokens=sum(payment.tokens.output for payment in paid),
            cost_usd=round(sum(payment.usd for payment in paid), 8),
            cost_estimated=not self._price.known,
            cached=all(outcome.cached for outcome in outcomes),
        )

    def _estimate(self, question: JudgeQuestion) -> Estimate:
        if self._cache.recall(question):
            return Estimate(cached=1)
        price, prefix = self._price, question.request.prefix_tokens
        tokens = TokenCount(question.request.input_tokens, question.likely_output_tokens)
        # Within a batch, no provider promises to cache the rubrics.
        counts_on_cache = self.provider.caches_prefix and not self._options.batch_api
        warm = price.of(replace(tokens, cache_read=prefix) if counts_on_cache else tokens)
        return Estimate(
            requests=1,
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            price_known=price.known,
            warm_usd=warm,
            prefix_usd=price.of(replace(tokens, cache_write=prefix)) - warm if counts_on_cache else 0.0,
            cold_starts=max(self._options.concurrency, self._options.votes),
        )


def _passes(result: Result) -> bool:
    return result.status in ("skipped", "error")


def _refuse_nonsense(options: JudgeOptions, provider: Provider) -> None:
    if options.batch_api and not provider.has_batches:
        able = " or ".join(name for name in PROVIDERS if provider_type(name).has_batches)
        raise UsageError(f"--batch-api works with --judge {able} only")
    for wrong, message in (
        (not options.max_cost >= 0, "--max-cost must be 0 or more"),
        (not 1 <= options.votes <= _MOST_VOTES, f"--votes must be from 1 to {_MOST_VOTES}"),
        (not 0 < options.judge_timeout <= _LONGEST_TIMEOUT, "--judge-timeout must be above 0, and at most a day"),
        (options.concurrency < 1, "--concurrency must be 1 or more"),
        (options.context_tokens is not None and options.context_tokens < 1, "--context-tokens must be 1 or more"),
        (options.batch_api and not options.cache, "--batch-api keeps its progress in the cache: drop --no-cache"),
    ):
        if wrong:
            raise UsageError(message)
