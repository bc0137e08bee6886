from concurrent.futures import ThreadPoolExecutor

import pytest

import claimeval
from claimeval.store.categories import remember
from claimeval.store.locking import category_lock
from tests.service.conftest import problem
from tests.service.running import eventually


def keys(client, path, key="id"):
    return [item[key] for item in client.get(path).json["items"]]


def test_a_claim_is_a_bare_object_with_the_graphs_names(client, evaluated):
    claim = client.get(f"{evaluated}/claims/tide").json
    assert claim["score"] > 0.9
    assert (claim["verdict"], claim["label"], claim["speaker"], claim["stale"]) == (
        "true",
        None,
        "Ada",
        False,
    )
    assert "imported_label" not in client.get(f"{evaluated}/claims/sun").json


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "cheese flat quiet sun tide"),
        ("sort=-id", "tide sun quiet flat cheese"),
        ("sort=score", "cheese flat quiet tide sun"),
        ("sort=-score", "sun tide quiet flat cheese"),
        ("sort=margin&limit=1", "quiet"),
        ("sort=-date", "tide cheese flat quiet sun"),
        ("verdict=true", "sun tide"),
        ("verdict=insufficient", "quiet"),
        ("label=any", "cheese sun"),
        ("label=none&verdict=false", "flat"),
        ("q=mOOn", "cheese tide"),
        ("q=quiet", "quiet"),
        ("q=tides+moon", "tide"),
        ("q=moon&label=none", "tide"),
        ("q=moon&sort=-id", "tide cheese"),
        ("q=is&sort=match", "cheese flat sun quiet"),
        ("speaker=Ada&sort=-score", "sun tide"),
        ("offset=9", ""),
    ],
)
def test_claims_are_filtered_and_sorted(client, evaluated, query, expected):
    assert keys(client, f"{evaluated}/claims?{query}") == expected.split()


def test_next_walks_a_whole_list_and_keeps_its_order(client, evaluated):
    path, seen = f"{evaluated}/claims?sort=-score&limit=2", []
    while path:
        page = client.get(path).json
        assert page["total"] == 5
        seen, path = seen + [claim["id"] for claim in page["items"]], page["next"]
    assert seen == ["sun", "tide", "quiet", "flat", "cheese"]


@pytest.mark.parametrize("query", ["limit=0", "limit=501", "offset=-1", "sort=c.id", "verdict=ok", "srot=id"])
def test_a_bad_parameter_is_named(client, evaluated, query):
    assert query.partition("=")[0] in problem(client.get(f"{evaluated}/claims?{query}"), 422)


def test_sources_are_ranked_and_have_a_record(client, evaluated):
    assert keys(client, f"{evaluated}/domains?sort=credibility", "name") == ["liar.example", "honest.example"]
    assert keys(client, f"{evaluated}/domains?q=HON", "name") == ["honest.example"]
    assert keys(client, f"{evaluated}/domains?min_pages=5", "name") == []
    liar = client.get(f"{evaluated}/domains/liar.example").json
    sides = {"supported": 2, "refuted": 2, "undecided": 0}
    assert liar["record"] == {"claims": 4, "passages": 4, "right": 0, "wrong": 2, **sides}
    spoken = client.get(f"{evaluated}/domains/liar.example/claims").json["items"]
    assert [claim["id"] for claim in spoken] == ["cheese", "sun", "flat", "tide"]
    assert spoken[0]["passages"] == {"supports": 1, "refutes": 0, "neutral": 0}


def test_claims_and_sources_are_found_in_any_spelling(client, store, category):
    claims = [{"id": "mayor", "text": "The mayor's café shut"}, {"id": "price", "text": "ارتفعت الأسعار"}]
    urls = ("https://www.bücher.example/a", "https://news.example/b")
    claimeval.import_rows(store, category, claims, [{"claim_id": "mayor", "url": url} for url in urls])
    base = f"/api/categories/{category}"
    assert keys(client, f"{base}/claims?q=CAFE mayor’s") == ["mayor"]
    assert keys(client, f"{base}/claims?q=الاسعار") == ["price"]
    for query in ("Bücher", "bucher", "bücher.example", "xn--bcher", "http://shop.bücher.example/x/y"):
        assert keys(client, f"{base}/domains?q={query}", "name") == ["xn--bcher-kva.example"], query
    assert "2,000" in problem(client.get(f"{base}/claims?q={'a' * 2_001}"), 422)


