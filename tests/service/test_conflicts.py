"""If-Match, authors and undo in the API."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import claimeval
from claimeval.service.accounts import Accounts
from tests.service.conftest import problem


@pytest.mark.parametrize(
    ("path", "theirs", "mine"),
    [
        ("/claims/tide", {"label": "true"}, {"text": "The Moon makes tides"}),
        ("/evidence/liar-sun", {"title": "Theirs"}, {"stance": "neutral"}),
        ("/domains/liar.example", {"trust": "ignore"}, {"trust": "trust"}),
        ("", {"threshold": 0.9}, {"threshold": 0.6}),
    ],
)
def test_a_stale_if_match_changes_nothing(client, base, path, theirs, mine):
    stale = {"If-Match": client.get(base + path).headers["ETag"]}
    current = client.patch(base + path, json=theirs, headers=stale)
    assert "changed since" in problem(client.patch(base + path, json=mine, headers=stale), 412)
    if "domains" not in path:
        problem(client.delete(base + path, headers=stale), 412)
    assert client.get(base + path).json == current.json
    for tag in (current.headers["ETag"], "*"):
        assert mine.items() <= client.patch(base + path, json=mine, headers={"If-Match": tag}).json.items()


def test_of_several_labels_with_one_tag_one_is_saved(client, store, category, base):
    path = f"{base}/claims/tide"
    headers = {"If-Match": client.get(path).headers["ETag"]}
    claimeval.evaluate(store, category, model="vote")

    def label(value):
        return client.application.test_client().put(f"{path}/label", json={"label": value}, headers=headers)

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(label, ("true", "false", "half-true")))
    assert sorted(reply.status_code for reply in replies) == [200, 412, 412]


def test_the_history_names_the_author_and_a_removal_is_undone(make_client, neo4j_server, tmp_path, base):
    client, accounts = make_client(neo4j_server.model_copy(update={"home": tmp_path})), Accounts(tmp_path)
    ada, grace = ({"Authorization": f"Bearer {accounts.add(name, 'editor')}"} for name in ("ada", "grace"))
    client.delete(f"{base}/claims/sun", headers=ada)
    removal = client.get(f"{base}/history", headers=grace).json["items"][0]
    assert (removal["author"], removal["field"], removal["undoable"]) == ("ada", "removed", True)
    undo = f"{base}/history/{removal['id']}/undo"
    assert {entry["author"] for entry in client.post(undo, headers=grace).json["items"]} == {"grace"}
    assert client.get(f"{base}/claims/sun", headers=ada).json["label"] == "true"
    assert client.get(f"{base}/claims/sun/evidence", headers=ada).json["total"] == 2
    problem(client.post(undo, headers=grace), 409)
