import pytest

import claimeval
from tests.service.conftest import problem


def question(site, stance):
    return {"text": "Comets are icy", "evidence": [{"url": f"https://{site}.example/x", "stance": stance}]}


def test_an_explanation_is_the_librarys(client, store, evaluated):
    explanation = client.get(f"{evaluated}/claims/tide/explanation").json
    assert explanation == claimeval.explain(store, explanation["category"], "tide")
    assert {source["domain"] for source in explanation["sources"]} == {"honest.example", "liar.example"}


def test_verdicts_go_by_stored_credibility_and_store_nothing(client, evaluated):
    before = client.get(evaluated).json
    claims = [question("honest", "supports"), question("honest", "refutes"), {"id": "mine", "text": "Bare"}]
    items = client.post(f"{evaluated}/verdicts", json={"claims": claims}).json["items"]
    assert [item["verdict"] for item in items] == ["true", "false", "insufficient"]
    assert (items[2]["id"], items[0]["sources"][0]["domain"]) == ("mine", "honest.example")
    assert client.get(evaluated).json == before


def test_verdicts_need_an_evaluation_and_have_a_limit(client, base, evaluated):
    problem(client.post(f"{base}/verdicts", json={"claims": [question("honest", "supports")]}), 409)
    assert "100" in problem(client.post(f"{evaluated}/verdicts", json={"claims": [{"text": "x"}] * 101}), 422)


@pytest.mark.parametrize(
    ("claim", "name", "value", "grounds"),
    [
        ("tide", "True", 5, "model paper"),
        ("cheese", "False", 1, "label"),
        ("quiet", "Not enough evidence", None, "model paper"),
    ],
)
def test_claim_review(client, evaluated, claim, name, value, grounds):
    response = client.get(f"{evaluated}/claims/{claim}/claim-review")
    review, rating = response.json, response.json["reviewRating"]
    assert (response.mimetype, review["@type"]) == ("application/ld+json", "ClaimReview")
    assert f">{review['claimReviewed']}</h1>" in client.get(review["url"]).text
    assert (rating["alternateName"], rating.get("ratingValue")) == (name, value)
    assert grounds in rating["ratingExplanation"]


def test_a_claim_review_points_at_the_published_fact_check(make_client, evaluated):
    client, path = (
        make_client(public_url="https://desk.example/checks/"),
        f"{evaluated}/claims/sun/claim-review",
    )
    screen = evaluated.removeprefix("/api") + "/claim?id=sun"
    assert client.get(path).json["url"] == f"https://desk.example/checks{screen}"
    assert client.get(f"{path}?url=https://news.example/sun").json["url"] == "https://news.example/sun"
    assert "url" in problem(client.get(f"{path}?url=javascript:alert(1)"), 422)


def test_a_claim_review_needs_a_verdict_and_cannot_close_a_script(client, base):
    problem(client.get(f"{base}/claims/tide/claim-review"), 409)
    client.patch(f"{base}/claims/tide", json={"text": "</script><b>", "label": "half-true"})
    response = client.get(f"{base}/claims/tide/claim-review")
    assert "<" not in response.text
    assert response.json["claimReviewed"] == "</script><b>"
    assert response.json["itemReviewed"]["author"]["name"] == "Ada"
    assert response.json["datePublished"] == client.get(f"{base}/history").json["items"][0]["at"]


def test_review_lists_and_the_threshold(client, base, evaluated):
    suggested = client.get(f"{evaluated}/next-to-label?limit=2").json["items"]
    assert {item["id"] for item in suggested} <= {"tide", "flat", "quiet"}
    disputed = client.get(f"{evaluated}/disputed-labels").json
    assert disputed["items"] == []
    assert "2 of 2 labels were not checked. That takes 10 labels" in disputed["notes"][0]
    assert disputed["notes"][0][:30] in client.get(f"{evaluated.removeprefix('/api')}/review").text
    assert client.patch(base, json={"threshold": 0.9}).json["threshold"] == 0.9
    assert client.patch(base, json={"threshold": None}).json["threshold"] is None


def test_rules_are_listed_shown_and_checked(client):
    assert "paper" in client.get("/api/rules").json["rules"]
    paper = client.get("/api/rules/paper").json
    assert "MATCH" in paper["cypher"]
    assert client.post("/api/rules", json={"rules": paper["text"]}).json["text"] == paper["text"]
    assert "rules.psl" in problem(client.post("/api/rules", json={"rules": "1: Correct(C) => x"}), 422)
