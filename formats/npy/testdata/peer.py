"""numpy's side of the interop tests: `make DIR` writes files, `show FILE...` reads some.

Both print the files' contents as JSON, spelled as package formattest spells them.
"""

import json
import sys
import zipfile
from pathlib import Path

import numpy as np

rng = np.random.default_rng(1)


def spell(x):
    kind = x.dtype.kind
    if kind in "Mm" and np.isnat(x):
        return "null"
    if kind == "M":
        if np.datetime_data(x.dtype)[0] in "YMWD":
            return str(x.astype("M8[D]"))
        text = str(x.astype(np.promote_types(x.dtype, "M8[ms]")))
        return text.rstrip("0").rstrip(".")
    if kind == "m":
        return "%dns" % x.astype("m8[ns]").astype("i8")
    if kind in "SU":
        return "'%s'" % (x.decode() if kind == "S" else x)
    if kind == "c":
        return "%.17g,%.17g" % (x.real, x.imag)
    return "%.17g" % x if kind == "f" else str(x).lower()


def leaves(name, a):
    if a.dtype.names is None:
        yield name, {"Shape": a.shape, "Values": [spell(x) for x in a.flat]}
    for field in a.dtype.names or ():
        yield from leaves(f"{name}/{field}", a[field])


def show(path):
    loaded = np.load(path, max_header_size=1 << 22)
    arrays = {"data": loaded} if isinstance(loaded, np.ndarray) else loaded
    return {name: leaf for key in arrays for name, leaf in leaves(key, arrays[key])}


def fill(a):
    kind = a.dtype.kind
    if a.dtype.names:
        for field in a.dtype.names:
            fill(a[field])
    elif kind in "SU":
        a[...] = rng.choice(["", "a", "b c ", "wxyz"] + ["東京", "𝛼"] * (kind == "U"), a.shape)
    elif kind in "Mm":
        a[...] = rng.choice([-(2**63), -200, -1, 0, 7, 300], a.shape).astype(a.dtype)
    elif kind == "b":
        a[...] = rng.random(a.shape) < 0.5
    else:
        a[...] = np.frombuffer(rng.bytes(a.nbytes), a.dtype).reshape(a.shape)
    return a


def dtypes():
    times = [f"M8[{u}]" for u in "Y M W D h m s ms us ns 15m".split()] + [f"m8[{u}]" for u in "W D h s ms ns".split()]
    for code in "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16 S4 U5".split() + times:
        yield from (np.dtype(order + code) for order in "<>")
    inner = np.dtype([("i", ">i2"), ("t", "<M8[D]", 2), ("s", "U4")], align=True)
    yield np.dtype([("a", "u1"), ("b", ">f8"), ("c", "<i4", (2, 3)), ("d", inner, (2,)), ("e", "S5", 2), ("z", "f4", 0)], align=True)
    yield np.dtype({"names": ["x", "y"], "formats": [">u2", "<c8"], "offsets": [3, 9], "itemsize": 23})
    yield np.dtype([(("a title", "named"), "<f4"), ("it's \"so\"\\\n", "?"), ("é", "i1")])
    yield np.dtype([("λ𝛼", "<f2"), ("one", "<i8", 1)])


def make(folder):
    arrays = {}
    for i, dtype in enumerate(dtypes()):
        for j, (shape, order) in enumerate([((), "C"), ((5,), "C"), ((2, 0, 3), "F"), ((2, 3, 4), "C"), ((2, 3, 4), "F")]):
            arrays[f"a{i}_{j}"] = fill(np.zeros(shape, dtype, order))
    for name, a in arrays.items():
        np.save(folder / name, a)
    np.save(folder / "wide", fill(np.zeros(2, [(f"column_{i}", "<i2") for i in range(4000)])))
    np.savez(folder / "stored", **arrays)
    np.savez_compressed(folder / "deflated", big=fill(np.zeros((300, 250), "<u4", "F")), **{"dir/ü": arrays["a9_3"]})
    with zipfile.ZipFile(folder / "versions.npz", "w") as archive:
        for major in 1, 2, 3:
            with archive.open(f"v{major}.npy", "w") as member:
                np.lib.format.write_array(member, arrays["a20_4"], version=(major, 0))
    return sorted(folder.iterdir())


paths = make(Path(sys.argv[2])) if sys.argv[1] == "make" else sys.argv[2:]
print(json.dumps({str(path): show(path) for path in paths}))
