"""Write claimeval/localdb/jars.sha256: every jar of the local server, with its checksum.

Needs Maven. Run it after changing a version in claimeval/localdb/jars.py.
"""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

from claimeval.localdb.jars import BROWSER_VERSION, MANIFEST, NEO4J_VERSION

POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>claimeval</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{NEO4J_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
      <version>{BROWSER_VERSION}</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>
"""


def resolve(folder: Path) -> dict[str, str]:
    """The checksum of each runtime jar, by its path in a Maven repository."""
    repository, class_path = folder / "repository", folder / "class-path"
    (folder / "pom.xml").write_text(POM)
    options = [
        f"-Dmaven.repo.local={repository}",
        f"-Dmdep.outputFile={class_path}",
        "-DincludeScope=runtime",
    ]
    subprocess.run(
        ["mvn", "--batch-mode", "--quiet", "--strict-checksums", "dependency:build-classpath", *options],
        cwd=folder,
        check=True,
    )
    jars = map(Path, class_path.read_text().split(os.pathsep))
    return {
        jar.relative_to(repository).as_posix(): hashlib.sha256(jar.read_bytes()).hexdigest() for jar in jars
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sums = resolve(Path(scratch))
    MANIFEST.write_text("".join(f"{sums[path]}  {path}\n" for path in sorted(sums)))
    print(f"Pinned {len(sums)} jars in {MANIFEST}")
