"""Puts ClaimEval's style and guide among Neo4j Browser's own files, so that Neo4j serves them."""

from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from zipfile import ZipFile

from claimeval.localdb.home import Home
from claimeval.localdb.jars import BROWSER_VERSION

CYPHER = files("claimeval.cypher")


def install_browser(home: Home, jars: Path) -> None:
    """Write the archive that Neo4j serves. From the class path, Browser fails under some folder names."""
    with (
        ZipFile(jars / f"neo4j-browser-{BROWSER_VERSION}.jar") as jar,
        ZipFile(home.web / "neo4j-browser.zip", "w") as archive,
    ):
        # Neo4j takes the first entry for the root, and needs each folder before its files.
        for name in sorted(jar.namelist()):
            if name.startswith("browser/"):
                archive.writestr(name, jar.read(name))
        archive.mkdir("browser/claimeval")
        archive.writestr("browser/claimeval/style.grass", _read("style.grass"))
        archive.writestr("browser/claimeval/guide.html", guide())


def examples() -> dict[str, str]:
    """The text of each example query, by name. The two that draw a picture come first."""
    texts = {
        file.name.removesuffix(".cypher"): file.read_text(encoding="utf-8")
        for file in (CYPHER / "examples").iterdir()
    }
    return {name: texts[name] for name in sorted(texts, key=lambda name: (not name.endswith("_graph"), name))}


def guide() -> str:
    slides = "".join(_slide(name, text) for name, text in examples().items())
    pick = escape(Template(_read("pick_parameters.cypher")).substitute(category="null").strip())
    return Template(_read("guide.html")).substitute(slides=slides, pick=pick)


def _slide(name: str, text: str) -> str:
    comment, query = text.strip().split("\n", 1)
    return Template(_read("slide.html")).substitute(
        title=name.replace("_", " ").capitalize(),
        question=escape(comment.removeprefix("// ")),
        query=escape(query),
    )


def _read(name: str) -> str:
    return (CYPHER / "browser" / name).read_text(encoding="utf-8")
