"""Writes a checkpoint to standard output, from docs/checkpoints.md alone."""

import struct
import sys

BYTE, CHAR, INT, DOUBLE, UINT, INT64 = 1, 2, 4, 6, 9, 10
CHUNK = 16


def crc32c(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return struct.pack(">I", crc ^ 0xFFFFFFFF)


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def name(text: str) -> bytes:
    return struct.pack(">q", len(text)) + padded(text.encode())


def tagged(tag: int, items: list[bytes]) -> bytes:
    return struct.pack(">iq", tag if items else 0, len(items)) + b"".join(items)


def attribute(key: str, kind: int, count: int, values: bytes) -> bytes:
    return name(key) + struct.pack(">iq", kind, count) + padded(values)


def variable(key: str, dim: int, attributes: list[bytes], kind: int, size: int, begin: int) -> bytes:
    return name(key) + struct.pack(">qq", 1, dim) + tagged(12, attributes) + struct.pack(">iqq", kind, size, begin)


u, flags = struct.pack(">3d", 1, 2, 3), padded(bytes([1, 0, 1]))
sums = [crc32c(data[i : i + CHUNK]) for data in (u, flags) for i in range(0, len(data), CHUNK)]
entries = len(sums) + 2


def header(size: int) -> bytes:
    dims = [name(key) + struct.pack(">q", n) for key, n in
            [("u_dim0", 3), ("flags_dim0", 3), ("dtio_empty", 0), ("dtio_chunks", entries)]]
    attributes = [attribute(key, INT, 1, struct.pack(">i", n)) for key, n in
                  [("dtio_checkpoint", 1), ("dtio_chunk_bytes", CHUNK), ("step", 3)]]
    table = size + len(u) + len(flags)
    variables = [
        variable("u", 0, [], DOUBLE, len(u), size),
        variable("flags", 1, [attribute("dtio_type", CHAR, 4, b"bool")], BYTE, len(flags), size + len(u)),
        variable("none", 2, [attribute("dtio_shape", INT64, 1, bytes(8))], BYTE, 4, table + 4 * entries),
        variable("dtio_crc32c", 3, [], UINT, 4 * entries, table),
    ]
    return b"CDF\x05" + bytes(8) + tagged(10, dims) + tagged(12, attributes) + tagged(11, variables)


head = header(len(header(0)))
table = crc32c(head) + b"".join(sums)
sys.stdout.buffer.write(head + u + flags + table + crc32c(table))
