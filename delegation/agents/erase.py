from delegation.agents.models import CredentialSecret
from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK, AgentIdentity


def erase(erasure: Erasure) -> None:
    """Agents keep no copy of a note. When the whole project goes, so do their names and their way in."""
    if erasure.everything:
        AgentIdentity.objects.filter(engagement=erasure.engagement).update(name=ERASED_MARK)
        CredentialSecret.objects.filter(engagement=erasure.engagement).delete()
