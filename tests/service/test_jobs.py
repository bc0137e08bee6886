"""Jobs on a real service. Holding a category's lock keeps a job running for as long as a test needs."""

import psutil
import pytest

from claimeval.store.locking import category_lock
from tests.loopback import Reply, Web, article
from tests.service.running import eventually, serving

RULES = "include paper\n0.5: Credible(D) = 1 * Domain(D) ^2\n"
CLAIM = "The harbour bridge opened in 1932"


@pytest.fixture(scope="module")
def web():
    with Web() as web:
        yield web


@pytest.fixture(scope="module")
def service(neo4j_server, web, tmp_path_factory):
    with serving(CLAIMEVAL_HOME=str(tmp_path_factory.mktemp("home")), **web.environment) as client:
        yield client


def start(service, path, **body):
    response = service.post(path, json=body)
    assert response.status_code == 202, response.text
    assert response.headers["Location"] == f"/api/jobs/{response.json()['id']}"
    return response.json()


def test_an_evaluation_with_rules_as_text(service, base, category):
    dry = service.job(start(service, f"{base}/evaluations", model="vote", dry_run=True))
    assert (dry["status"], dry["result"]["changed"], dry["result"]["number"]) == ("succeeded", 3, None)
    job = service.job(start(service, f"{base}/evaluations", rules=RULES))
    assert (job["status"], job["result"]["rules"], job["error"]) == ("succeeded", RULES, None)
    assert service.get(f"{base}/claims/tide").json()["verdict"] == "true"
    listed = service.get("/api/jobs", params={"category": category}).json()["items"]
    assert [item["id"] for item in listed] == [job["id"], dry["id"]]
    assert service.delete(f"/api/jobs/{job['id']}").json() == job


def test_a_failed_job_gives_its_cause(service, base):
    job = service.job(start(service, f"{base}/learnings", model="paper"))
    assert (job["status"], job["error"]["status"], job["result"]) == ("failed", 422, None)
    assert "label" in job["error"]["detail"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("evaluations", {"model": "oracle"}, "paper"),
        ("evaluations", {"model": "paper", "rules": "paper"}, "not both"),
        ("evaluations", {"rules": "1: Nothing(C) -> Correct(C)"}, "Nothing"),
        ("gatherings", {"search": "oracle"}, "searxng"),
        ("gatherings", {"query": "no blank"}, "{claim}"),
    ],
)
def test_bad_options_are_refused_before_there_is_a_job(service, evaluated, path, body, cause):
    response = service.post(f"{evaluated}/{path}", json=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert service.post(f"{evaluated}-not/{path}").status_code == 404


def test_comparing_and_learning(service, category):
    claims = [{"id": str(n), "text": f"Claim {n}", "label": n % 2 == 0} for n in range(20)]
    stances = {True: "supports", False: "refutes"}
    evidence = [{"claim_id": c["id"], "url": "a.example", "stance": stances[c["label"]]} for c in claims]
    for kind, rows in (("claims", claims), ("evidence", evidence)):
        service.post(f"/api/categories/{category}/{kind}", json=rows).raise_for_status()
    job = service.job(
        start(service, "/api/comparisons", categories=[category], models=["vote"], rules=[RULES])
    )
    assert job["result"]["models"] == ["vote", "rules-1.psl"]
    assert job["result"]["average"]["vote"]["accuracy"] == 1
    assert service.get(f"/api/jobs/{job['id']}/plots/calibration").content.startswith(b"\x89PNG")
    assert service.get(f"/api/jobs/{job['id']}/plots/accuracy").status_code == 409
    learned = service.job(start(service, f"/api/categories/{category}/learnings", model="paper"))
    assert service.post("/api/rules", json={"rules": learned["result"]["rules"]}).status_code == 200


def test_a_debate_is_analysed_and_exported_for_clef(service, category, hub_models):
    labels = ["TRUE", "HALF-TRUE", "FALSE"] * 5
    lines = [
        f"{n}\tMAYOR\tI did.\t{n}\tWard {n} has a school.\t{label}\n" for n, label in enumerate(labels, 1)
    ]
    rows = [f"town-{n},{label}.example,Ward {n}\n" for n, label in enumerate(labels, 1)]
    files = {
        "claims": ("town.txt", "".join(lines)),
        "evidence": ("evidence.csv", "".join(["claim_id,url,text\n", *rows])),
        "ranks": ("ranks.csv", "10,true.example\n1000,half-true.example\n"),
    }
    base = f"/api/categories/{category}"
    service.post(f"{base}/imports", files=files).raise_for_status()
    job = service.job(start(service, f"{base}/checkthat-analyses"))
    assert job["status"] == "succeeded", job["error"]
    assert [fold["claims"] for fold in job["result"]["folds"]] == [3] * 5
    assert job["result"]["information_gain"]["unnamed: site rank 1"] > 0.9
    results = service.get(f"{base}/clef-results", params={"debate": "town"})
    assert results.text.splitlines() == [f"{n}\t{label}" for n, label in enumerate(labels, 1)]


def test_a_check_finds_evidence_and_explains(service, web, category):
    url = web.publish(CLAIM, 1, article(f"{CLAIM}, after eight years of work by the city's builders."))
    job = service.job(start(service, "/api/checks", text=CLAIM, category=category, stance="given"))
    assert (job["status"], job["result"]["text"]) == ("succeeded", CLAIM), job["error"]
    passages = service.get(f"/api/categories/{category}/claims/{job['result']['id']}/evidence").json()
    assert {passage["url"] for passage in passages["items"]} == {url}
    listed = service.get("/api/jobs", params={"category": category}).json()["items"]
    assert [item["subject"] for item in listed] == [CLAIM]


def test_a_gathering_shows_progress_and_can_be_cancelled(service, web, base):
    web.stall("The Earth is flat")
    job = start(service, f"{base}/gatherings", claim_ids=["sun", "flat"])
    path = f"/api/jobs/{job['id']}"
    eventually(lambda: service.get(path).json()["progress"] == {"task": "Gathering", "done": 1, "total": 2})
    assert service.delete(path).json()["cancelling"]
    cancelled = service.job(job)
    assert (cancelled["status"], cancelled["progress"]["done"]) == ("cancelled", 1)
    assert "keep their passages" in cancelled["kept"]


@pytest.mark.parametrize("kind", ["gathering", "check"])
def test_a_job_whose_searches_all_failed_fails_with_the_cause_and_can_be_retried(
    service, web, category, base, kind
):
    text = "Nobody has written of this"
    web.trouble[text] = Reply("Forbidden", 403)
    if kind == "check":
        job = start(service, "/api/checks", text=text, category=category, stance="given")
    else:
        job = start(service, f"{base}/gatherings", claim_ids=["quiet"])
    failed = service.job(job)
    assert (failed["status"], failed["error"]["status"]) == ("failed", 502)
    assert "403" in failed["error"]["detail"]
    del web.trouble[text]
    assert start(service, f"/api/jobs/{job['id']}/retry")["id"] == job["id"]
    assert [service.job(job)[name] for name in ("status", "error", "kept")] == ["succeeded", None, None]
    assert service.post(f"/api/jobs/{job['id']}/retry").status_code == 409


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"text": "word " * 1_000}, "characters"),
        ({"text": " "}, "empty"),
        ({"text": CLAIM, "search": "documents"}, "CLAIMEVAL_DOCUMENTS"),
        ({"text": CLAIM, "stance": "llm"}, "CLAIMEVAL_LLM_URL"),
        ({"text": CLAIM, "documents": "/etc"}, "documents"),
    ],
)
def test_a_bad_check_is_refused_before_there_is_a_job(service, category, body, cause):
    response = service.post("/api/checks", json=body | {"category": category})
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)
    assert service.get("/api/jobs", params={"category": category}).json()["total"] == 0


