"""Encodes seeded data with the real libraries, and decodes what this package encodes.

    peer.py write SEED MOST    prints cases of up to about MOST elements, as lines of JSON
    peer.py read               decodes such lines from standard input

vectors.jsonl.gz is the output of `peer.py write 0 300 | gzip -9n`.
"""
import base64, gzip, io, itertools, json, sys
import h5py, hdf5plugin, numcodecs, numpy as np
from h5py import h5d, h5p, h5s, h5t, h5z


def emit(name, packed, plain, **how):
    text = lambda data: base64.b64encode(bytes(data)).decode()
    print(json.dumps(dict(Name=name, Packed=text(packed), Plain=text(plain), **how)))


def sample(dtype, n=None, noise=True):
    """Stretches of a wave, a constant, rare steps, small noise and repeats, and a little full noise."""
    n = n or int(rng.integers(most // 2, most))
    kinds = [50 + 40 * np.sin(np.arange(n) / 9), np.full(n, 7), 60 + np.cumsum(rng.random(n) < 0.1) % 9,
             rng.integers(0, 12, n), np.resize(rng.integers(0, 99, n // 7 + 1), n)]
    values = np.choose(np.resize(np.repeat(rng.permutation(5), n // 5 + 1), n), kinds).astype(dtype)
    if noise and values.dtype.kind in "iu":
        values[:n // 20] = np.frombuffer(rng.bytes(n // 20 * values.itemsize), dtype)
    return values


def hdf5(name, values, stored=None, configure=None, **options):
    """One chunk, with what HDF5 reads from it after the file has been closed."""
    memory = io.BytesIO()
    with h5py.File(memory, "w") as f:
        if configure:
            plist = h5p.create(h5p.DATASET_CREATE)
            plist.set_chunk(values.shape)
            configure(plist)
            stored = stored or h5t.py_create(values.dtype)
            h5d.create(f.id, b"v", stored, h5s.create_simple(values.shape), plist).write(h5s.ALL, h5s.ALL, values)
        else:
            f.create_dataset("v", data=values, chunks=values.shape, **options)
    with h5py.File(memory) as f:
        v = f["v"].id
        plist, plain = v.get_create_plist(), np.zeros(values.shape, f"V{v.get_type().get_size()}")
        try:
            v.read(h5s.ALL, h5s.ALL, plain, v.get_type())
        except OSError:  # HDF5 may refuse its own scaleoffset chunks of full width, which lose nothing
            assert "scaleoffset" in options and v.read_direct_chunk((0,))[1][0] == 8 * values.itemsize
            plain = values
        mask, packed = v.read_direct_chunk((0,) * values.ndim)
        filters = [dict(ID=id, Values=cd) for id, _, cd, _ in map(plist.get_filter, range(plist.get_nfilters()))]
        emit(f"hdf5 {name} {values.dtype.str}", packed, plain.tobytes(), Filters=filters, Skip=mask)


def narrow(base, precision, offset):
    narrowed = base.copy()
    narrowed.set_precision(precision)
    narrowed.set_offset(offset)
    return narrowed


def write_nbit():
    nbit = lambda plist: plist.set_filter(h5z.FILTER_NBIT, 0, ())
    for base, precision, offset in [(h5t.STD_U8LE, 3, 2), (h5t.STD_I16BE, 11, 3), (h5t.STD_I32LE, 17, 8),
                                    (h5t.STD_U64BE, 61, 1), (h5t.STD_I32LE, 32, 0)]:
        hdf5(f"nbit {precision}", sample("i8"), narrow(base, precision, offset), nbit)
    record, inner = h5t.create(h5t.COMPOUND, 24), h5t.create(h5t.COMPOUND, 3)
    inner.insert(b"x", 1, narrow(h5t.STD_I16LE, 9, 4))
    record.insert(b"a", 20, narrow(h5t.STD_I32BE, 13, 5))
    record.insert(b"b", 1, h5t.array_create(narrow(h5t.STD_U16LE, 10, 1), (3,)))
    record.insert(b"c", 8, h5t.py_create(np.dtype("S5")))
    record.insert(b"d", 14, inner)
    values = np.zeros(40, [("a", "i4"), ("b", "u2", 3), ("c", "S5"), ("d", [("x", "i2")])])
    values["a"], values["b"], values["c"], values["d"]["x"] = sample("i4", 40), sample("u2", 120).reshape(40, 3), "abcd", -77
    hdf5("nbit compound", values, record, nbit)


def write_scaleoffset():
    for dtype, fill in itertools.product(["i1", "<u2", ">i4", "<i8"], [None, 7]):
        hdf5(f"scaleoffset fill={fill}", sample(dtype, noise=False), scaleoffset=0, fillvalue=fill)
    for dtype, digits in itertools.product(["<f4", ">f4", "<f8", ">f8"], [0, 3, 12]):
        hdf5(f"scaleoffset digits={digits}", (sample(dtype) - 33.3).astype(dtype), scaleoffset=digits, fillvalue=7 - 33.3)
    hdf5("scaleoffset negative", sample("i2", noise=False) - 500, scaleoffset=0)
    hdf5("scaleoffset whole range", np.array([-32768, 32767, 5], ">i2"), scaleoffset=0)
    hdf5("scaleoffset constant", np.full(50, 9, "i4"), scaleoffset=0)
    for bits in 5, 16:
        hdf5(f"scaleoffset bits={bits}", sample(">u2"), scaleoffset=bits)


def write_hdf5():
    for dtype in "u1", "<i2", "<f4", ">f8", "S3", "S20":
        hdf5("deflate", sample(dtype), compression="gzip", shuffle=True, fletcher32=True)
    hdf5("netcdf order", sample("f8"), configure=lambda p: (p.set_fletcher32(), p.set_shuffle(), p.set_deflate(4)))
    hdf5("fletcher32 ones", np.full(most | 1, 255, "u1"), fletcher32=True)
    hdf5("fletcher32 65535", np.full(2, 255, "u1"), fletcher32=True)
    noise = np.frombuffer(rng.bytes(200), "i2")
    plugins = dict(lzf=dict(compression="lzf"), bzip2=hdf5plugin.BZip2(), zstd=hdf5plugin.Zstd(), lz4=hdf5plugin.LZ4(),
                   lz4_blocks=hdf5plugin.LZ4(nbytes=100), szip=dict(compression="szip"))
    plugins |= {f"blosc {c}": hdf5plugin.Blosc(c) for c in ("blosclz", "snappy")}
    for name, options in plugins.items():
        hdf5(name, sample("i4", 2 * most), **options)
        if not name.startswith("blosc"):  # hdf5plugin's Blosc crashes on a chunk that does not shrink
            hdf5(name + " noise", noise, shuffle=True, **options)
    for inner, (block, dtype) in itertools.product(["none", "lz4", "zstd"], [(0, "f4"), (64, "i2"), (8, "S3")]):
        hdf5(f"bitshuffle {inner} {block}", sample(dtype), **hdf5plugin.Bitshuffle(block, inner))
    for coding, (dtype, block) in itertools.product(["ec", "nn"], [("u1", 8), ("<i2", 16), (">u2", 10), ("<f4", 32), (">i8", 4)]):
        values = sample(dtype)
        for shaped in values, values[:len(values) // 37 * 37].reshape(-1, 37):
            hdf5(f"szip {coding} {block} {shaped.ndim}", shaped, compression="szip", compression_opts=(coding, block))
    hdf5("szip zeros", np.repeat(np.array([0, 3, 3, 3, 0], "u1"), most), compression="szip", compression_opts=("nn", 2))
    for base, bits in (h5t.STD_U16BE, 12), (h5t.STD_U32LE, 20):
        hdf5(f"szip {bits} bits", sample("u2"), narrow(base, bits, 0), lambda p: p.set_szip(h5z.SZIP_NN_OPTION_MASK, 8))
    write_nbit()
    write_scaleoffset()


def write_numcodecs():
    for inner, shuffle in itertools.product(["blosclz", "lz4", "lz4hc", "zlib", "zstd"], range(3)):
        for dtype, block in ("i2", 256), (str(rng.choice(["u1", "f4", "f8", "S3", "S20"])), 0):
            values = sample(dtype)
            emit(f"blosc {inner} {shuffle} {dtype}", numcodecs.Blosc(inner, 5, shuffle, block).encode(values), values, Codec="blosc")
    far = np.frombuffer((rng.bytes(90) + bytes(9000)) * 2, "u1")
    emit("blosc far matches", numcodecs.Blosc("blosclz", 9, 0).encode(far), far, Codec="blosc")
    for codec in (numcodecs.Blosc(clevel=0), numcodecs.Zlib(0), numcodecs.Zlib(1), numcodecs.Zlib(9), numcodecs.GZip(), numcodecs.BZ2(),
                  numcodecs.LZ4(), numcodecs.CRC32C(), numcodecs.Shuffle(4), numcodecs.Zstd(-5), numcodecs.Zstd(3),
                  numcodecs.Zstd(19, checksum=True)):
        for dtype in "f4", "i4":
            values = sample(dtype)
            packed = bytes(codec.encode(values))
            emit(f"{codec} {dtype}", packed, values, Codec=codec.codec_id)
        if codec.codec_id in ("gzip", "zstd", "bz2"):
            emit(f"{codec} twice", packed * 2, values.tobytes() * 2, Codec=codec.codec_id)
    named = io.BytesIO()
    with gzip.GzipFile("name", "wb", fileobj=named, mtime=0) as f:
        f.write(values)
    emit("gzip named and padded", named.getvalue() + bytes(5), values, Codec="gzip")


if sys.argv[1] == "write":
    rng, most = np.random.default_rng(int(sys.argv[2])), int(sys.argv[3])
    write_hdf5()
    write_numcodecs()
else:
    for case in map(json.loads, sys.stdin):
        decoded = numcodecs.get_codec(dict(id=case["Codec"])).decode(base64.b64decode(case["Packed"]))
        assert bytes(decoded) == base64.b64decode(case["Plain"]), case["Name"]
        print(case["Name"])
