"""Noticing that a site's layout has changed, and learning it again."""

import pytest

from benchmarks.alterations import ALTERATIONS
from bootstrap import BootstrapError
from bootstrap.wrappers import Example, Page, learn, repair
from tests import sites
from tests.sites import FIELDS, books, taught, values

SHOWN, NEW = books(1), books(2, 10)


def list_wrapper(site, **options):
    return learn(taught(site(SHOWN), SHOWN[:3]), **options).wrapper


@pytest.fixture(scope="module")
def of_details():
    return learn(taught(sites.detail(record), [record], str(n)) for n, record in enumerate(SHOWN[:3])).wrapper


def pages(sources):
    return [Page(str(number), source) for number, source in enumerate(sources)]


def broken(wrapper, *sources):
    application = wrapper.apply(pages(sources))
    assert len(list(application)) == len(sources)
    return {(fault.field, fault.problem) for fault in application.report.faults}


@pytest.mark.parametrize("site", [sites.cards, sites.table, sites.runs, sites.adverts, sites.scrambled])
def test_ordinary_lists_raise_no_alarm(site):
    lists = [
        site(books(seed, count, missing=0.4, most_authors=2)) for seed, count in enumerate([1, 2, 3, 40])
    ]
    assert not broken(list_wrapper(site), *lists)
    assert not any(broken(list_wrapper(site), source) for source in lists)


def test_ordinary_pages_that_lack_a_field_raise_no_alarm(of_details):
    sources = [sites.detail(record) for record in books(3, 20, missing=0.4, most_authors=3)]
    assert not broken(of_details, *sources)
    assert not any(broken(of_details, source) for source in sources)


def test_an_empty_list_is_ordinary_in_the_sites_own_frame_if_it_says_so_or_is_among_others():
    wrapper, shell = list_wrapper(sites.cards), sites.framed("<p>Loading</p>")
    nothing = {(None, "no records were found")}
    for words in ("No books found.", "0 results for kiwi", "Your search didn’t match anything"):
        assert not broken(wrapper, sites.framed(f"<p>{words}</p>"))
    assert not broken(wrapper, sites.cards(NEW), shell)
    assert broken(wrapper, shell) == broken(wrapper, "<p>No page found</p>") == nothing
    assert broken(wrapper, sites.cards(NEW), "<h1>403 Forbidden</h1>") == nothing
    hidden = "<p hidden>No results</p>"
    assert broken(list_wrapper(lambda shown: sites.cards(shown) + hidden), shell + hidden) == nothing


@pytest.mark.parametrize("kind", ALTERATIONS)
@pytest.mark.parametrize(
    "site", [sites.cards, sites.table, sites.bare_table, sites.definitions, sites.shuffled]
)
def test_an_altered_list_gives_the_right_records_or_an_alarm(site, kind):
    wrapper = list_wrapper(site)
    source = ALTERATIONS[kind](site(NEW), {name: [record[name][0] for record in NEW] for name in FIELDS})
    assert (values(wrapper, source) == NEW) != bool(broken(wrapper, source))


def test_the_fields_that_broke_are_named():
    swapped = sites.bare_table(
        [record | {"year": record["price"], "price": record["year"]} for record in NEW]
    )
    assert {field for field, _ in broken(list_wrapper(sites.bare_table, method="lr"), swapped)} == {
        "year",
        "price",
    }
    without = sites.cards([record | {"author": []} for record in NEW])
    assert broken(list_wrapper(sites.cards), without) == {("author", "is missing")}


def test_a_reworded_caption_shows_over_a_few_pages(of_details):
    sources = [sites.detail(record, ("Author", "Published", "Price")) for record in NEW[:3]]
    assert broken(of_details, *sources) == {("year", "is missing")}


def test_a_value_that_is_still_beside_its_caption_shows_on_one_page(of_details):
    source = sites.detail(NEW[0]).replace("<td>Year</td><td>", "<td>Year</td><th class=year>")
    assert broken(of_details, source) == {("year", "is missing")}


@pytest.mark.parametrize("site", [sites.table, sites.runs, sites.one_text])
def test_repair_from_records_of_which_some_have_changed_or_gone(site):
    earlier = [("old", Example(record, "book")) for record in NEW]
    now = [*books(5, 3), NEW[4] | {"price": ["$1.23"]}, *NEW[5:8]]
    repaired = repair(list_wrapper(sites.cards), Page("new", site(now)), records=earlier).wrapper
    assert values(repaired, site(books(6))) == books(6)
    assert not broken(repaired, site(books(6)))


def test_repair_from_the_records_that_the_wrapper_remembers():
    repaired = repair(list_wrapper(sites.cards), Page("new", sites.breaks(SHOWN))).wrapper
    assert values(repaired, sites.breaks(NEW)) == NEW


def test_repair_with_no_item_in_common_goes_by_what_works_and_by_looks(of_details):
    captions = ("Author", "Published", "Cost")
    learned = repair(of_details, pages(sites.detail(record, captions) for record in NEW[:4]))
    assert values(learned.wrapper, sites.detail(NEW[5], captions)) == [NEW[5]]
    assert any("price was known only by its looks" in note for note in learned.notes)


def test_repair_does_not_make_up_a_field_that_is_gone():
    source = sites.table([record | {"year": []} for record in SHOWN])
    with pytest.raises(BootstrapError, match="Could not find year"):
        repair(list_wrapper(sites.cards), Page("new", source))
