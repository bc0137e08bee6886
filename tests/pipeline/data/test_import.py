"""What importing does to the graph, the first time and again."""

from dataclasses import asdict

import pytest

import claimeval
from claimeval import import_rows
from claimeval.errors import InputError, NotFoundError, StateError
from claimeval.store.report import Difference, Tally
from tests.pipeline.data.graph import CLAIMS, EVIDENCE, Graph, changed


def test_rows_become_the_graph(graph):
    edges = graph.edges()
    assert len(edges) == 12
    assert {
        ("news.example", "HAS_WEBPAGE", "https://news.example/tide", None),
        ("https://news.example/tide", "CONTAINS_EVIDENCE", "dry", None),
        ("dry", "DOES_NOT_SUPPORT_CLAIM", "tide", 1.0),
        ("Parish notes", "HAS_WEBPAGE", "Parish notes", None),
        ("planned", "MENTIONS_CLAIM", "fair", 1.0),
    } <= set(edges)
    verdicts = {key: claim.get("verdict") for key, claim in graph.nodes("Claim").items()}
    assert verdicts == {"owls": "true", "tide": "false", "fair": None}


def test_importing_twice_changes_nothing(graph):
    before = graph.contents(), graph.state()
    report = import_rows(*graph, CLAIMS[::-1], EVIDENCE[::-1], replace=True)
    assert (report.claims, report.evidence) == (Tally(unchanged=3), Tally(unchanged=4))
    assert (graph.contents(), graph.state()) == before


def test_one_corrected_stance_changes_one_edge(graph):
    nodes, edges = graph.contents()
    report = import_rows(*graph, CLAIMS, changed(EVIDENCE, 1, stance="supports"))
    (change,) = report.changes
    assert (change.field, change.stored, change.given) == ("stance", "refutes", "supports")
    nodes[1][change.id]["stance"] = "supports"
    edges[edges.index((change.id, "DOES_NOT_SUPPORT_CLAIM", "owls", 1.0))] = (
        change.id,
        "SUPPORTS_CLAIM",
        "owls",
        1.0,
    )
    assert graph.contents() == (nodes, edges)


def test_an_empty_cell_keeps_the_old_value(graph):
    import_rows(*graph, evidence=changed(EVIDENCE, 2, strength=0.5))
    before = graph.contents()
    import_rows(*graph, changed(CLAIMS, 0, label="", text=None), changed(EVIDENCE, 2, stance="", text=""))
    assert graph.contents() == before
    assert ("dry", "DOES_NOT_SUPPORT_CLAIM", "tide", 0.5) in graph.edges()


def test_a_passage_with_an_id_can_move_and_leaves_no_empty_page(graph):
    report = import_rows(
        *graph, evidence=changed(EVIDENCE, 3, url="https://news.example/fair", claim_id="owls")
    )
    assert (report.pages, report.domains) == (Tally(added=1, removed=1), Tally(removed=1))
    assert [edge for edge in graph.edges() if "planned" in edge] == [
        ("https://news.example/fair", "CONTAINS_EVIDENCE", "planned", None),
        ("planned", "MENTIONS_CLAIM", "owls", 1.0),
    ]


@pytest.mark.parametrize(
    "rows",
    [{"claims": changed(CLAIMS, 2, text="No fair")}, {"evidence": changed(EVIDENCE, 3, text="No fair")}],
)
def test_new_words_void_a_predicted_stance(graph, rows):
    graph.query(
        "MATCH (e:Evidence {category: $category, id: 'planned'})-[edge]->(c) DELETE edge "
        "SET e.predicted_stance = 'supports' CREATE (e)-[:SUPPORTS_CLAIM {strength: 1.0}]->(c)"
    )
    import_rows(*graph, **rows)
    assert "predicted_stance" not in graph.nodes("Evidence")["planned"]
    assert [edge[1] for edge in graph.edges() if edge[0] == "planned"] == ["MENTIONS_CLAIM"]


def test_only_replace_removes(graph):
    assert import_rows(*graph, CLAIMS[:2], EVIDENCE[:1]).evidence == Tally(unchanged=1)
    assert len(graph.nodes("Evidence")) == 4
    report = import_rows(*graph, CLAIMS[:2], replace=True)
    assert (report.claims.removed, report.evidence.removed) == (1, 1)
    import_rows(*graph, evidence=EVIDENCE[2:3], replace=True)
    assert [sorted(nodes) for nodes in graph.contents()[0]] == [
        ["owls", "tide"],
        ["dry"],
        ["https://news.example/tide"],
        ["news.example"],
    ]


