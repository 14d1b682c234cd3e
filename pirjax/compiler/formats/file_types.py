"""Detects a file's format from its first bytes."""

from __future__ import annotations

import enum
import json
import re
from typing import BinaryIO

from pirjax.errors import FormatError

HEAD_BYTES = 4096


class Format(enum.Enum):
    PIR_JSON = "PIR JSON"
    PIR_TEXT = "PIR text"
    PROGRAM_DESC = "legacy ProgramDesc"


_PROGRAM_DESC = re.compile(rb"\x0a[\x80-\xff]{0,4}[\x00-\x7f]\x08\x00")
_JSON = re.compile(r'\s*\{\s*"')
_TEXT = re.compile(r"(\s|//.*\n)*+\{?(\s|//.*\n)*+\(\s*[%)]")
_UNPACK = "unpack it, and name the folder that comes out"
_NON_MODELS = (
    (rb"\Z", "the file is empty", "download or copy it again"),
    (
        rb"(\xef\xbb\xbf)?version https://git-lfs",
        "this is a Git LFS pointer, not the file that it stands for",
        "run `git lfs pull` in its repository",
    ),
    (
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)",
        "this is an HTML or XML page, probably a server's error message",
        "download the file again, from its raw address",
    ),
    (rb"PK\x03\x04", "this is a zip archive", _UNPACK),
    (rb"(?s).{257}ustar", "this is a tar archive", _UNPACK),
    (
        rb"\x1f\x8b|BZh|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!",
        "this is a compressed archive",
        _UNPACK,
    ),
)


def reject_non_model(head: bytes) -> None:
    """Raise if the file is a common result of a failed download, or an archive still to unpack."""
    for pattern, what, hint in _NON_MODELS:
        if re.match(pattern, head):
            raise FormatError(what, hint=hint)


def graph_format(head: bytes) -> Format:
    if _PROGRAM_DESC.match(head):
        return Format.PROGRAM_DESC
    reject_non_model(head)
    text = head.decode(json.detect_encoding(head), errors="ignore")
    if _JSON.match(text):
        return Format.PIR_JSON
    if _TEXT.match(text):
        return Format.PIR_TEXT
    if is_pickle(head) or head.startswith(bytes(4)):
        raise FormatError("this file holds weights, not a program", hint="name the model's folder")
    raise FormatError("this is not a Paddle model: neither PIR JSON, PIR text nor a ProgramDesc")


def holds_pickle(stream: BinaryIO) -> bool:
    """Whether a file of weights is a checkpoint. Raises if it is not a model's file at all."""
    reject_non_model(head := stream.read(HEAD_BYTES))
    return is_pickle(head)


def is_pickle(head: bytes) -> bool:
    """A safetensors file starts with a length, which can look like a protocol, but no opcode."""
    return re.match(rb"\x80[\x02-\x05][(-\xff]", head) is not None


def is_safetensors(head: bytes) -> bool:
    return head[4:9] == b"\0\0\0\0{"
