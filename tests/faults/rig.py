"""One trial: interrupt a task, watch what readers see, and run the same command again."""

import random
import re
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path

import psutil

import claimeval
from claimeval.errors import StateError, UnavailableError
from claimeval.localdb.home import Home, running_server
from claimeval.service.jobs.lifecycle import get_job, submit_job
from claimeval.service.jobs.queue import JobQueue
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings
from tests.faults.forked import forked
from tests.faults.tasks import STATES, Task
from tests.faults.tripwire import Tripwire
from tests.service.running import NEVER_LOST, eventually, once_recovered

MEAN_DELAY_SECONDS = 0.01
PAUSE_SECONDS = 0.02
REST_PER_WORK = 10
LATE_SHARE = 0.1
"""How often the fault is meant to follow the command's success."""
WITNESS = "fault-witness"
WORKER_SETTINGS = NEVER_LOST | {"CLAIMEVAL_PIECE_SIZE": "2"}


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
        if task.in_stages:
            task.prepare(0)
            task.answers[0] = _answers(task)
        else:
            _succeed(task.prepare(1))
        for state in task.targets:
            command = task.prepare(state)
            self._tripwire.arm(0, None)
            _succeed(command, self._relayed)
            task.steps[state, False] = self._tripwire.requests
            task.answers[state] = _answers(task)
        assert task.answers[0] != task.answers[1], f"The two states of {task.category} look alike."

    def trial(self, task: Task, fault: str, share: float | None = None) -> str:
        """Strike at a random moment, and tell what happened.

        With a `share` of the task's steps, it strikes exactly there, so timing plays no part.
        """
        as_job, by_file = fault == "worker", fault == "command" and task.documents
        if as_job and (1, True) not in task.steps:
            self._learn_job(task)
        command = task.prepare_next()
        steps = len(list(task.documents.iterdir())) if by_file else task.steps[task.state, as_job]
        delay = 0.0
        if share is None:
            share = self._random.uniform(0, 1 + LATE_SHARE)
            delay = self._random.expovariate(1 / MEAN_DELAY_SECONDS)
        step = 1 + int(share * steps)
        if as_job:
            acknowledged, left = self._interrupt_job(task, step, delay)
        else:
            acknowledged, left = self._interrupt_command(task, command, fault, step, delay)
        if acknowledged and left != "done":
            self.problems.append(f"{task.category}: it succeeded, and its work is {left}")
        if self._inspect(task) != "done":
            self.problems.append(f"{task.category}: running it again did not finish the work")
        outcome = "acknowledged" if acknowledged else "interrupted"
        self.counts.update([fault, outcome, f"left {left}"])
        return f"{fault} at step {step} of {steps}: {outcome}, left {left}"

    def clear(self, task: Task) -> None:
        with claimeval.connect() as store:
            for category in {task.category, WITNESS} & {
                row["name"] for row in claimeval.list_categories(store)
            }:
                claimeval.drop_category(store, category)
        self._witnessed.clear()

    def _interrupt_command(self, task, arguments, fault, step, delay):
        trap = (task.documents, step, delay) if fault == "command" and task.documents else None
        # What a bystander meets is a matter of timing, so a trial that must be exact has none.
        watching = self._watching(task) if task.watched and delay else nullcontext()
        commands = []
        strikes = {
            "command": lambda: eventually(lambda: commands)[0].kill(),
            "neo4j": _kill_neo4j,
            "disk": self._fill_disk,
        }
        striking = nullcontext() if trap else self._striking(step, delay, strikes[fault])
        with watching, self._room_restored(), ExitStack() as stack, striking:
            commands.append(stack.enter_context(forked(arguments, self._relayed, trap)))
            status, log = commands[0].wait(), commands[0].log
        if re.search("Traceback|<CONNECTION>", log) or (status > 0 and "Error: " not in log):
            self.problems.append(f"{task.category}: no clear error: {log}")
        self._await_rest()
        left = self._inspect(task)
        self._check_witness()
        if task.repeatable or left != "done":
            _succeed(arguments)
        return status == 0, left

    def _learn_job(self, task):
        for _ in task.targets:
            task.prepare_next()
            with claimeval.connect() as store, self._worker():
                self._tripwire.arm(0, None)
                self._await(store, self._submit(store, task), task)
                task.steps[task.state, True] = self._tripwire.requests

    def _interrupt_job(self, task, step, delay):
        with claimeval.connect() as store:
            watching = self._watching(task) if delay else nullcontext()
            with self._worker() as worker, watching, self._striking(step, delay, worker.kill):
                job_id = self._submit(store, task)
                eventually(lambda: worker.status is not None or _has_ended(store, job_id))
            self._await_rest()
            acknowledged = get_job(store, job_id)["status"] == "succeeded"
            left = self._inspect(task, at_rest=False)
            self._check_witness()
            if not acknowledged:
                with self._worker():
                    once_recovered(store, lambda: _has_ended(store, job_id), worker.pid)
                    self._await(store, job_id, task)
        return acknowledged, left

    @contextmanager
    def _worker(self):
        with forked(["worker"], self._relayed | WORKER_SETTINGS) as worker:
            worker.said("Waiting for jobs")
            yield worker
            if "Traceback" in worker.log:
                self.problems.append(f"A worker met an unforeseen error: {worker.log}")

    def _submit(self, store, task):
        job_id = submit_job(store, task.job(task.state), [task.category], most_waiting=1)["id"]
        JobQueue(Settings.load(neo4j_uri=self._tripwire.uri), ServiceSettings.load()).put(job_id)
        return job_id

    def _await(self, store, job_id, task):
        eventually(lambda: _has_ended(store, job_id))
        if (job := get_job(store, job_id))["status"] != "succeeded":
            self.problems.append(f"{task.category}: the job ended as {job}")

    @contextmanager
    def _striking(self, request, delay, strike):
        """The delay lets Neo4j get into the request. Work that ends sooner is struck at its end."""
        timer = threading.Timer(delay, strike)
        self._tripwire.arm(request, timer.start if delay and strike != self._fill_disk else strike)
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

    def _await_rest(self):
        """Neo4j may still be carrying out the last request of a process that is dead."""
        eventually(lambda: not self._tripwire.clients)
        with claimeval.connect() as store:
            eventually(lambda: len(store.read("SHOW TRANSACTIONS YIELD transactionId")) == 1)

    def _inspect(self, task, at_rest=True):
        """How much of the work readers see. This starts Neo4j again, as any command would."""
        with claimeval.connect() as store:
            shown = [self._read(store, task, reader) for reader in task.readers]
        given = [parts for parts in shown if parts is not None]
        agreed = [set.intersection(*part) for part in zip(*given, strict=False)]
        if at_rest and not task.in_stages and not all(agreed):
            self.problems.append(
                f"{task.category}: readers disagree: {dict(zip(task.readers, shown, strict=True))}"
            )
        if len(given) < len(shown):
            return "refused by name"
        if all(task.state in states for states in agreed):
            return "done"
        return "done in part" if {task.state} in chain(*given) else "undone"

    def _read(self, store, task, reader):
        try:
            rows = task.readers[reader](store, task.category)
        except StateError:
            self.counts["reads refused"] += 1
            return None
        self.counts["reads"] += 1
        if not all(parts := task.states_shown(reader, rows)):
            states = [task.answers[state][reader] for state in STATES]
            odd = [row for row in rows if not any(row in state for state in states)]
            self.problems.append(f"{task.category}: the reader of {reader} was given a mix, with {odd[:1]}")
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


def _answers(task):
    with claimeval.connect() as store:
        return {name: read(store, task.category) for name, read in task.readers.items()}


def _server():
    return running_server(Home.of(Settings.load()))


def _kill_neo4j():
    psutil.Process(_server().pid).kill()


def _has_ended(store, job_id):
    return get_job(store, job_id)["status"] not in ("queued", "running")


def _succeed(arguments, environment=None):
    with forked(arguments, environment or {}) as command:
        assert command.wait() == 0, command.log
