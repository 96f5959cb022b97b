from loomworks.teams.creation import create_engagement
from rooms.memory.models import AssertionVersion
from rooms.memory.search.loading import load_versions
from tests.support import acting, save


def described(version):
    parts = (version, version.text, version.status, version.assertion, version.assertion.source)
    fields = [part and [getattr(part, field.attname) for field in part._meta.concrete_fields] for part in parts]
    return fields, version.author_person.name, version.author_agent


def test_hits_load_in_one_query_as_the_orm_loads_them(project, olga, django_assert_num_queries):
    save(create_engagement(name="Other", actor=acting(olga)), olga, *(f"Not ours, {n}." for n in range(20)))
    save(project, olga, "Gates open at ten.", source="plan.md")
    save(project, olga, "The bar shuts at two.")
    ours = AssertionVersion.objects.filter(engagement=project)
    expected = {version.status.committed_position: described(version) for version in ours}
    with django_assert_num_queries(1):
        assert {at: described(each) for at, each in load_versions(project.id, range(60)).items()} == expected
    assert list(load_versions(project.id, [max(expected)])) == [max(expected)]
