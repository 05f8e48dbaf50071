"""Has pyarrow and DuckDB write files NAME.in to a folder.

NAME.in.want holds the file's rows as dtio's CSV.
"""
import datetime
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 9000
EPOCH = datetime.datetime(1970, 1, 1)

# Each column's type, and its value and CSV text in row i. Every seventh row is null.
COLUMNS: dict[str, tuple[pa.DataType, Callable[[int], object], Callable[[int], str]]] = {
    "i8": (pa.int8(), lambda i: i % 256 - 128, lambda i: str(i % 256 - 128)),
    "u32": (pa.uint32(), lambda i: 2**32 - 1 - i, lambda i: str(2**32 - 1 - i)),
    "u64": (pa.uint64(), lambda i: 2**64 - 1 - i * i, lambda i: str(2**64 - 1 - i * i)),
    "i64": (pa.int64(), lambda i: (-3) ** (i % 40), lambda i: str((-3) ** (i % 40))),
    "f64": (pa.float64(), lambda i: i + 0.5, lambda i: f"{i}.5"),
    "flag": (pa.bool_(), lambda i: i % 3 == 0, lambda i: str(i % 3 == 0).lower()),
    "text": (pa.string(), lambda i: f"é{i % 50}", lambda i: f"é{i % 50}"),
    "unique": (pa.string(), lambda i: f"row{i}", lambda i: f"row{i}"),
    "time": (pa.timestamp("us"), lambda i: EPOCH + datetime.timedelta(hours=i),
             lambda i: (EPOCH + datetime.timedelta(hours=i)).isoformat() + "Z"),
    "list": (pa.list_(pa.int32()), lambda i: [i] * (i % 2), lambda i: str([i] * (i % 2))),
}
TABLE = pa.table({name: pa.array([value(i) if i % 7 else None for i in range(ROWS)], kind) for name, (kind, value, _) in COLUMNS.items()})
CSV = ",".join(COLUMNS) + "\n" + "".join(",".join(text(i) if i % 7 else "" for _, _, text in COLUMNS.values()) + "\n" for i in range(ROWS))


def main(folder: Path) -> None:
    def case(name: str, want: str = CSV) -> str:
        (folder / f"{name}.in.want").write_text(want, encoding="utf-8")
        return str(folder / f"{name}.in")

    def ipc(path: str, table: pa.Table, new: Callable[..., pa.RecordBatchStreamWriter], codec: str | None) -> None:
        with new(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as out:
            out.write_table(table, max_chunksize=1001)

    pq.write_table(TABLE, case("default"))
    pq.write_table(TABLE, case("small"), row_group_size=5000, data_page_size=100, write_batch_size=77, compression="zstd", use_dictionary=False)
    pq.write_table(TABLE, case("fallback"), dictionary_pagesize_limit=2000, data_page_size=1000, compression="brotli")
    pq.write_table(TABLE, case("pages2"), data_page_version="2.0", data_page_size=1000, compression="gzip")
    pq.write_table(TABLE, case("pages2_plain"), data_page_version="2.0", data_page_size=1000, write_batch_size=77, use_dictionary=False)
    pq.write_table(TABLE, case("bare"), store_schema=False, write_statistics=False, compression="none", use_deprecated_int96_timestamps=True)
    deltas = dict.fromkeys(["i8", "u32", "u64", "i64", "time"], "DELTA_BINARY_PACKED") | {"text": "DELTA_BYTE_ARRAY", "unique": "DELTA_LENGTH_BYTE_ARRAY"}
    pq.write_table(TABLE, case("deltas"), use_dictionary=False, column_encoding=deltas, data_page_size=1000)
    pq.write_table(TABLE, case("lz4"), compression="lz4")
    pq.write_table(TABLE, case("split"), use_dictionary=False, use_byte_stream_split=["f64"])
    duckdb.from_arrow(TABLE).write_parquet(case("duckdb"))
    for codec in None, "lz4", "zstd":
        ipc(case(f"file_{codec}"), TABLE, pa.ipc.new_file, codec)
        ipc(case(f"stream_{codec}"), TABLE, pa.ipc.new_stream, codec)

    others = pa.table({
        "half": pa.array(np.array([0.5, -2, 6e-8], "f2")),
        "pair": pa.array([[1, None], None, [3, 4]], pa.list_(pa.int16(), 2)),
        "kind": pa.array(["a", None, "a"]).dictionary_encode(),
        "view": pa.array(["longer than twelve bytes", None, "b"], pa.string_view()),
        "wait": pa.array([1500, None, -1], pa.duration("ms")),
    })
    want = 'half,pair,kind,view,wait\n0.5,"[1,null]",a,longer than twelve bytes,1.5\n-2,"[null,null]",,,\n5.9604645e-08,"[3,4]",a,b,-0.001\n'
    pairs = pa.array([[1, None], [None, None], [3, 4]], others["pair"].type)  # pyarrow cannot write a null one to Parquet
    pq.write_table(others.set_column(1, "pair", pairs), case("others_parquet", want))
    ipc(case("others_file", want), others, pa.ipc.new_file, None)
    ipc(case("others_stream", want), others, pa.ipc.new_stream, "zstd")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
