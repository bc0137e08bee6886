"""Big jobs are cut into pieces, which workers on a real Redis share."""

import json
import shutil
import threading
from contextlib import ExitStack

import pytest

import claimeval
from claimeval.pipeline.requests import Verification
from claimeval.service.jobs.lifecycle import get_job, submit_job
from tests.loopback import Reply, Web
from tests.service.running import eventually, once_recovered, redis_server, running

pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed.")

PIECES = (
    "MATCH (p:Piece)-[:PART_OF]->({id: $id}) RETURN p {.status, .attempts, .worker} AS p ORDER BY p.number"
)


class Cluster(ExitStack):
    """Two workers, a small web and a language model that agrees with every page unless it is in trouble."""

    def __init__(self, folder, make_client):
        super().__init__()
        self.web, self.trouble = self.enter_context(Web()), {}
        self.redis = self.enter_context(redis_server(folder / "socket"))
        self.client = make_client(redis_url=self.redis, job_slots=0)
        self.settings = self.web.environment | {
            "CLAIMEVAL_REDIS_URL": self.redis,
            "CLAIMEVAL_PIECE_SIZE": "2",
            "CLAIMEVAL_LLM_SECONDS": "3600",
            "CLAIMEVAL_SERPER_PER_MINUTE": "4",
            "CLAIMEVAL_LLM_URL": self.web.site(99).url,
            "CLAIMEVAL_LLM_MODEL": "agreeable",
            "CLAIMEVAL_CACHE": str(folder),
        }
        self.web.site(99).add("/chat/completions", self._answer)
        self.workers = {}
        self.add_worker(), self.add_worker()

    def add_worker(self):
        worker = self.enter_context(running("worker", **self.settings))
        self.workers[worker.process.pid] = worker
        worker.said("Waiting for jobs")

    def _answer(self, request):
        asked = json.loads(request.fields["messages"][-1]["content"])
        if (trouble := self.trouble.get(asked["claim"])) and (reply := trouble()):
            return reply
        content = json.dumps({"quote": asked["page"], "stance": "supports"})
        return Reply({"choices": [{"message": {"content": content}}]})


@pytest.fixture(scope="module")
def cluster(make_client, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), make_client) as cluster:
        yield cluster


@pytest.fixture
def texts(store, category):
    """Six claims, and so three pieces. Each has a passage with no stance."""
    texts = [f"Bridge {number} of {category} reopens to traffic in May" for number in range(6)]
    claims = [{"id": f"c{number}", "text": text} for number, text in enumerate(texts)]
    evidence = [{"claim_id": c["id"], "url": "news.example", "text": f"{c['text']}."} for c in claims]
    claimeval.import_rows(store, category, claims, evidence)
    return texts


@pytest.fixture
def held(cluster, texts):
    """The model does not answer about the first piece until this is set. That keeps one worker busy."""
    release = threading.Event()
    cluster.trouble.update(dict.fromkeys(texts[:2], lambda: release.wait() and None))
    yield release
    release.set()


def submit(cluster, category, what="evaluations", **body):
    response = cluster.client.post(f"/api/categories/{category}/{what}", json=body)
    assert response.status_code == 202, response.json
    return response.json["id"]


def once(store, job_id, **wanted):
    def read():
        job = get_job(store, job_id)
        assert job["status"] != "failed" or wanted.get("status") == "failed", job["error"]
        return wanted.items() <= job.items() and job

    return eventually(read)


def pieces(store, job_id):
    return [row["p"] for row in store.read(PIECES, id=job_id)]


def all_but_one(store, job_id):
    """Wait until only the held piece is left, and give it."""
    wanted = ["running", "succeeded", "succeeded"]
    eventually(lambda: [piece["status"] for piece in pieces(store, job_id)] == wanted)
    return pieces(store, job_id)[0]


def judged(store, category):
    return [row["predicted_stance"] for row in claimeval.export_rows(store, category, "evidence")]


def test_a_cancelled_job_keeps_its_finished_pieces_and_resumes(cluster, store, category, held):
    job_id = submit(cluster, category, stance="llm", model="paper")
    all_but_one(store, job_id)
    assert len({piece["worker"] for piece in pieces(store, job_id)}) == 2
    other = submit(cluster, category, stance="given", model="vote", dry_run=True)
    once(store, other, status="succeeded")
    cluster.client.delete(f"/api/jobs/{job_id}")
    job = once(store, job_id, status="cancelled")
    assert job["progress"] == {"task": "Judging stance", "done": 4, "total": 6}
    assert judged(store, category).count("supports") == 4
    cluster.client.post(f"/api/jobs/{job_id}/retry")
    eventually(lambda: sorted(piece["attempts"] for piece in pieces(store, job_id)) == [1, 1, 2])
    held.set()
    job = once(store, job_id, status="succeeded")
    assert (job["result"]["counts"]["claims"], job["result"]["stance"], job["progress"]) == (6, "llm", None)
    assert any("calls to agreeable" in note for note in job["notes"])
    assert (judged(store, category), pieces(store, job_id)) == (["supports"] * 6, [])


