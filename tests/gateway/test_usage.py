from loomworks.inference.gateway.models import CreditTier, Usage
from tests.support import api_as, signed_in


def test_a_person_sees_their_own_usage_and_that_it_is_spent(olga, otto, settings):
    settings.ANTHROPIC_API_KEY = "set"
    CreditTier.objects.create(name="Trial", monthly_tokens=1500, is_default=True)
    Usage.objects.create(
        person=olga, purpose="answer", model="m", outcome=Usage.OK, input_tokens=1400, output_tokens=100
    )
    Usage.objects.create(person=olga, purpose="answer", model="m", outcome="timeout")
    usage = api_as(olga).get("/api/v1/me/usage").json()
    assert (usage["tier"], usage["used_tokens"], usage["spent"]) == ("Trial", 1500, True)
    assert usage["by_purpose"] == [{"purpose": "answer", "model": "m", "calls": 2, "failed": 1, "tokens": 1500}]
    assert "Your allowance is spent" in signed_in(olga).get("/settings/usage").text
    assert api_as(otto).get("/api/v1/me/usage").json()["used_tokens"] == 0
