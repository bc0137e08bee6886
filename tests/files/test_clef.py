"""CLEF-2018 debates: import, results and their measures."""

import json
from collections import Counter

import pytest

import claimeval

DEBATE = (
    '1\tHOST\tShe said: "Good evening.\tN/A\t-\t-\n'
    '2\tHOST\tAnd welcome."\tN/A\t-\t-\n'
    "3\tMAYOR\tSo the mill is leaving.\t1\tThe mill is moving abroad.\tTRUE\n"
    "4\tMAYOR\tAll of it.\t1\tThe mill is moving abroad.\tTRUE\n"
    "5\tRIVAL\tTaxes doubled.\t2\tTaxes have doubled.\tHALF-TRUE\n"
    "6\tRIVAL\tNo school opened.\t3\tNo school has opened.\tFALSE\n"
)
UNLABELLED = "".join(line.rpartition("\t")[0] + "\n" for line in DEBATE.splitlines())


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def claims_of(store, category):
    return {claim["id"]: claim for claim in claimeval.export_rows(store, category, "claims")}


def test_claims_span_lines_and_numbers_restart_in_each_file(cli, store, category, write):
    for name, text in (("first.txt", DEBATE), ("second.txt", UNLABELLED)):
        assert cli("import", category, "--claims", write(name, text)).exit_code == 0
    claims = claims_of(store, category)
    assert list(claims) == [f"{debate}-{number}" for debate in ("first", "second") for number in (1, 2, 3)]
    assert [claim["label"] for claim in claims.values()] == ["true", "half-true", "false", None, None, None]
    expected = {
        "text": "The mill is moving abroad.",
        "speaker": "MAYOR",
        "line_numbers": "3 4",
        "said": "So the mill is leaving. All of it.",
    }
    assert expected.items() <= claims["first-1"].items()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DEBATE.replace("abroad.\tTRUE", "abroad.\tFALSE", 1), "rows 3, 4: give claim 1 different labels"),
        (DEBATE.replace("HALF-TRUE", "PERHAPS"), "row 5"),
        (DEBATE * 2, "row 7: starts a second debate"),
        (DEBATE.replace("Taxes doubled.", "Taxes\tdoubled."), "row 5"),
        (DEBATE.replace("Taxes doubled.", "Taxes\ndoubled."), "row 5: should have line, speaker"),
        (DEBATE.replace("Good evening", "Good\nevening"), "row 1: should have line, speaker"),
    ],
    ids=["two labels", "unknown label", "two debates", "stray tab", "broken claim", "broken first row"],
)
def test_a_faulty_debate_is_refused_by_row(cli, category, write, text, cause):
    result = cli("import", category, "--claims", write("debate.txt", text))
    assert result.exit_code == 1
    assert cause in result.stderr


def test_an_ordinary_file_with_numbers_is_no_debate(store, category, write):
    text = "number,text,label,votes,year\n1,The mill is closing.,true,3,2016\n"
    claimeval.import_files(store, category, claims=write("claims.csv", text))
    assert [claim["text"] for claim in claims_of(store, category).values()] == ["The mill is closing."]


@pytest.mark.parametrize("language", ["English", "Arabic"])
def test_the_labs_training_files(store, category, shared_data, language):
    for path in (shared_data / "clef2018").glob(f"*{language}*"):
        claimeval.import_files(store, category, claims=path)
    labels = Counter(claim["label"] for claim in claims_of(store, category).values())
    assert labels == {"true": 19, "half-true": 22, "false": 41}


def test_results_are_exported_and_scored(cli, store, category, write):
    claimeval.import_files(store, category, claims=write("first.txt", DEBATE))
    claimeval.import_files(store, category, claims=write("second.txt", UNLABELLED))
    stances = {"second-1": "supports", "second-2": "refutes"}
    evidence = [{"claim_id": key, "url": "news.example", "stance": stance} for key, stance in stances.items()]
    claimeval.import_rows(store, category, evidence=evidence)
    claimeval.set_source(store, category, "news.example", "trust")
    assert "no verdict yet" in cli("checkthat", "export", category, "second").stderr
    claimeval.evaluate(store, category, model="vote")

    assert "name one of: first, second" in cli("checkthat", "export", category).stderr
    assert "are not predictions" in cli("checkthat", "export", category, "first").stderr
    exported = cli("checkthat", "export", category, "second")
    assert exported.stdout == "1\tTRUE\n2\tFALSE\n3\tHALF-TRUE\n"
    assert "written as HALF-TRUE" in exported.stderr

    files = write("gold.txt", DEBATE), write("results.txt", exported.stdout)
    measures = json.loads(cli("checkthat", "score", *files, "--json").stdout)
    third = pytest.approx(1 / 3)
    assert (measures["accuracy"], measures["macro_f1"], measures["macro_recall"]) == (third, third, third)
    assert measures["mae"] == measures["macro_mae"] == pytest.approx(2 / 3)
    assert cli("checkthat", "score", *files, *files).stdout.split()[-7:-4] == ["6", "0", "0.667"]


@pytest.mark.parametrize(
    ("gold", "results", "cause"),
    [
        (DEBATE, "1\tTRUE\n3\tTRUE\n", "has no verdict for these claims"),
        (DEBATE, "1\tTRUE\n2\tTRUE\n3\tTRUE\n4\tTRUE\n", "lacks: 4"),
        (DEBATE, "1\tTRUE\n1\tFALSE\n", "row 2: claim 1 has another verdict"),
        (DEBATE, "1\tMAYBE\n", "row 1"),
        (UNLABELLED, "1\tTRUE\n", "has no label for these claims: 1, 2, 3"),
        ("1\tTRUE\n", DEBATE, "is not a debate"),
    ],
    ids=["missing", "extra", "twice", "unknown verdict", "no labels", "swapped"],
)
def test_results_that_do_not_fit_are_refused(write, gold, results, cause):
    with pytest.raises(claimeval.ClaimEvalError, match=cause):
        claimeval.score_clef([(write("gold.txt", gold), write("results.txt", results))])
