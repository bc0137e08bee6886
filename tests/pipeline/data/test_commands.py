"""The commands, as a user types them."""

import json


def test_from_a_file_to_nothing(cli, category, tmp_path):
    claims, evidence = tmp_path / "my claims.csv", tmp_path / "evidence.tsv"
    claims.write_text("id;text;label\nowls;=Owls nest;TRUE\n")
    evidence.write_text("claim_id\turl\tstance\nowls\tnews.example/owls\tsupports\n")
    importing = ("import", category, "--claims", claims, "--evidence", evidence)
    assert "nothing was changed" in cli(*importing, "--dry-run").stderr
    assert cli(*importing).stdout == "claims: 1 added\nevidence: 1 added\npages: 1 added\ndomains: 1 added\n"

    assert cli("label", category, "owls", "FALSE").stdout == "owls: false (was true)\n"
    assert cli("source", category, "news.example", "Ignore").stdout == "news.example: ignore (was none)\n"
    assert cli(*importing).stdout.splitlines()[-1].split() == ["Claim", "owls", "label", "false", "true"]
    assert json.loads(cli(*importing, "--json").stdout)["conflicts"][0]["stored"] == "false"
    assert [line.split()[4] for line in cli("history", category).stdout.splitlines()] == [
        "field",
        "trust",
        "label",
    ]

    assert cli("export", category, "claims").stdout.splitlines()[1].startswith("owls,'=Owls nest,false,")
    assert json.loads(cli("export", category, "domains", "--format", "jsonl").stdout)["trust"] == "ignore"
    listed = [line.split() for line in cli("list").stdout.splitlines()]
    assert [category, "1", "1", "1", "1", "1", "-", "stale"] in listed

    assert cli("drop", category, input="n\n").exit_code == 1
    assert cli("drop", category, "--claim", "", "--yes").exit_code == 1
    assert "evidence: 1 removed" in cli("drop", category, "--claim", "owls", input="y\n").stdout
    assert cli("drop", category, "--yes").exit_code == 0
    assert "There is no category" in cli("export", category, "claims").stderr


def test_a_bad_file_exits_with_its_name_rows_and_causes(cli, category, tmp_path):
    path = tmp_path / "claims.csv"
    path.write_text("text,label\nOwls,maybe\n")
    result = cli("import", category, "--claims", path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"{path} was refused, and nothing was imported.\n  row 2: label 'maybe'" in result.stderr


def test_an_import_shows_how_it_read_the_file_and_takes_corrections(cli, category, tmp_path):
    path = tmp_path / "desk.csv"
    path.write_text("Statement,Rating,Desk\nOwls nest,Mostly True,North\n")
    assert "--column claims.label=Rating" in cli("import", category, "--claims", path, "--dry-run").stderr
    result = cli(
        "import", category, "--claims", path, "--column", "label=Rating", "--scale", "Mostly True=half-true"
    )
    assert result.stderr.splitlines()[-3:] == [
        f"Read {path} as claims: text from 'Statement', label from 'Rating'.",
        "  Taken for no field: 'Desk'.",
        "  Read as half-true: 'Mostly True'.",
    ]


def test_a_saved_export_has_a_byte_order_mark_and_a_piped_one_has_none(cli, graph, tmp_path):
    cli("export", graph.category, "claims", "--output", tmp_path / "claims.csv")
    piped = cli("export", graph.category, "claims").stdout_bytes
    assert piped.startswith(b"id,")
    assert (tmp_path / "claims.csv").read_bytes() == b"\xef\xbb\xbf" + piped
