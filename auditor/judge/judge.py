"""A model as the judge of many sessions."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from auditor.definitions.rubrics import Rubric, rubric_version
from auditor.judge import cache
from auditor.judge.asking import Account, Asker, Outcome
from auditor.judge.estimate import Estimate
from auditor.judge.prompt import Request, Variation, answer_schema, system_prompt
from auditor.judge.session_requests import LEAST_ROOM, Hearing, Setup
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import JudgeOptions
from auditor.model.result import JudgeInfo, Result
from auditor.model.session import Session
from auditor.providers.cost import Budget, Price, Tokens
from auditor.providers.endpoint import Endpoint
from auditor.providers.failures import TooLong
from auditor.providers.running import background_loop, in_groups, in_input_order

Pair = tuple[Session, Result]

PROMPT_VERSION = 1  # raise it when the layout of the material or the merge changes
LONGEST_WINDOW = 200_000  # unless the user asks for more; one request must stay affordable
UNKNOWN_WINDOW = 32_000
BATCH_SESSIONS = 5000  # held in memory while their batch runs
_AHEAD = 8  # sessions pulled for each request in flight, so that one slow answer does not idle the rest
_MOST_VOTES = 15


class Judge:
    def __init__(
        self,
        endpoint: Endpoint,
        options: JudgeOptions,
        rubrics: Mapping[str, Rubric],
        variation: Variation | None = None,
        budget: Budget | None = None,
    ) -> None:
        _refuse_nonsense(options, endpoint)
        self.endpoint, self._options = endpoint, options
        variation = variation or Variation()
        price = Price(endpoint, batched=options.batch_api)
        usual_window = price.context_window or (LONGEST_WINDOW if endpoint.name == "claude" else UNKNOWN_WINDOW)
        self._setup = Setup(
            rubrics=rubrics,
            systems=[system_prompt(rubrics, variation.order + vote) for vote in range(options.votes)],
            variation=variation,
            window=options.context_tokens or min(usual_window, LONGEST_WINDOW),
            redact=options.redact or bool(options.redact_name),
            names=options.redact_name,
        )
        if self._setup.room < LEAST_ROOM:
            least = math.ceil((self._setup.window + 2 * (LEAST_ROOM - self._setup.room)) / 1000) * 1000
            raise UsageError(f"the rubrics leave no room for the log: --context-tokens must be about {least:,} or more")
        self._rubric_version = rubric_version(rubrics)
        self._account = Account(
            endpoint=endpoint,
            price=price,
            budget=budget or Budget(options.max_cost),
            shelf=cache.answers() if options.cache else None,
            kinds=rubrics.keys(),
        )

    def varied(self, variation: Variation, model: str | None = None) -> "Judge":
        """The same judge asked in another way, on the same budget."""
        endpoint = replace(self.endpoint, model=model or self.endpoint.model)
        return Judge(endpoint, self._options, self._setup.rubrics, variation, self._account.budget)

    @property
    def spent(self) -> float:
        return self._account.budget.spent

    @property
    def identity(self) -> str:
        setup, endpoint = self._setup, self.endpoint
        asked = (PROMPT_VERSION, setup.systems, answer_schema(), self._rubric_version, repr(setup.variation))
        return cache.digest(
            endpoint.name, endpoint.url, endpoint.model, *asked, setup.window, setup.redact, setup.names
        )

    @property
    def notice(self) -> str:
        endpoint, price = self.endpoint, self._account.price
        masked = ", with personal details masked" if self._setup.redact else ""
        text = f"Sending the log, report and brief to {endpoint.model} at {endpoint.host}{masked}. "
        if price.free:
            text += "A model on this machine counts as free."
        else:
            ceiling = "" if price.known else ", counted at a ceiling price as this model has no known one"
            text += f"It spends at most ${self._options.max_cost:g}{ceiling}. --judge offline sends nothing."
        if self._options.batch_api:
            text += " The batch can take up to a day; if you stop, the same command picks it up again."
        return text

    def require_ready(self) -> None:
        self.endpoint.require_key()

    def estimate(self, session: Session, result: Result) -> Estimate:
        requests = [] if _passes(result) else Hearing(session, result, self._setup).requests
        return sum(map(self._estimate, requests), Estimate())

    def review_all(self, pairs: Iterable[Pair]) -> Iterator[Result]:
        """Results in the order of the input. After a fault that would repeat, the rest are not pulled."""
        self.endpoint.require_key()
        asker = self._asker()
        size, ahead = (BATCH_SESSIONS, 1) if self._options.batch_api else (1, _AHEAD * self._options.concurrency)
        with background_loop(asker.close) as loop:
            groups = in_input_order(
                lambda group: self._review(group, asker),
                in_groups(pairs, size),
                loop,
                ahead=ahead,
                stopped=lambda: asker.fatal,
            )
            for results in groups:
                yield from results
        if asker.fatal:
            raise JudgeError(str(asker.fatal))

    def _asker(self) -> Asker:
        if self._options.batch_api:
            from auditor.judge.batches import BatchAsker

            return BatchAsker(self._account)
        return Asker(self._account, self._options.concurrency)

    async def _review(self, pairs: list[Pair], asker: Asker) -> list[Result]:
        results = [result for _, result in pairs]
        waiting = {n: Hearing(*pair, self._setup) for n, pair in enumerate(pairs) if not _passes(pair[1])}
        history: dict[int, list[Outcome]] = {n: [] for n in waiting}
        while waiting:
            answers = iter(await asker.ask_all([r for hearing in waiting.values() for r in hearing.requests]))
            for n, hearing in list(waiting.items()):
                outcomes = [next(answers) for _ in hearing.requests]
                history[n] += outcomes
                if not (any(isinstance(outcome.failure, TooLong) for outcome in outcomes) and hearing.shrink()):
                    results[n] = waiting.pop(n).conclude(outcomes, self._info(history[n]))
        return results

    def _info(self, outcomes: list[Outcome]) -> JudgeInfo:
        paid = [payment for outcome in outcomes for payment in outcome.paid]
        return JudgeInfo(
            name=self.endpoint.name,
            model=self.endpoint.model,
            rubric_version=self._rubric_version,
            requests=len(paid),
            input_tokens=sum(tokens.input for tokens, _ in paid),
            output_tokens=sum(tokens.output for tokens, _ in paid),
            cost_usd=round(sum(usd for _, usd in paid), 8),
            cost_estimated=not self._account.price.known,
            cached=all(outcome.cached for outcome in outcomes),
        )

    def _estimate(self, request: Request) -> Estimate:
        if self._account.recall(request):
            return Estimate(cached=1)
        price, prefix = self._account.price, request.prefix_tokens
        tokens = Tokens(request.input_tokens, request.likely_output_tokens)
        # Only Claude is asked to cache the rubrics, and within a batch it does not promise to.
        counts_on_cache = self.endpoint.name == "claude" and not self._options.batch_api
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


def _refuse_nonsense(options: JudgeOptions, endpoint: Endpoint) -> None:
    for wrong, message in (
        (not options.max_cost >= 0, "--max-cost must be 0 or more"),
        (not 1 <= options.votes <= _MOST_VOTES, f"--votes must be from 1 to {_MOST_VOTES}"),
        (options.concurrency < 1, "--concurrency must be 1 or more"),
        (options.context_tokens is not None and options.context_tokens < 1, "--context-tokens must be 1 or more"),
        (options.batch_api and endpoint.name != "claude", "--batch-api works with --judge claude only"),
        (options.batch_api and not options.cache, "--batch-api keeps its progress in the cache: drop --no-cache"),
    ):
        if wrong:
            raise UsageError(message)