def test_the_users_own_category_nodes_are_not_ours(client, store, category):
    store.write("CREATE (:Category {name: $name})", name=category)
    assert category not in keys(client, "/api/categories?limit=500", "name")
    problem(client.get(f"/api/categories/{category}"), 404)


def test_a_claims_passages_by_side(client, evaluated):
    (passage,) = client.get(f"{evaluated}/claims/flat/evidence?side=refutes").json["items"]
    assert (passage["domain"], passage["side"], passage["claim_id"]) == ("honest.example", "refutes", "flat")
    assert client.get(f"{evaluated}/evidence/{passage['id']}").json == passage
    assert keys(client, f"{evaluated}/claims/flat/evidence?domain=liar.example") == ["liar-flat"]
    assert keys(client, f"{evaluated}/claims/flat/evidence?offset=1") == ["liar-flat"]
    assert client.get(f"{evaluated}/claims/quiet/evidence").json["total"] == 0


def test_a_category_has_counts_and_runs(client, evaluated):
    category = client.get(evaluated).json
    counts = [category[name] for name in ("claims", "labelled", "evidence", "pages", "domains", "runs")]
    assert counts == [5, 2, 8, 8, 2, 1]
    assert category["verdicts"] == {"true": 2, "false": 2, "insufficient": 1}
    assert category["name"] in keys(client, "/api/categories?limit=500", "name")
    assert keys(client, f"{evaluated}/evaluations", "model") == ["paper"]
    assert client.get(f"{evaluated}/evaluations/1").json["counts"]["claims"] == 5


@pytest.mark.parametrize(
    "path",
    ["claims/x", "claims/x/evidence", "domains/x", "domains/x/claims", "evidence/x", "evaluations/2", "x"],
)
def test_what_does_not_exist_is_404(client, evaluated, path):
    problem(client.get(f"{evaluated}/{path}"), 404)
    problem(client.get(f"{evaluated}-not/{path}"), 404)


def test_lists_follow_each_change_at_once(client, store, category, base):
    assert keys(client, f"{base}/claims?verdict=true") == ["sun"]
    claimeval.label_claim(store, category, "flat", "true")
    assert keys(client, f"{base}/claims?verdict=true") == ["flat", "sun"]
    assert client.get(base).json["labelled"] == 3
    assert keys(client, f"{base}/claims?verdict=none") == ["quiet", "tide"]
    claimeval.evaluate(store, category, model="vote")
    assert keys(client, f"{base}/claims?verdict=none") == []


def test_what_a_user_sets_in_cypher_is_served(client, store, category, base):
    assert keys(client, f"{base}/claims?label=true") == ["sun"]
    change = "SET c.label = true, c.date = date('2021-02-03'), c.odd = 0.0 / 0, c.speaker = 7"
    store.write(f"MATCH (c:Claim {{category: $name, id: 'tide'}}) {change}", name=category)
    claim = client.get(f"{base}/claims/tide").json
    assert [claim[name] for name in ("label", "date", "odd", "speaker")] == ["true", "2021-02-03", None, "7"]
    eventually(lambda: keys(client, f"{base}/claims?label=true") == ["sun", "tide"])


def test_reads_and_labels_do_not_wait_for_the_category(client, store, category, base):
    with category_lock(store, category):
        assert client.put(f"{base}/claims/tide/label", json={"label": "true"}).json["verdict"] == "true"
        for path in ("", "/claims", "/domains", "/domains/liar.example", "/claims/sun/evidence"):
            assert client.get(base + path).status_code == 200


def test_half_written_data_is_not_served_as_whole(client, store, category, base):
    claimeval.evaluate(store, category, model="paper")
    assert client.get(f"{base}/evidence/honest-sun").json["credibility"] > 0.9
    remember(store, category, writing=True)
    assert client.get(f"{base}/evidence/honest-sun").json["credibility"] is None
    assert keys(client, f"{base}/claims/sun/evidence", "credibility") == [None, None]
    remember(store, category, unfinished="import")
    assert "import" in problem(client.get(f"{base}/claims"), 409)
    assert client.get(base).json["unfinished"] == "import"


