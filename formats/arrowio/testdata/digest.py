"""Prints what pyarrow reads from each Parquet or Arrow file in a folder.

A line has a file, and for each column a digest of its values, or null if dtio may
refuse it. digest_test.go spells dtio's values in the same way.
"""
import hashlib
import json
import math
import struct
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

# Spark's last time has wrapped round, and pyarrow does not wrap it back. These are
# the microseconds that Spark was given, the last in the year 290000.
SPARK = [1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000, None, 9089380393200000000]


def is_list(t: pa.DataType) -> bool:
    return types.is_list(t) or types.is_large_list(t) or types.is_fixed_size_list(t)


def is_readable(t: pa.DataType, in_list: bool = False) -> bool:
    if types.is_struct(t):
        return not in_list and all(is_readable(f.type) for f in t)
    if is_list(t):
        return is_readable(t.value_type, in_list or not types.is_fixed_size_list(t))
    return not types.is_nested(t) and not types.is_interval(t) and not types.is_run_end_encoded(t)


def spell(a: pa.Array, nulls: list[bool], in_list: bool = False) -> list[str]:
    """Spells each value. Those that nulls marks lie in a null struct or cell."""
    if types.is_dictionary(a.type):
        a = a.dictionary_decode()
    t = a.type
    nulls = [outer or not valid for outer, valid in zip(nulls, a.is_valid().to_pylist())]
    if types.is_struct(t):
        members = [spell(a.field(i), nulls) for i in range(t.num_fields)]
        texts = ["{" + ",".join(row) + "}" for row in zip(*members)]
    elif types.is_fixed_size_list(t) and not in_list:  # a null cell is a cell of nulls
        n = t.list_size
        items = spell(a.values[a.offset * n:][:len(a) * n], [null for null in nulls for _ in range(n)])
        return ["[" + ",".join(items[i * n:i * n + n]) + "]" for i in range(len(a))]
    elif types.is_fixed_size_binary(t) and not in_list:
        return ["[" + ",".join(["null"] * t.byte_width if null else map(str, x)) + "]" for x, null in zip(a.to_pylist(), nulls)]
    elif is_list(t):
        flat = a.flatten()
        items = iter(spell(flat, [False] * len(flat), True))
        texts = ["[" + ",".join(next(items) for _ in range(n or 0)) + "]" for n in a.value_lengths().to_pylist()]
    elif types.is_temporal(t):
        texts = [str(x) for x in a.view(pa.int32() if t.bit_width == 32 else pa.int64()).to_pylist()]
    else:
        texts = [spell_value(x) for x in a.to_pylist()]
    return ["null" if null else text for text, null in zip(texts, nulls)]


def spell_value(x: object) -> str:
    if x is None or isinstance(x, int):
        return str(x).lower()
    if isinstance(x, str):
        return "'" + x.encode().hex()
    if isinstance(x, bytes):
        return "[" + ",".join(map(str, x)) + "]"
    return "nan" if math.isnan(x) else struct.pack(">d", float(x)).hex()


def digest(column: pa.ChunkedArray) -> str | None:
    if not is_readable(column.type):
        return None
    lines = (text + "\n" for a in column.chunks for text in spell(a, [False] * len(a)))
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:8]


def read(path: Path) -> pa.Table:
    if path.name == "int96_from_spark.parquet":
        return pa.table({"a": SPARK})
    if path.name == "duckdb_v2.parquet":  # pyarrow fails on its deltas of 33 bits
        return read(path.with_name("duckdb_v1.parquet"))
    if path.suffix == ".parquet":
        return pq.ParquetFile(path).read()
    return (pa.ipc.open_file if path.suffix == ".arrow" else pa.ipc.open_stream)(path).read_all()


if __name__ == "__main__":
    for file in sorted(Path(sys.argv[1]).glob("*.*")):
        if file.suffix != ".md":
            print(json.dumps({"file": file.name, "columns": [digest(c) for c in read(file).columns]}, separators=(",", ":")))
