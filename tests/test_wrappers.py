"""Learning wrappers, from examples and without."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootstrap import BootstrapError
from bootstrap.wrappers import Example, ExamplePage, Page, Refusal, Value, Wrapper, learn
from tests import sites
from tests.sites import books, framed, taught, values

REGULAR = [sites.one_text, sites.hashed, sites.plain_lines]
FLEXIBLE = [
    *(sites.cards, sites.grid, sites.table, sites.bare_table, sites.two_rows, sites.definitions, sites.runs),
    *(sites.breaks, sites.shuffled, sites.adverts, sites.modules, sites.scrambled, sites.threads),
    *(sites.broken, sites.plain_blocks),
]


def wrapper_of(source, records, **options):
    """Through its file, so that whatever is learned must also be written and read."""
    learned = learn(taught(source, records), **options).wrapper
    assert Wrapper.parse(learned.to_toml()) == learned
    return learned


def details(records):
    return [taught(sites.detail(record), [record], str(number)) for number, record in enumerate(records)]


@pytest.mark.parametrize("listed", [1, 3, 8])
@pytest.mark.parametrize("site", REGULAR + FLEXIBLE)
def test_some_records_of_one_page_teach_a_list(site, listed):
    shown, new = books(1), books(2, 11)
    assert values(wrapper_of(site(shown), shown[:listed]), site(new)) == new


@pytest.mark.parametrize("site", FLEXIBLE)
def test_a_missing_field_is_empty_and_the_others_do_not_shift(site):
    shown, new = books(0, missing=0.3), books(4, 12, missing=0.5)
    assert values(wrapper_of(site(shown), shown[:3]), site(new)) == new


@pytest.mark.parametrize("site", [sites.cards, sites.table, sites.definitions, sites.shuffled, sites.hashed])
def test_a_field_may_be_missing_though_no_example_lacked_it(site):
    shown, new = books(1), books(4, 12, missing=0.5)
    assert values(wrapper_of(site(shown), shown[:3]), site(new)) == new


@pytest.mark.parametrize("site", [sites.cards, sites.table, sites.shuffled, sites.plain_blocks])
def test_several_values(site):
    shown, new = books(2, most_authors=3), books(5, most_authors=4)
    assert values(wrapper_of(site(shown), shown[:4]), site(new)) == new


@pytest.mark.parametrize("pages", [1, 3])
def test_a_page_about_one_thing_is_one_record_whatever_else_it_lists(pages):
    wrapper = learn(details(books(1, pages))).wrapper
    for record in books(2, 8, missing=0.5, most_authors=3):
        assert values(wrapper, sites.detail(record)) == [record]


def test_a_value_that_was_a_link_need_not_be_one():
    wrapper, [record] = learn(details(books(1, 2))).wrapper, books(2, 1)
    assert values(wrapper, sites.detail(record).replace("<a href=/x>", "")) == [record]


def test_the_guess_whether_a_page_is_a_list_can_be_overruled():
    shown = books(1)
    assert values(wrapper_of(sites.cards(shown), shown[:1], is_list=False), sites.cards(shown)) == shown[:1]


def test_columns_are_known_by_their_headings():
    shown, new = books(1), books(2)
    assert values(wrapper_of(sites.table(shown), shown[:2]), sites.table(new, sites.FIELDS[::-1])) == new


def test_one_column_of_a_table_is_not_all_of_its_cells():
    shown, new = books(1), books(2)
    wrapper = wrapper_of(sites.bare_table(shown), [{"author": record["author"]} for record in shown[:2]])
    assert values(wrapper, sites.bare_table(new)) == [{"author": record["author"]} for record in new]


def shelves(seed):
    """Records in groups, each under a heading that they share."""
    groups = {
        f"Shelf {word}": books(f"{seed}{word}", 2 + at) for at, word in enumerate(sites.WORDS[seed:][:3])
    }
    body = "".join(
        f"<h2>{name}</h2><div>{''.join(map(sites.card, own))}</div>" for name, own in groups.items()
    )
    return [{"shelf": [name], **record} for name, own in groups.items() for record in own], framed(body)


@pytest.mark.parametrize("listed", [(0, 1), (0, 1, 2), (1, 3)])
def test_records_take_a_field_from_the_group_that_they_are_in(listed):
    (shown, page), (new, other) = shelves(0), shelves(5)
    assert values(wrapper_of(page, [shown[at] for at in listed]), other) == new


def test_a_cell_that_spans_rows_belongs_to_each():
    def page(records):
        rows = (
            "<tr>"
            + f"<td rowspan=2>{r['year'][0]}" * (at % 2 == 0)
            + sites.filled(r, title="<td>{}", author="<td>{}")
            for at, r in enumerate(records)
        )
        return framed(f"<table><tr><th>When<th>What<th>Who{''.join(rows)}</table>")

    def paired(seed):
        own = books(seed)
        return [
            {"year": own[at - at % 2]["year"], "title": r["title"], "author": r["author"]}
            for at, r in enumerate(own)
        ]

    assert values(wrapper_of(page(paired(1)), paired(1)[:3]), page(paired(2))) == paired(2)


@pytest.mark.parametrize(
    ("outer", "pair"),
    [
        ("<dl>{}</dl>", "<dt>{}<dd>{}"),
        ("<table>{}</table>", "<tr><td>{}<td>{}"),
        ("{}", "<div><div>{}</div><div>{}</div></div>"),
        ("<p>{}</p>", "<b>{}:</b> {}<br>"),
        ("<p>{}</p>", "{}: {} | "),
    ],
)
def test_one_page_teaches_captions_in_any_language_and_order(outer, pair):
    captions = {"author": "Verfasser", "year": "Jahr", "price": "Preis"}

    def page(record, order):
        pairs = "".join(pair.format(captions[name], value) for name in order for value in record[name])
        return framed(f"<h1>{record['title'][0]}</h1>{outer.format(pairs)}")

    wrapper = wrapper_of(page(books(1)[0], captions), books(1)[:1])
    for record in books(2, missing=0.5):
        assert values(wrapper, page(record, reversed(captions))) == [record]


def test_examples_may_have_several_types():
    (shown, page), (new, other) = shelves(0), shelves(5)
    examples = [Example({"name": [f"Shelf {word}"]}, "shelf") for word in sites.WORDS[:2]]
    examples += [Example({"title": record["title"]}, "book") for record in shown[:3]]
    found = learn(ExamplePage(Page("p", page), examples)).wrapper.extract(Page("q", other))
    assert [record.type for record in found] == ["shelf"] * 3 + ["book"] * len(new)


def test_links_and_other_attributes():
    def page(numbers):
        items = (
            f'<li><a href="/b?id={n}&amp;x">Book {n}</a><img src="/{n}.png" class="stars s{n % 5}">'
            for n in numbers
        )
        return framed(f"<ul>{''.join(items)}</ul>")

    def record(n):
        return {"name": [f"Book {n}"], "link": [f"/b?id={n}&x"], "stars": [f"s{n % 5}"]}

    wrapper = wrapper_of(page(range(11, 16)), [record(11), record(12)])
    assert values(wrapper, page([27, 38])) == [record(27), record(38)]


def test_a_script_without_spaces():
    (shown, page), (new, other) = sites.japanese(1), sites.japanese(2)
    assert values(wrapper_of(page, shown[:2]), other) == new


@pytest.mark.parametrize(
    "markup",
    [
        "\n   Café   &amp;\n\tCrème  ",
        "Caf&eacute;&nbsp;&#38; Cr&#xE8;me",
        "<b>Ca</b>fé <!-- x --><i>&amp; Cr</i>ème",
        "Café &amp;<br>Crème",
        "Cafe\u0301 &amp; Cre\u0300me",
        "&lrm;CAFÉ &amp; CR&shy;ÈME",
    ],
)
@pytest.mark.parametrize("method", ["tree-path", "lr"])
def test_a_value_is_found_however_the_page_writes_it(markup, method):
    page = framed("<p class='name'>{}</p>")
    learned = learn(taught(page.format(markup), [{"name": ["Café & Crème"]}]), method=method)
    assert not learned.notes
    assert values(learned.wrapper, page.format("Tea")) == [{"name": ["Tea"]}]


def test_texts_that_touch_are_parted_if_the_examples_part_them():
    page = framed("<p class='name'><span>{}</span><span>{}</span></p>")
    wrapper = wrapper_of(page.format("Ana", "Ruiz"), [{"name": ["Ana Ruiz"]}])
    assert values(wrapper, page.format("Ivo", "Novak")) == [{"name": ["Ivo Novak"]}]


def test_a_value_that_is_not_on_the_page_is_named_and_learning_goes_on():
    shown = books(1)
    [title] = shown[0]["title"]
    learned = learn(taught(sites.cards(shown), [shown[0] | {"title": [f"{title}x"]}, *shown[1:3]]))
    assert learned.notes == [f"page: the title '{title}x' is not on the page. The nearest text is '{title}'."]
    assert [record.values for record in learned.records[0]] == shown


def test_a_field_with_no_value_on_the_page_is_an_error():
    shown = books(1)
    [title] = shown[0]["title"]
    with pytest.raises(BootstrapError, match=f"nearest text is '{title}'. The field has no other example"):
        learn(taught(sites.cards(shown), [shown[0] | {"title": [f"{title}x"]}]))


@pytest.mark.parametrize("method", ["lr", "hlrt"])
@pytest.mark.parametrize("site", [sites.cards, sites.table, sites.runs, sites.broken, sites.plain_blocks])
def test_delimiters(site, method):
    shown, new = books(1), books(9, 7)
    assert values(wrapper_of(site(shown), shown[:3], method=method), site(new)) == new


def test_delimiters_do_not_shift_where_a_field_is_missing():
    shown, new = books(1), books(4, missing=0.5)
    assert values(wrapper_of(sites.cards(shown), shown[:3], method="lr"), sites.cards(new)) == new


def test_only_a_head_and_a_tail_keep_out_text_that_looks_like_a_record():
    def page(codes):
        rows = "".join(f"<B>{name}</B> <I>{code}</I><BR>" for name, code in codes.items())
        return f"<HTML><BODY><BR><B>Some Country Codes</B><P><BR>{rows}<HR><BR><B>End</B></BODY></HTML>"

    shown = [{"country": ["Congo"], "code": ["242"]}, {"country": ["Egypt"], "code": ["20"]}]
    source, new = page({"Congo": 242, "Egypt": 20, "Belize": 501}), page({"Peru": 51})
    assert values(wrapper_of(source, shown, method="hlrt"), new) == [{"country": ["Peru"], "code": ["51"]}]
    assert len(values(wrapper_of(source, shown, method="lr"), new)) > 1


def test_the_default_takes_delimiters_where_the_tree_cannot_part_the_records():
    def page(records):
        return framed(
            "<p>" + "".join(sites.filled(r, title="[{}]", year=" in {};") for r in records) + "</p>"
        )

    shown, new = ([{"title": r["title"], "year": r["year"]} for r in books(seed)] for seed in (1, 2))
    wrapper = wrapper_of(page(shown), shown[:3])
    assert (wrapper.method, values(wrapper, page(new))) == ("hlrt", new)


@pytest.mark.parametrize(
    "site",
    [
        *(sites.cards, sites.grid, sites.table, sites.two_rows, sites.definitions, sites.runs, sites.breaks),
        *(sites.shuffled, sites.adverts, sites.hashed, sites.broken, sites.plain_blocks),
    ],
)
def test_comparing_pages_proposes_each_field(site):
    wrapper, new = learn(Page(str(n), site(books(n, 6 + n))) for n in range(2)).wrapper, books(9, 7)
    found = values(wrapper, site(new))
    assert wrapper.method == "roadrunner"
    assert [sorted(record.values()) for record in found] == [sorted(record.values()) for record in new]


def test_proposed_fields_are_named_by_captions():
    wrapper = learn(Page(str(n), sites.detail(record)) for n, record in enumerate(books(1, 3))).wrapper
    assert values(wrapper, sites.detail(books(2)[0])) == books(2)[:1]


def test_a_projects_lexicons_name_proposed_fields(empty):
    shown = books(1)
    (empty.folder.root / "seeds" / "Writer.txt").write_text(
        "\n".join(r["author"][0].upper() for r in shown[:2]), "utf-8"
    )
    [records] = empty.wrap(Page("p", sites.bare_table(shown))).records
    assert [record.values["Writer"] for record in records] == [record["author"] for record in shown]


def test_pages_that_do_not_differ_propose_nothing():
    with pytest.raises(BootstrapError, match="two or more different pages"):
        learn(Page("a", "<p>Hello</p>"), Page("b", "<p>Hello</p>"))


def node_with(page, text, nth=0):
    return [n.index for n in page.tree.nodes if n.tag != "text()" and page.tree.text_of(n) == text][nth]


def test_an_example_may_be_one_node_among_several_with_its_text():
    form = framed("<p class='list'>{}</p><p class='sale'>{}</p>")
    page = Page("p", form.format("$5", "$5"))
    for nth, price in enumerate(["$9", "$7"]):
        learned = learn(ExamplePage(page, [Example({"price": [Value(node=node_with(page, "$5", nth))]})]))
        assert values(learned.wrapper, form.format("$9", "$7")) == [{"price": [price]}]


def test_a_match_says_which_part_of_which_node_it_is():
    shown = books(1)
    page = Page("p", sites.one_text(shown))
    clicked = next(
        node
        for node in page.tree.nodes
        if node.tag == "li" and shown[0]["title"][0] in page.tree.text_of(node)
    )
    example = Example({name: [Value(own[0], clicked.index)] for name, own in shown[0].items()})
    [records] = learn(ExamplePage(page, [example])).records
    assert [record.values for record in records] == shown
    for match in (match for record in records for own in record.fields.values() for match in own):
        assert page.tree.text_of(page.tree.nodes[match.node])[match.start : match.end] == match.value


def test_a_refused_match_and_its_like_are_not_found_again():
    notes = {2: "Sold out", 4: "Coming soon"}
    items = (
        f"<li><b>Book {n}</b><i class='{'note' if n in notes else ''}'>{notes.get(n, sites.LAST[n])}</i>"
        for n in range(6)
    )
    page = Page("p", framed(f"<ol>{''.join(items)}</ol>"))
    examples = [Example({"title": ["Book 0"], "author": [sites.LAST[0]]})]
    [records] = learn(ExamplePage(page, examples)).records
    [wrong] = records[2].fields["author"]
    [records] = learn(ExamplePage(page, examples, [Refusal("author", wrong)])).records
    assert [record.values["author"] for record in records] == [
        [] if n in notes else [sites.LAST[n]] for n in range(6)
    ]


def test_a_refused_record_and_its_like_are_not_found_again():
    shown = books(1, 6)
    cards = (
        sites.card(r, ("item used" if at % 3 == 2 else "item", *sites.FIELDS)) for at, r in enumerate(shown)
    )
    page, examples = Page("p", framed("".join(cards))), [Example(shown[0])]
    [records] = learn(ExamplePage(page, examples)).records
    assert len(records) == 6
    [records] = learn(ExamplePage(page, examples, refused_records=[records[2].node])).records
    assert [record.values for record in records] == [shown[at] for at in (0, 1, 3, 4)]


PIECES = [
    *(
        "<div>",
        "</div>",
        "<p class=a>",
        "<li>",
        "<table><tr><td>",
        "<td colspan=2>",
        "<tr>",
        "</table>",
        "<b>",
        "</b>",
    ),
    *(
        "<br>",
        "<a href='/x'>",
        "</a>",
        "<h1>",
        "</h1>",
        "<pre>",
        "<!--",
        "-->",
        "<o:p a:b='1'>",
        "<svg><title>",
        "\n",
    ),
    *(
        "<template>",
        "<select><option>",
        "Price:",
        " - ",
        "Ana",
        " Ivo ",
        "12",
        "3.5",
        "İ",
        "&amp;",
        '"',
        "'",
        "\\",
    ),
]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["auto", "hlrt", "roadrunner"]), st.data()
)
def test_any_soup_gives_a_wrapper_that_can_be_saved_or_a_clear_error(pieces, method, data):
    page = Page("p", "".join(pieces * 2 + pieces[::2]))
    words = st.lists(st.sampled_from(page.tree.text.split() or ["none"]), max_size=2)
    records = data.draw(st.lists(st.fixed_dictionaries({"a": words, "b c": words}), min_size=1, max_size=3))
    try:
        wrapper = learn(
            ExamplePage(page, list(map(Example, records))), Page("q", "".join(pieces)), method=method
        ).wrapper
    except BootstrapError:
        return
    assert Wrapper.parse(wrapper.to_toml()) == wrapper
    assert next(iter(wrapper.apply(page))).records
