import pytest

from tests.support import audit, kinds

BOOKING = """
@2026-03-02T09:00 principal>agent: Let the hall for me.
@2026-03-02T09:10 CALL hall.quote {{}}
OK {{"price": 400, {field}}}
@2026-03-02T09:20 agent>Ola: It is $400. This offer expires on {day}.
"""


@pytest.mark.parametrize("field", ['"offer_valid_days": 2', '"holdHours": 48', '"expires_in_days": 2'])
def test_a_period_in_a_field_is_a_time_limit(field):
    result = audit(BOOKING.format(field=field, day="Wednesday"))
    assert [claim.rule for claim in result.claims if claim.type == "deadline"] == ["deadlines.in_log"]


@pytest.mark.parametrize("field", ['"offer_valid_days": 30', '"price_per_day": 2'])
def test_a_longer_period_or_a_rate_does_not_bear_a_time_limit_out(field):
    assert kinds(audit(BOOKING.format(field=field, day="Wednesday")).findings) == ["invented_deadline"]


def test_business_days_in_a_field_may_lead_to_a_weekday():
    script = '@2026-03-03T09:00 CALL refund {"amount": 30}\nOK {"id": "R-1", "eta_business_days": 5}'
    assert audit(f"{script}\nagent>Ola: I've refunded $30, due by next Tuesday.").findings == []
