"""The report, as a file and in a real browser."""

from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bootstrap.document import Document
from bootstrap.errors import BootstrapError
from bootstrap.explain.chains import Chains
from bootstrap.findings import Entry, Findings
from bootstrap.judgments import Judgments
from bootstrap.report import write_report
from bootstrap.report.tables import Limits
from bootstrap.results import Result, Template
from bootstrap.store import Store
from bootstrap.task.spec import Task
from tests import staged
from tests.staged import FINDINGS, MARKUP, RESULTS, TASK


@pytest.fixture
def write(tmp_path):
    """Store a run, and write its report."""
    with Store(tmp_path / "bootstrap.db") as store:

        def write(findings=FINDINGS, results=RESULTS, task=TASK, **limits):
            store.add(result.document for result in results)
            store.save_run(b"", findings, results, task, Judgments())
            path = tmp_path / "reports" / "index.html"
            write_report(store, task, path, "Attacks <b>", Limits(**limits))
            return path

        yield write


@pytest.fixture
def visit(browser):
    """Open a report. It must raise no error, and ask for nothing but itself."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert faults == []


def test_the_overview_charts_each_loop_and_says_why_it_stopped(write, visit):
    page = visit(write())
    expect(page.locator(".loop").first).to_contain_text("Stopped after 2 rounds: a round added no phrase.")
    expect(page.locator(".loop svg")).to_have_count(3)
    expect(page.locator(".legend").first).to_contain_text("Weapon 3")
    expect(page.locator("#filter dt")).to_have_text(["exploded", "gunmen", "fair"])
    expect(page.locator("#lexicons")).to_contain_text("'morter' is not in the corpus")
    expect(page.locator("#changes")).to_contain_text("first run")


def test_templates_are_searched_filtered_and_sorted(write, visit):
    table = visit(write()).locator("#template-table")
    victims = table.locator("td[data-label=Victim]")
    expect(victims).to_have_text(["Ana Ruiz", "Luis Paz"])
    table.get_by_role("button", name="Confidence").click()
    expect(victims).to_have_text(["Luis Paz", "Ana Ruiz"])
    table.get_by_role("button", name="Victim").click()
    expect(victims).to_have_text(["Ana Ruiz", "Luis Paz"])
    table.get_by_role("searchbox").fill("LÍMA gunmen")
    expect(victims).to_have_text(["Luis Paz"])
    table.get_by_role("searchbox").fill("(.*")
    expect(table).to_contain_text("No template matches")
    table.get_by_role("searchbox").fill("")
    table.get_by_label("Event").select_option("bombing (1)")
    expect(victims).to_have_text(["Ana Ruiz"])


@pytest.mark.parametrize("characters", [10_000, 0])
def test_a_template_leads_to_its_fillers_even_after_emoji(write, visit, characters):
    page = visit(write(characters=characters))
    page.locator("#template-table tbody tr").first.press("Enter")
    expect(page.locator("dialog .source mark")).to_have_text(["car bomb", "Ana Ruiz"])
    expect(page.locator("dialog .source .trigger")).to_have_text("exploded")
    expect(page.locator("dialog .source")).to_contain_text(
        "reopened" if characters else "characters left out"
    )
    assert ("only the opening and the evidence" in page.inner_text("#templates")) == (not characters)
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_a_phrase_leads_through_its_pattern_to_a_seed(write, visit):
    page = visit(write())
    row = page.locator("#phrase-table tbody tr", has_text="truck bomb")
    expect(row.locator(".chain > *")).to_have_text(
        ["grenade", "→", "<subject> exploded", "→", "car bomb", "≈", "truck bomb"]
    )
    row.get_by_role("button", name="<subject> exploded").click()
    expect(page.locator("dialog .facts")).to_contain_text("Matches12Precision75%")
    expect(page.locator("dialog blockquote mark")).to_have_text("car bomb")
    page.locator("dialog").get_by_role("button", name="grenade").click()
    expect(page.locator("dialog .facts")).to_contain_text("seed")


def test_phrases_that_resemble_each_other_make_no_endless_chain():
    first = Entry("Weapon", "axe", 0.5, "learned", 1, 1, resembles="hatchet")
    second = replace(first, phrase="hatchet", resembles="axe")
    assert Chains(replace(FINDINGS, lexicon=(first, second))).to(first) == []


def test_markup_in_documents_stays_text(write, visit):
    page = visit(write())
    page.locator("#template-table tbody tr", has_text="Luis Paz").click()
    expect(page.locator("dialog .source")).to_contain_text(MARKUP)
    expect(page.locator("#overview")).to_contain_text(MARKUP)
    expect(page.locator("h1")).to_have_text("Attacks <b>")
    expect(page.locator("script")).to_have_count(2)
    expect(page.locator("img")).to_have_count(0)


def test_a_narrow_screen_does_not_scroll_sideways(write, visit):
    long = Entry("Weapon", "x" * 300, 0.9, "learned", 1, 1, resembles="grenade")
    page = visit(write(replace(FINDINGS, lexicon=(*FINDINGS.lexicon, long))))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_changes_since_the_previous_run(write, visit):
    write(results=(RESULTS[0], replace(RESULTS[1], templates=()), RESULTS[2]))
    page = visit(write(replace(FINDINGS, lexicon=FINDINGS.lexicon[:2]), changes=1))
    expect(page.locator("ul.gained")).to_contain_text("Victim: Luis Paz")
    expect(page.locator("ul.lost li")).to_have_text(["truck bomb Weapon"])
    expect(page.locator("#changes")).to_contain_text("And 1 more")


def test_a_project_that_has_learned_nothing_says_what_would_help(write, visit):
    page = visit(write(Findings({}, 1, 0), [Result(Document("empty", ""), False, 0.0)], Task()))
    expect(page.locator("#templates")).to_contain_text("no events")
    expect(page.locator("#lexicons")).to_contain_text("no seeds")
    expect(page.locator("table")).to_have_count(0)


def test_many_templates_are_paged_and_a_cut_is_stated(write, visit):
    documents = [Document(f"d{n}", f"Gunmen kidnapped hostage{n}.") for n in range(300)]
    results = [
        Result(d, True, 1.0, templates=(Template("kidnapping", 1 - n / 300, (victim,), (0, len(d.text))),))
        for n, d in enumerate(documents)
        for victim in [staged.filler(d, "Victim", f"hostage{n}")]
    ]
    section = visit(write(results=results, templates=250)).locator("#templates")
    expect(section).to_contain_text("leaves out the 50 least confident templates")
    section.get_by_role("button", name="Next").click()
    expect(section.get_by_role("status")).to_have_text("16–30 of 250 templates")
    section.get_by_role("searchbox").fill("hostage249")
    expect(section.locator("tbody tr:visible")).to_have_count(1)


def test_a_full_disk_leaves_the_previous_report_whole(write, monkeypatch):
    path = write()
    before = path.read_bytes()

    def fail(draft, text, **_):
        draft.write_bytes(text[:100].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fail)
    with pytest.raises(BootstrapError, match="No space left"):
        write()
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


def test_the_report_of_a_real_run_marks_what_the_model_extracted(learned, visit):
    found = [(template, result.document) for result in learned.extract() for template in result.templates]
    best, document = max(found, key=lambda pair: pair[0].confidence)
    page = visit(learned.report())
    expect(page.locator("#templates").get_by_role("status")).to_contain_text(f"of {len(found)} templates")
    page.locator("#template-table tbody tr").first.press("Enter")
    marked = "".join(page.locator("dialog .source mark").all_text_contents())
    assert marked and all(document.text[filler.start : filler.end] in marked for filler in best.fillers)


def test_a_switch_joins_the_reports_of_an_incident(write, visit):
    page = visit(write(results=staged.ONE_INCIDENT))
    expect(page.locator("#templates tbody tr:visible")).to_have_count(2)
    page.get_by_label("One row an incident").check()
    row = page.locator("#templates tbody tr:visible")
    expect(row.locator("td[data-label=Victim] .filler")).to_have_text(["Ana Ruiz", "Luis Paz"])
    row.click()
    expect(page.locator("dialog h3")).to_have_text(["Blast at the harbour", MARKUP])


def test_the_section_for_a_paper_states_the_runs_facts(write, visit):
    paper = visit(write()).locator("#paper article")
    for fact in (
        "3 documents (480 words)",
        "4 seed phrases (Victim 1, Weapon 3)",
        "the method nb-em (Nigam et al. 2000)",
        "It ran for 2 rounds",
        "2 templates (bombing 1, kidnapping 1)",
        "was not measured",
    ):
        expect(paper).to_contain_text(fact)