def test_a_failed_piece_fails_the_job_with_its_cause(cluster, store, category, texts):
    cluster.trouble[texts[3]] = lambda: Reply("No credit", 402)
    job_id = submit(cluster, category, stance="llm", model="paper")
    assert "No credit" in once(store, job_id, status="failed")["error"]["detail"]
    cluster.trouble.clear()
    cluster.client.post(f"/api/jobs/{job_id}/retry")
    once(store, job_id, status="succeeded")
    assert judged(store, category) == ["supports"] * 6


def test_a_split_gathering_sums_its_pieces_and_searches_for_each_claim_once(cluster, store, category, texts):
    for text in texts[:5]:
        cluster.web.list(
            text, f"https://news.example/{len(cluster.web.results)}", snippet=f"{text}, we hear."
        )
    options = {"snippets": True, "search": "searxng"}
    result = once(store, submit(cluster, category, "gatherings", **options), status="succeeded")["result"]
    assert result["statuses"] == {"found": 5, "nothing-found": 1}
    assert (result["added"], result["skipped"], [one["id"] for one in result["problems"]]) == (5, 0, ["c5"])
    assert sorted(query for query in cluster.web.searches() if category in query) == texts
    again = once(store, submit(cluster, category, "gatherings"), status="succeeded")["result"]
    assert (again["statuses"], again["skipped"]) == ({}, 6)
    fresh = once(store, submit(cluster, category, "gatherings", refresh=True), status="succeeded")
    assert (fresh["result"]["statuses"], fresh["attempts"]) == (result["statuses"], 2)
    assert not any("Resuming" in note for note in fresh["notes"])


def test_a_search_services_rate_limit_holds_across_workers(cluster, store, category, texts):
    release = threading.Event()
    cluster.web.trouble.update(dict.fromkeys(texts, lambda _: release.wait() and Reply({"organic": []})))
    cluster.callback(release.set)
    pace = "MATCH (p:Pace {service: $host})"
    host = cluster.web.services["serper"].url.removeprefix("http://")
    job_id = submit(cluster, category, "gatherings", search="serper", snippets=True)
    # Each worker now waits for the two searches of its piece, which use up the minute's four.
    eventually(lambda: len(cluster.web.searches("serper")) == 4)
    assert len({piece["worker"] for piece in pieces(store, job_id)[:2]}) == 2
    try:
        store.write(f"{pace} SET p.starts = [start IN p.starts | start + 3600000]", host=host)
        release.set()
        assert "asks for a pause" in once(store, job_id, status="failed")["error"]["detail"]
    finally:
        store.write(f"{pace} DELETE p", host=host)
    assert sorted(cluster.web.searches("serper")) == texts[:4]


def test_a_batch_of_texts_is_shared_and_keeps_its_order(cluster, store, texts, monkeypatch):
    for name in ("CLAIMEVAL_LLM_URL", "CLAIMEVAL_LLM_MODEL"):
        monkeypatch.setenv(name, cluster.settings[name])
    batch = [
        {"id": f"t{number}", "text": f"{text}.", "against": [f"{text}."]} for number, text in enumerate(texts)
    ]
    job = submit_job(store, Verification.of(texts=batch, stance="llm"), [], 100)
    cluster.client.application.extensions["claimeval"].queue.put(job["id"])
    job = once(store, job["id"], status="succeeded")
    assert (job["category"], job["attempts"]) == (None, 2)
    results = [(result["id"], result["claims"][0]["verdict"]) for result in job["result"]["results"]]
    assert results == [(one["id"], "true") for one in batch]


def test_a_lost_worker_costs_only_its_piece(cluster, store, category, held):
    job_id = submit(cluster, category, stance="llm", model="paper")
    victim = int(all_but_one(store, job_id)["worker"].rpartition(":")[2])
    cluster.workers.pop(victim).process.kill()
    cluster.add_worker()
    once_recovered(store, lambda: [piece["attempts"] for piece in pieces(store, job_id)] == [2, 1, 1], victim)
    held.set()
    once(store, job_id, status="succeeded")
    assert judged(store, category) == ["supports"] * 6
