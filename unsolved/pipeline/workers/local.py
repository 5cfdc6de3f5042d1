"""Workers on this machine: fresh interpreters, since torch and FAISS hang in forked ones."""

from __future__ import annotations

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from unsolved.pipeline.workers import tasks
from unsolved.pipeline.workers.messages import Call, LostError, Question, Reply
from unsolved.pipeline.workers.worker import Worker

# Unlike multiprocessing's start, this does not run the user's script again.
_START = (
    "import gc, json, sys; gc.disable(); sys.path[:] = json.loads(sys.argv[1]);"
    " from unsolved.pipeline.workers.local import main; main()"
)
_MEMORY_EACH = 1e9  # bytes
_SPARE_SECONDS = 60
_spare: list[Process] = []  # kept a while for the next run, which a start would cost some seconds


def count() -> int:
    """Return a worker for each core, as far as the memory goes."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(len(os.sched_getaffinity(0)), int(memory / _MEMORY_EACH)))


def start() -> Process:
    while True:
        try:
            process = _spare.pop()
        except IndexError:
            return Process()
        with suppress(LostError):
            return process.taken_again()


def start_ahead() -> None:
    """Have a worker import its libraries while the driver imports its own."""
    if not _spare:
        Process().release()


class Process:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"},
            start_new_session=True,  # Ctrl-C is the driver's to handle
        )
        self._owner = os.getpid()
        self._sending = threading.Lock()
        self._received: SimpleQueue[Question | Reply | LostError] = SimpleQueue()
        self._expiry: threading.Timer | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: Call | Reply) -> None:
        assert self._process.stdin
        # If it has ended, `receive` will say how.
        with suppress(OSError, ValueError):
            _write(self._process.stdin, self._sending, message)

    def receive(self, seconds: float) -> Question | Reply | None:
        try:
            message = self._received.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(message, LostError):
            raise message
        return message

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def release(self) -> None:
        self._expiry = threading.Timer(_SPARE_SECONDS, self._expire)
        self._expiry.daemon = True
        _spare.append(self)
        self._expiry.start()

    def taken_again(self) -> Process:
        if self._owner != os.getpid() or not self._expiry:
            raise LostError("it is the parent's, of which this process is a fork")
        self._expiry.cancel()
        self.send(Call(partial(_follow, Path.cwd(), dict(os.environ))))
        while not self.receive(1):
            pass
        return self

    def _expire(self) -> None:
        with suppress(ValueError):  # just taken
            _spare.remove(self)
            self.kill()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(OSError), self._process, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._received.put(pickle.load(self._process.stdout))
        status = self._process.wait()
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        self._received.put(LostError(cause))


def _follow(folder: Path, variables: dict[str, str]) -> None:
    os.chdir(folder)
    os.environ.update(variables)


def _write(pipe: IO[bytes], lock: threading.Lock, message: object) -> None:
    packed = pickle.dumps(message)
    with lock:
        pipe.write(packed)
        pipe.flush()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager sends it to all of a job
    to_driver, from_driver = os.fdopen(os.dup(1), "wb"), os.fdopen(os.dup(0), "rb")
    os.dup2(2, 1)  # what a library prints must not get among the messages
    worker = Worker(partial(_write, to_driver, threading.Lock()))

    def listen() -> None:
        try:
            while True:
                worker.deliver(pickle.load(from_driver))
        finally:
            os._exit(0)  # the driver has ended

    threading.Thread(target=listen, daemon=True).start()
    with suppress(Exception):  # the driver's first call repeats this, and reports what fails
        tasks.prepare()
    with suppress(BrokenPipeError):
        worker.work()
    os._exit(0)
