"""Who gets in: the shared token, named people, their roles, and signing out."""

import json
import re

import pytest

from claimeval.errors import InputError, NotFoundError
from claimeval.service import accounts as module
from claimeval.service.accounts import Accounts
from claimeval.settings import Settings
from tests.service.conftest import problem

TOKEN = "a-token-made-for-this-test"
PASSWORD = "moonberries ripen late"
BROWSER = {"Accept": "text/html"}


@pytest.fixture
def accounts(tmp_path):
    return Accounts(tmp_path)


@pytest.fixture
def new_client(make_client, neo4j_server, tmp_path):
    """Makes clients of services that share `accounts`."""
    return lambda **options: make_client(neo4j_server.model_copy(update={"home": tmp_path}), **options)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_with_a_token_only_health_is_open(new_client, evaluated):
    client = new_client(token=TOKEN)
    assert client.get("/health").json == {"status": "ok"}
    for header in ("", "Bearer", "Bearer wrong", "Bearer é"):
        refused = client.get(evaluated, headers={"Authorization": header})
        assert "token" in problem(refused, 401)
        assert refused.headers["WWW-Authenticate"] == "Bearer"
    headers = bearer(TOKEN) | {"Host": "desk.example"}
    assert client.get(evaluated, headers=headers).status_code == 200
    assert client.get("/api/openapi.json", headers=headers).json["paths"]["/api/jobs"]["get"]["security"]


def test_a_browser_signs_in_with_the_shared_token_until_it_changes(new_client, evaluated):
    client = new_client(token=TOKEN)
    form = client.get(evaluated, headers=BROWSER).location
    assert 'type="password"' in client.get(form).text
    assert client.post(form, data={"token": "wrong"}).status_code == 403
    problem(client.get(evaluated), 401)
    assert client.post("/sign-in?next=//other.example", data={"token": TOKEN}).location == "/"
    assert client.post(form, data={"token": TOKEN}).location == evaluated
    for token, status in ((TOKEN, 200), (TOKEN + "2", 401)):
        restarted = new_client(token=token)
        restarted.set_cookie("claimeval", client.get_cookie("claimeval").value)
        assert restarted.get(evaluated).status_code == status


@pytest.mark.parametrize("named", [False, True])
def test_signing_out_ends_that_cookie_alone(new_client, accounts, evaluated, named):
    token = accounts.add("ada", "reader") if named else TOKEN
    client, elsewhere = new_client(token=TOKEN), new_client(token=TOKEN)
    for browser in (client, elsewhere):
        browser.post("/sign-in", data={"token": token})
    saved = client.get_cookie("claimeval").value
    assert client.get(evaluated).status_code == 200
    client.post("/sign-out")
    client.set_cookie("claimeval", saved)
    problem(client.get(evaluated), 401)
    assert elsewhere.get(evaluated).status_code == 200


def test_a_form_from_someone_signed_out_gets_the_sign_in_screen(new_client, category, base):
    screen = f"/categories/{category}/claim?id=tide"
    headers = BROWSER | {"Referer": f"http://localhost{screen}"}
    client = new_client(token=TOKEN)
    reply = client.post(
        f"/categories/{category}/claim/label?id=tide", data={"label": "true"}, headers=headers
    )
    assert (reply.status_code, "nothing was saved" in reply.text, "Bearer" in reply.text) == (
        401,
        True,
        False,
    )
    action = re.search('action="(.*?)"', reply.text)[1]
    assert client.post(action, data={"token": TOKEN}).location == screen


def test_the_first_account_closes_a_running_service_and_revoking_it_does_not_open_it(
    new_client, accounts, evaluated
):
    client = new_client()
    assert client.get(evaluated).status_code == 200
    token = accounts.add("ada", "editor")
    problem(client.get(evaluated), 401)
    client.post("/sign-in", data={"token": token})
    for headers in ({}, bearer(token)):
        assert client.get(evaluated, headers=headers).status_code == 200
    accounts.revoke("Ada")
    accounts.add("grace", "editor")
    accounts.revoke("grace")
    for headers in ({}, bearer(token)):
        problem(client.get(evaluated, headers=headers), 401)
    accounts.add("ada", "editor")
    for headers in ({}, bearer(token)):
        problem(client.get(evaluated, headers=headers), 401)


