"""The API under load, on a synthetic category: `python -m benchmarks.service`.

Each client is a thread with one kept-alive connection, which sends its next request as soon as it has a
reply. Clients, service and database share the machine. Any reply but 200 stops the benchmark.
"""

import json
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import click
import numpy as np

import claimeval
from benchmarks.synthetic import generate
from claimeval.pipeline.browsing import CLAIM_SORTS, DOMAIN_SORTS, get_category
from tests.service.running import serving

CLIENTS = 8
LABEL_SECONDS = 1
ROW = "{:32}" + "{:>10}" * 5


class Requests:
    """Each method makes one request, with its claim, source, order and page drawn at random."""

    def __init__(self, category):
        self._base = f"/api/categories/{category['name']}"
        self._claims, self._domains = category["claims"], category["domains"]

    def claim(self):
        return f"{self._base}/claims/c{random.randrange(self._claims)}"

    def claims_page(self):
        return (
            f"{self._base}/claims?sort={random.choice(CLAIM_SORTS)}&offset={random.randrange(self._claims)}"
        )

    def filtered_page(self):
        verdict, offset = random.choice(["true", "false"]), random.randrange(self._claims // 5)
        return f"{self._base}/claims?verdict={verdict}&label=none&sort=margin&offset={offset}"

    def new_search(self):
        return f"{self._base}/claims?q={random.randrange(self._claims)}+claim"

    def domains_page(self):
        order, offset = random.choice(DOMAIN_SORTS), random.randrange(self._domains)
        return f"{self._base}/domains?sort={order}&offset={offset}"

    def evidence_page(self):
        return f"{self.claim()}/evidence"

    def sources_claims_page(self):
        return f"{self._base}/domains/site-{random.randrange(20)}.example/claims"

    def categories(self):
        return "/api/categories"

    def jobs(self):
        return "/api/jobs"

    def history(self):
        return f"{self._base}/history"

    def explanation(self):
        return f"{self.claim()}/explanation"

    def verdicts(self):
        """Ten claims, each with ten passages from sites that the category knows."""

        def passage():
            url, stance = (
                f"https://site-{random.randrange(200)}.example/new",
                random.choice(["supports", "refutes"]),
            )
            return {"url": url, "text": f"Passage {random.random()}", "stance": stance}

        claims = [{"text": f"New claim {n}", "evidence": [passage() for _ in range(10)]} for n in range(10)]
        return f"{self._base}/verdicts", json.dumps({"claims": claims}).encode()


def load(url, make, clients, going):
    """Requests a second, and the median, 95th percentile and longest time in milliseconds."""

    def client(_):
        times = []
        with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
            while going():
                request = make()
                path, body = (request, None) if isinstance(request, str) else request
                started = time.perf_counter()
                connection.request("POST" if body else "GET", path, body)
                response = connection.getresponse()
                reply = response.read()
                times.append(1000 * (time.perf_counter() - started))
                if response.status != 200:
                    raise RuntimeError(f"{path}: {reply[:300]}")
        return times

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        times = np.concatenate(list(pool.map(client, range(clients))))
    rate = len(times) / (time.perf_counter() - started)
    return [round(rate), *(f"{value:.0f}" for value in np.percentile(times, [50, 95, 100]))]


def for_seconds(seconds):
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() < deadline


def beside(work, url, make):
    """The load for as long as `work` takes."""
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        figures = load(url, make, CLIENTS, lambda: not working.done())
        working.result()
    return figures


def scenarios(service, category, seconds):
    """Yields each one's name, its clients and a function that measures it."""
    requests, base = Requests(category), f"/api/categories/{category['name']}"

    def steady(make, clients):
        load(service.url, make, clients, for_seconds(seconds / 2))
        return load(service.url, make, clients, for_seconds(seconds))

    def label_and_undo():
        claims = service.get(f"{base}/claims?label=none").json()["items"][: max(1, round(seconds / 2))]
        for claim in claims:
            for label in ("true", None):
                service.put(f"{base}/claims/{claim['id']}/label", json={"label": label}).raise_for_status()
                time.sleep(LABEL_SECONDS)

    def evaluate():
        job = service.post(f"{base}/evaluations", json={"stance": "given"}).json()
        if (ended := service.job(job))["status"] != "succeeded":
            raise RuntimeError(ended["error"])

    for name in [name for name in vars(Requests) if not name.startswith("_")]:
        for clients in (1, CLIENTS) if name in ("explanation", "verdicts") else (CLIENTS,):
            yield name, clients, lambda name=name, clients=clients: steady(getattr(requests, name), clients)
    yield (
        "filtered_page_while_labelling",
        CLIENTS,
        lambda: beside(label_and_undo, service.url, requests.filtered_page),
    )
    yield (
        "filtered_page_while_evaluating",
        CLIENTS,
        lambda: beside(evaluate, service.url, requests.filtered_page),
    )


@contextmanager
def synthetic_category(store, claims, folder):
    name = f"service-{time.time_ns()}"
    claimeval.import_files(store, name, *generate(folder, claims))
    try:
        claimeval.evaluate(store, name, stance="given")
        yield name
    finally:
        claimeval.drop_category(store, name)


@click.command(help=__doc__)
@click.option("--claims", default=10_000, show_default=True)
@click.option("--category", help="An evaluated synthetic category, in place of a new one.")
@click.option(
    "--seconds", default=6.0, show_default=True, help="For each row, after half as long to warm up."
)
@click.option("--only", multiple=True, help="The name of a row.")
def main(claims, category, seconds, only):
    with (
        claimeval.connect() as store,
        tempfile.TemporaryDirectory() as folder,
        nullcontext(category) if category else synthetic_category(store, claims, Path(folder)) as name,
        serving() as service,
    ):
        click.echo(ROW.format("request", "clients", "a second", "p50 ms", "p95 ms", "max ms"))
        for title, clients, measure in scenarios(service, get_category(store, name), seconds):
            if not only or title in only:
                click.echo(ROW.format(title, clients, *measure()))


if __name__ == "__main__":
    main()
