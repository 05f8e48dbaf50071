"""Writes seeded random HDF5 files into a folder, and prints what h5py and netCDF4 read from slices of them.

    peer.py FOLDER SEED
"""
import ctypes
import json
import os
import sys

import h5py
import hdf5plugin
import netCDF4
import numpy as np
from h5py import h5d, h5g, h5p, h5s, h5t

os.chdir(sys.argv[1])
rng = np.random.default_rng(int(sys.argv[2]))
wanted = []  # (file, variable, column)

NUMBERS = "i1 u1 <i2 >i2 <u2 <i4 >u4 <i8 >i8 <f4 >f4 <f8 >f8".split()
FILTERS = [
    {}, {}, dict(compression="gzip"), dict(compression="gzip", shuffle=True, fletcher32=True), dict(fletcher32=True),
    dict(compression="lzf", shuffle=True), dict(hdf5plugin.BZip2()), dict(hdf5plugin.Zstd()), dict(hdf5plugin.LZ4()),
    dict(hdf5plugin.Blosc()), dict(hdf5plugin.Blosc("zstd", shuffle=2)), dict(hdf5plugin.Bitshuffle()),
]


def pick(choices):
    return choices[rng.integers(len(choices))]


def numbers(shape, dtype):
    return rng.integers(0, 120, shape).astype(dtype)


def texts(shape):
    words = ["", "a", "Zürich", "north east", "x" * 300]
    return np.array([pick(words) for _ in range(int(np.prod(shape)))], object).reshape(shape)


def box(shape):
    return tuple(slice(*sorted(rng.integers(0, n + 1, 2))) for n in shape)


def write_layouts(name, libver, count):
    """Every index of chunks, with chunks that were never written."""
    with h5py.File(name, "w", libver=libver, track_order=pick([False, True]), userblock_size=pick([None, 512, 8192])) as f:
        for i in range(count):
            rank = rng.integers(1, 5)
            shape = tuple(rng.integers(1, [6000, 80, 18, 9][rank - 1], rank))
            options = dict(pick(FILTERS), fillvalue=pick([None, 7]))
            if len(options) > 1 or rng.random() < 0.8:
                options["chunks"] = tuple(int(rng.integers(1, min(pick([2, 5, n]), n) + 1)) for n in shape)
                options["maxshape"] = tuple(pick([n, n, n + 11, None]) for n in shape)
            if options.get("compression") == hdf5plugin.BLOSC_ID and np.prod(options["chunks"]) < 200:
                options = dict(options, compression="gzip", compression_opts=1)  # the plugin crashes on tiny chunks
            d = f.create_dataset(f"g{i % 3}/v{i}", shape, pick(NUMBERS), **options)
            for part in pick([[...], [...], [box(shape), box(shape)], []]):
                d[part] = numbers(d[part].shape, d.dtype)
            wanted.append((name, d.name, ""))
        record = np.dtype([("n", ">i2"), ("word", h5py.string_dtype()), ("code", "S5"), ("x", "<f8")], align=True)
        table = np.zeros((9, 13), record)
        table["n"], table["word"], table["x"] = numbers((9, 13), "i2"), texts((9, 13)), numbers((9, 13), "f8")
        table["code"] = numbers((9, 13), "S5")
        f.create_dataset("table", data=table, chunks=(2, 5), compression="gzip")
        f.create_dataset("texts", data=texts((40, 30)), dtype=h5py.string_dtype(), chunks=(7, 4))
        wanted.extend([(name, "table", column) for column in record.names] + [(name, "texts", "")])


def write_integers(name):
    """For h5repack to store in other ways, none of which changes an integer."""
    with h5py.File(name, "w") as f:
        for i, dtype in enumerate(NUMBERS[:9]):
            d = f.create_dataset(f"g/v{i}", data=numbers((40, 33), dtype), chunks=pick([None, (16, 33), (25, 20)]))
            d.attrs.update({f"note{j}": "the same in all" for j in range(10)})
            wanted.append((name, d.name, ""))


