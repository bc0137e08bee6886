"""Jobs outlast their service, their worker and their queue."""

import shutil

import psutil
import pytest

from claimeval.pipeline.requests import Evaluation
from claimeval.service.jobs.lifecycle import cancel_job, get_job, submit_job
from claimeval.store import jobs as records
from claimeval.store.locking import category_lock
from tests.service.running import eventually, once_recovered, redis_server, running, serving

ONE_SLOT = {"CLAIMEVAL_PROCESSES": "1"}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_jobs_survive_a_restart_and_the_loss_of_the_queue(store, category, base, tmp_path):
    with category_lock(store, category), serving(CLAIMEVAL_HOME=str(tmp_path / "a"), **ONE_SLOT) as service:
        jobs = [service.post(f"{base}/evaluations", json={"model": "vote"}).json() for _ in range(2)]
        service.job(jobs[0], "running")
        service.command.stop()
        assert [get_job(store, job["id"])["status"] for job in jobs] == ["queued", "queued"]
    with serving(CLAIMEVAL_HOME=str(tmp_path / "b"), **ONE_SLOT) as service:
        once_recovered(store, lambda: all(get_job(store, job["id"])["status"] != "queued" for job in jobs))
        assert {service.job(job)["status"] for job in jobs} == {"succeeded"}


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed.")
def test_two_workers_on_redis_share_jobs_and_stand_in_for_each_other(
    make_client, store, category, base, tmp_path_factory
):
    socket = tmp_path_factory.mktemp("redis") / "socket"
    settings = {"CLAIMEVAL_REDIS_URL": f"unix://{socket}"}
    client = make_client(redis_url=settings["CLAIMEVAL_REDIS_URL"])

    def submit():
        return client.post(f"{base}/evaluations", json={"model": "vote"}).json["id"]

    def once(status, job_id, dead_pid=0):
        return once_recovered(
            store, lambda: (job := get_job(store, job_id))["status"] == status and job, dead_pid
        )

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
            eventually(lambda: all(map(has_ended, orphans)))
        done = [once("succeeded", job_id, first.process.pid) for job_id in ids]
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


def split(store, category, pieces):
    """A job that waits for its pieces, and their ids."""
    job_id = submit_job(store, Evaluation(), [category], 100)["id"]
    task = records.begin_task(store, job_id, "a worker")
    for _ in range(2):
        records.split_job(store, task, "Counting", [[number] for number in range(pieces)])
    records.update_task(store, task, shared=True)
    return job_id, [piece.id for piece in records.read_pieces(store, job_id)]


def test_a_job_is_split_once_and_its_pieces_are_no_jobs(client, store, category, base):
    job_id, pieces = split(store, category, 3)
    assert len(pieces) == 3
    assert client.get("/api/jobs", query_string={"category": category}).json["total"] == 1
    assert client.get(f"/api/jobs/{pieces[0]}").status_code == 404
    store.write("MATCH (j:Job {id: $id}) SET j.seen_at = 0", id=job_id)
    recover(store)
    assert get_job(store, job_id)["status"] == "running"
    client.delete(base)
    assert store.read("MATCH (p:Job) WHERE p.id IN $ids RETURN p", ids=pieces) == []


def test_a_piece_that_keeps_losing_workers_fails_its_job_and_halts_the_others(store, category, base):
    job_id, (lost, running_piece, waiting) = split(store, category, 3)
    other = records.begin_task(store, running_piece, "another worker")
    for _ in range(3):
        lose_worker(store, lost)
        recover(store)
    records.settle_jobs(store, job_id)
    assert get_job(store, job_id)["status"] == "running"
    assert records.begin_task(store, waiting, "a third") is None
    assert records.update_task(store, other) is True
    records.update_task(store, other, status="cancelled")
    records.settle_jobs(store, job_id)
    assert get_job(store, job_id)["error"] == {"detail": "given up"}
