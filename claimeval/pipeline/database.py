"""Starts, stops, backs up and restores the local Neo4j server."""

import os
import sys
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError, StateError
from claimeval.localdb.backup import restore_backup, write_backup
from claimeval.localdb.home import Home, running_server
from claimeval.localdb.java import server_processes
from claimeval.localdb.server import Control, take_control
from claimeval.pipeline.browser_links import browser_address
from claimeval.pipeline.connect import connect, database_problem, store_at
from claimeval.settings import Settings
from claimeval.store.locking import category_lock
from claimeval.store.schema import FORMAT_VERSION
from claimeval.store.statements import statement
from claimeval.store.store import Store


@dataclass(frozen=True)
class DatabaseStatus:
    """The server that commands use: the one at `NEO4J_URI`, or else the local one."""

    running: bool
    problem: str | None = None
    uri: str | None = None
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    browser: str | None = None
    password_file: str | None = None
    pid: int | None = None


def start_database(settings: Settings | None = None) -> DatabaseStatus:
    """Start the local server, unless it runs or `NEO4J_URI` names another."""
    settings = settings or Settings.load()
    if settings.neo4j_uri:
        progress.note("NEO4J_URI is set, so no local server is started.")
    connect(settings).close()
    return database_status(settings)


def stop_database(settings: Settings | None = None) -> bool:
    """Stop the local server; false if it was not running. A server at `NEO4J_URI` is left alone."""
    settings = settings or Settings.load()
    # Taking control would create a home that is not there.
    has_home = Home.of(settings).root.exists()
    with take_control(settings) if has_home else nullcontext(Control(settings)) as control:
        if control.stop():
            return True
    for other in server_processes():
        progress.note(
            f"Process {other.pid} is the Neo4j of another home. "
            f"To stop that one, set CLAIMEVAL_HOME to {other.started_in.parent} for this command."
        )
    return False


def database_status(settings: Settings | None = None) -> DatabaseStatus:
    """Whether the server answers a query, and how to log in. Starts nothing."""
    settings = settings or Settings.load()
    home, problem = Home.of(settings), database_problem(settings)
    local = None if settings.neo4j_uri else running_server(home)
    login = local.login(settings) if local else settings
    if not login.neo4j_uri:
        return DatabaseStatus(running=False, problem=problem)
    return DatabaseStatus(
        running=problem is None,
        problem=problem,
        uri=login.neo4j_uri,
        username=login.neo4j_username,
        password=login.neo4j_password.get_secret_value(),
        browser=browser_address(settings),
        password_file=str(home.password) if local else None,
        pid=local.pid if local else None,
    )


def backup_database(file: str | Path, settings: Settings | None = None, *, overwrite: bool = False) -> None:
    """Write the whole local database, and the service's accounts, to a file. The server is down meanwhile."""
    settings, file = _local(settings, "dump"), Path(file).expanduser()
    if sys.platform == "win32":
        raise StateError(
            "Windows cannot stop Neo4j cleanly, which a backup needs. Run `claimeval db stop`, and copy the "
            f"folder {Home.of(settings).root} instead."
        )
    _check_target(file, overwrite)
    if not Home.of(settings).data.exists():
        raise StateError(f"There is no local database in {settings.home} to back up.")
    with take_control(settings) as control:
        was_running = running_server(control.home)
        # Starting also replays the log of a server that was killed, without which it cannot be dumped.
        with store_at(control.start().login(settings)) as store:
            version = store.read(statement("schema/read_format"))[0]["version"] or FORMAT_VERSION
            _wait_for_writers(store)
        control.stop()
        try:
            write_backup(control, file, version)
        finally:
            if was_running:
                control.start()


def restore_database(file: str | Path, settings: Settings | None = None) -> Path | None:
    """Replace the local database by a backup, and start it. Returns where the replaced data is kept."""
    with take_control(_local(settings, "load")) as control:
        return restore_backup(control, Path(file).expanduser(), FORMAT_VERSION)


def _local(settings: Settings | None, admin_command: str) -> Settings:
    settings = settings or Settings.load()
    if settings.neo4j_uri:
        raise InputError(
            "NEO4J_URI is set, and this command works on the local server's files. "
            f"Unset it, or run `neo4j-admin database {admin_command}` on that server's machine."
        )
    return settings


def _check_target(file: Path, overwrite: bool) -> None:
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is a folder or a device. Name a file.")
    if file.exists() and not overwrite:
        raise InputError(f"{file} exists. Name another file, or replace it with --overwrite.")
    if not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
        raise InputError(f"{file.parent} is not a folder that you may write to.")


def _wait_for_writers(store: Store) -> None:
    progress.note("Stopping Neo4j, once any import or evaluation under way has finished.")
    for category in store.read(statement("database/categories")):
        with category_lock(store, category["name"]):
            pass
