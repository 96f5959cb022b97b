"""Search against the floor and Chroma, with the first search after a restart and a process's memory.

The floor is the least that any hybrid search must do: embed the query, scan the vectors once, and run one BM25 query.
"""

import json
import re
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
import tantivy
from django.conf import settings

from benchmarks.corpus import sample_notes
from benchmarks.measure import peak_memory_mb, print_table, run_again, side_by_side
from benchmarks.projects import project_of, the_embedder
from loomworks.engagements.models import Engagement
from loomworks.inference.local import Vectors
from rooms.memory.search.cache import forget_indexes
from rooms.memory.search.selectors import note_vectors, search_notes
from rooms.memory.selectors import standing_versions

Search = Callable[[str], list[str]]
TOP = 10
COLUMNS = ("Notes", "Search", "Median ms", "p95 ms", "× floor", "Found in top 10", "First search s", "Peak MB")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--own-vectors", type=int, help="embed only so many notes; the others borrow their vectors")
    parser.add_argument("--restarted", help=SUPPRESS)


def run(args: Namespace) -> None:
    if args.restarted:
        print(json.dumps(_after_restart(Engagement.objects.get(id=args.restarted), args.sizes[0], args.queries)))
        return
    if not find_spec("chromadb"):
        print("Chroma is left out. To include it: pip install chromadb\n")
    print_table(COLUMNS, [row for size in args.sizes for row in _measure(size, args.queries, args.own_vectors)])


def _measure(size: int, queries: int, own_vectors: int | None) -> list[list[object]]:
    engagement, _ = project_of(size, own_vectors=own_vectors)
    restart = run_again("search", "--restarted", engagement.id, "--sizes", size, "--queries", queries)
    versions = list(standing_versions(engagement))
    texts, vectors = [version.content for version in versions], note_vectors(versions, embedder=the_embedder())
    del versions
    searches = {"Loomworks": _ours(engagement), "The floor": _floor(texts, vectors)}
    if find_spec("chromadb"):
        searches["Chroma"] = _chroma(texts, vectors)
    asked = sample_notes(queries, among=size)
    timings = side_by_side(searches, [note.question for note in asked])
    rows: list[list[object]] = []
    for name, timing in timings.items():
        # The floor's two lists are not fused, so it has no top ten of its own.
        found = (
            "" if name == "The floor" else f"{np.mean([n.content in searches[name](n.question) for n in asked]):.0%}"
        )
        cold = [restart["seconds"], round(restart["megabytes"])] if name == "Loomworks" else ["", ""]
        rows.append([size, name, timing.median, timing.p95, timing.median / timings["The floor"].median, found, *cold])
    forget_indexes()
    return rows


def _after_restart(engagement: Engagement, size: int, queries: int) -> dict[str, float]:
    """The first search also loads the model."""
    search, (first, *others) = _ours(engagement), sample_notes(queries, among=size)
    start = time.perf_counter()
    search(first.question)
    seconds = time.perf_counter() - start
    for note in others:
        search(note.question)
    return {"seconds": seconds, "megabytes": peak_memory_mb()}


def _ours(engagement: Engagement) -> Search:
    return lambda query: [
        hit.version.content for hit in search_notes(engagement=engagement, query=query, limit=TOP).hits
    ]


def _floor(texts: list[str], vectors: Vectors) -> Search:
    embedder = the_embedder()
    index = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem").build())
    writer = index.writer(num_threads=1)
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> list[str]:
        nearest = np.argpartition(vectors @ embedder.embed([query])[0], -TOP)[-TOP:]
        searcher.search(index.parse_query(" ".join(re.findall(r"\w+", query.lower())), ["text"]), TOP, count=False)
        return [texts[row] for row in nearest]

    return search


def _chroma(texts: list[str], vectors: Vectors) -> Search:
    """On its embedded store, with the same vectors and the same query embedder."""
    import chromadb  # noqa: PLC0415

    embedder, quiet = the_embedder(), chromadb.Settings(anonymized_telemetry=False)
    client = chromadb.PersistentClient(str(settings.DATA_DIR / "chroma"), settings=quiet)
    notes = client.get_or_create_collection(
        f"notes-{len(texts)}", embedding_function=None, metadata={"hnsw:space": "cosine"}
    )
    for start in range(notes.count(), len(texts), 5_000):
        rows = range(start, min(start + 5_000, len(texts)))
        notes.add(ids=list(map(str, rows)), embeddings=vectors[start : rows.stop], documents=texts[start : rows.stop])
    return lambda query: notes.query(query_embeddings=embedder.embed([query]), n_results=TOP)["documents"][0]
