"""Runs schemathesis against a service of its own: `python -m benchmarks.conformance`.

It looks for replies that are a 500 or break the OpenAPI document. The first round sends made-up paths too;
the second holds the paths to things that exist, so that bodies reach the library. No job is run, so nothing
is searched. Use a database that you can spare: it refuses one that holds categories.
"""

import shutil
import subprocess
import tempfile
from importlib.resources import files
from pathlib import Path

import click

import claimeval
from tests.service.running import serving

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
CATEGORY = "conformance"
EXISTING = f"""
[parameters]
"path.category" = "{CATEGORY}"
"path.id" = "same"
"path.name" = "island-health.example"
"path.number" = 1
"""


def prepare(store):
    demo = Path(str(files("claimeval"))) / "examples" / "demo"
    claimeval.import_files(store, CATEGORY, demo / "claims.csv", demo / "evidence.csv")
    passage = {"id": "same", "claim_id": "same", "url": "island-health.example", "stance": "supports"}
    claimeval.import_rows(store, CATEGORY, [{"id": "same", "text": "Its passage has its id"}], [passage])
    claimeval.evaluate(store, CATEGORY, stance="given")


@click.command(help=__doc__)
@click.option("--schemathesis", default="schemathesis", show_default=True, help="The program.")
@click.option("--examples", default=50, show_default=True, help="For each operation.")
@click.option("--seed", default=0)
@click.option("--second-only", is_flag=True, help="Skip the first round.")
def main(schemathesis, examples, seed, second_only):
    if not shutil.which(schemathesis):
        raise click.ClickException(f"There is no program {schemathesis}. Run `pip install schemathesis`.")
    with claimeval.connect() as store, tempfile.TemporaryDirectory() as folder:
        if claimeval.list_categories(store):
            raise click.ClickException("This database holds categories, which the run could change or drop.")
        with serving(CLAIMEVAL_JOB_SLOTS="0", CLAIMEVAL_QUEUED_JOBS="100000") as service:
            command = [schemathesis, "run", f"{service.url}/api/openapi.json", "--checks", CHECKS]
            command += ["--max-examples", str(examples), "--seed", str(seed), "--request-timeout", "60"]
            try:
                failed = 0 if second_only else subprocess.call(command, cwd=folder)
                prepare(store)
                Path(folder, "schemathesis.toml").write_text(EXISTING)
                failed |= subprocess.call([*command, "--exclude-method", "DELETE"], cwd=folder)
            finally:
                click.echo(service.command.log)
                store.write("MATCH (j:Job) DELETE j")
                for category in claimeval.list_categories(store):
                    claimeval.drop_category(store, category["name"])
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
