"""A search service's rate limit, as a `Pace` node, so that it holds across processes and machines."""

from typing import Any

from claimeval.store.statements import statement
from claimeval.store.store import Row, Store, Transaction


def take_turn(store: Store, service: str, requests: int, seconds: float) -> float:
    """Count a request and return 0, or else return the seconds to wait before asking again.

    At most `requests` start in any `seconds`. With `requests` 0, only a pause makes one wait.
    """
    (row,) = _in_turn(store, "take_turn", service=service, requests=requests, period=round(1000 * seconds))
    return max(0.0, row["wait"] / 1000)


def pause(store: Store, service: str, seconds: float) -> None:
    """Let nobody send the service a request for that long."""
    _in_turn(store, "pause", service=service, pause=round(1000 * seconds))


def _in_turn(store: Store, name: str, **parameters: Any) -> list[Row]:
    def work(transaction: Transaction) -> list[Row]:
        transaction.run(statement("jobs/take_turn"))
        return transaction.run(statement(f"pacing/{name}"), **parameters)

    return store.transact(work)
