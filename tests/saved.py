"""Files as other programs save them, and what the readers make of them."""

import io
import sqlite3
import zipfile
from contextlib import closing
from datetime import date
from email.message import EmailMessage

from bootstrap.corpus.readers import Fields, Problem, Record, read

TITLE = "Bomb damages café in Lima"
PARAGRAPHS = [
    "A car bomb exploded outside a café in Lima yesterday, and the police said that two waiters were hurt.",
    "The owner, José Paz, told reporters that he had received threats since the spring and had ignored them.",
    "No group has claimed the attack, which was the third in the district since the beginning of the year.",
]
BODY = "\n\n".join(PARAGRAPHS)
ARTICLE = f"{TITLE}\n\n{BODY}"

PAGE = f"""<!DOCTYPE html>
<html><head><title>{TITLE}</title><meta property="article:published_time" content="2017-02-07T09:00:00Z">
<script>track("visitor")</script></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><h1>{TITLE}</h1>{"".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)}</article>
<footer>Copyright 2020. All rights reserved.</footer></body></html>"""

PUBMED = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">101</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2017</Year><Month>Feb</Month><Day>07</Day></PubDate></JournalIssue>
<Title>Ward Notes</Title></Journal>
<ArticleTitle>Rash after <i>aspirin</i>.</ArticleTitle>
<Abstract><AbstractText Label="AIM">To count rashes.</AbstractText>
<AbstractText Label="RESULTS">CO<sub>2</sub> rose &amp; fell.</AbstractText></Abstract></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>7</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>102</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue></Journal>
<ArticleTitle>A letter.</ArticleTitle></Article></MedlineCitation></PubmedArticle>
</PubmedArticleSet>"""

RIS = """TY  - JOUR
AN  - 101
TI  - Rash after aspirin.
DA  - 2017/02/07/
AB  - Two patients in Málaga had
      a rash.
AB - Both
recovered.
ER  -

TY  - JOUR
T1  - A letter.
PY  - 1998///
"""

MEDLINE = """PMID- 101
DP  - 2017 Feb 7
TI  - Rash after aspirin.
AB  - Two patients had
      a rash.

PMID- 102
TI  - A letter.
"""

MUC = """DEV-MUC3-0901 (SITE)

   LIMA, 7 FEB 89 (RADIO UNO) -- [TEXT] A BOMB EXPLODED
YESTERDAY.

   NOBODY WAS HURT.


TST3-MUC4-0902

   QUITO, NO DATE -- [TEXT] THE MAYOR WAS FREED ON 3 MAY 88.
"""


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def only(kind, *paths, **fields):
    return [item for item in read(paths, Fields(**fields)) if isinstance(item, kind)]


def documents(*paths, **fields):
    return [record.document for record in only(Record, *paths, **fields)]


def pairs(*paths, **fields):
    return [(document.id, document.text) for document in documents(*paths, **fields)]


def refusal(path, **fields):
    """The reason for which a file gives nothing."""
    [problem] = read([path], Fields(**fields))
    assert isinstance(problem, Problem)
    return problem.reason


def saved(thing):
    out = io.BytesIO()
    thing.save(out)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def old_workbook(**sheets):
    import xlwt

    book, day = xlwt.Workbook(), xlwt.easyxf(num_format_str="D/M/YY")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value, *[day] * isinstance(value, date))
    return saved(book)


def open_document(**sheets):
    from odf import opendocument, table, text

    def cell(value):
        if isinstance(value, str):
            made = table.TableCell(valuetype="string")
            for line in value.split("\n"):
                made.addElement(text.P(text=line))
            return made
        if isinstance(value, bool):
            return table.TableCell(valuetype="boolean", booleanvalue=value)
        if isinstance(value, date):
            return table.TableCell(valuetype="date", datevalue=value.isoformat())
        return table.TableCell() if value is None else table.TableCell(valuetype="float", value=value)

    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        book.spreadsheet.addElement(sheet)
        for values, repeats in [*((row, 1) for row in rows), ((), 1_000_000)]:
            # As LibreOffice does, fill each row, and the sheet, to its end with one repeated blank.
            row = table.TableRow(numberrowsrepeated=repeats)
            for made in [*map(cell, values), table.TableCell(numbercolumnsrepeated=1000)]:
                row.addElement(made)
            sheet.addElement(row)
    return saved(book)


def database(**tables):
    with closing(sqlite3.connect(":memory:")) as db:
        for name, (header, *rows) in tables.items():
            db.execute(f'CREATE TABLE "{name}" ({", ".join(header)})')
            db.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(header))})', rows)
        db.commit()
        return db.serialize()


def word():
    import docx

    file = docx.Document()
    file.add_heading(TITLE, 0)
    for paragraph in PARAGRAPHS:
        file.add_paragraph(paragraph)
    return file


def message(body=BODY, **content):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = TITLE, "ana@example.org", "Tue, 07 Feb 2017 10:30:00 -0500"
    mail.set_content(body, **content)
    return mail


def mailbox(*messages):
    return b"".join(b"From ana Tue Feb  7 10:30:00 2017\n" + bytes(mail) + b"\n" for mail in messages)


def pdf(*pages):
    """A page is a list of lines."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< /Title ({TITLE}) /CreationDate (D:20170207103000) >>",
    ]
    for lines in pages:
        drawn = "BT /F 9 Tf 12 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, start=1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R /Info 4 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{places}{trailer}".encode("cp1252")