def test_a_cancelled_evaluation_stores_nothing(service, store, category, base):
    with category_lock(store, category):
        job = service.job(start(service, f"{base}/evaluations", model="paper"), "running")
        service.delete(f"/api/jobs/{job['id']}")
        assert service.job(job)["status"] == "cancelled"
    with category_lock(store, category):
        assert service.get(base).json()["runs"] == 0


def test_an_evaluation_that_is_storing_its_scores_is_left_to_finish(service, store, category, base):
    with store.uncommitted() as transaction:
        transaction.run("MATCH (c:Claim {category: $name, id: 'tide'}) SET c.held = true", name=category)
        job = start(service, f"{base}/evaluations", model="paper")
        blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
        writing = "MATCH (k:Category {name: $name}) RETURN k.writing AS writing"
        eventually(lambda: store.read(writing, name=category)[0]["writing"] and store.read(blocked))
        service.delete(f"/api/jobs/{job['id']}")
        for _ in range(3):
            await_heartbeat(store, job)
    assert service.job(job)["status"] == "succeeded"


def await_heartbeat(store, job):
    def record():
        return store.read("MATCH (j:Job {id: $id}) RETURN j.seen_at, j.status", id=job["id"])[0]

    before = record()
    assert before["j.status"] == "running"
    eventually(lambda: record() != before)


def test_a_job_whose_process_is_killed_fails_and_says_so(service, store, category, base):
    with category_lock(store, category):
        job = service.job(start(service, f"{base}/evaluations", model="paper"), "running")
        worker = psutil.Process(int(job["worker"].rpartition(":")[2]))
        eventually(lambda: "Waiting for another" in str(service.job(job, "running")["notes"]))
        for process in [one for helper in worker.children() for one in helper.children()]:
            process.kill()
        assert "memory" in service.job(job)["error"]["detail"]


def test_drop_removes_a_categorys_jobs(service, base):
    job = service.job(start(service, f"{base}/evaluations", model="vote"))
    assert service.delete(base).status_code == 204
    assert service.get(f"/api/jobs/{job['id']}").status_code == 404


def test_a_body_of_unstated_length_is_limited_too(service, base):
    # Only one byte too many, since a server that leaves some unread may reset the connection.
    body = b'{"text": "Fine"}'.ljust(10 * 2**20 + 1)
    assert service.post(f"{base}/claims", data=iter([body])).status_code == 413
    assert service.get(base).json()["claims"] == 5
