"""One search of all of a person's projects, at 20 and at 200 projects."""

from argparse import ArgumentParser, Namespace

from benchmarks.corpus import sample_notes
from benchmarks.measure import print_table, side_by_side
from benchmarks.projects import USERNAME, project_of
from loomworks.accounts.models import Person
from rooms.memory.search.selectors import search_everywhere


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--projects", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--notes", type=int, default=10, help="in each project")


def run(args: Namespace) -> None:
    rows = []
    questions = [note.question for note in sample_notes(10, among=args.notes)]
    for projects in sorted(args.projects):
        for number in range(projects):
            project_of(args.notes, purpose=f"Project {number}")
        person = Person.objects.get(username=USERNAME)
        median = _median(person, questions)
        rows.append((projects, projects * args.notes, median, median / projects))
    print_table(("Projects", "Notes", "Median ms", "ms a project"), rows)


def _median(person: Person, questions: list[str]) -> float:
    return side_by_side({"all": lambda query: search_everywhere(person=person, query=query)}, questions)["all"].median
