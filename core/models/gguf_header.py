"""What a GGUF file says of itself. The `gguf` package takes seconds over the vocabulary, which this skips."""

import math
import mmap
import struct
from pathlib import Path
from typing import Any, NamedTuple

# The format's value types: numbers by their `struct` letter, then the two of varying length.
NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
STRING, ARRAY = 8, 9


class Header(NamedTuple):
    # Arrays are None.
    settings: dict[str, Any]
    parameters: int


def read_header(file: Path) -> Header:
    """Raises ValueError if the file does not start with a whole GGUF header."""
    try:
        with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if data.read(4) != b"GGUF" or _number(data, "I") < 2:
                raise ValueError
            tensors, keys = _number(data, "Q"), _number(data, "Q")
            settings = {_string(data): _value(data, _number(data, "I")) for _ in range(keys)}
            return Header(settings, sum(_tensor_size(data) for _ in range(tensors)))
    except (ValueError, KeyError, OverflowError, RecursionError, struct.error):
        raise ValueError(f"{file} is not a GGUF file, or is damaged") from None


def _number(data: mmap.mmap, letter: str) -> Any:
    return struct.unpack(f"<{letter}", data.read(struct.calcsize(letter)))[0]


def _string(data: mmap.mmap) -> str:
    start = data.tell() + 8
    data.seek(start + _number(data, "Q"))
    return data[start : data.tell()].decode(errors="replace")


def _value(data: mmap.mmap, kind: int) -> Any:
    if kind == STRING:
        return _string(data)
    if kind != ARRAY:
        return _number(data, NUMBERS[kind])
    kind, length = _number(data, "I"), _number(data, "Q")
    if kind == STRING:
        position, read_length = data.tell(), struct.Struct("<Q").unpack_from
        for _ in range(length):
            position += 8 + read_length(data, position)[0]
        data.seek(position)
    else:
        data.seek(data.tell() + length * struct.calcsize(NUMBERS[kind]))
    return None


def _tensor_size(data: mmap.mmap) -> int:
    _string(data)
    shape = [_number(data, "Q") for _ in range(_number(data, "I"))]
    # Its type and offset.
    data.seek(data.tell() + 12)
    return int(math.prod(shape))
