"""From bare claims to verdicts, as a user gets there."""

import csv
import io
import json
import random
from importlib.resources import files

import pytest

import claimeval
from claimeval.errors import InputError, NotFoundError
from tests.conftest import SMALL_NLI_MODEL
from tests.gathering.gathered import BRIDGE, LIBRARY, TRAM, agreeing, claims, publish
from tests.loopback import Reply, article

PRAISE = [
    "Dietitians recommend {} because it is rich in fibre and vitamins.",
    "Eating {} often is linked with a strong heart and a longer life.",
    "There are many nutrients in {}, which makes it a good choice.",
]
BLAME = [
    "Doctors warn against {}, as it is loaded with sugar, salt or fat.",
    "Eating {} often is linked with obesity and heart disease.",
    "There are few nutrients in {}, so it is best avoided.",
]


@pytest.fixture(autouse=True)
def small_model(monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_NLI_MODEL", SMALL_NLI_MODEL)


def test_the_healthy_food_file_is_gathered_and_judged(web, category, cli):
    path, draw = files("claimeval") / "examples" / "healthy-food.csv", random.Random(0)
    for food in csv.DictReader(io.StringIO(path.read_text())):
        healthy = "true" in (food["label"], food["expected"])
        for site in draw.sample(range(1, 7), 3):
            # The first site always says the opposite.
            said = draw.choice(PRAISE if healthy == (site != 1) else BLAME)
            web.publish(f"{food['text']} healthy food", site, article(said.format(food["text"])))
    cli("import", category, "--claims", path)
    assert "80 found" in cli("gather", category, "--query", "{claim} healthy food").stdout
    cli("evaluate", category)
    exported = csv.DictReader(io.StringIO(cli("export", category, "claims").stdout))
    judged = [(food["verdict"], food["expected"]) for food in exported if food["expected"]]
    assert len(judged) == 40 and all(verdict == expected for verdict, expected in judged)


def test_check_needs_no_labels(hub_models, web, store, category, cli):
    publish(web, BRIDGE, 1, 2, 3)
    for site, denial in enumerate(
        [
            "The harbour tram does not run through the night on Saturdays.",
            "There is no night service on the harbour tram, even on Saturdays.",
            "Despite rumours, the harbour tram never runs at night on Saturdays.",
        ],
        start=1,
    ):
        web.publish(TRAM, site, article(denial))
    assert "Verdict: true" in cli("check", BRIDGE, "--category", category).stdout
    assert claimeval.check(store, TRAM, category)["verdict"] == "false"
    again = json.loads(cli("check", f" {BRIDGE}\n", "--category", category, "--json").stdout)
    assert again["verdict"] == "true" and web.searches() == [BRIDGE, TRAM]


def test_ten_pages_on_another_subject_are_insufficient(web, store, category):
    for site in range(1, 11):
        web.publish(
            LIBRARY, site, article(agreeing(BRIDGE), f"The city has {site} parks."), snippet="A city."
        )
    checked = claimeval.check(store, LIBRARY, category)
    assert (checked["verdict"], checked["search_status"]) == ("insufficient", "nothing-found")


def test_check_fails_when_its_search_does(web, category, cli):
    web.trouble[BRIDGE] = Reply("Too many", 429)
    result = cli("check", BRIDGE, "--category", category)
    assert result.exit_code == 1 and "Search: throttled" in result.stdout


def test_check_does_not_answer_for_a_claim_that_was_reworded(web, store, category):
    first = claimeval.check(store, BRIDGE, category)
    claimeval.edit_claim(store, category, first["id"], text=TRAM)
    assert claimeval.check(store, BRIDGE, category)["text"] == BRIDGE
    assert len(claims(store, category)) == 2


@pytest.mark.parametrize(
    ("text", "options"),
    [(" ", {}), ("a" * 2001, {}), (BRIDGE, {"search": "bing"}), (BRIDGE, {"stance": "guess"})],
    ids=["empty", "long", "search", "stance"],
)
def test_a_refused_check_stores_and_sends_nothing(web, store, category, text, options):
    with pytest.raises(InputError):
        claimeval.check(store, text, category, **options)
    assert web.searches() == []
    with pytest.raises(NotFoundError):
        claimeval.gather(store, category)
