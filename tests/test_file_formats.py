import gzip
import io
import random
import sqlite3
import sys
import tarfile
import zipfile
from contextlib import closing
from datetime import date, datetime
from functools import cache
from pathlib import Path

import pytest

from bootstrap.corpus.labels import read_labels
from bootstrap.corpus.readers import Note, Problem, Record, read
from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from tests import saved
from tests.saved import ARTICLE, BODY, PARAGRAPHS, TITLE, documents, only, pairs, refusal, write, zipped

ROWS = [("id", "text"), ("007", PARAGRAPHS[0]), ("1e5", PARAGRAPHS[1])]
CSV = "".join(f'{id},"{text}"\n' for id, text in ROWS)
MAKERS = {
    "a.txt": lambda: ARTICLE,
    "a.md": lambda: f"---\ndate: 2017-02-07\n---\n# {ARTICLE}",
    "a.csv": lambda: CSV,
    "a.jsonl": lambda: '{"id": 1, "text": "One."}\n{"id": 2, "text": "Two."}\n',
    "a.json": lambda: '{\n "articles": [{"id": 1, "text": "One."}]\n}',
    "a.html": lambda: saved.PAGE,
    "a.pdf": lambda: saved.pdf(PARAGRAPHS),
    "a.docx": lambda: saved.saved(saved.word()),
    "a.xlsx": lambda: saved.workbook(News=ROWS),
    "a.sqlite": lambda: saved.database(news=ROWS),
    "a.eml": lambda: bytes(saved.message()),
    "a.mbox": lambda: saved.mailbox(saved.message(), saved.message("Another.")),
    "a.xml": lambda: saved.PUBMED,
    "a.ris": lambda: saved.RIS,
    "a.nbib": lambda: saved.MEDLINE,
    "dev-muc3": lambda: saved.MUC,
    "a.zip": lambda: zipped({"x/a.txt": ARTICLE, "x/a.csv": CSV}),
}


@cache
def sample(name):
    data = MAKERS[name]()
    return data if isinstance(data, bytes) else data.encode()


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
    return Path("-")


def contents(path, **fields):
    return [(document.text, document.metadata) for document in documents(path, **fields)]


@pytest.mark.parametrize("name", MAKERS)
def test_packing_or_piping_a_file_changes_nothing(tmp_path, monkeypatch, name):
    data = sample(name)
    path = write(tmp_path / "news" / name, data)
    expected = documents(path)
    assert expected and not only(Problem, path)
    assert documents(write(tmp_path / "news" / f"{name}.gz", gzip.compress(data))) == expected
    assert documents(write(tmp_path / "news.zip", zipped({name: data}))) == expected
    told = {"read_as": path.suffix} if path.suffix in (".md", ".eml") else {}
    assert contents(pipe(monkeypatch, data), **told) == contents(path)


@pytest.mark.parametrize("name", [*MAKERS, "a.csv.gz"])
def test_a_damaged_file_gives_documents_or_a_reason(tmp_path, name):
    whole = gzip.compress(sample("a.csv"), mtime=0) if name.endswith(".gz") else sample(name)
    chance = random.Random(name)
    for _ in range(20):
        start = chance.randrange(len(whole))
        noise = chance.choice([b"", chance.randbytes(3), b"\n", b'"', b"<", b"\0", whole[:40]])
        path = write(tmp_path / name, whole[:start] + noise + whole[start + chance.choice([0, 3, 10**6]) :])
        try:
            items = list(read([path]))
        except BootstrapError as error:
            assert str(path) in str(error)
            continue
        assert items
        for item in items:
            assert item.place.startswith(str(path))
            if isinstance(item, Record):
                assert b"\0" not in item.document.text.encode()
            elif isinstance(item, Problem):
                # Such a reason would come from a slip of ours, and would tell the user nothing.
                assert not any(sign in item.reason for sign in ("NoneType", "index out of range", "unpack ("))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_gives_its_article_without_the_menus(tmp_path, encoding):
    path = write(tmp_path / "a.html", saved.PAGE.encode(encoding))
    assert contents(path) == [(ARTICLE, {"title": TITLE, "date": "2017-02-07"})]


