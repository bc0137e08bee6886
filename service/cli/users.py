"""`claimeval user`: the people who may use the service."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from claimeval.service.cli.group import main
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, print_table

if TYPE_CHECKING:
    from claimeval.service.accounts import Accounts

_ROLE = click.Choice(["reader", "editor"])


@main.group()
def user() -> None:
    """Add, list and revoke the people who may use the page and the API."""


@user.command()
@click.argument("name")
@click.option(
    "--role", type=_ROLE, default="reader", show_default=True, help="Only an editor changes things."
)
def add(name: str, role: str) -> None:
    """Add a person and print their token. From the first one on, everybody must sign in."""
    token = _accounts().add(name, role)
    click.echo(f"Added {name} with the role {role}. This token is shown only once:", err=True)
    click.echo(token)


@user.command("list")
@json_option
def list_people(as_json: bool) -> None:
    """List the people, with their roles."""
    people = _accounts().people()
    if as_json:
        print_json([asdict(person) for person in people])
    elif people:
        rows = [
            (one.name, one.role, "revoked" if one.revoked else "token" + ", password" * one.password)
            for one in people
        ]
        print_table(["name", "role", "access"], rows)
    else:
        click.echo("Nobody has an account. `claimeval user add NAME` makes one.")


@user.command("role")
@click.argument("name")
@click.argument("role", type=_ROLE)
def set_role(name: str, role: str) -> None:
    """Make a person a reader or an editor."""
    _accounts().set_role(name, role)
    click.echo(f"{name} now has the role {role}.")


@user.command("token")
@click.argument("name")
def renew_token(name: str) -> None:
    """Print a new token. The old one and the person's sign-ins end."""
    click.echo(_accounts().renew_token(name))


@user.command("password")
@click.argument("name")
def set_password(name: str) -> None:
    """Ask for a password with which the person can sign in to the page."""
    _accounts().set_password(name, click.prompt("Password", hide_input=True, confirmation_prompt=True))
    click.echo(f"The password of {name} is set, and their earlier sign-ins have ended.")


@user.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a person's token, password and sign-ins, at once. The history keeps their name."""
    _accounts().revoke(name)
    click.echo(f"{name} can no longer use the service.")


def _accounts() -> "Accounts":
    from claimeval.service.accounts import Accounts
    from claimeval.settings import Settings

    return Accounts(Settings.load().home)
