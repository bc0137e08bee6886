"""Eight writers at once on one category, each with a connection of its own."""

from concurrent.futures import ThreadPoolExecutor

import claimeval

WRITERS, ROUNDS = 8, 1
SITES = [f"site-{number}.example" for number in range(3)]


def test_eight_writers_lose_and_double_nothing(store, category):
    def work(writer):
        with claimeval.connect() as own:
            for turn in range(ROUNDS):
                ids = ["shared", f"c{writer}-{turn}"]
                claims = [{"id": key, "text": f"Claim {key}"} for key in ids]
                evidence = [
                    {"claim_id": key, "url": f"https://{site}/page", "stance": "supports"}
                    for key in ids
                    for site in SITES
                ]
                claimeval.import_rows(own, category, claims, evidence, ratings=_ratings(writer))
                claimeval.label_claim(own, category, ids[1], "false")
                claimeval.set_source(own, category, SITES[0], "trust")
                claimeval.evaluate(own, category, model="vote")

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(work, range(WRITERS)))
    own_claims = WRITERS * ROUNDS
    exported = {
        what: list(claimeval.export_rows(store, category, what)) for what in ("claims", "evidence", "pages")
    }
    assert [row["verdict"] for row in exported["claims"]] == ["false"] * own_claims + ["true"]
    assert (len(exported["evidence"]), len(exported["pages"])) == ((own_claims + 1) * len(SITES), len(SITES))
    assert len(claimeval.history(store, category)) == own_claims + 1
    runs = store.read(
        "MATCH (r:Run {category: $category}) RETURN r.number AS n ORDER BY n", category=category
    )
    assert [run["n"] for run in runs] == list(range(1, own_claims + 1))


def _ratings(writer):
    """An import with ratings is written in batches, and one without in a single transaction."""
    return [{"domain": SITES[1], "rating": 0.5}] if writer % 2 else None
