"""Drives coroutines from plain code, on an event loop of their own, so that the caller may have one running."""

import asyncio
import sys
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


@contextmanager
def background_loop(
    finish: Callable[[], Awaitable[None]], linger: Callable[[], Coroutine[Any, Any, None]] | None = None
) -> Iterator[asyncio.AbstractEventLoop]:
    """If the block is cut short, as by Ctrl-C, `linger` runs until it ends or Ctrl-C comes. The rest is cancelled."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="model-calls", daemon=True)
    thread.start()

    async def wind_up() -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await finish()
        await loop.shutdown_asyncgens()

    def can_wait() -> bool:
        """An abandoned generator may be collected at exit, or on the loop's own thread."""
        return not sys.is_finalizing() and threading.current_thread() is not thread

    try:
        yield loop
    except BaseException:
        if linger and can_wait():
            asyncio.run_coroutine_threadsafe(linger(), loop).result()
        raise
    finally:
        if can_wait():
            asyncio.run_coroutine_threadsafe(wind_up(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()


def in_input_order(
    work: Callable[[Given], Coroutine[Any, Any, Made]],
    items: Iterable[Given],
    loop: asyncio.AbstractEventLoop,
    *,
    ahead: int,
    stopped: Callable[[], object],
) -> Iterator[Made]:
    """Pulls at most `ahead` items before their turn. All that were pulled are yielded, even if pulling fails."""
    waiting: deque[Future[Made]] = deque()
    source, fault = iter(items), None
    while not stopped():
        try:
            item = next(source)
        except StopIteration:
            break
        except Exception as error:
            fault = error
            break
        waiting.append(asyncio.run_coroutine_threadsafe(work(item), loop))
        while waiting and (len(waiting) >= ahead or waiting[0].done()):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()
    if fault:
        raise fault


def in_groups(items: Iterable[Given], size: int) -> Iterator[list[Given]]:
    group: list[Given] = []
    try:
        for item in items:
            group.append(item)
            if len(group) == size:
                yield group
                group = []
    except Exception:
        if group:
            yield group
        raise
    if group:
        yield group
