"""The server's jars: downloaded once into the cache, and checked against committed sums."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from filelock import FileLock

from claimeval import progress
from claimeval.errors import UnavailableError

NEO4J_VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"
MANIFEST = Path(__file__).with_name("jars.sha256")
DOWNLOAD_THREADS = 6
DOWNLOAD_RETRIES = 2


def ensure_jars(cache: Path, mirror: str | None = None, manifest: Path = MANIFEST) -> Path:
    """The folder with every jar of the manifest. One that is missing or damaged is downloaded."""
    folder = cache.absolute() / f"neo4j-{NEO4J_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    sums = {path: digest for digest, path in map(str.split, manifest.read_text().splitlines())}
    with FileLock(folder / "download.lock"):
        wanted = {
            path: digest
            for path, digest in sums.items()
            if _checksum(folder / PurePosixPath(path).name) != digest
        }
        if wanted:
            _download(wanted, folder, mirror)
    return folder


def _checksum(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.exists() else None


def _download(sums: dict[str, str], folder: Path, mirror: str | None) -> None:
    import pooch
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = (mirror or MAVEN_CENTRAL_URL).rstrip("/")
    names = {PurePosixPath(path).name: path for path in sums}
    pooch.get_logger().setLevel("WARNING")
    jars = pooch.create(
        folder,
        base_url="",
        registry={name: sums[path] for name, path in names.items()},
        urls={name: f"{repository}/{path}" for name, path in names.items()},
        retry_if_failed=DOWNLOAD_RETRIES,
    )
    progress.note(f"Downloading Neo4j {NEO4J_VERSION} ({len(names)} files) to {folder}. This happens once.")
    try:
        with ThreadPoolExecutor(DOWNLOAD_THREADS) as pool:
            for done, _ in enumerate(pool.map(jars.fetch, names), start=1):
                progress.advance("Downloading Neo4j", done, len(names))
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"Could not download Neo4j: {error} Try again; finished files are kept. "
            "CLAIMEVAL_MAVEN_MIRROR selects another Maven repository, and NEO4J_URI a server of your own."
        ) from error
