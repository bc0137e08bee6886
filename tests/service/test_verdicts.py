import re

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


def test_the_screens_show_who_follows_whom_and_the_words_that_decided(client, store, category, base):
    claimeval.evaluate(store, category, model="vote")
    store.write(
        """MATCH (a:Domain {category: $name, name: 'liar.example'})
        MATCH (b:Domain {category: $name, name: 'honest.example'})
        MATCH (e:Evidence {category: $name, id: 'honest-tide'})
        CREATE (a)-[:FOLLOWS {rate: 0.75}]->(b)
        SET e += {stance: null, predicted_confidence: 0.8, predicted_quote: 'says of'}""",
        name=category,
    )
    followers = client.get(f"{base}/domains/honest.example").json["followers"]
    assert followers == [{"name": "liar.example", "rate": 0.75}]
    screens = base.removeprefix("/api")
    assert re.search(
        r"Follows.*honest.example.*75%", client.get(f"{screens}/source?name=liar.example").text, re.S
    )
    for screen in ("claim", "claim/quotes"):
        shown = client.get(f"{screens}/{screen}?id=tide").text
        assert (">says of</blockquote>" in shown, "80% sure" in shown) == (True, True)


def test_a_negation_is_shown_beside_its_claim(client, store, category):
    claims = [{"id": "is", "text": "The bridge is open"}, {"id": "not", "text": "The bridge is not open"}]
    claimeval.import_rows(
        store, category, claims, [{"claim_id": "is", "url": "a.example", "stance": "supports"}]
    )
    claimeval.evaluate(store, category)
    assert "Says the opposite" in client.get(f"/categories/{category}/claim?id=is").text


def test_a_new_label_lists_the_verdicts_that_it_will_change(client, store, category):
    places = ("school", "bridge", "market", "harbour", "library", "museum", "station")
    claims = [{"id": place, "text": f"The {place} is open"} for place in places]
    sides = {"a.example": "supports", "b.example": "refutes"}
    evidence = [{"claim_id": place, "url": url, "stance": sides[url]} for place in places for url in sides]
    claimeval.import_rows(store, category, claims, evidence)
    claimeval.evaluate(store, category)
    base = f"/categories/{category}"
    for place in places[1:]:
        screen = client.post(f"{base}/claim/label?id={place}", data={"label": "true"}, follow_redirects=True)
        foreseen = client.get(f"/api{base}/claims/{place}/label/effects").json["changes"]
        assert ("likely to change" in screen.text) == bool(foreseen)
        claimeval.evaluate(store, category)
        if foreseen:
            break
    assert ("school", "true") in [(change["id"], change["after"]) for change in foreseen]
    assert client.get(f"/api{base}/claims/school").json["verdict"] == "true"
