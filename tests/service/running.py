"""Starts `claimeval serve` and `claimeval worker` as a user would, for tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

PATIENCE_SECONDS = 120
NEVER_LOST = {"CLAIMEVAL_JOB_SILENCE_SECONDS": "3600"}
"""No worker counts as lost because the machine is slow. `once_recovered` does without the silence."""


def eventually(read, pause=0.05):
    """The first true value that `read` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := read()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(pause)
    return value


def once_recovered(store, read, dead_pid=0):
    """As `eventually`, while the tasks that wait, and those of a dead worker, count as long silent."""
    silence = "MATCH (j:Job) WHERE j.status = 'queued' OR j.worker ENDS WITH $dead SET j.seen_at = 0"
    return eventually(lambda: store.write(silence, dead=f":{dead_pid}") or read())


class Command:
    """A `claimeval` process, in a group of its own."""

    def __init__(self, arguments, environment, log):
        self._log = log
        with log.open("w") as file:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "claimeval", *arguments],
                env=os.environ | NEVER_LOST | environment,
                stdout=file,
                stderr=file,
                process_group=0,
            )

    @property
    def log(self):
        return self._log.read_text()

    def said(self, pattern):
        def read():
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return eventually(read)

    def stop(self):
        """As Ctrl-C does."""
        os.killpg(self.process.pid, signal.SIGINT)
        self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Client(requests.Session):
    """Takes paths for URLs."""

    def __init__(self, url, command=None):
        super().__init__()
        self.url, self.command, self.trust_env = url, command, False
        # The server may close an idle connection just as it is used again.
        self.headers["Connection"] = "close"

    def request(self, method, url, **options):
        return super().request(method, self.url + url, **{"timeout": PATIENCE_SECONDS, **options})

    def job(self, job, *statuses):
        """Wait until the job has one of the statuses, by default until it has ended."""
        wanted = statuses or ("succeeded", "failed", "cancelled")

        def read():
            current = self.get(f"/api/jobs/{job['id']}").json()
            return current if current["status"] in wanted else None

        return eventually(read)


@contextmanager
def running(*arguments, **environment):
    with tempfile.TemporaryDirectory() as folder:
        command = Command(arguments, environment, Path(folder, "log"))
        try:
            yield command
        finally:
            command.kill()


@contextmanager
def redis_server(socket):
    """A Redis on a Unix socket, and its address."""
    options = ["--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(["redis-server", *options], cwd=socket.parent, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(socket.exists)
            yield f"unix://{socket}"
        finally:
            server.terminate()


@contextmanager
def serving(*arguments, **environment):
    """A `Client` of a new service on a free port. Keywords are environment variables."""
    with (
        running("serve", "--port", "0", *arguments, **environment) as command,
        Client(command.said(r"http://[^/]+")[0], command) as client,
    ):
        yield client
