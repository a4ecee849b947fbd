"""Dataclasses to JSON and back. msgspec does it here, since loading pydantic would take a third of `status`'s time."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=_plain).decode()


def from_json(text: str, shape: Any) -> Any:
    return _decoder(shape).decode(text)


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, strict=False, dec_hook=lambda kind, value: kind(value))


def _plain(value: Any) -> Any:
    """Numbers often come out of NumPy's arrays."""
    return str(value) if isinstance(value, Path) else value.item()
