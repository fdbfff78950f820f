"""As much of the protobuf wire format as Cursor's backend needs."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

Message = defaultdict[int, list[Any]]
"""The values of each field, by its number."""

VARINT, FIXED64, BYTES, FIXED32 = 0, 1, 2, 5


def _varint(number: int) -> bytes:
    return bytes([number & 127 | 128]) + _varint(number >> 7) if number > 127 else bytes([number])


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The number at `at`, and where it ends."""
    if data[at] < 128:
        return data[at], at + 1
    rest, end = _read_varint(data, at + 1)
    return data[at] & 127 | rest << 7, end


def pack(fields: Mapping[int, int | str | bytes]) -> bytes:
    out = b""
    for number, value in fields.items():
        if isinstance(value, int):
            out += _varint(number << 3 | VARINT) + _varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            out += _varint(number << 3 | BYTES) + _varint(len(data)) + data
    return out


def unpack(data: bytes, *path: int) -> Message:
    """Decode a message, or the one that is nested in it at `path`."""
    fields = Message(list)
    at = 0
    while at < len(data):
        tag, at = _read_varint(data, at)
        field, kind = divmod(tag, 8)
        if kind == VARINT:
            value, at = _read_varint(data, at)
            fields[field].append(value)
            continue
        if kind == BYTES:
            size, at = _read_varint(data, at)
        else:
            size = {FIXED64: 8, FIXED32: 4}[kind]
        fields[field].append(data[at : at + size])
        at += size
    return unpack(b"".join(fields[path[0]]), *path[1:]) if path else fields


def text(message: Message, field: int) -> str:
    return b"".join(message[field]).decode()
