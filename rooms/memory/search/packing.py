"""An index without its vectors, as bytes, so that a new process need not read every note again."""

import io
import json

import numpy as np

from rooms.memory.search.index import Index

# Raise it when the index, or the way that text becomes terms, changes. Older packs are then ignored and replaced.
FORMAT = 2


def pack(index: Index) -> bytes:
    names = json.dumps({"terms": index.vocabulary.terms, "codes": list(index.codes.items())}, ensure_ascii=False)
    keys, counts = index.postings.merged()
    arrays = {"names": np.frombuffer(names.encode(), np.uint8), "keys": np.array(index.keys), "dates": index.dates}
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, postings=keys, counts=counts, **arrays, **index.columns)
    return packed.getvalue()


def unpack(packed: bytes, *, dimensions: int) -> Index:
    index, arrays = Index(dimensions=dimensions), np.load(io.BytesIO(packed), allow_pickle=False)
    names = json.loads(arrays["names"].tobytes())
    for term in names["terms"]:
        index.vocabulary.number(term)
    index.codes = dict(names["codes"])
    index.keys = arrays["keys"].tolist()
    index.slots = {key: slot for slot, key in enumerate(index.keys)}
    index.columns = {name: arrays[name] for name in index.columns}
    index.dates = arrays["dates"]
    index.postings.segments = [(arrays["postings"], arrays["counts"])]
    return index