def write_odd_numbers(name):
    """Types that the engine lacks. HDF5 allows the oddest only in headers that have checksums."""
    with h5py.File(name, "w", libver="latest") as f:
        for i in range(12):
            t = pick([h5t.STD_I32BE, h5t.STD_I32LE, h5t.STD_U32BE, h5t.STD_I64LE]).copy()
            t.set_precision(int(rng.integers(8, 20)))
            t.set_size(pick([3, 4, 5]))
            t.set_offset(int(rng.integers(0, 5)))
            plist = h5p.create(h5p.DATASET_CREATE)
            if i % 2:
                plist.set_chunk((3, 4))
                plist.set_filter(h5py.h5z.FILTER_NBIT, 0, ())
            d = h5d.create(f.id, b"i%d" % i, t, h5s.create_simple((7, 9)), plist)
            d.write(h5s.ALL, h5s.ALL, rng.integers(-120, 120, (7, 9)))
            wanted.append((name, f"i{i}", ""))
        brain = h5t.IEEE_F32BE.copy()
        brain.set_fields(15, 7, 8, 0, 7)
        brain.set_size(2)
        quad = h5t.IEEE_F64LE.copy()
        quad.set_size(16)
        quad.set_precision(128)
        quad.set_fields(127, 112, 15, 0, 112)
        quad.set_ebias(16383)
        for key, t in dict(brain=brain, quad=quad, extended=h5t.NATIVE_LDOUBLE).items():
            h5d.create(f.id, key.encode(), t, h5s.create_simple((50,))).write(h5s.ALL, h5s.ALL, rng.normal(size=50) * 1e3)
            wanted.append((name, key, ""))


def write_compressed_group(name):
    """A group whose heap of links is deflated, which h5py has no call for."""
    plist = h5p.create(h5p.GROUP_CREATE)
    assert ctypes.CDLL(h5p.__file__).H5Pset_deflate(ctypes.c_int64(plist.id), 6) == 0
    with h5py.File(name, "w", libver="latest") as f:
        group = h5py.Group(h5g.create(f.id, b"g", gcpl=plist))
        group["first"] = numbers(5, "i4")
        names = [f"link{i}" for i in range(400)] + ["long" * 1200]
        for link in names:
            group[link] = group["first"]
        wanted.extend((name, "g/" + link, "") for link in names[::100])


