"""Small categories with a known story, to score in memory or to import."""

from dataclasses import dataclass, field, replace

import numpy as np

import claimeval
from claimeval.corpus import DOMAIN, LABEL_VALUES
from claimeval.models.catalog import load_model
from claimeval.rules import parse
from claimeval.store.excerpts import Excerpt

SIDES = {"supports": 1, "refutes": -1, "neutral": 0}
HELD = {"trust": 1.0, "distrust": 0.0}


def prose(seed, words=20):
    letters = np.random.default_rng(seed).choice(list("abcdefghijklmnopqrstuvwxyz"), (words, 6))
    return " ".join(map("".join, letters))


@dataclass
class World:
    claims: dict = field(default_factory=dict)
    passages: list = field(default_factory=list)
    sites: dict = field(default_factory=dict)

    def claim(self, key, label=None, **fields):
        self.claims[key] = {"id": key, "text": prose(len(self.claims), 5), "label": label, **fields}
        return self

    def say(self, site, stance, claim, text=None, **fields):
        """`side` in `fields`, with no stance, stands for a predicted one."""
        if claim not in self.claims:
            self.claim(claim)
        self.sites.setdefault(site, {})
        number = len(self.passages)
        passage = {"id": f"e{number}", "claim_id": claim, "url": f"https://{site}/{number}", "stance": stance}
        self.passages.append(passage | {"text": text or prose(10_000 + number), "domain": site, **fields})
        return self

    def excerpt(self, kind=Excerpt):
        rows = {key: row for row, key in enumerate(self.claims)}
        passages = [
            {"claim": rows[p["claim_id"]], "side": SIDES.get(p["stance"]), "strength": 1.0} | p
            for p in self.passages
        ]
        domains = [{"name": name, **fields} for name, fields in self.sites.items()]
        return kind("world", list(self.claims.values()), passages, domains)

    def corpus(self, kind=Excerpt):
        labels = [LABEL_VALUES.get(claim["label"], np.nan) for claim in self.claims.values()]
        trust = [HELD.get(site.get("trust"), np.nan) for site in self.sites.values()]
        return replace(self.excerpt(kind).corpus, label=np.array(labels), trust=np.array(trust))

    def score(self, rules="", solver=None):
        return Scored(
            self, load_model(rules=parse(f"include default\n{rules}"), solver=solver).fit(self.corpus())
        )

    def import_into(self, store, category):
        evidence = [{name: value for name, value in p.items() if name != "domain"} for p in self.passages]
        claimeval.import_rows(store, category, claims=list(self.claims.values()), evidence=evidence)


class Scored:
    def __init__(self, world, scores):
        self.scores = scores
        self.score, self.verdict, self.probability = (
            dict(zip(world.claims, column.tolist(), strict=True))
            for column in (scores.score, scores.verdict, scores.probability)
        )
        self.credibility = dict(zip(world.sites, scores.credibility[DOMAIN].tolist(), strict=True))
        self.of_site = {
            name: dict(zip(world.sites, column, strict=True))
            for name, column in scores.properties[DOMAIN].items()
        }


def with_records(labelled=24):
    """good.example is always right, bad.example always wrong, and fair.example right three times in four."""
    world = World()
    for number in range(labelled):
        key, true = f"known-{number}", number % 2 == 0
        right, wrong = ("supports", "refutes") if true else ("refutes", "supports")
        world.claim(key, "true" if true else "false")
        world.say("good.example", right, key).say("bad.example", wrong, key)
        world.say("fair.example", wrong if number % 8 < 2 else right, key)
    return world


def random_world(seed, claims=40, sites=12, labelled=0.5):
    random, world = np.random.default_rng(seed), World()
    accuracy = random.uniform(0.3, 0.95, sites)
    for number in range(claims):
        key, true = f"c{number}", random.random() < 0.5
        world.claim(key, ("true" if true else "false") if random.random() < labelled else None)
        for site in random.choice(sites, random.integers(6)):
            stance = "supports" if (random.random() < accuracy[site]) == true else "refutes"
            text = prose(20_000 + number) if random.random() < 0.3 else None
            world.say(f"site-{site}.example", stance, key, text, strength=round(random.uniform(0.3, 1), 2))
    return world


def talked_about(claims=150):
    """No stances are given, and every passage is predicted to support. Only its words tell the truth."""
    world = World()
    for number in range(claims):
        key, label = f"c{number}", ("true", "false", "half-true")[number % 3]
        remark = {"true": "officials confirm", "false": "a debunked hoax", "half-true": "partly misleading"}[
            label
        ]
        world.claim(key, label if number >= 9 else None)
        world.say(f"site-{number % 7}.example", None, key, f"{prose(500 + number, 4)} {remark}", side=1)
    return world


def with_echoes(claims=100):
    """Twenty new sites repeat one predicted stance, right three times in four, so the scale falls."""
    world = World()
    for number in range(claims):
        true, right = number % 2 == 0, number % 8 >= 2
        world.claim(f"c{number}", "true" if true else "false")
        for site in range(20):
            world.say(f"site-{number}-{site}.example", None, f"c{number}", side=1 if true == right else -1)
    return world
