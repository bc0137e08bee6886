"""Authors, conflicts between people, and undo."""

import json
import random

import pytest

import claimeval
from claimeval.errors import ConflictError, InputError, NotFoundError, StateError
from claimeval.pipeline.editing import confirm_label
from claimeval.pipeline.history import undo
from claimeval.pipeline.importing import add_evidence
from claimeval.pipeline.sources import merge_sources
from claimeval.store.categories import read_fitted
from claimeval.store.history import authored_by
from tests.pipeline.data.graph import CLAIMS, EVIDENCE, changed

OTHER_CLAIMS = [CLAIMS[0] | {"label": "false", "text": "Owls nest in the old tower"}, CLAIMS[1]]
CHANGES = {
    "label": lambda at: claimeval.label_claim(*at, "owls", None),
    "confirm": lambda at: confirm_label(*at, "tide"),
    "trust": lambda at: claimeval.set_source(*at, "news.example", "distrust"),
    "edit claim": lambda at: claimeval.edit_claim(*at, "tide", text="No tide", speaker="Bo", label="true"),
    "edit passage": lambda at: claimeval.edit_evidence(
        *at, "dry", url="b.example", stance=None, strength=0.5
    ),
    "add passage": lambda at: add_evidence(*at, {"claim_id": "tide", "url": "c.example", "text": "Wet"}),
    "drop claim": lambda at: claimeval.drop_claim(*at, "owls"),
    "drop passages": lambda at: claimeval.drop_evidence(*at, "dry", "planned"),
    "merge": lambda at: merge_sources(*at, "Parish notes", "news.example"),
    "replace": lambda at: claimeval.import_rows(
        *at, OTHER_CLAIMS, changed(EVIDENCE, 2, stance="supports")[1:3], replace=True
    ),
    "ratings": lambda at: claimeval.import_rows(*at, ratings=[{"domain": "news.example", "rating": 0}]),
}


def state(graph):
    """Without the marks that tell later imports what the user has set."""
    nodes, edges = graph.contents()
    for node in (node for kind in nodes for node in kind.values()):
        node.pop("edited", None), node.pop("imported_label", None)
    return nodes, edges


def last_action(graph):
    return claimeval.history(*graph, limit=1)[0]["id"].partition(".")[0]


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_can_be_undone_and_so_can_that(graph, name):
    claimeval.import_rows(*graph, ratings=[{"domain": "news.example", "rating": 0.9}])
    before = state(graph)
    CHANGES[name](graph)
    after, action = state(graph), last_action(graph)
    assert after != before
    undo(*graph, action)
    assert state(graph) == before
    with pytest.raises(StateError, match="already been undone"):
        undo(*graph, action)
    undo(*graph, last_action(graph))
    assert state(graph) == after


@pytest.mark.parametrize("seed", range(3))
def test_undoing_everything_in_turn_gives_the_start(graph, seed):
    before, actions = state(graph), []
    for name in random.Random(seed).sample(sorted(CHANGES.keys() - {"ratings", "replace"}), 5):
        try:
            CHANGES[name](graph)
        except NotFoundError:  # an earlier change removed it
            continue
        actions.append(last_action(graph))
    for action in reversed(actions):
        undo(*graph, action)
    assert state(graph) == before


def test_an_entry_names_its_author_and_its_subject(graph):
    with authored_by("Ada"):
        (entry,) = claimeval.edit_evidence(*graph, "dry", stance="supports")
    assert (entry["author"], entry["subject"]) == ("Ada", "https://news.example/tide: It stays dry")
    assert claimeval.history(*graph) == [entry]


def test_a_stale_change_is_a_conflict_that_names_the_colleague(graph):
    with authored_by("Ada"):
        claimeval.label_claim(*graph, "fair", "true", expect={"label": None})
    before = graph.contents()
    for attempt in (
        lambda: claimeval.label_claim(*graph, "fair", "false", expect={"label": None}),
        lambda: claimeval.edit_claim(*graph, "fair", speaker="Bo", expect={"label": None}),
        lambda: claimeval.drop_claim(*graph, "fair", expect={"label": "false"}),
    ):
        with pytest.raises(ConflictError, match=r"is now 'true'. Ada changed it"):
            attempt()
    with pytest.raises(ConflictError):
        claimeval.edit_evidence(*graph, "dry", title="A", expect={"stance": "supports"})
    with pytest.raises(ConflictError):
        claimeval.set_source(*graph, "news.example", "trust", expect={"trust": "ignore"})
    assert graph.contents() == before


def test_undo_does_not_overwrite_a_later_change(graph):
    first, _ = claimeval.edit_claim(*graph, "fair", speaker="Bo", date="2024")
    claimeval.edit_claim(*graph, "fair", speaker="Cy")
    with pytest.raises(ConflictError, match="is now 'Cy'"):
        undo(*graph, first["id"].partition(".")[0])
    assert graph.nodes("Claim")["fair"]["date"] == "2024"