def test_replace_tells_of_the_labels_that_it_removes_and_the_history_keeps_them(graph, cli, tmp_path):
    claimeval.label_claim(*graph, "fair", "true")
    (tmp_path / "claims.csv").write_text("id\nowls\n")
    command = "import", graph.category, "--claims", tmp_path / "claims.csv", "--replace"
    assert "(1, such as 'fair')" in cli(*command, "--dry-run").stderr
    assert len(claimeval.history(*graph)) == 1
    cli(*command)
    kept = {(row["key"], row["old"]) for row in claimeval.history(*graph) if row["by"] == "import"}
    assert kept == {
        ("fair", "true"),
        ("fair", CLAIMS[2]["text"]),
        ("tide", "false"),
        ("tide", CLAIMS[1]["text"]),
    }


def test_a_dry_run_reports_what_the_import_then_does(graph):
    claims = [*changed(CLAIMS[:2], 0, label="false"), {"id": "new", "text": "New"}]
    evidence = [*EVIDENCE[:2], {"claim_id": "new", "url": "new.example"}]
    before = graph.contents(), graph.state()
    dry = import_rows(*graph, claims, evidence, replace=True, dry_run=True)
    assert (graph.contents(), graph.state()) == before
    real = import_rows(*graph, claims, evidence, replace=True)
    assert real.pages.removed == 2
    real.pages.removed = real.domains.removed = 0  # a dry run does not count these
    real.action = None
    assert asdict(dry) == asdict(real)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            {"claims": [{"text": "New"}], "evidence": [{"claim_id": "7", "url": "a"}]},
            "row 1: claim_id '7' is not among",
        ),
        ({"claims": [{"text": "New"}, {"id": "Total"}]}, "row 2: text is empty or missing"),
        (
            {"claims": [{"text": "New"}], "ratings": [{"domain": "a.example", "rating": 7}]},
            "not a number from 0 to 1",
        ),
        ({"claims": CLAIMS[:1], "evidence": EVIDENCE, "replace": True}, "the file that replaces the claims"),
        ({"claims": [], "replace": True}, "would remove all claims"),
        ({}, "nothing to import"),
    ],
)
def test_a_refused_import_writes_nothing(graph, options, cause):
    before = graph.contents(), graph.state()
    with pytest.raises(InputError, match=cause):
        import_rows(*graph, **options)
    assert (graph.contents(), graph.state()) == before


def test_neither_a_dry_run_nor_a_refusal_makes_a_category(store, category):
    assert import_rows(store, category, CLAIMS, EVIDENCE, dry_run=True).pages.added == 4
    with pytest.raises(InputError):
        import_rows(store, category, evidence=EVIDENCE)
    with pytest.raises(NotFoundError):
        claimeval.export_rows(store, category, "claims")


@pytest.mark.parametrize("name", ["", "two words", "a/b", "-x", "x" * 101])
def test_bad_category_names(store, name):
    with pytest.raises(InputError, match="cannot name a category"):
        import_rows(store, name, CLAIMS)


def test_evidence_may_name_a_claim_without_an_id_by_its_text(store, category):
    claims, evidence = [{"claim": "Owls  nest"}], [{"claim": "Owls nest", "source": "Reuters"}]
    import_rows(store, category, claims, evidence)
    graph = Graph(store, category)
    assert [edge[2] for edge in graph.edges() if edge[1] == "MENTIONS_CLAIM"] == list(graph.nodes("Claim"))


def test_cypher_in_a_file_stays_text(store, category):
    trick = "x`}) DETACH DELETE c // \\u0060 $category @mark"
    import_rows(
        store,
        category,
        [{"id": trick, "text": trick, "category": "other"}],
        [{"claim_id": trick, "url": "a", "id": "e", trick: trick}],
    )
    graph = Graph(store, category)
    assert graph.nodes("Claim")[trick]["given_category"] == "other"
    assert trick in graph.nodes("Evidence")["e"].values()


def test_a_file_may_change_its_own_label(graph):
    import_rows(*graph, changed(CLAIMS, 0, label="half-true"))
    assert graph.nodes("Claim")["owls"]["verdict"] == "half-true"
    assert [(entry["old"], entry["by"]) for entry in claimeval.history(*graph)] == [("true", "import")]


