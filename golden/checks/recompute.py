"""Recompute a book's seal digest from docs/format.md alone, compare it with a seal, and print it in hex.

Checks the framing, the chain and the blobs. It does not check Ed25519 signatures, on commits or on the seal.
"""

import base64
import hashlib
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

SEAL = re.compile(r"(counterfoil/([0-9a-f]{64}))\n([1-9][0-9]*)\n(\S{44})\n\n\u2014 \1 \S{92}\n")


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


class Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name, self.offset = data, name, 0

    def left(self) -> int:
        return len(self.data) - self.offset

    def take(self, count: int) -> bytes:
        require(count <= self.left(), f"{self.name} is cut short")
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def number(self, width: int) -> int:
        return int.from_bytes(self.take(width), "little")

    def text(self) -> str:
        return self.take(self.number(8)).decode()

    def flag(self) -> bool:
        value = self.number(1)
        require(value <= 1, f"{self.name} has a flag or option that is neither 0 nor 1")
        return value == 1


def open_files(folder: Path, suffix: str, magic: bytes) -> Iterator[Reader]:
    for path in sorted(folder.glob("[0-9]" * 20 + suffix)):
        file = Reader(path.read_bytes(), path.name)
        require(file.take(16) == magic, f"{file.name} does not begin with {magic!r}")
        yield file


def read_blobs(book: Path) -> dict[bytes, bool]:
    """Map each address to whether its last record matches it."""
    intact = {}
    for pack in open_files(book / "blobs", ".pack", b"counterfoil blob"):
        while pack.left() >= 36:
            address, length = pack.take(32), pack.number(4)
            if length > pack.left():
                break
            intact[address] = hashlib.sha256(pack.take(length)).digest() == address
    return intact


def crc(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def frame_length(data: bytes, start: int) -> int:
    """Return the length that the header at `start` states, or 0 if no sound header is there."""
    header = data[start : start + 16]
    return int.from_bytes(header[4:8], "little") if header[:4] == b"CMIT" and header[12:] == crc(header[:12]) else 0


def is_torn(data: bytes, start: int) -> bool:
    end = start + max(frame_length(data, start), 16)
    sectors = (data[max(at, start) : at + 512] for at in range(start - start % 512, end, 512))
    cut_short = end > len(data) and b"CMIT".startswith(data[start : start + 4])
    followed = any(frame_length(data, at) for at in range(start + 8, len(data), 8))
    return (cut_short or not all(map(any, sectors))) and not followed


def read_frames(segment: Reader, is_last: bool) -> Iterator[bytes]:
    data, start = segment.data, segment.offset
    while length := frame_length(data, start):
        frame = Reader(data[start : start + length], f"the frame at byte {start} of {segment.name}")
        if frame.left() != length or frame.data[-8:] != crc(frame.data[:-8]) + b"DONE":
            break
        frame.take(8)
        count, _header_crc = frame.number(4), frame.take(4)
        require(count > 0 and length % 8 == 0 and length <= 32 << 20, f"{frame.name} has a bad count or length")
        yield from (frame.take(frame.number(4)) for _ in range(count))
        _signature, padding = frame.take(64), frame.take(-frame.offset % 8)
        require(not any(padding) and frame.left() == 8, f"{frame.name} has bad padding")
        start += length
    ends_well = data[start:] == b"CONTINUE" or not any(data[start:]) or (is_last and is_torn(data, start))
    require(ends_well, f"{segment.name} is damaged in or after the frame at byte {start}")


def check_entry(data: bytes, position: int, previous: bytes, blobs: dict[bytes, bool]) -> None:
    entry = Reader(data, f"entry {position}")
    require(entry.number(8) == position, f"{entry.name} states another position")
    require(entry.take(32) == previous, f"{entry.name} does not link to the entry before")
    _time, _case, _case_version = entry.take(8), entry.text(), entry.number(8)
    _cause = entry.number(8) if entry.flag() else None
    _actor, _is_input, _ends_step = entry.text(), entry.flag(), entry.flag()
    _claim = entry.take(32) if entry.flag() else None
    for address in (entry.take(32) for _ in range(entry.number(8))):
        require(address in blobs, f"{entry.name} names the missing blob {address.hex()}")
        require(blobs[address], f"blob {address.hex()} does not match its address")
    _type, _schema, _body = entry.text(), entry.number(2), entry.text()
    require(entry.left() == 0, f"{entry.name} has trailing bytes")


def read_ids(book: Path) -> list[bytes]:
    blobs, segments = read_blobs(book), list(open_files(book / "log", ".segment", b"counterfoil log\n"))
    ids: list[bytes] = []
    for segment in segments:
        require(int(segment.name[:20]) == len(ids), f"{segment.name} should begin at entry {len(ids)}")
        for entry in read_frames(segment, segment is segments[-1]):
            check_entry(entry, len(ids), ids[-1] if ids else bytes(32), blobs)
            ids.append(hashlib.sha256(b"\x00" + entry).digest())
    return ids


def merkle_root(ids: list[bytes]) -> bytes:
    if len(ids) == 1:
        return ids[0]
    split = 1 << ((len(ids) - 1).bit_length() - 1)
    return hashlib.sha256(b"\x01" + merkle_root(ids[:split]) + merkle_root(ids[split:])).digest()


def recompute(book: Path, seal_file: Path) -> bytes:
    seal = SEAL.fullmatch(seal_file.read_bytes().decode())
    if seal is None:
        raise ValueError(f"{seal_file} is not a seal")
    ids, size = read_ids(book), int(seal[3])
    require(size <= len(ids), f"the seal covers {size} entries, but the book has {len(ids)}")
    require(ids[0].hex() == seal[2], "the seal is for another book")
    digest = merkle_root(ids[:size])
    require(base64.b64encode(digest).decode() == seal[4], f"the digest {digest.hex()} is not the seal's")
    return digest


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 3, "expected BOOK_DIR SEAL_FILE")
        print(recompute(Path(sys.argv[1]), Path(sys.argv[2])).hex())
    except (OSError, ValueError) as error:
        sys.exit(f"recompute.py: {error}")