def test_a_short_page_has_no_menu_and_no_invented_date(tmp_path):
    page = "<body><nav><a href=/>Home</a></nav><p>A bomb &amp; a gun.<footer>© 2020 Daily</footer>"
    assert contents(write(tmp_path / "a.htm", page)) == [("A bomb & a gun.", {})]
    assert "no article" in refusal(write(tmp_path / "b.html", "<script>draw()</script>"))


def test_a_pdf_joins_pages_and_broken_words_and_names_scans(tmp_path):
    path = write(tmp_path / "a.pdf", saved.pdf(["José was kid-", "napped by"], [], ["two men."]))
    assert contents(path) == [("José was kidnapped by\ntwo men.", {"title": TITLE, "created": "2017-02-07"})]
    assert "1 of its 3 pages" in only(Note, path)[0].message
    assert "OCR" in refusal(write(tmp_path / "scan.pdf", saved.pdf([])))


def test_word_gives_tables_and_insertions_but_not_deletions(tmp_path):
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    file = saved.word()
    file.add_table(1, 2).cell(0, 1).text = "In a cell."
    changed = file.add_paragraph("It was ")._p
    changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>quiet.</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>loud.</w:t></w:r></w:ins>"))
    [document] = documents(write(tmp_path / "a.docx", saved.saved(file)))
    assert document.text == f"{ARTICLE}\n\nIn a cell.\n\nIt was loud."
    assert document.metadata["title"] == TITLE


@pytest.mark.parametrize(
    "content",
    [
        {},
        {"cte": "base64"},
        {"charset": "iso-8859-1", "cte": "quoted-printable"},
        {
            "body": "<style>p {}</style>" + "".join(f"<p>{text}</p>\n" for text in PARAGRAPHS),
            "subtype": "html",
        },
    ],
)
def test_a_message_is_its_subject_and_its_body(tmp_path, content):
    mail = saved.message(**content)
    mail.add_attachment(b"\x89PNG", "image", "png", filename="scene.png")
    path = write(tmp_path / "a.eml", bytes(mail))
    metadata = {"title": TITLE, "date": "2017-02-07T10:30:00", "from": "ana@example.org"}
    assert contents(path) == [(ARTICLE, metadata)]
    assert "scene.png" in only(Note, path)[0].message


def test_a_mailbox_gives_each_message(tmp_path):
    undeclared = b"Subject: Hello\n\n" + BODY.encode("cp1252") + b"\n>From now on.\n"
    path = write(tmp_path / "mail/Inbox", saved.mailbox(saved.message(), undeclared))
    assert pairs(path) == [("mail/Inbox#1", ARTICLE), ("mail/Inbox#2", f"Hello\n\n{BODY}\nFrom now on.")]


def test_pubmed_gives_titles_and_whole_abstracts(tmp_path):
    assert documents(write(tmp_path / "a.xml", saved.PUBMED)) == [
        Document(
            "101",
            "Rash after aspirin.\n\nAIM: To count rashes.\n\nRESULTS: CO2 rose & fell.",
            {"title": "Rash after aspirin.", "date": "2017-02-07", "journal": "Ward Notes"},
        ),
        Document("102", "A letter.", {"title": "A letter.", "date": "1998 Dec-1999 Jan"}),
    ]
    assert "not PubMed" in refusal(write(tmp_path / "b.xml", "<settings/>"))


def test_xml_draws_in_no_other_file(tmp_path):
    other = write(tmp_path / "other.txt", "private")
    doctype = f'[<!ENTITY other SYSTEM "{other.as_uri()}">]'
    xml = saved.PUBMED.replace('SYSTEM "pubmed.dtd"', doctype).replace("A letter.", "&other;")
    assert pairs(write(tmp_path / "a.xml", xml))[1] == ("102", "&other;")


