"""Writes unusual.h5 and its sources into the current folder."""
import zlib

import h5py
import numpy as np

TEXT = h5py.string_dtype()
RECORD = np.dtype([("n", "i2"), ("word", TEXT), ("list", h5py.vlen_dtype("i4"))])

for name, words in dict(a=["one", ""], b=["Zürich", "four"]).items():
    with h5py.File(f"unusual_{name}.h5", "w", libver="latest") as f:
        f["words"] = np.array(words, TEXT)
        f["records"] = np.array([(len(w), w, np.arange(len(w), dtype="i4")) for w in words], RECORD)
        f["own"] = np.array([f.ref, f.ref], h5py.ref_dtype)


def join(f, name, dtype, sources):
    layout = h5py.VirtualLayout((2 * len(sources),), dtype)
    for i, (file, path) in enumerate(sources):
        layout[2 * i:2 * i + 2] = h5py.VirtualSource(file, path, (2,))
    f.create_virtual_dataset(name, layout)


with h5py.File("unusual.h5", "w", libver="latest") as f:
    f["here"] = np.array(["five", "six"], TEXT)
    join(f, "words", TEXT, [("unusual_a.h5", "words"), (".", "here"), ("unusual_b.h5", "words")])
    join(f, "records", RECORD, [("unusual_a.h5", "records"), ("unusual_b.h5", "records")])
    join(f, "references", h5py.ref_dtype, [("unusual_a.h5", "own")])

    images = f.create_dataset("images", (3,), h5py.vlen_dtype("u2"))
    for i, n in enumerate([400, 500, 600]):
        images[i] = np.arange(n)

    claims = f.create_dataset("claims", (1 << 27,), "u2", chunks=(1 << 27,), compression="gzip", shuffle=True)
    claims.id.write_direct_chunk((0,), zlib.compress(b"abc"))
    f.create_dataset("zeros", data=np.zeros(1 << 21, "u1"), chunks=(1 << 21,), compression="gzip", compression_opts=9)
