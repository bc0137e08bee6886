"""Single cells, and rows that repeat."""

from itertools import permutations

import pytest

from claimeval.errors import InputError
from claimeval.files.records import read_fields


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("label", " Half True", "half-true"),
        ("label", "ＴＲＵＥ.", "true"),
        ("label", False, "false"),
        ("label", "n/a", None),
        ("stance", "Disagree", "refutes"),
        ("strength", "0,75", 0.75),
        ("strength", "75%", 0.75),
        ("strength", "7.5E-01", 0.75),
        ("strength", "NaN", None),
        ("rank", "12.0", 12),
        ("rank", "1,250,000", 1_250_000),
        ("rank", "1\xa0200", 1_200),
        ("id", "007", "007"),
        ("id", 7.0, "7"),
        ("id", "\u200bc1 ", "c1"),
        ("date", "31 Jan 2024", "2024-01-31"),
        ("date", "January 31st, 2024", "2024-01-31"),
        ("date", "31.01.2024", "2024-01-31"),
        ("date", "2024/02/01", "2024-02-01"),
        ("date", "٢٠٢٤", "2024"),
        ("date", "03/2024", "2024-03"),
        ("date", "20240131", "2024-01-31"),
        ("date", "March 2024", "2024-03"),
        ("date", 2024.0, "2024"),
        ("date", "2024-01-31 00:00:00", "2024-01-31"),
        ("date", "2024-01-31T09:30:00Z", "2024-01-31T09:30:00+00:00"),
    ],
)
def test_spellings(column, cell, value):
    assert read_fields({column: cell}) == {column: value}


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("label", "mostly true", "not one of true, false, half-true"),
        ("label", "0", "not one of"),
        ("label", "true?", "not one of"),
        ("stance", "not supported", "not one of"),
        ("strength", "75", "not a number from 0 to 1"),
        ("strength", "-0.5", "not a number from 0 to 1"),
        ("strength", "inf", "not a number from 0 to 1"),
        ("rank", "1.200", "decimal mark or a thousands mark"),
        ("rank", "2.5", "not a whole number"),
        ("date", "01/02/2024", "day or the month first"),
        ("date", "01-Feb", "not a date"),
        ("date", "45322", "is a number"),
        ("date", "2024-02-30", "not a date"),
        ("date", "2024-13-01", "not a date"),
        ("date", "2024/13/01", "not a date"),
        ("date", "4.3 2024", "not a date"),
        ("date", "last week", "not a date"),
    ],
)
def test_nothing_is_guessed(column, cell, cause):
    with pytest.raises(InputError, match=cause):
        read_fields({column: cell})


def test_the_order_of_day_and_month_can_be_given(read):
    content = "text,date\nA,01/02/2024\n"
    assert read(content, dates="day-first")[0]["date"] == "2024-02-01"
    assert read(content, dates="month-first")[0]["date"] == "2024-01-02"
    with pytest.raises(InputError, match=r"row 3: .* is not month-first"):
        read(content + "B,13/02/2024\n", dates="month-first")


def test_a_column_with_both_orders_decides_nothing(read):
    with pytest.raises(InputError, match=r"row 2: .* day or the month first"):
        read("text,date\nA,01/02/2024\nB,13/02/2024\nC,02/13/2024\n")


def test_a_derived_id_ignores_spacing_and_the_form_of_accents(read):
    assert len(read("text\nThe café opens\nThe\xa0cafe\u0301  opens\n")) == 1
    assert len(read("text\nThe café opens\nThe cafe opens\n")) == 2


@pytest.mark.parametrize(
    ("stances", "merged"),
    [(["supports", "refutes", "supports"], "neutral"), (["neutral", "refutes", ""], "refutes")],
)
def test_repeated_rows_merge_in_any_order(read, notes, stances, merged):
    rows = [f"1,a.example,Owls,{stance},{rank}\n" for rank, stance in enumerate(stances, 9)]
    for order in permutations(rows):
        (record,) = read("claim_id,url,text,stance,rank\n" + "".join(order), "evidence")
        assert (record["stance"], record["rank"]) == (merged, 9)
    assert any("rows give one passage" in note for note in notes)


@pytest.mark.parametrize(
    ("rows", "claims", "note"),
    [
        ("A;Price;0,125\nB;Price;0.125\nC;Price;125", 2, "read as one: '0.125 as 0,125'"),
        ("A;Price;1,250,000\nB;Price;1 250 000\nC;Price;1250", 2, "read as one: '1 250 000 as 1,250,000'"),
        ("A;Price;1,250\nB;Price;1250\nC;Price;12.50", 3, "may be the same: '1,250 and 1250'."),
        ("A;Price;1\nB;PRICE;2\nC;Mass;1", 3, "may be the same: 'PRICE and Price'."),
    ],
)
def test_assertions_are_joined_only_where_that_is_sure(read, notes, rows, claims, note):
    assert len(read(f"source;object;value\n{rows}\n", "assertions")) == claims
    (only,) = notes
    assert note in only
