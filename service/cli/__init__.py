"""The `claimeval` command. Its modules import the library inside their commands, to keep `--help` quick."""

from claimeval.service.cli import (  # noqa: F401  (importing them adds their commands)
    assess,
    data,
    database,
    editing,
    evaluate,
    gather,
    serve,
    similar,
    users,
    verify,
)
from claimeval.service.cli.group import main

__all__ = ["main"]