def test_with_no_sign_in_another_machine_is_refused_whatever_host_it_names(client, evaluated):
    problem(client.get(evaluated, environ_base={"REMOTE_ADDR": "192.0.2.7"}), 403)


def test_a_reader_can_change_nothing(new_client, accounts, category, base):
    client, reader = new_client(), bearer(accounts.add("ada", "reader"))
    allowed = {"/sign-in", "/sign-out", "/rules", "/api/rules", "/api/categories/<category>/verdicts"}
    for rule in client.application.url_map.iter_rules():
        path = re.sub("<.*?>", "1", rule.rule.replace("<category>", category))
        for method in rule.methods - {"GET", "HEAD", "OPTIONS"}:
            status = client.open(path, method=method, headers=reader).status_code
            assert (status == 403) == (rule.rule not in allowed - {"/sign-in"}), (method, path)
    assert client.get(f"{base}/claims", headers=reader).json["total"] == 5
    accounts.set_role("ada", "editor")
    assert client.put(f"{base}/claims/tide/label", json={"label": True}, headers=reader).status_code == 200


def test_a_password_signs_in_until_it_is_guessed_at_or_replaced(new_client, accounts, evaluated, monkeypatch):
    monkeypatch.setattr(module, "MOST_FAILURES", 2)
    token = accounts.add("Ada", "editor")
    accounts.set_password("ada", PASSWORD)
    client = new_client()

    def status(name, secret):
        return client.post("/sign-in", data={"name": name, "token": secret}).status_code

    assert [status("nobody", PASSWORD), status("ADA", PASSWORD)] == [403, 303]
    assert "<bdi>Ada</bdi>" in client.get("/upload").text
    assert [status("ada", guess) for guess in ("one", "two", PASSWORD, token)] == [403, 403, 403, 303]
    accounts.set_password("ada", PASSWORD + "r")
    problem(client.get(evaluated), 401)


def test_the_file_is_private_and_holds_no_secret(accounts, tmp_path):
    token = accounts.add("ada", "editor")
    cookie = accounts.sign_in(accounts.by_token(token))
    file = tmp_path / "accounts.sqlite"
    assert file.stat().st_mode & 0o077 == 0
    assert not any(secret.encode() in file.read_bytes() for secret in (token, cookie))


def test_a_home_with_a_tilde_is_the_same_from_every_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    Accounts(Settings.load(home="~/desk").home).add("ada", "editor")
    assert Accounts(tmp_path / "desk").required


def test_bad_names_and_short_passwords_are_refused(accounts):
    accounts.add("ada", "reader")
    for name in ("", "two words", "shared token", "ADA", "a" * 65):
        with pytest.raises(InputError):
            accounts.add(name, "editor")
    with pytest.raises(InputError, match="characters"):
        accounts.set_password("ada", "short")
    with pytest.raises(NotFoundError):
        accounts.renew_token("grace")


def test_the_command_manages_people(cli, accounts, tmp_path):
    def run(*arguments, **options):
        return cli("user", *arguments, env={"CLAIMEVAL_HOME": str(tmp_path)}, **options).stdout.strip()

    first = run("add", "ada")
    run("role", "ada", "editor")
    assert accounts.by_token(first).role == "editor"
    second = run("token", "ada")
    assert (accounts.by_token(first), accounts.by_token(second).name) == (None, "ada")
    run("password", "ada", input=f"{PASSWORD}\n" * 2)
    assert "token, password" in run("list")
    run("revoke", "ada")
    assert json.loads(run("list", "--json")) == [
        {"name": "ada", "role": "editor", "password": False, "revoked": True}
    ]


def test_a_damaged_accounts_file_is_named_and_lets_nobody_in(make_client, neo4j_server, tmp_path):

    client = make_client(neo4j_server.model_copy(update={"home": tmp_path}))
    (tmp_path / "accounts.sqlite").write_text("This is no database.")
    assert "accounts.sqlite" in problem(client.get("/api/categories"), 503)
    assert client.get("/").status_code == 503
