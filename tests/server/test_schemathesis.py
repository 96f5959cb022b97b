"""Generated requests, valid and invalid, to every operation of the OpenAPI schema.

They name real things, so that they get past the 404, and each is rolled back. For a deeper run:

    SCHEMATHESIS_EXAMPLES=40 bin/test tests/server/test_schemathesis.py
"""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from delegation.grants.models import Grant
from loomworks.accounts.tokens import issue_personal_token
from tests.delegation.making import live_in

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "2"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture
def ids(project, olga, carl):
    ids = live_in(project, olga)
    ids |= {"engagement_id": project.id, "id": ids["assertion_id"], "grant_id": Grant.objects.get().id}
    return {name: str(value) for name, value in ids.items()} | {"form": "md", "shape_type": "handbook"}


@pytest.fixture
def schema(ids):
    # As in Django's own test client: a request must not close the connection that holds the test's transaction.
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/schema", WSGIHandler())
    for signal in ends:
        signal.connect(close_old_connections)


def with_real_ids(value, ids):
    """Also names version 1, which everything here is at, in place of any other that is valid."""
    if isinstance(value, list):
        return [with_real_ids(each, ids) for each in value]
    if not isinstance(value, dict):
        return value
    real = {name: ids[name] for name, given in value.items() if name in ids and isinstance(given, str)}
    if type(value.get("version")) is int and 0 <= value["version"] < 2**31:
        real["version"] = 1
    return {name: real.get(name) or with_real_ids(given, ids) for name, given in value.items()}


def cases_for(operation, mode):
    cases = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    try:
        collect()
    except (SkipTest, Unsatisfiable):
        assert mode == GenerationMode.NEGATIVE, f"no valid request can be made to {operation.label}"
    return cases


def test_no_request_crashes_and_every_reply_fits_the_schema(schema, ids, olga):
    headers = {"Authorization": f"Bearer {issue_personal_token(person=olga, name='fuzz', can_decide=True)[1]}"}
    operations = [result.ok() for result in schema.get_all_operations()]
    faults, succeeded = {}, set()
    for operation in operations:
        for mode in GenerationMode:
            for case in cases_for(operation, mode):
                case.path_parameters = {
                    name: ids.get(name, given) for name, given in (case.path_parameters or {}).items()
                }
                if mode == GenerationMode.POSITIVE:
                    case.body, case.query = with_real_ids(case.body, ids), with_real_ids(case.query, ids)
                with transaction.atomic():
                    response = case.call(headers=headers, base_url="http://localhost")
                    transaction.set_rollback(True)
                if response.status_code < 300:
                    succeeded.add(operation.label)
                try:
                    case.validate_response(response, checks=CHECKS)
                except FailureGroup as failure:
                    faults.setdefault(operation.label, failure.message)
    assert not faults, "\n\n".join(f"{label}\n{message}" for label, message in faults.items())
    # Refusals all fit the schema, so a run that got nowhere would pass without this.
    assert len(succeeded) > len(operations) * 0.6
