"""E-mail: one document a message, made of its subject and its body."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from bootstrap.corpus.dates import iso_date
from bootstrap.corpus.formats import web
from bootstrap.corpus.formats.text import headed
from bootstrap.corpus.records import Note, Problem, Record
from bootstrap.corpus.sources import Source
from bootstrap.disk.decoding import encoding_of
from bootstrap.errors import BootstrapError

if TYPE_CHECKING:
    from email.message import Message


def read_message(source: Source) -> Iterator[Record | Problem | Note]:
    yield from _message(source.read(), source)


def read_mailbox(source: Source) -> Iterator[Record | Problem | Note]:
    import mailbox

    with source.on_disk() as path, closing(mailbox.mbox(path, create=False)) as box:
        if not len(box):
            raise BootstrapError('has no messages. In a mailbox, each begins with a line "From ...".')
        for number, key in enumerate(box.iterkeys(), start=1):
            try:
                yield from _message(box.get_bytes(key).replace(b"\n>From ", b"\nFrom "), source, number)
            except Exception as error:  # one broken message costs only itself
                yield Problem(f"{source.place} item {number}", source.unreadable(error).reason)


def _message(data: bytes, source: Source, number: int | None = None) -> Iterator[Record | Problem | Note]:
    from email import message_from_bytes, policy

    lines = data.removeprefix(b"\xef\xbb\xbf").splitlines()  # old Macs end lines with CR alone
    message = message_from_bytes(b"\n".join(lines), policy=policy.default)
    if not message.keys():
        raise BootstrapError("has no headers, so it is not a message. Read it with --read-as txt.")
    metadata = {name: str(message[name] or "") for name in ("from", "to", "message-id")}
    title, date = str(message["subject"] or "").strip(), str(message["date"] or "")
    # Some programs send an empty plain part beside the real one.
    bodies = (_text(part) for kind in ("plain", "html") if (part := message.get_body((kind,))) is not None)
    text = headed(title, next(filter(None, bodies), ""))
    record = source.record(text, {"title": title, "date": iso_date(date) or date, **metadata}, number=number)
    yield record
    attached = [
        part.get_filename() or part.get_content_type()
        for part in message.walk()
        if part.is_attachment() or part.get_content_maintype() == "message"
    ]
    if attached:
        yield Note(record.place, f"attachments are not read ({', '.join(attached)}). Save them as files.")


def _text(part: Message) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    text = None
    with suppress(LookupError, ValueError):  # the declared charset is often missing, or wrong
        text = data.decode(part.get_content_charset("utf-8"))
    if text is None:
        text = data.decode(encoding_of(data) or "utf-8", errors="replace")
    return web.all_text(text) if part.get_content_subtype() == "html" else text.replace("\r\n", "\n").strip()
