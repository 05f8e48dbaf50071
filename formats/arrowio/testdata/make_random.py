"""Has pyarrow and DuckDB write seeded tables of many types to a folder, in many ways."""
import decimal
import random
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

ROWS = 300
rng = random.Random(1)

LEAVES = [
    pa.bool_(), pa.int8(), pa.uint16(), pa.int32(), pa.uint64(), pa.int64(), pa.float32(), pa.float64(), pa.null(),
    pa.string(), pa.large_string(), pa.binary(), pa.binary(3), pa.date32(), pa.time32("ms"), pa.timestamp("us"), pa.duration("ns"),
    pa.decimal128(7, 2), pa.decimal128(18, 17), pa.decimal128(38, 30), pa.decimal256(70, 4),
]
NESTED = [pa.list_(t) for t in LEAVES] + [
    pa.large_list(pa.list_(pa.int16())), pa.list_(pa.list_(pa.list_(pa.string()))), pa.list_(pa.field("item", pa.int32(), False)),
    pa.struct([("a", pa.int32()), ("b", pa.struct([("c", pa.list_(pa.string())), ("d", pa.binary(2))]))]),
    pa.struct([("only", pa.list_(pa.float64()))]),
    pa.map_(pa.int8(), pa.int8()), pa.list_(pa.struct([("a", pa.int8())])),
]
# pyarrow cannot read a null fixed-size list from Parquet.
FIXED = [pa.list_(pa.list_(pa.int16(), 2), 3), pa.list_(pa.string(), 2), pa.list_(pa.list_(pa.int8()), 2),
         pa.list_(pa.list_(pa.float32(), 2)), pa.list_(pa.struct([("a", pa.int8()), ("b", pa.string())]), 2)]
IPC_ONLY = [pa.string_view(), pa.list_view(pa.int8()), pa.binary_view(), pa.list_(pa.string_view()), pa.decimal32(9, 2), pa.decimal64(18, 3),
            pa.dictionary(pa.uint8(), pa.string()), pa.list_(pa.dictionary(pa.int16(), pa.string())), pa.dictionary(pa.int32(), pa.float64())]
WORDS = ["", "a", "é", "nul\0inside", "more than twelve bytes", "a label " * 20] + [f"star {i}" for i in range(40)]


def value(t: pa.DataType, null_cells: bool, nullable: bool = True) -> object:
    if types.is_null(t) or nullable and rng.random() < 0.15 and (null_cells or not types.is_fixed_size_list(t)):
        return None
    if types.is_dictionary(t):
        return value(t.value_type, null_cells)
    if types.is_map(t):
        return [(1, 2)]
    if types.is_struct(t):
        return {f.name: value(f.type, null_cells) for f in t}
    if types.is_nested(t):
        n = t.list_size if types.is_fixed_size_list(t) else rng.choice([0, 1, 2, 5])
        return [value(t.value_type, null_cells, t.value_field.nullable) for _ in range(n)]
    if types.is_boolean(t):
        return rng.random() < 0.5
    if types.is_floating(t):
        return rng.gauss(0, 1e3)
    if types.is_decimal(t):
        return decimal.Decimal(f"{rng.choice('+-')}{rng.randrange(10 ** rng.randint(1, t.precision))}e{-t.scale}")
    if types.is_temporal(t):
        return rng.randrange(10**6)
    if types.is_integer(t):
        return rng.getrandbits(t.bit_width) - (1 << t.bit_width - 1) * types.is_signed_integer(t)
    return rng.randbytes(t.byte_width) if types.is_fixed_size_binary(t) else rng.choice(WORDS)


def table(kinds: list[pa.DataType], null_cells: bool = False) -> pa.Table:
    return pa.table({f"c{i}": pa.array([value(t, null_cells) for _ in range(ROWS)], t) for i, t in enumerate(kinds)})


def write_parquet(folder: Path) -> None:
    whole = table(LEAVES + NESTED + FIXED)
    small = {"data_page_size": 100, "write_batch_size": 23, "row_group_size": 170}
    pq.write_table(whole, folder / "default.parquet")
    pq.write_table(whole, folder / "fallback.parquet", dictionary_pagesize_limit=200, compression="lz4", write_page_checksum=True, **small)
    pq.write_table(whole, folder / "pages2.parquet", data_page_version="2.0", use_dictionary=False, compression="brotli", **small)
    pq.write_table(whole, folder / "old.parquet", store_schema=False, write_statistics=False, use_compliant_nested_type=False,
                   use_deprecated_int96_timestamps=True, store_decimal_as_integer=True, compression="none")
    leaves = list(pq.ParquetFile(folder / "default.parquet").schema)
    for name, encodings in {
        "deltas": dict.fromkeys(["INT32", "INT64"], "DELTA_BINARY_PACKED") | dict.fromkeys(["BYTE_ARRAY", "FIXED_LEN_BYTE_ARRAY"], "DELTA_BYTE_ARRAY"),
        "split": dict.fromkeys(["INT32", "INT64", "FLOAT", "DOUBLE", "FIXED_LEN_BYTE_ARRAY"], "BYTE_STREAM_SPLIT") | {"BYTE_ARRAY": "DELTA_LENGTH_BYTE_ARRAY"},
    }.items():
        chosen = {c.path: encodings[c.physical_type] for c in leaves if c.physical_type in encodings}
        pq.write_table(whole, folder / f"{name}.parquet", use_dictionary=False, column_encoding=chosen, compression="gzip", **small)
    known = whole.select([f.name for f in whole.schema if "256" not in str(f.type) and "duration" not in str(f.type)])  # noqa: F841
    for version in "v1", "v2":
        duckdb.sql(f"copy known to '{folder}/duckdb_{version}.parquet' (parquet_version {version})")


def write_ipc(folder: Path) -> None:
    whole = table(IPC_ONLY + LEAVES + NESTED + FIXED, null_cells=True)
    union = pa.UnionArray.from_dense(pa.array([0] * ROWS, pa.int8()), pa.array(range(ROWS), pa.int32()), [whole["c0"].chunk(0)])
    whole = whole.add_column(0, "union", union)
    for codec in None, "lz4", "zstd":
        for suffix, new in ("arrow", pa.ipc.new_file), ("arrows", pa.ipc.new_stream):
            with new(folder / f"{codec}.{suffix}", whole.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as out:
                out.write_table(whole, max_chunksize=131)


if __name__ == "__main__":
    write_parquet(Path(sys.argv[1]))
    write_ipc(Path(sys.argv[1]))
