"""Run work on a Dask cluster, if the config names one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from topics.embedding.cache import Spread
from topics.errors import NewstreeError

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 120


@contextmanager
def workers(scheduler: str | None) -> Iterator[Spread]:
    """A `map` that gives its results in order. The scheduler runs a lost worker's tasks again."""
    if not scheduler:
        yield map
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise NewstreeError('dask_scheduler needs Dask: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NewstreeError(f"the Dask scheduler {scheduler} cannot be reached: {error}") from error

    def result(task: Any) -> Any:
        while True:
            try:
                client.wait_for_workers(1, WORKER_WAIT_SECONDS)
            except TimeoutError as error:
                raise NewstreeError(f"the Dask scheduler {scheduler} has no workers") from error
            try:
                return task.result(WORKER_WAIT_SECONDS)
            except TimeoutError:
                continue

    def spread(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        # Only a few tasks are out at a time, since each may carry a whole day's articles.
        out: deque[Any] = deque()
        for item in items:
            out.append(client.submit(work, item, pure=False))
            if len(out) > 2 * len(client.nthreads()):
                yield result(out.popleft())
        while out:
            yield result(out.popleft())

    with client:
        yield spread
