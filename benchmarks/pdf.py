"""A long PDF against a short one, from upload to held notes: time and peak memory.

Each is read in a process of its own, so that its peak memory is its own.
"""

import argparse
import json
import os
import time
from pathlib import Path

import typst
from django.core.files.base import ContentFile

from benchmarks.corpus import synthetic_notes
from benchmarks.measure import peak_memory_mb, print_table, run_again
from benchmarks.projects import new_project
from loomworks.jobs.runner import run_job
from rooms.memory.uploads.actions import upload_file
from rooms.memory.uploads.selectors import get_upload

PARAGRAPHS_PER_PAGE = 8
SENTENCES_PER_PARAGRAPH = 3
MOST_GROWTH = 1.2  # Time may grow a fifth faster than pages: 12 times, for 10 times as many.
MOST_MEMORY_MB = 1_024
TEMPLATE = """
#set page(header: [Site handbook], numbering: "1")
#set par(justify: true)
#for (number, paragraphs) in json(bytes(sys.inputs.pages)).enumerate() {
  pagebreak(weak: true)
  heading[Part #(number + 1)]
  for paragraph in paragraphs { par(paragraph) }
}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages", type=int, nargs=2, default=[50, 500], metavar=("SHORT", "LONG"))
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    if args.read:
        print(json.dumps(_measure(args.read)))
        return
    short, long = (run_again("pdf", "--read", _typeset(pages)) for pages in args.pages)
    columns = ["Pages", "Notes", "Seconds", "CPU seconds", "Peak memory, MB"]
    print_table(columns, [[pages, *row.values()] for pages, row in zip(args.pages, (short, long), strict=True)])
    ratio, allowed = long["seconds"] / short["seconds"], MOST_GROWTH * args.pages[1] / args.pages[0]
    print(f"\nThe long one took {ratio:.1f} times as long, and {long['cpu'] / short['cpu']:.1f} times the CPU.")
    if ratio > allowed or long["memory"] > MOST_MEMORY_MB:
        raise SystemExit(f"The aim is at most {allowed:.0f} times as long, in under {MOST_MEMORY_MB:,} MB.")


def _typeset(pages: int) -> Path:
    sentences = synthetic_notes(pages * PARAGRAPHS_PER_PAGE * SENTENCES_PER_PARAGRAPH)
    text = [
        [" ".join(next(sentences).content for _ in range(SENTENCES_PER_PARAGRAPH)) for _ in range(PARAGRAPHS_PER_PAGE)]
        for _ in range(pages)
    ]
    file = Path(os.environ["LOOMWORKS_DATA"]) / f"{pages}-pages.pdf"
    file.write_bytes(typst.compile(TEMPLATE.encode(), sys_inputs={"pages": json.dumps(text)}, ignore_system_fonts=True))
    return file


def _measure(file: Path) -> dict[str, float]:
    engagement, actor = new_project()

    def read(name: str, data: bytes) -> int:
        upload = upload_file(engagement=engagement, actor=actor, file=ContentFile(data, name=name))
        assert upload.job_id
        run_job(upload.job_id)
        upload = get_upload(engagement=engagement, upload_id=upload.id)
        if upload.error:
            raise SystemExit(upload.error)
        return upload.held

    read("warm-up.txt", b"Loading the code would otherwise flatter the ratio.")
    start, start_cpu = time.perf_counter(), time.process_time()
    notes = read(file.name, file.read_bytes())
    seconds, cpu = time.perf_counter() - start, time.process_time() - start_cpu
    return {"notes": notes, "seconds": seconds, "cpu": cpu, "memory": peak_memory_mb()}
