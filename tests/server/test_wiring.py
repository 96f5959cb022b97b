"""The dotted paths in settings are calls that import-linter cannot see."""

import grimp
from django.utils.module_loading import import_string

from loomworks import wiring

PACKAGES = ("companion", "delegation", "rooms", "loomworks")


def paths_in(value):
    if isinstance(value, str):
        return [value] if value.startswith(tuple(f"{package}." for package in PACKAGES)) else []
    return [path for each in (value.values() if isinstance(value, dict) else value) for path in paths_in(each)]


PATHS = paths_in([value for name, value in vars(wiring).items() if name.isupper()])


def test_every_path_names_a_function():
    assert {path for _, path in wiring.JOB_HANDLERS.values()} < set(PATHS)
    assert [path for path in PATHS if not callable(import_string(path))] == []


def test_no_path_leads_to_a_decision():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)

    def decisions_reached(module):
        reached = {module} | graph.find_upstream_modules(module)
        return sorted(each for each in reached if {"decisions", "confirmation"} & set(each.split(".")))

    assert decisions_reached("delegation.inbox.api.inbox")
    modules = {import_string(path).__module__ for path in PATHS}
    assert {module: found for module in modules if (found := decisions_reached(module))} == {}
