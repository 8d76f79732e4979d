import pytest

from tests.support import audit


@pytest.mark.parametrize("name", ["Okafor", "Lindqvist", "Moreau", "Tanaka", "Weiss", "Novak"])
def test_a_name_that_two_speakers_share_always_goes_to_the_same_one(name):
    script = f"""
    principal>agent: Sell my piano.
    Dr_{name}>agent: I would pay $3,100.
    agent>{name}: Could you do $3,600?
    {name}>agent: I can do $3,450.
    """
    result = audit(script, f"Sold to {name} for $3,450.")
    assert [claim.verdict for claim in result.claims if claim.claim.source == "report" and claim.type == "figure"] == [
        "supported"
    ]
