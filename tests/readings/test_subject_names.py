import pytest

from rooms.memory.readings.reader.subjects import identifiers_in, name_of


@pytest.mark.parametrize(
    ("text", "name"), [("Move it to S3.", "S3"), ("Pay INV-0042.", "INV-0042"), ("Accepted PEP703.", "PEP 703")]
)
def test_a_subject_is_spelled_as_people_spell_it(text, name):
    assert name_of(identifiers_in(text)[0], text) == name
