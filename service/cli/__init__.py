"""The `claimeval` command. Its modules import the library inside their commands, to keep `--help` quick."""

from claimeval.service.cli import (
    assess,
    checkthat,
    compare,
    data,
    database,
    demo,
    editing,
    evaluate,
    gather,
    serve,
    similar,
    users,
    verify,
)
from claimeval.service.cli.group import main

__all__ = [
    "assess",
    "checkthat",
    "compare",
    "data",
    "database",
    "demo",
    "editing",
    "evaluate",
    "gather",
    "main",
    "serve",
    "similar",
    "users",
    "verify",
]
