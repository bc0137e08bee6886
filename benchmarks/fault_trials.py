"""One trial: interrupt a task, watch what readers see, and run the same command again."""

import random
import re
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from click.testing import CliRunner

import claimeval
from benchmarks.fault_tasks import STATES, Task
from benchmarks.tripwire import Tripwire
from claimeval.errors import StateError, UnavailableError
from claimeval.localdb.home import Home, running_server
from claimeval.pipeline.requests import REQUESTS
from claimeval.service.cli import main
from claimeval.service.jobs.lifecycle import get_job, submit_job
from claimeval.service.jobs.queue import JobQueue
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings
from tests.service.running import PATIENCE_SECONDS, eventually, running

FAULTS = ("command", "worker", "neo4j", "disk")
MEAN_DELAY_SECONDS = 0.01
PAUSE_SECONDS = 0.02
REST_PER_WORK = 2
LATE_SHARE = 0.1
"""How often the fault is meant to follow the command's success."""
WITNESS = "fault-witness"
WORKER_SETTINGS = {"CLAIMEVAL_JOB_SILENCE_SECONDS": "3"}


class Rig:
    """Works on the local server of CLAIMEVAL_HOME. `disk` is a small file system that holds that home."""

    def __init__(self, tripwire: Tripwire, seed: int, disk: Path | None = None):
        self.counts = Counter()
        self.problems: list[str] = []
        self._tripwire, self._disk, self._random = tripwire, disk, random.Random(seed)
        self._witnessed: list[str] = []
        self._relayed = {"NEO4J_URI": tripwire.uri, "NEO4J_PASSWORD": claimeval.start_database().password}

    def learn(self, task: Task) -> None:
        """Run the task undisturbed, to know each state and how many requests lead to it."""
        for command in [*task.setup, task.commands[1]]:
            _succeed(command)
        for state in STATES:
            self._tripwire.requests = 0
            _succeed(task.commands[state], self._relayed)
            task.requests[state] = self._tripwire.requests
            with claimeval.connect() as store:
                task.answers[state] = {
                    name: read(store, task.category) for name, read in task.readers.items()
                }
        assert task.answers[0] != task.answers[1], f"The two states of {task.category} look alike."

    def trial(self, task: Task, fault: str, share: float | None = None) -> str:
        """Strike after that share of the task's requests, by default a random one. Tells what happened."""
        task.state = 1 - task.state
        share = self._random.uniform(0, 1 + LATE_SHARE) if share is None else share
        request = 1 + int(share * task.requests[task.state])
        delay = self._random.expovariate(1 / MEAN_DELAY_SECONDS)
        if fault == "worker":
            outcome, left = self._interrupt_job(task, request, delay)
        else:
            outcome, left = self._interrupt_command(task, fault, request, delay)
        if self._inspect(task) != "done":
            self.problems.append(f"{task.category}: running it again did not finish the work")
        self.counts.update([fault, outcome, f"left {left}"])
        return f"{fault} at request {request} of {task.requests[task.state]}: {outcome}, left {left}"

    def _interrupt_command(self, task, fault, request, delay):
        arguments = list(map(str, task.commands[task.state]))
        with self._watching(task), self._room_restored(), running(*arguments, **self._relayed) as command:
            strikes = {"command": command.process.kill, "neo4j": _kill_neo4j, "disk": self._fill_disk}
            with self._striking(request, delay, strikes[fault]):
                status = command.process.wait(PATIENCE_SECONDS)
            if re.search("Traceback|<CONNECTION>", command.log) or (
                status > 0 and "Error: " not in command.log
            ):
                self.problems.append(f"{task.category}: no clear error: {command.log}")
        left = self._inspect(task)
        if status == 0 and left != "done":
            self.problems.append(f"{task.category}: the command succeeded, and its work is {left}")
        self._check_witness()
        _succeed(arguments)
        return "acknowledged" if status == 0 else "interrupted", left

    def _interrupt_job(self, task, request, delay):
        kind, options = task.jobs[task.state]
        with claimeval.connect() as store:
            job_id = submit_job(store, REQUESTS[kind].of(**options), [task.category], most_waiting=1)["id"]

            def status():
                return get_job(store, job_id)["status"]

            JobQueue(Settings.load(neo4j_uri=self._tripwire.uri), ServiceSettings.load()).put(job_id)
            with self._watching(task), running("worker", **self._relayed, **WORKER_SETTINGS) as worker:
                eventually(lambda: status() != "queued")
                with self._striking(request, delay, worker.process.kill):
                    eventually(lambda: status() != "running" or worker.process.poll() is not None)
                worker.process.wait()
                acknowledged, left = status() == "succeeded", self._inspect(task, at_rest=False)
            if acknowledged and left != "done":
                self.problems.append(f"{task.category}: the job succeeded, and its work is {left}")
            with running("worker", **WORKER_SETTINGS):
                eventually(lambda: status() not in ("queued", "running"))
            if status() != "succeeded":
                self.problems.append(f"{task.category}: the job ended as {get_job(store, job_id)}")
        return "acknowledged" if acknowledged else "interrupted", left

    @contextmanager
    def _striking(self, request, delay, strike):
        """The delay lets Neo4j get into the request. Work that ends sooner is struck at its end."""
        timer = threading.Timer(delay, strike)
        self._tripwire.arm(request, strike if strike == self._fill_disk else timer.start)
        yield
        if self._tripwire.disarm():
            strike()
        elif timer.ident:
            timer.join()

    def _fill_disk(self):
        if self._disk is None:
            psutil.Process(_server().pid).rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
            return
        with (self._disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
            while True:
                ballast.write(bytes(2**20))

    @contextmanager
    def _room_restored(self):
        pid = _server().pid
        try:
            yield
        finally:
            if self._disk:
                (self._disk / "ballast").unlink(missing_ok=True)
            with suppress(psutil.NoSuchProcess):
                psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)

    def _inspect(self, task, at_rest=True):
        """How much of the work readers see. This starts Neo4j again, as any command would."""
        with claimeval.connect() as store:
            shown = [self._read(store, task, reader) for reader in task.readers]
        given = [parts for parts in shown if parts is not None]
        agreed = [set.intersection(*part) for part in zip(*given, strict=False)]
        if at_rest and not all(agreed):
            self.problems.append(
                f"{task.category}: readers disagree: {dict(zip(task.readers, shown, strict=True))}"
            )
        if len(given) < len(shown):
            return "refused by name"
        done = [task.state in states for states in agreed]
        if all(done):
            return "done"
        return "done for some claims" if any(done) else "undone"

    def _read(self, store, task, reader):
        try:
            parts = task.states_shown(reader, task.readers[reader](store, task.category))
        except StateError:
            self.counts["reads refused"] += 1
            return None
        self.counts["reads"] += 1
        if not all(parts):
            self.problems.append(f"{task.category}: the reader of {reader} was given a mix of both states")
        return parts

    @contextmanager
    def _watching(self, task):
        """Meanwhile, keep each reader reading, and keep labelling the claims of another category."""
        ended = threading.Event()

        def repeat(step, *arguments):
            while not ended.wait(PAUSE_SECONDS):
                started = time.monotonic()
                try:
                    step(store, *arguments)
                except UnavailableError:
                    continue
                except Exception as error:
                    self.problems.append(f"{task.category}: a bystander met {error!r}")
                # Or the readers would starve the task.
                ended.wait(REST_PER_WORK * (time.monotonic() - started))

        steps = [(self._witness,), *((self._read, task, reader) for reader in task.readers)]
        with claimeval.connect() as store:
            threads = [threading.Thread(target=repeat, args=step) for step in steps]
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                ended.set()
                for thread in threads:
                    thread.join()

    def _witness(self, store):
        claim = f"w{time.time_ns()}"
        claimeval.import_rows(store, WITNESS, claims=[{"id": claim, "text": "A bystander's claim"}])
        claimeval.label_claim(store, WITNESS, claim, "true")
        self._witnessed.append(claim)
        self.counts["bystanders' labels"] += 1

    def _check_witness(self):
        if self._witnessed:
            with claimeval.connect() as store:
                kept = {row["id"] for row in claimeval.export_rows(store, WITNESS, "claims") if row["label"]}
            if lost := set(self._witnessed) - kept:
                self.problems.append(f"{len(lost)} acknowledged labels are lost")


def open_tripwire() -> Tripwire:
    home = Home.of(Settings.load())
    return Tripwire(lambda: home.last_ports()["bolt_port"])


def _server():
    return running_server(Home.of(Settings.load()))


def _kill_neo4j():
    psutil.Process(_server().pid).kill()


def _succeed(arguments, environment=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
    assert result.exit_code == 0, result.output
