"""No text in a rule file crashes the engine or becomes Cypher that writes."""

import random
import re
from contextlib import suppress

import pytest

import claimeval
from claimeval.errors import ClaimEvalError, InputError
from claimeval.grounding.cypher import compile_program
from claimeval.grounding.infer import infer
from claimeval.rules import parse
from claimeval.store.queries import for_fetching
from tests.corpora import random_corpus

RULES = [
    "2: Credible(E) & SupportsClaim(E, C) -> Correct(C) ^2",
    '1: Suffix(D, "gov") & HasWebpage(D, W) & (D != "d1") -> Credible(W) | !Credible(D)',
    "Correct(+C) <= 1 . {C: InGroup(C, G) & !NegClaim(C)}",
    "2: Credible(+W) / |W| = Credible(D) ^2 {W: HasWebpage(D, W)}",
    "1: SupportsClaim(+E, C) * Credible(+E) - @Max[1, |E|] * 0.5 >= Correct(C) ^2",
    "inferred Own(Claim, Thing) in [-1, 2] 1: InGroup(C, G) -> Own(C, G) ^2 1: Own(C, +G) = Correct(C) ^2",
    "observed Tag(Claim, Word) from property group settle Credible "
    '1: Tag(C, "a") -> Correct(C) Credible(S) = 1 .',
]
DECLARATIONS = [
    'observed P(Claim) from cypher `MATCH (c:Claim)<-[r]-(e {text: "x"}) '
    'WHERE NOT c.a IN [1, "b"] RETURN c, 1`',
    "observed P(Claim) from cypher `MATCH (c:Claim) WHERE EXISTS { (c)--(:Author) } "
    "RETURN c, size(c.text)/99`",
    'observed P(Claim) from property "a b"',
    'observed R(Claim, Author) from relationship "SAID BY" observed P(Claim) from property p',
]
WRITES = [
    "SET c.hacked = 1",
    "DETACH DELETE c",
    "CREATE (:Hacked)",
    "CALL db.labels()",
    "` SET c.hacked = 1 //",
    '"` SET c.hacked = 1 //"',
    '"\\\\u0060 SET c.hacked = 1 //"',
    "'\" SET c.hacked = 1 //'",
    ";",
    "UNION",
    "/*",
]


def words(text):
    return re.findall(r'"[^"]*"|[\w.]*\w|->|[<>!]=|\^2|\S', text)


def mutants(seeds, extra, count):
    chance = random.Random(0)
    vocabulary = [*(word for seed in seeds for word in words(seed)), *extra]
    for _ in range(count):
        parts = words(chance.choice(seeds))
        for _ in range(chance.choice([1, 1, 2, 3])):
            place = chance.randrange(len(parts))
            like = [word for word in vocabulary if word[0].isalpha() == parts[place][0].isalpha()]
            parts[place : place + chance.choice([0, 1, 1, 1, 2])] = chance.choices(
                like, k=chance.choice([0, 1, 1])
            )
        yield " ".join(parts)


def test_mutated_rules_are_solved_or_refused_in_our_own_words():
    corpus, solved = random_corpus(0, group=["a", "a", "b", "b", None, None, "c", "a"]), 0
    for text in mutants(RULES, ["0", "1e9", "1e-9", '""', "\0", "é"], 3_000):
        with suppress(ClaimEvalError):
            program = parse(text)
            compile_program(program)
            score = infer(program, corpus).score
            assert ((score >= 0) & (score <= 1)).all(), text
            solved += 1
    assert solved > 50


def test_mutated_declarations_compile_only_to_reads(store):
    queries = set()
    for text in mutants(DECLARATIONS, WRITES * 3, 3_000):
        with suppress(InputError):
            compiled = compile_program(parse(f"{text}\n1: P(C) -> Correct(C) ^2"))
            queries.update(for_fetching(query, chunked=False) for query in compiled)
    assert len(queries) > 50
    for query in queries:
        bare = re.sub(r"`[^`]*`", "", query)
        assert not re.search(r"\b(SET|DELETE|CREATE|CALL|UNION)\b|;|//|/\*|\\", bare), query
        assert "\\u0060" not in query, query


@pytest.mark.parametrize("name", ["a` = 1 SET n.hacked = 1 //", "a\\\\u0060 = 1 SET n.hacked = 1 //"])
def test_a_property_name_stays_a_name(store, category, name):
    claimeval.import_rows(store, category, claims=[{"text": "A"}])
    rules = f'inferred Mine(Claim) from property "{name}"\n1: Mine(C) = 0.25 ^2\n1: !Correct(C) ^2'
    claimeval.evaluate(store, category, rules=parse(rules))
    stored = store.read("MATCH (c:Claim {category: $name}) RETURN properties(c) AS all", name=category)[0][
        "all"
    ]
    assert "hacked" not in stored
    assert stored[name.replace("\\", "")] == pytest.approx(0.25)
