"""Ratings, ranks and the files of predicates."""

import pytest

from claimeval.errors import InputError
from claimeval.files.atoms import read_atoms
from tests.files.reading import read_file, write_workbook


def test_ratings_come_from_the_one_column_of_fractions(read):
    content = 'Site;Founded;Quality\nWWW.A.example;1990;0,9\nhttps://b.example/Opinion/;2001;"0,25"\n'
    assert read(content, "ratings") == {"a.example": 0.9, "b.example/opinion": 0.25}


def test_empty_and_repeated_ratings_are_noted(read, notes):
    content = "domain,rating\na.example,0.25\nb.example,n/a\nwww.a.example,0.75\n"
    assert read(content, "ratings") == {"a.example": 0.5}
    assert "empty rating: row 3" in notes[0]
    assert "their mean" in notes[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("domain,x,y\na.example,0.1,0.2\n", "several columns of numbers from 0 to 1: x, y"),
        ("domain,score\na.example,85\n", "no column of numbers from 0 to 1"),
        ("domain\na.example\n", "no column of numbers from 0 to 1"),
        ("domain,score\na.example,0.5\nb.example,1\nc.example,85\n", "row 4: rating '85'"),
        ("domain,score\n,0.5\n", "row 2: domain is empty"),
    ],
)
def test_unclear_ratings_are_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, "ratings")


@pytest.mark.parametrize("top", ["", "rank,domain\n", "Top sites\n\n", "# Exported: 2024-01-31\n"])
def test_ranks_need_no_header(read, top):
    content = top + "1,a.example\n2,news.b.example\n3,b.example\n"
    assert read(content, "ranks") == {"a.example": 1, "b.example": 2}


def test_a_sheet_of_notes_is_no_list_of_ranks(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"Notes": [["Made by", "us"]], "Top": [[1, "a.example"]]})
    assert read_file(path, "ranks") == {"a.example": 1}


@pytest.fixture
def atoms(tmp_path):
    def atoms(content, labels=("Domain", "Owner"), fractions=True):
        (tmp_path / "atoms.csv").write_text(content)
        return read_atoms(tmp_path / "atoms.csv", "OwnedBy", labels, fractions)

    return atoms


@pytest.mark.parametrize("column", ["value", "Owned by", "share"])
def test_atoms_find_their_values(atoms, column):
    assert atoms(f"Owner;Domain;{column}\nBo;a.example;0,5\n") == [["a.example"], ["Bo"], [0.5]]


def test_atoms_without_values_are_true(atoms, notes):
    assert atoms("domain,owner,since\na.example,Bo,1990\n") == [["a.example"], ["Bo"], [1.0]]
    assert "columns not read: since" in notes[0]


@pytest.mark.parametrize("header", ["domain,domain", "domain,domain_2"])
def test_atoms_may_have_two_terms_of_a_kind(atoms, header):
    assert atoms(f"{header}\na.example,b.example\n", ["Domain", "Domain"]) == [
        ["a.example"],
        ["b.example"],
        [1.0],
    ]


def test_atoms_may_have_any_finite_value_if_declared(atoms):
    assert atoms("domain,owner,value\na.example,Bo,-12.5\n", fractions=False)[2] == [-12.5]


@pytest.mark.parametrize(
    ("content", "fractions", "cause"),
    [
        ("domain\na.example\n", True, "no header with the column owner"),
        ("domain,owner\na.example,\n", True, "row 2: owner is empty"),
        ("domain,owner,value\na.example,Bo,7\n", True, "row 2: value '7' is not a number from 0 to 1"),
        ("domain,owner,value\na.example,Bo,inf\n", False, "row 2: value 'inf' is not a number"),
        ("domain;owner;value\na.example;Bo;1,200\n", False, "no separators"),
        ("domain,owner,years\na.example,Bo,7\n", False, "no column 'value'"),
    ],
)
def test_unclear_atoms_are_refused(atoms, content, fractions, cause):
    with pytest.raises(InputError, match=cause):
        atoms(content, fractions=fractions)