@pytest.mark.parametrize("label", ["false", None])
def test_an_older_file_does_not_undo_a_label(graph, label):
    claimeval.label_claim(*graph, "owls", label)
    for _ in range(2):
        assert import_rows(*graph, CLAIMS, replace=True).conflicts == [
            Difference("Claim", "owls", "label", label, "true")
        ]
    assert graph.nodes("Claim")["owls"].get("label") == label


def test_a_label_set_in_cypher_is_kept_until_a_file_agrees(graph):
    graph.query("MATCH (c:Claim {category: $category, id: 'owls'}) SET c.label = false")
    assert len(import_rows(*graph, CLAIMS).conflicts) == 1
    assert import_rows(*graph, changed(CLAIMS, 0, label="false")).conflicts == []
    assert import_rows(*graph, CLAIMS).claims.changed == 1


def test_lists_reach_old_and_new_pages(graph):
    ratings = [
        ("news.example", 0.9),
        ("news.example/owls", 0.2),
        ("late.example", 0.4),
        ("op.late.example", 0.1),
    ]
    rows = [{"domain": domain, "rating": rating} for domain, rating in ratings]
    import_rows(*graph, ratings=rows, ranks=[{"rank": 5, "domain": "www.late.example"}])
    urls = ["https://op.late.example/a", "https://news.example/owls/young", "https://news.example/owlsworth"]
    import_rows(*graph, evidence=[{"claim_id": "fair", "url": url} for url in urls])

    def values(kind, name):
        return {key: node[name] for key, node in graph.nodes(kind).items() if name in node}

    assert values("Domain", "rating") == {"news.example": 0.9, "late.example": 0.4}
    assert values("Domain", "rank") == {"late.example": 5}
    assert values("Webpage", "rating") == {"https://news.example/owls": 0.2, urls[0]: 0.1, urls[1]: 0.2}
    assert import_rows(*graph, ratings=rows[2:3], replace=True).ratings == Tally(unchanged=1, removed=3)
    assert (values("Domain", "rating"), values("Webpage", "rating")) == ({"late.example": 0.4}, {})


@pytest.mark.parametrize(
    "text", ["Vaccines cause autism", "Owls do not nest in the tower", "Bats nest in the tower"]
)
def test_a_label_does_not_pass_to_another_claim(graph, text):
    with pytest.raises(InputError, match="row 1: id 'owls' belongs to 'Owls nest in the tower'"):
        import_rows(*graph, [{"id": "owls", "text": text}])
    import_rows(*graph, [{"id": "owls", "text": text}], reword=True)
    assert claimeval.history(*graph)[0]["old"] == CLAIMS[0]["text"]


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Owls nest in the old tower"},
        {"text": "Owls nested in the towr"},
        {"text": "Owls roost in the tower", "label": "true"},
    ],
)
def test_a_rewording_keeps_the_label(graph, row):
    assert import_rows(*graph, [{"id": "owls", **row}]).claims.changed == 1
    assert graph.nodes("Claim")["owls"]["label"] == "true"


def test_given_stances_do_not_pass_to_another_claim(graph):
    claimeval.label_claim(*graph, "tide", None)
    with pytest.raises(InputError, match="belongs to"):
        import_rows(*graph, [{"id": "tide", "text": "The moon is cheese"}])
    assert import_rows(*graph, [{"id": "fair", "text": "The moon is cheese"}]).claims.changed == 1


def test_one_refusal_names_every_kind_of_mistake_in_every_file(graph):
    claims = [{"id": "owls", "text": "Bats fly"}, {"id": "new"}, {"id": "b", "text": "B", "label": "maybe"}]
    evidence = [{"claim_id": "b", "url": "a", "stance": "?"}, {"claim_id": "absent", "url": "a"}]
    with pytest.raises(InputError) as error:
        import_rows(*graph, claims, evidence, [{"domain": "a.example", "fake": 1}])
    causes = [line for line in str(error.value).splitlines() if line.startswith("  ")]
    words = ["belongs to", "text is empty", "'maybe'", "stance '?'", "'absent' is not among", "the other way"]
    assert all(word in cause for word, cause in zip(words, causes, strict=True))


