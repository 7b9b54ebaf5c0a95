"""A cluster on this machine. It listens on the loopback address only, and leaves no process behind."""

from __future__ import annotations

import asyncio
import logging
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import resource_tracker
from tempfile import TemporaryDirectory

import dask
from dask.system import CPU_COUNT
from distributed import LocalCluster

from certcheck.errors import InputError

WORKERS = min(max(CPU_COUNT, 2), 8)  # more would only wait for one machine's disk and memory
_LOOPBACK = "127.0.0.1"
_GRACE_SECONDS = 0.5
# Dask opens an HTTP port even with no dashboard, so it is given nothing to serve.
_SETTINGS: dict[str, list[str]] = {"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}


def start_local(stack: ExitStack) -> str:
    """The scheduler's address. The cluster stops when `stack` closes."""
    # Ctrl-C cannot break into another thread, so a cluster is never left half started and unknown to the stack.
    with ThreadPoolExecutor(1, initializer=_shield_from_interrupts) as starter:
        try:
            return starter.submit(_start, stack).result()
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"Cannot start a local cluster ({error}). "
                "A script must call certcheck under `if __name__ == '__main__':`, since each worker imports it."
            ) from error


def _shield_from_interrupts() -> None:
    """A terminal sends Ctrl-C to the workers too. They inherit this thread's mask, and wait to be stopped."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # its first start clears the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _start(stack: ExitStack) -> str:
    scratch = stack.enter_context(TemporaryDirectory(prefix="certcheck-"))
    with dask.config.set({**_SETTINGS, "temporary-directory": scratch}):
        cluster = LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},  # None would mean port 8787
            memory_limit=0,  # mapped pages would count against a limit
            silence_logs=logging.CRITICAL + 1,
        )
    stack.callback(cluster.close)
    stack.callback(cluster.sync, _stop_workers, cluster)
    return str(cluster.scheduler_address)


async def _stop_workers(cluster: LocalCluster) -> None:
    """They only read, so there is no task worth waiting for."""
    stops = (nanny.close(timeout=_GRACE_SECONDS) for nanny in cluster.workers.values())
    await asyncio.gather(*stops, return_exceptions=True)