def test_a_page_never_mixes_two_runs(client, store, category):
    claims = [{"id": f"c{number:03}", "text": f"Claim {number}"} for number in range(300)]
    evidence = [{"claim_id": claim["id"], "url": "only.example", "stance": "supports"} for claim in claims]
    claimeval.import_rows(store, category, claims=claims, evidence=evidence)

    def flip():
        for trust in ("trust", "distrust") * 2:
            claimeval.set_source(store, category, "only.example", trust)
            claimeval.evaluate(store, category, model="paper")

    def verdicts():
        return frozenset(keys(client, f"/api/categories/{category}/claims?limit=500&sort=score", "verdict"))

    seen = {verdicts()}
    with ThreadPoolExecutor() as pool:
        flipping = pool.submit(flip)
        while not flipping.done():
            seen.add(verdicts())
        flipping.result()
    assert len(seen | {verdicts()}) > 1
    assert all(len(one_page) == 1 for one_page in seen)


def test_close_matches_are_shown_with_their_rulings_and_decide_nothing(client, store, category):
    ruled = {"label": "false", "ruling": "Pants on Fire", "review_url": "https://checks.example/1"}
    claims = [
        {"id": "old", "text": "The harbour bridge was closed in May", **ruled},
        {"id": "new", "text": "In May the harbour bridge was closed"},
        {"id": "other", "text": "Kelp tea cures colds"},
    ]
    claimeval.import_rows(store, category, claims)
    base = f"/categories/{category}"
    assert keys(client, f"/api{base}/claims/new/similar", "ruling") == ["Pants on Fire"]
    assert keys(client, f"/api{base}/similar?text=Does kelp tea cure a cold&limit=1") == ["other"]
    for screen in ("claim?id=new", "similar?q=harbour bridge closed"):
        assert "Pants on Fire" in client.get(f"{base}/{screen}").text
    assert client.get(f"/api{base}/claims/new").json["verdict"] is None


def test_a_label_set_in_cypher_makes_the_category_stale(client, store, category, base):
    claimeval.evaluate(store, category)
    assert client.get(base).json["stale"] is False
    store.write("MATCH (c:Claim {category: $name, id: 'flat'}) SET c.label = 'true'", name=category)
    assert client.get(base).json["stale"] is True
    assert "Scores are stale" in client.get(f"/categories/{category}/sources").text


def test_values_of_any_type_and_spelling_may_be_set_in_cypher(client, store, category, base):
    store.write(
        "MATCH (c:Claim {category: $category, id: 'tide'}) "
        "SET c.label = ' True ', c.speaker = ['Ada', 'Bo'], c.date = 2020, c.group = false "
        "WITH c MATCH (d:Domain {category: $category, name: 'liar.example'}) SET d.trust = 'Ignore'",
        category=category,
    )
    sun, tide = client.get(f"{base}/claims?label=true").json["items"]
    assert (sun["id"], tide["label"], tide["speaker"]) == ("sun", "true", '["Ada", "Bo"]')
    assert (tide["date"], tide["group"]) == ("2020", "false")
    (liar,) = client.get(f"{base}/domains?trust=ignore").json["items"]
    assert (liar["name"], liar["trust"]) == ("liar.example", "ignore")
    assert client.get(f"{base}/domains/honest.example").json["record"]["right"] == 3
    assert claimeval.label_claim(store, category, "tide", "false")["previous"] == "true"
    assert client.get(f"{base}/claims/tide").json["label"] == "false"


def test_a_users_own_category_node_may_share_the_name(client, store, category, base):
    store.write("CREATE (:Category {name: $category})", category=category)
    assert client.get(f"{base}/claims").json["total"] == 5
    assert client.get(f"{base}/claims/sun").json["label"] == "true"


def test_a_source_says_when_its_setting_is_that_of_its_host(client, store, category, base):
    claimeval.import_rows(store, category, evidence=[{"claim_id": "sun", "url": "x.com/who"}])
    claimeval.set_source(store, category, "x.com", "ignore")
    assert client.get(f"{base}/domains/x.com%2Fwho").json["inherited"] is True
    assert "comes from its host" in client.get(f"/categories/{category}/source?name=x.com/who").text
    assert "comes from its host" not in client.get(f"/categories/{category}/source?name=x.com").text
