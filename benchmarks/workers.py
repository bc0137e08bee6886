"""Times the judging of a category by one worker, then by two. They have one thread each, and a real Redis.

The time runs from submitting an evaluation to its success. A small job loads each worker's model first. No
text is used twice, so nothing comes from the model's cache.
"""

import random
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import click

import claimeval
from claimeval.pipeline.requests import Evaluation
from claimeval.service.jobs.lifecycle import get_job, submit_job
from claimeval.service.jobs.queue import JobQueue
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings
from tests.service.running import redis_server, running

POLL_SECONDS = 0.25
ONE_THREAD = dict.fromkeys(("CLAIMEVAL_MODEL_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
TOWNS = ("Ashford", "Bolton", "Carlisle", "Dover", "Exeter", "Falmouth", "Grimsby", "Halifax")
THINGS = ("bridge", "library", "hospital", "stadium", "museum", "harbour")


def rows(claims: int, passages: int) -> tuple[list[dict], list[dict]]:
    """Claims about what a building cost, and passages of which about half give another sum."""
    claim_rows, evidence = [], []
    for number in range(claims):
        subject = f"The new {random.choice(THINGS)} in {random.choice(TOWNS)}"
        cost = random.randrange(100_000, 999_999)
        claim_rows.append({"id": f"c{number}", "text": f"{subject} cost {cost:,} pounds"})
        for site in range(passages):
            text = (
                f"{subject} opened on Monday after {site + 2} years of work. The council said that it had "
                f"cost {random.choice((cost, cost // 2)):,} pounds, and thanked the builders."
            )
            evidence.append({"claim_id": f"c{number}", "url": f"site-{site}.example/{number}", "text": text})
    return claim_rows, evidence


def timed_job(store: claimeval.Store, queue: JobQueue, claims: int, passages: int) -> float:
    category = f"benchmark-{uuid.uuid4().hex[:8]}"
    claimeval.import_rows(store, category, *rows(claims, passages))
    try:
        started = time.perf_counter()
        job = submit_job(store, Evaluation(stance="nli"), [category], most_waiting=100)
        queue.put(job["id"])
        while (job := get_job(store, job["id"]))["status"] in ("queued", "running"):
            time.sleep(POLL_SECONDS)
        seconds = time.perf_counter() - started
        stances = [row["predicted_stance"] for row in claimeval.export_rows(store, category, "evidence")]
        if job["status"] != "succeeded" or not all(stances):
            raise click.ClickException(f"The job did not judge every passage: {job['error']}")
        return seconds
    finally:
        claimeval.drop_category(store, category)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--claims", default=200)
@click.option("--passages", default=3, help="For each claim.")
def main(claims: int, passages: int) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis = stack.enter_context(redis_server(folder / "socket"))
        store = stack.enter_context(claimeval.connect())
        queue, seconds = JobQueue(Settings.load(), ServiceSettings.load(redis_url=redis)), []
        for workers in (1, 2):
            stack.enter_context(running("worker", CLAIMEVAL_REDIS_URL=redis, **ONE_THREAD)).said("Waiting")
            timed_job(store, queue, 2 * Evaluation.piece_size, 1)
            seconds.append(timed_job(store, queue, claims, passages))
            rate = claims * passages / seconds[-1]
            click.echo(f"workers: {workers}, {seconds[-1]:.1f} s, {rate:.1f} passages a second")
    click.echo(f"Two workers are {seconds[0] / seconds[1]:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
