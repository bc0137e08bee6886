import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval.reading.judges.nli.quantities import quantities, unstated
from claimeval.reading.language import tidy


@pytest.mark.parametrize(
    ("claim", "text", "stated"),
    [
        ("$27.2 billion", "$27.22bn", True),
        ("nearly half a million dollars", "$449,000", True),
        ("twenty-five dogs", "25 dogs", True),
        ("2 km", "2,000 metres", True),
        ("more than 200 people", "260 people", True),
        ("between 20 and 50 houses", "20 to 50 houses", True),
        ("1,000,000 cells", "10⁶ cells", True),
        ("106 cells", "10⁶ cells", False),
        ("900 metres", "900 feet", False),
        ("$40", "€40", False),
        ("€310", "€310 million", False),
        ("rose by 8%", "rose to 8%", False),
        ("5 percent", "5 percentage points", False),
        ("50 houses", "up to 50 houses", False),
        ("50 houses", "between 20 and 50 houses", False),
        ("40 degrees", "-40 degrees", False),
        ("more than 200 people", "160 people", False),
    ],
)
def test_whether_a_text_states_a_claims_quantity(claim, text, stated):
    assert (not unstated(tidy(claim), tidy(text), "en")) == stated


def test_other_languages_mark_thousands_and_decimals_the_other_way():
    assert [found.value for found in quantities("1.200 Häuser und 3,5 km", "de")] == [1200, 3.5]


@given(
    st.lists(
        st.sampled_from([*"0123456789.,^-$% ", "million", "about ", " to ", "km", "9" * 400]), max_size=12
    )
)
def test_a_text_states_its_own_quantities(pieces):
    text = "".join(pieces)
    assert unstated(text, text, "en") == []