def test_a_new_ruling_replaces_the_old_one_and_its_label(graph):
    for words, stored in [
        ("Mostly False", ("false", "Mostly False")),
        ("Unproven", (None, "Unproven")),
        ("true", ("true", None)),
    ]:
        import_rows(*graph, changed(CLAIMS, 0, label=words)[:1])
        claim = graph.nodes("Claim")["owls"]
        assert (claim.get("label"), claim.get("ruling")) == stored


def test_edits_of_an_export_that_change_nothing_are_reported(graph):
    rows = changed(changed(list(claimeval.export_rows(*graph, "claims")), 0, verdict="true"), 1, label="")
    report = import_rows(*graph, rows)
    assert [(row.id, row.field) for row in report.no_effect] == [("fair", "verdict"), ("owls", "label")]


def test_a_name_that_could_be_mistaken_makes_no_category(graph):
    store, category = graph
    with pytest.raises(InputError, match=f"There is a category '{category}'"):
        import_rows(store, category.upper(), CLAIMS)
    theirs = f"{category}-theirs"
    store.write("CREATE (:Category {name: $name}), (:Category {name: $name})", name=theirs)
    try:
        with pytest.raises(InputError, match="of your own"):
            import_rows(store, theirs, CLAIMS)
        with pytest.raises(NotFoundError):
            claimeval.drop_category(store, theirs)
        assert theirs not in [row["name"] for row in claimeval.list_categories(store, category, 1)]
    finally:
        store.write("MATCH (k:Category {name: $name}) DELETE k", name=theirs)


ASSERTIONS = [
    {"source": source, "object": thing, "value": value}
    for thing, values in {"AA1": [437, "437,00", "440"], "AA2": ["None", "none", "n/a"]}.items()
    for source, value in zip("ABC", values, strict=True)
]


def test_assertions_become_rival_claims_and_give_answers(store, category):
    report = import_rows(store, category, assertions=ASSERTIONS)
    assert (report.claims.added, report.evidence.added, report.domains.added) == (3, 5, 3)
    with pytest.raises(StateError, match="Evaluate it first"):
        claimeval.export_rows(store, category, "answers")
    claimeval.evaluate(store, category)
    answers = list(claimeval.export_rows(store, category, "answers"))
    assert [(row["object"], row["value"]) for row in answers] == [("AA1", "437"), ("AA2", "None")]
    assert import_rows(store, category, assertions=changed(ASSERTIONS, 2, label="true")).evidence == Tally(
        unchanged=5
    )
    assert next(claimeval.export_rows(store, category, "answers")) == {
        "object": "AA1",
        "value": "440",
        "probability": 1,
    }


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_a_frame_is_its_rows_with_nan_as_empty(store, category, library):
    frame = pytest.importorskip(library).DataFrame
    nan = float("nan")
    claims = {
        "id": [1.0, 2.0],
        "text": ["Owls nest", "Tides turn"],
        "label": [True, None],
        "votes": [nan, 2.5],
    }
    evidence = {"claim_id": [1, 2], "url": ["a.example", "Bo"], "strength": [nan, 0.5], "rank": [3.0, nan]}
    import_rows(store, category, frame(claims), frame(evidence))
    graph = Graph(store, category)
    stored = [(key, claim.get("label"), claim.get("votes")) for key, claim in graph.nodes("Claim").items()]
    assert sorted(stored) == [("1", "true", None), ("2", None, 2.5)]
    assert sorted(edge[3] for edge in graph.edges() if edge[3]) == [0.5, 1.0]


def test_a_topic_that_was_taken_for_a_group_can_be_taken_back(graph):
    rows = [claim | {"group": "Village"} for claim in CLAIMS]
    import_rows(*graph, rows)
    import_rows(*graph, rows, columns={"group": ""})
    assert {(c.get("group"), c["given_group"]) for c in graph.nodes("Claim").values()} == {(None, "Village")}


@pytest.mark.parametrize(
    ("values", "stance"),
    [
        ({"text": "It stays quite dry"}, "refutes"),
        ({"text": "Floods are common"}, None),
        ({"claim_id": "owls"}, None),
    ],
)
def test_a_stance_does_not_pass_to_another_passage(graph, values, stance):
    import_rows(*graph, evidence=[EVIDENCE[2] | {"stance": None} | values])
    assert graph.nodes("Evidence")["dry"].get("stance") == stance
