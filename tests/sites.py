"""Made-up sites in many layouts. Each is a function from records to a page."""

import random
from html import escape

from bootstrap.wrappers import Example, ExamplePage, Page

WORDS = [
    *(
        "Amber",
        "Brook",
        "Cedar",
        "Delta",
        "Ember",
        "Fjord",
        "Grove",
        "Harbor",
        "Indigo",
        "Juniper",
        "Kestrel",
    ),
    *("Lantern", "Meadow", "Nectar", "Orchid", "Pebble", "Quartz", "Raven", "Saffron", "Timber", "Willow"),
]
FIRST = ["Ana", "Boris", "Chen", "Dara", "Émile", "Farah", "Goran", "Hana", "Ivo", "Jun", "Kofi", "Lena"]
LAST = ["Ruiz", "Okafor", "Lindqvist", "O'Neil", "Tanaka", "Müller", "Costa", "Haddad", "Novak", "Singh"]
KANJI = "山川田中村林森花鳥風月雪空海星光春夏秋冬"
FIELDS = ("title", "author", "year", "price")


def books(seed, count=8, missing=0.0, most_authors=1):
    """The first has every field, and the second lacks one if any does."""
    chance, records = random.Random(seed), []
    for number in range(count):
        names = {
            f"{chance.choice(FIRST)} {chance.choice(LAST)}": 0 for _ in range(chance.randint(1, most_authors))
        }
        record = {
            "title": [" ".join(chance.sample(WORDS, chance.randint(2, 4)))],
            "author": list(names),
            "year": [str(chance.randint(1900, 2020))],
            "price": [f"${chance.randint(3, 90)}.{chance.randint(10, 99)}"],
        }
        if number and missing and (number == 1 or chance.random() < missing):
            record[chance.choice(["author", "year"])] = []
        records.append(record)
    return records


def framed(body, title="Shop"):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Offers", "Help", "Basket"))
    return (
        f"<!doctype html><html><head><title>{title}</title><script>var a = '<li>';</script></head><body>"
        f'<div class="top"><ul>{menu}</ul></div><div class="main">{body}</div>'
        '<div class="foot"><p>All rights reserved</p><p><a href="/terms">Terms of use</a></p></div></body></html>'
    )


def each(values, form, between=""):
    return between.join(form.format(escape(value)) for value in values)


def filled(record, **forms):
    return "".join(each(record[name], form) for name, form in forms.items())


def card(record, names=("item", *FIELDS)):
    item, title, author, year, price = names
    return (
        f'<div class="{item}">'
        + filled(
            record,
            title=f'<h3 class="{title}"><a href="/b">{{}}</a></h3>',
            author=f'<span class="{author}">{{}}</span> ',
            year=f'<span class="{year}">{{}}</span> ',
            price=f'<span class="{price}">{{}}</span>',
        )
        + "</div>"
    )


def cards(records):
    return framed(f'<div class="results">{"".join(map(card, records))}</div>')


def grid(records):
    rows = (records[at : at + 3] for at in range(0, len(records), 3))
    return framed("".join(f'<div class="row">{"".join(map(card, row))}</div>' for row in rows))