def hyperslab(shape, counts, blocks, maxshape=None):
    """A space with so many blocks, at random places."""
    space = h5s.create_simple(shape, maxshape)
    strides = [int(rng.integers(b, max((n - b) // max(c - 1, 1), b) + 1)) for n, c, b in zip(shape, counts, blocks)]
    starts = [int(rng.integers(0, n - (c - 1) * s - b + 1)) for n, c, s, b in zip(shape, counts, strides, blocks)]
    space.select_hyperslab(tuple(starts), tuple(counts), tuple(strides), tuple(blocks))
    return space


def write_virtual(name, libver):
    """Sources of other types and shapes, striped on both sides."""
    for i in range(3):
        with h5py.File(f"{name}.{i}", "w") as f:
            f.create_dataset("v", data=numbers((24, 24, 24), NUMBERS[4 * i + 1]), chunks=pick([None, (5, 7, 24)]))
            f.create_dataset("grows", data=numbers((5 + i, 3), "i4"), maxshape=(None, 3))
            f.create_dataset("frame", data=numbers((2, 3), "i4"))
    with h5py.File(name, "w", libver=libver) as f:
        def create(key, plist, space):
            plist.set_fill_value(np.array(125, "i4"))
            h5d.create(f.id, key.encode(), h5t.py_create(np.dtype(pick(NUMBERS))), space, plist)
            wanted.append((name, key, ""))

        for i in range(20):
            plist, shape = h5p.create(h5p.DATASET_CREATE), (30, 20, 22)[:pick([2, 3])]
            counts, blocks = rng.integers(1, 5, (2, len(shape))).tolist()
            order = rng.permutation(3) if i % 2 else range(3)
            padded = [([1] + lengths)[-3:] for lengths in (counts, blocks)]
            source = hyperslab((24, 24, 24), *([lengths[j] for j in order] for lengths in padded))
            plist.set_virtual(hyperslab(shape, counts, blocks), f"{name}.{i % 3}".encode(), b"v", source)
            create(f"striped{i}", plist, h5s.create_simple(shape))

        def endless(start, stride, block):
            space = h5s.create_simple((0, 3), (h5s.UNLIMITED, 3))
            space.select_hyperslab((start, 0), (h5s.UNLIMITED, 1), (stride, 1), (block, 3))
            return space

        plist = h5p.create(h5p.DATASET_CREATE)
        for i in range(3):
            plist.set_virtual(endless(2 * i, 6, 2), f"{name}.{i}".encode(), b"grows", endless(0, 1, 1))
        create("interleaved", plist, endless(0, 1, 1))
        plist = h5p.create(h5p.DATASET_CREATE)
        plist.set_virtual(endless(1, 3, 2), f"{name}.%b".encode(), b"frame", h5s.create_simple((2, 3)))
        create("numbered", plist, endless(0, 1, 1))


def write_netcdf(name):
    """Variables of unequal lengths along an unlimited dimension of a group above."""
    with netCDF4.Dataset(name, "w") as f:
        f.createDimension("time", None)
        f.createDimension("x", 7)
        for i in range(12):
            dtype = np.dtype(pick(NUMBERS))
            v = f.createGroup(f"g{i % 3}").createVariable(
                f"v{i}", dtype, ("time", "x"), endian={">": "big", "<": "little"}.get(dtype.byteorder, "native"),
                fill_value=pick([None, None, 99, False]), compression=pick([None, "zlib"]), chunksizes=(int(rng.integers(1, 9)), 3))
            n = rng.integers(0, 40)
            v[:n] = numbers((n, 7), dtype)
            wanted.append((name, f"g{i % 3}/v{i}", ""))
        # The longest variable of "step" is named as a dimension, and so is on no list of HDF5's.
        f.createDimension("step", None)
        f.createVariable("x", "i4", ("x", "step"))[:, :9] = numbers((7, 9), "i4")
        f.createVariable("short", "i4", ("step", "x"))[:4] = numbers((4, 7), "i4")
        wanted.extend((name, variable, "") for variable in ("x", "short"))


def read(name, variable, column):
    if name.endswith(".nc"):
        with netCDF4.Dataset(name) as f:
            f.set_auto_mask(False)
            return f[variable][:]
    with h5py.File(name) as f:
        d = h5d.open(f.id, variable.encode())
        if d.get_type().get_class() in (h5t.INTEGER, h5t.FLOAT):
            values = np.empty(d.shape, "f8")
            d.read(h5s.ALL, h5s.ALL, values)
            return values
        return f[variable][column or ...]


def random_slice(shape):
    parts = []
    for n in shape:
        start, step = int(rng.integers(n)), pick([1, 1, 1, -1, 2, -3, 7])
        parts.append(pick([slice(None, None, step), slice(start, None, step), slice(start, start + 1)]))
    return tuple(parts)


for libver, count in dict(earliest=40, v108=10, v110=30, v112=10, v114=10, latest=40).items():
    write_layouts(f"layouts_{libver}.h5", (libver, "latest"), count)
for libver in "earliest", "latest":
    write_virtual(f"virtual_{libver}.h5", libver)
write_integers("integers.h5")
write_odd_numbers("odd.h5")
write_compressed_group("group.h5")
write_netcdf("padded.nc")

cases = []
for name, variable, column in wanted:
    whole = read(name, variable, column)
    for parts in [(slice(None),) * whole.ndim] + [random_slice(whole.shape) for _ in range(3)]:
        values = whole[parts]
        case = dict(File=name, Variable=variable, Column=column, Shape=values.shape)
        case["Slice"] = ",".join(":".join("" if x is None else str(x) for x in (p.start, p.stop, p.step)) for p in parts)
        if values.dtype.kind in "OS":
            case["Texts"] = [text.decode() for text in values.flat]
        else:
            case["Numbers"] = values.astype("f8").ravel().tolist()
        cases.append(case)
json.dump(cases, sys.stdout)