def test_undoing_a_setting_of_a_merged_source_names_the_source_that_holds_it(graph):
    claimeval.set_source(*graph, "Parish notes", "distrust")
    (entry,) = claimeval.history(*graph, domain="Parish notes")
    merge_sources(*graph, "Parish notes", "news.example")
    with pytest.raises(ConflictError, match=r"now counts as 'news\.example'"):
        undo(*graph, entry["id"])


def test_the_history_is_of_a_claim_or_of_a_source(graph):
    with pytest.raises(InputError, match="only one"):
        claimeval.history(*graph, claim_id="owls", domain="news.example")


def test_a_threshold_has_an_author_and_can_be_undone(graph):
    with claimeval.authored_by("Ada"):
        for threshold in (0.9, 0.9, 1):
            claimeval.set_threshold(*graph, threshold)
    last, first = claimeval.history(*graph)
    assert (last["author"], last["field"], last["old"], last["new"]) == ("Ada", "threshold", "0.9", "1")
    with pytest.raises(ConflictError, match="threshold is now 1"):
        undo(*graph, first["id"])
    undo(*graph, last["id"])
    assert (graph.state()["threshold"], read_fitted(*graph, "threshold")) == (0.9, b"0.9")
    undo(*graph, first["id"])
    assert (graph.state().get("threshold"), read_fitted(*graph, "threshold")) == (None, b"")


def test_a_confirmation_keeps_the_scores_current_and_goes_with_its_label(graph):
    before = graph.state()
    confirm_label(*graph, "owls")
    assert (graph.nodes("Claim")["owls"]["confirmed_label"], graph.state()) == ("true", before)
    claimeval.label_claim(*graph, "owls", "false")
    assert "confirmed_label" not in graph.nodes("Claim")["owls"]


def test_dropped_rows_stay_out_of_a_file_until_they_are_asked_for(graph, tmp_path):
    paths = [tmp_path / "claims", tmp_path / "evidence"]
    for path, rows in zip(paths, (CLAIMS, EVIDENCE), strict=True):
        path.write_text(json.dumps(rows))
    whole = state(graph)
    claimeval.drop_claim(*graph, "owls")
    claimeval.drop_evidence(*graph, "dry")
    dropped = state(graph)
    for files in (paths, [None, paths[1]]):
        report = claimeval.import_files(*graph, *files)
        assert [(row.id, row.field) for row in report.conflicts] == [("owls", "removed"), ("dry", "removed")]
    assert state(graph) == dropped
    assert claimeval.import_files(*graph, *paths, restore_dropped=True).returned == ["dry", "owls"]
    assert state(graph) == whole
    assert claimeval.import_files(*graph, *paths).conflicts == []


def test_a_new_claim_may_take_a_dropped_ones_id(graph):
    claimeval.drop_claim(*graph, "owls")
    report = claimeval.import_rows(*graph, [{"id": "owls", "text": "Bats fly"}], restore_dropped=False)
    assert (report.claims.added, report.conflicts) == (1, [])


def test_undo_as_a_command(graph, cli):
    cli("label", graph.category, "fair", "true", "--author", "Ada")
    (entry,) = json.loads(cli("history", graph.category, "--json").stdout)
    assert entry["author"] == "Ada"
    assert cli("undo", graph.category, entry["id"], env={"CLAIMEVAL_AUTHOR": "Bo"}).exit_code == 0
    assert "label" not in graph.nodes("Claim")["fair"]
    assert [(row["author"], row["undone"]) for row in claimeval.history(*graph)] == [
        ("Bo", False),
        ("Ada", True),
    ]


def test_clearing_a_strength_resets_it_and_can_be_undone(graph):
    claimeval.edit_evidence(*graph, "dry", strength=0.5)
    before = state(graph)
    (change,) = claimeval.edit_evidence(*graph, "dry", strength=None)
    assert (change["old"], change["new"]) == ("0.5", "1")
    undo(*graph, change["id"])
    assert state(graph) == before


def test_a_passage_that_lost_its_page_in_cypher_cannot_come_back(graph):
    query = "MATCH (w:Webpage)-->(:Evidence {category: $category, id: 'dry'}) DETACH DELETE w"
    graph.store.write(query, category=graph.category)
    with pytest.raises(StateError, match="cannot be undone"):
        undo(*graph, claimeval.drop_evidence(*graph, "dry").action)


def test_undoing_replaced_ratings_gives_its_entry(graph):
    for rating in (0.9, 0.1):
        report = claimeval.import_rows(*graph, ratings=[{"domain": "news.example", "rating": rating}])
    assert undo(*graph, report.action) == claimeval.history(*graph, limit=1)