@pytest.mark.parametrize("name", ["a.ris", "a.txt"])
def test_ris_keeps_every_paragraph_and_an_unclosed_citation(tmp_path, name):
    path = write(tmp_path / "refs" / name, saved.RIS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert pairs(path) == [
        ("101", "Rash after aspirin.\n\nTwo patients in Málaga had a rash.\n\nBoth recovered."),
        (f"refs/{name}#2", "A letter."),
    ]
    assert [document.metadata["date"] for document in documents(path)] == ["2017-02-07", "1998"]


def test_pubmeds_tagged_format_is_read(tmp_path):
    assert pairs(write(tmp_path / "pubmed-set.txt", saved.MEDLINE)) == [
        ("101", "Rash after aspirin.\n\nTwo patients had a rash."),
        ("102", "A letter."),
    ]


def test_muc_reports_have_their_ids_and_their_datelines_dates(tmp_path):
    assert documents(write(tmp_path / "dev-muc3-0901", saved.MUC)) == [
        Document(
            "DEV-MUC3-0901",
            "LIMA, 7 FEB 89 (RADIO UNO) -- [TEXT] A BOMB EXPLODED\nYESTERDAY.\n\n   NOBODY WAS HURT.",
            {"date": "1989-02-07"},
        ),
        Document("TST3-MUC4-0902", "QUITO, NO DATE -- [TEXT] THE MAYOR WAS FREED ON 3 MAY 88."),
    ]
    assert "`label`" in refusal(write(tmp_path / "key.v2", "\n0.  MESSAGE: ID   DEV-MUC3-0901\n"))


@pytest.mark.parametrize(
    ("text", "metadata"),
    [
        ("# Blast\r\n\r\nText.", {"title": "Blast"}),
        ('---\ntitle: "A: B"\ndate: 7 Feb 2017\n---\n# Blast', {"title": "A: B", "date": "2017-02-07"}),
        ("--- \rdate: 2017-02-07 \r--- \r# Blast\rText.", {"title": "Blast", "date": "2017-02-07"}),
        ("---\nNot: front: matter\n---\nText.", {}),
    ],
)
def test_markdown_is_unchanged_and_gives_its_title(tmp_path, text, metadata):
    assert contents(write(tmp_path / "a.md", text)) == [(text, metadata)]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("-----", "One.\r\n-----\r\n\r\n---------- \r\nTwo -----\n-----\n"),
        ("Document 1 of 2", "  Document 1 of 2\nOne.\n  Document 2 of 2\nTwo -----"),
        ("\f", "One.\n\f\nTwo -----"),
        ("", "One.\n\n\nTwo -----"),
    ],
)
def test_a_named_line_divides_articles(tmp_path, line, text):
    path = write(tmp_path / "news/all.txt", text)
    assert pairs(path, split_at=line) == [("news/all.txt#1", "One."), ("news/all.txt#2", "Two -----")]
    assert "no line '==='" in refusal(path, split_at="===")
    assert pairs(path.parent, split_at="===") == [("news/all.txt", text)]


@pytest.mark.parametrize(
    ("name", "make"),
    [("a.xlsx", saved.workbook), ("a.xls", saved.old_workbook), ("a.ods", saved.open_document)],
)
def test_a_sheet_reads_as_its_csv_would(tmp_path, name, make):
    rows = [
        ("News export",),
        (),
        (None, "ID", "Body", "Date", "Checked"),
        (None, 7, BODY, datetime(2017, 2, 7), True),
        (),
        (None, "007", PARAGRAPHS[0], date(2017, 2, 8), 1.5),
    ]
    path = write(tmp_path / name, make(Empty=[], News=rows))
    assert documents(path) == [
        Document("7", BODY, {"date": "2017-02-07", "Checked": "TRUE"}),
        Document("007", PARAGRAPHS[0], {"date": "2017-02-08", "Checked": "1.5"}),
    ]
    write(path, make(News=[(), *rows[1:]]))
    assert [record.place[-6:] for record in only(Record, path)] == ["line 4", "line 6"]