def table(records, order=FIELDS, cell="th"):
    head = "".join(f"<{cell}>{name.title()}</{cell}>" for name in order)
    rows = ("".join(f"<td>{each(record[name], '{}', ', ')}</td>" for name in order) for record in records)
    return framed(f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")


def bare_table(records):
    return table(records, cell="td")


def two_rows(records):
    rows = (
        f"<tr><td colspan=3><a href='/b'>{each(r['title'], '{}')}</a></td></tr><tr>"
        + "".join(f"<td>{each(r[name], '{}')}</td>" for name in FIELDS[1:])
        + "</tr>"
        for r in records
    )
    return framed(f"<table>{''.join(rows)}</table>")


def definitions(records):
    forms = {"author": "<dd>By: {}</dd>", "year": "<dd>Year: {}</dd>", "price": "<dd>Price: {}</dd>"}
    return framed(f"<dl>{''.join(filled(r, title='<dt>{}</dt>', **forms) for r in records)}</dl>")


def runs(records):
    forms = {
        "author": "<p><i>{}</i></p>",
        "year": "<p><b>Year:</b> {}</p>",
        "price": "<p><b>Price:</b> {}</p>",
    }
    body = "".join(filled(r, title="<h2>{}</h2>", **forms) + "<hr>" for r in records)
    return framed(f"<p>Our books</p>{body}<p>Prices include tax</p>")


def breaks(records):
    forms = {
        "title": "<b>{}</b>",
        "author": " by <i>{}</i>",
        "year": " <u>{}</u>",
        "price": " <tt>{}</tt><br>",
    }
    return framed("".join(filled(record, **forms) for record in records))


def one_text(records):
    lines = (filled(r, title="{}", author=" - {}", year=" ({})", price=", {}") for r in records)
    return framed(f"<ol>{''.join(f'<li>{line}</li>' for line in lines)}</ol>")


def shuffled(records):
    def item(record):
        pairs = [
            f"<li><b>{n.title()}:</b> {each(record[n], '<span>{}</span>', ', ')}</li>"
            for n in FIELDS[1:]
            if record[n]
        ]
        random.Random(record["title"][0]).shuffle(pairs)
        return f"<section><h2>{each(record['title'], '{}')}</h2><ul>{''.join(pairs)}</ul></section>"

    return framed("".join(map(item, records)))


def adverts(records):
    banner = '<div class="item"><img src="/ad.png"><p>Try our newsletter</p></div>'
    paid = card(books("paid")[0], ("item sponsored", *FIELDS))
    return framed("".join(card(r) + (banner, "", paid)[at % 3] for at, r in enumerate(records)))


def hashed(records):
    chance = random.Random(records[0]["title"][0])
    names = [f"css-{chance.getrandbits(28):07x}" for _ in range(5)]
    return framed("".join(card(record, names) for record in records))


def modules(records):
    build = f"{random.Random(records[0]['title'][0]).getrandbits(16):04x}7q"
    names = [f"Book_{name}__{build}" for name in ("item", *FIELDS)]
    return framed("".join(card(record, names) for record in records))


def scrambled(records):
    """Class names that look like words, and differ on every page."""
    chance = random.Random(records[0]["title"][0])
    names = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(5)]
    return framed("".join(card(record, names) for record in records))


def threads(records):
    """Each second record is inside the one before."""
    pairs = (records[at : at + 2] for at in range(0, len(records), 2))
    return framed(
        "".join(
            f"{card(first)[:-6]}<div class='replies'>{''.join(map(card, rest))}</div></div>"
            for first, *rest in pairs
        )
    )


def broken(records):
    forms = {
        "title": "<li><A HREF=/b>{}</a>",
        "author": "<p class=who>{}",
        "year": "<p class=when><b>{}</p></b>",
    }
    items = "".join(filled(r, **forms, price="<div class=cost>{}</span></div>") for r in records)
    return f"<title>Shop</title><font size=2><ul>{items}</body></html>"


def plain_lines(records):
    lines = ("\t".join(", ".join(record[name]) for name in FIELDS) for record in records)
    return "Our books\n\n" + "\r\n".join(lines) + "\n\nEnd of the list\n"


def plain_blocks(records):
    blocks = (
        "".join(f"{name.title()}: {v}\n" for name in FIELDS for v in record[name]) for record in records
    )
    return "CATALOGUE\n\n" + "\n".join(blocks)


def detail(
    record,
    captions=("Author", "Year", "Price"),
):
    forms = {"author": "<a href=/x>{}</a>"}
    rows = "".join(
        f"<tr><td>{caption}</td><td>{each(record[name], forms.get(name, '{}'), ', ')}</td></tr>"
        for caption, name in zip(captions, FIELDS[1:], strict=True)
        if record[name]
    )
    others = "".join(map(card, books(record["title"][0], 3)))
    title = each(record["title"], "{}")
    return framed(
        f"<h1>{title}</h1><table>{rows}<tr><td>Format<td>Paperback</table><div class='also'>{others}</div>",
        f"{title} | Shop",
    )


def japanese(seed, count=6):
    """Records, and a page that has no spaces between its words."""
    chance = random.Random(seed)
    records = [
        {
            "書名": ["".join(chance.sample(KANJI, 5))],
            "著者": ["".join(chance.sample(KANJI, 4))],
            "価格": [str(chance.randint(300, 9000))],
        }
        for _ in range(count)
    ]
    items = (
        filled(r, 書名="<li><a href=/b>{}</a>", 著者="<p>著者：{}　", 価格="価格：{}円</p></li>")
        for r in records
    )
    return records, framed(f"<ul>{''.join(items)}</ul>", "本の一覧")


def taught(source, records, id="page"):
    return ExamplePage(Page(id, source), [Example(record, "book") for record in records])


def values(wrapper, source):
    return [record.values for record in wrapper.extract(Page("new", source))]
