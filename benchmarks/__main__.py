"""Runs one benchmark on a scratch data folder.

A benchmark is a module here with a docstring, `add_arguments(parser)` and `run(args)`.
"""

import argparse
import ast
import os
import tempfile
from importlib import import_module
from pathlib import Path

import django
from django.core.management import call_command

OUTSIDE_SERVICES = ("DATABASE_URL", "REDIS_URL", "ANTHROPIC_API_KEY", "LOOMWORKS_STORAGE", "LOOMWORKS_STORAGE_OPTIONS")


def benchmarks() -> dict[str, str]:
    """Their names and summaries, read without importing them: that has to wait for Django."""
    modules = {file.stem: ast.parse(file.read_text()) for file in sorted(Path(__file__).parent.glob("*.py"))}
    return {
        name: (ast.get_docstring(tree) or "").partition("\n")[0]
        for name, tree in modules.items()
        if any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in tree.body)
    }


def main() -> None:
    known = benchmarks()
    shared = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    shared.add_argument("name", nargs="?", choices=list(known))
    shared.add_argument("--data", type=Path, help="a scratch folder to keep and reuse; by default, a temporary one")
    shared.add_argument("--database", help="the URL of a scratch PostgreSQL database; by default, SQLite")
    chosen, _ = shared.parse_known_args()
    if chosen.name is None:
        print("usage: python -m benchmarks NAME [--help]\n", *(f"  {n:12}{s}" for n, s in known.items()), sep="\n")
        return
    with tempfile.TemporaryDirectory(prefix="loomworks-benchmark-") as scratch:
        _set_up(data=chosen.data or Path(scratch), database=chosen.database)
        module = import_module(f"benchmarks.{chosen.name}")
        parser = argparse.ArgumentParser(prog="python -m benchmarks", description=module.__doc__, parents=[shared])
        module.add_arguments(parser)
        args = parser.parse_args()
        if not os.environ.get("BENCHMARK_CHILD"):
            call_command("migrate", verbosity=0)
        module.run(args)


def _set_up(*, data: Path, database: str | None) -> None:
    for name in OUTSIDE_SERVICES:
        os.environ.pop(name, None)
    os.environ.update({"DATABASE_URL": database} if database else {})
    os.environ.update(
        DJANGO_SETTINGS_MODULE="loomworks.settings",
        LOOMWORKS_DATA=str(data.resolve()),
        LOOMWORKS_RATE_LIMITS="off",
        OPENBLAS_NUM_THREADS="1",  # As in the server's processes.
    )
    django.setup()


if __name__ == "__main__":
    main()
