"""Jobs outlast their service, their worker and their queue."""

import shutil
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from claimeval.pipeline.requests import Evaluation
from claimeval.service.jobs.lifecycle import cancel_job, get_job, submit_job
from claimeval.store import jobs as records
from claimeval.store.locking import category_lock
from tests.service.running import eventually, running, serving

IMPATIENT = {"CLAIMEVAL_JOB_SILENCE_SECONDS": "2", "CLAIMEVAL_PROCESSES": "1"}


@contextmanager
def redis_server(socket):
    options = ["--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(["redis-server", *options], cwd=socket.parent, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(socket.exists)
            yield
        finally:
            server.terminate()


def test_jobs_survive_a_restart_and_the_loss_of_the_queue(store, category, base, tmp_path):
    with category_lock(store, category), serving(CLAIMEVAL_HOME=str(tmp_path / "a"), **IMPATIENT) as service:
        jobs = [service.post(f"{base}/evaluations", json={"model": "vote"}).json() for _ in range(2)]
        service.job(jobs[0], "running")
        service.command.stop()
        assert [get_job(store, job["id"])["status"] for job in jobs] == ["queued", "queued"]
    with serving(CLAIMEVAL_HOME=str(tmp_path / "b"), **IMPATIENT) as service:
        assert {service.job(job)["status"] for job in jobs} == {"succeeded"}


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed.")
def test_two_workers_on_redis_share_jobs_and_stand_in_for_each_other(
    make_client, store, category, base, tmp_path_factory
):
    socket = tmp_path_factory.mktemp("redis") / "socket"
    settings = IMPATIENT | {"CLAIMEVAL_REDIS_URL": f"unix://{socket}"}
    client = make_client(redis_url=settings["CLAIMEVAL_REDIS_URL"])

    def submit():
        return client.post(f"{base}/evaluations", json={"model": "vote"}).json["id"]

    def once(status, job_id):
        return eventually(lambda: (job := get_job(store, job_id))["status"] == status and job)

    while_redis_was_down = submit()
    with (
        redis_server(socket),
        running("worker", **settings) as first,
        running("worker", **settings) as second,
    ):
        with category_lock(store, category):
            ids = [while_redis_was_down, submit()]
            pids = [int(once("running", job_id)["worker"].rpartition(":")[2]) for job_id in ids]
            assert set(pids) == {first.process.pid, second.process.pid}
            watched = psutil.Process(first.process.pid)
            orphans = eventually(lambda: [one for helper in watched.children() for one in helper.children()])
            first.process.kill()
            eventually(lambda: not any(orphan.is_running() for orphan in orphans))
        done = [once("succeeded", job_id) for job_id in ids]
    assert done[pids.index(first.process.pid)]["attempts"] > 1
    assert all(job["worker"].endswith(f":{second.process.pid}") for job in done)


def lose_worker(store, job_id):
    attempt = records.begin_task(store, job_id, "a worker")
    store.write("MATCH (j:Job {id: $id}) SET j.seen_at = 0", id=job_id)
    return attempt


def recover(store):
    records.recover_tasks(store, 3_600, 3, {"detail": "given up"})


def test_a_job_that_keeps_losing_workers_is_given_up(store, category, base):
    job_id, statuses = submit_job(store, Evaluation(), [category], 100)["id"], []
    for _ in range(3):
        lose_worker(store, job_id)
        recover(store)
        statuses.append(get_job(store, job_id)["status"])
    assert statuses == ["queued", "queued", "failed"]
    assert get_job(store, job_id)["error"] == {"detail": "given up"}


def test_a_worker_that_was_only_slow_cannot_overwrite_its_successor(store, category, base):
    job_id = submit_job(store, Evaluation(), [category], 100)["id"]
    slow = lose_worker(store, job_id)
    recover(store)
    lose_worker(store, job_id)
    assert records.begin_task(store, job_id, "a third") is None
    assert records.update_task(store, slow, status="failed") is None
    cancel_job(store, job_id)
    recover(store)
    assert get_job(store, job_id)["status"] == "cancelled"