@pytest.mark.parametrize(("name", "make"), [("a.xlsx", saved.workbook), ("a.db", saved.database)])
def test_the_table_with_the_text_is_found_or_asked_for(tmp_path, name, make):
    labels = [("id", "label"), ("007", "yes"), ("1e5", 0)]
    path = write(tmp_path / name, make(labels=labels, May=ROWS[:2], June=ROWS[::2]))
    assert pairs(path) == ROWS[1:]
    assert "'May', 'June'" in only(Note, path)[0].message
    assert [(line.id, line.relevant) for line in read_labels(path)] == [("007", True), ("1e5", False)]

    write(path, make(news=ROWS, comments=[("who", "body"), ("Ana", "Sad.")]))
    with pytest.raises(BootstrapError, match="--table one of: 'news', 'comments'"):
        documents(path)
    assert pairs(path, table="News") == ROWS[1:]
    with pytest.raises(BootstrapError, match="no sheet or table 'old'"):
        documents(path, table="old")


def test_a_database_is_not_changed_and_its_index_is_not_a_table(tmp_path):
    path = write(tmp_path / "50% #1?.db", saved.database(news=[*ROWS, (3, "Café.".encode())]))
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE VIRTUAL TABLE search USING fts5(text, content=news)")
    before = path.read_bytes()
    assert pairs(path) == [*ROWS[1:], ("3", "Café.")]
    assert path.read_bytes() == before


def test_an_archive_reads_as_its_folder_would(tmp_path):
    files = {
        "b/1.txt": "Two.",
        "a/1.txt": "One.",
        "a/.DS_Store": b"\0",
        "photo.png": b"\x89PNG\r\n\x1a\n\0\0",
    }
    for name, data in files.items():
        write(tmp_path / "news" / name, data)
    with tarfile.open(tmp_path / "news.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "news", "news")
    write(tmp_path / "news.zip", zipped({**files, "__MACOSX/a/._1.txt": b"\0"}))
    for name in ("news", "news.zip", "news.tar.gz"):
        assert pairs(tmp_path / name) == [("a/1.txt", "One."), ("b/1.txt", "Two.")]
        assert [Path(skip.place).name for skip in only(Problem, tmp_path / name)] == [
            ".DS_Store",
            "photo.png",
        ]


def test_a_members_name_cannot_lead_out_of_its_archive(tmp_path):
    path = write(tmp_path / "in/news.zip", zipped({"../../out.txt": "One."}))
    assert pairs(path) == [("news/out.txt", "One.")]
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_a_damaged_member_costs_only_itself(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "news.zip", "w") as archive:
        archive.writestr("1.txt", "One.")
        archive.writestr("2.txt", "Two.")
    write(path, path.read_bytes().replace(b"One.", b"Eno."))
    assert pairs(path) == [("news/2.txt", "Two.")]
    assert [problem.place for problem in only(Problem, path)] == [str(path / "1.txt")]


def test_labels_may_be_packed_or_piped(tmp_path, monkeypatch):
    labels = b"id;label\n007;yes\n"
    for path in (
        write(tmp_path / "a.zip", zipped({"a.csv": labels, ".DS_Store": ""})),
        pipe(monkeypatch, labels),
    ):
        assert [(line.id, line.relevant) for line in read_labels(path)] == [("007", True)]


def test_a_wrong_name_is_seen_through_or_overruled(tmp_path):
    excel_text = "".join(f"{id}\t{text}\r\n" for id, text in ROWS).encode("utf-16")
    assert pairs(write(tmp_path / "a.txt", excel_text)) == ROWS[1:]
    assert pairs(write(tmp_path / "a.csv.gz", CSV)) == ROWS[1:]
    path = write(tmp_path / "a.xls", CSV)
    assert pairs(path, read_as="CSV") == ROWS[1:]
    with pytest.raises(BootstrapError, match=r"--read-as one of: .*docx"):
        documents(path, read_as="word")
    assert "Save it as .docx" in refusal(write(tmp_path / "a.rtf", r"{\rtf1 Text.}"))
