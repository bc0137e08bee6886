"""What Neo4j's debug log says of a transaction log that it cannot replay.

A write that a full disk cuts short can leave a broken end. Neo4j commits nothing after such a failure, so
cutting that end off loses nothing that was acknowledged. Damage from any other cause may lie anywhere.
"""

from claimeval.errors import UnavailableError
from claimeval.localdb.home import Home

_START = b"======== Neo4j "
_DAMAGED = b"Error reading transaction logs"
_FULL = b"No space left on device"


class DamagedLogError(UnavailableError):
    def __init__(self, home: Home) -> None:
        super().__init__(
            f"Neo4j cannot read its transaction log; see {home.debug_log}. Restore a backup, or copy "
            f"{home.root} and run `CLAIMEVAL_REPAIR_LOG=1 claimeval db start`. That drops what follows the "
            "damage, which after a full disk is only the write that failed."
        )


def found_damage(home: Home) -> bool:
    """Whether the latest start did."""
    return _DAMAGED in _starts(home)[-1]


def ran_out_of_room(home: Home) -> bool:
    """Whether the last server that could read its transaction log met a full disk."""
    sound = [output for output in _starts(home) if _DAMAGED not in output]
    return bool(sound) and _FULL in sound[-1]


def _starts(home: Home) -> list[bytes]:
    return (home.debug_log.read_bytes() if home.debug_log.exists() else b"").split(_START)
