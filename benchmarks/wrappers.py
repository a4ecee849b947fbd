"""The protocols for wrappers. One is learned for each site, and a figure is the mean over sites."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from statistics import fmean
from typing import Any

from benchmarks.alterations import ALTERATIONS
from benchmarks.data import Record, fold, read_lines, write_texts
from benchmarks.quality import Figures
from benchmarks.trials import Bench, Trial
from benchmarks.usage import measure
from bootstrap.errors import BootstrapError
from bootstrap.scoring import score
from bootstrap.wrappers import Example, ExamplePage, Page, Wrapped, Wrapper, learn, repair

SETS = ("swde", "list-pages")
FEW_PAGES, MANY_PAGES = 200, 2_000
MOST_ALTERED = 5  # pages of a site
HARM = 0.05  # the loss of F1 from which a change has broken a wrapper

Extractor = Callable[[Record], Record]


@dataclass(frozen=True, eq=False)
class Site:
    training: Sequence[Record]
    scored: Sequence[Record]

    @property
    def type(self) -> str:
        return self.training[0]["templates"][0]["type"]


def accuracy(bench: Bench, trial: Trial, method: str = "auto", records: int | None = None) -> Figures:
    """With `records`, only so many of a page's records are given."""
    return _measured({site: _ours(_wrapper(site, method, records)) for site in _sites(bench, trial.set)})


def autoscraper(bench: Bench, trial: Trial) -> Figures:
    """It gives a list of values for each field and no records, so only its values can be scored."""
    figures = _measured({site: _theirs(site) for site in _sites(bench, trial.set)})
    return {name: figure for name, figure in figures.items() if name != "f1"}


def roadrunner(bench: Bench, trial: Trial) -> Figures:
    """No examples, and the texts of the training and dev pages. Each gold field gets the best proposed one."""
    extractors = {}
    for site, more in zip(_sites(bench, trial.set), _by_site(bench, trial.set, "dev").values(), strict=True):
        known = [*site.training, *(more if bench.split != "dev" else ())]
        wrapper = learn(map(_page, known)).wrapper
        extractors[site] = _ours(wrapper, _best_names(wrapper, known), site.type)
    return _measured(extractors)


def memory(bench: Bench, trial: Trial) -> Figures:
    """The whole command on the first site's pages, repeated."""
    site, folder = _sites(bench, trial.set)[0], bench.new_folder()
    _wrapper(site).save(folder / "wrapper.toml")
    figures = {}
    for name, count in (("few", FEW_PAGES), ("many", MANY_PAGES)):
        pages = ({**page, "id": str(number)} for number, page in enumerate(islice(cycle(site.scored), count)))
        files = [
            folder / "wrapper.toml",
            write_texts(folder / "pages.jsonl", pages),
            "-o",
            folder / "out.jsonl",
        ]
        usage = measure([sys.executable, "-m", "bootstrap", "wrap", "apply", *map(str, files)])
        figures |= {f"{name}_megabytes": usage.peak_bytes / 1e6, "pages_a_second": count / usage.seconds}
    return figures


def false_alarms(bench: Bench, trial: Trial) -> Figures:
    """On the site's own pages: all in one run, and then each by itself."""
    sites = _sites(bench, trial.set)
    return {
        "false_alarms": fmean(_run(_wrapper(site), site.scored)[1] for site in sites),
        "page_alarms": fmean(
            fmean(_run(_wrapper(site), [page])[1] for page in site.scored) for site in sites
        ),
    }


def alteration(bench: Bench, trial: Trial, kind: str) -> Figures:
    """Repair is given the altered pages, and what was extracted from them before. It is scored on other pages."""
    outcomes, before, repaired, unseen = Counter[tuple[bool, bool]](), [], [], []
    for site in _sites(bench, trial.set):
        wrapper, pages = _wrapper(site), site.scored[:MOST_ALTERED]
        changed, others = [_altered(page, kind) for page in pages], [_altered(p, kind) for p in site.training]
        (earlier, _), (results, alarm) = _run(wrapper, pages), _run(wrapper, changed)
        before.append(_f1(pages, results))
        harmed = before[-1] < _f1(pages, earlier) - HARM
        outcomes[harmed, alarm] += 1
        if harmed and kind != "removed":
            records = [(page.id, Example(one.values, one.type)) for page in earlier for one in page.records]
            repaired.append(_f1_repaired(wrapper, changed, records, others))
            unseen.append(_f1_repaired(wrapper, changed, [], others))
    harmed_sites = outcomes[True, True] + outcomes[True, False]
    figures = {"f1": fmean(before), "harmed": harmed_sites / outcomes.total()}
    if harmed_sites:
        figures["detected"] = outcomes[True, True] / harmed_sites
    if harmed_sites < outcomes.total():
        figures["false_alarms"] = outcomes[False, True] / (outcomes.total() - harmed_sites)
    return figures | ({"repaired": fmean(repaired), "repaired_unaided": fmean(unseen)} if repaired else {})


@cache
def _by_site(bench: Bench, name: str, split: str) -> dict[str, list[Record]]:
    sites = defaultdict(list)
    for page in read_lines(bench.data / name / f"{split}.jsonl.gz"):
        sites[page["id"].partition("/")[0]].append(page)
    return dict(sorted(sites.items()))


@cache
def _sites(bench: Bench, name: str) -> list[Site]:
    scored = _by_site(bench, name, bench.split)
    return [Site(pages, scored[site]) for site, pages in _by_site(bench, name, "train").items()]


def _page(page: Record) -> Page:
    return Page(page["id"], page["text"])


def _slots(template: Record) -> dict[str, list[str]]:
    return {slot: [names[0] for names in fillers] for slot, fillers in template["slots"].items()}


def _values(page: Record) -> dict[str, list[str]]:
    values = defaultdict(list)
    for template in page["templates"]:
        for slot, own in _slots(template).items():
            values[slot] += own
    return values


def _line(id: str, type: str, records: Iterable[Mapping[str, Sequence[str]]]) -> Record:
    slots = ({name: [[value] for value in own] for name, own in record.items()} for record in records)
    return {"id": id, "templates": [{"type": type, "slots": one} for one in slots]}


def _wrapper(site: Site, method: str = "auto", records: int | None = None) -> Wrapper:
    return _learned(site, method, records)


@cache
def _learned(site: Site, method: str, records: int | None) -> Wrapper:
    pages = [
        ExamplePage(_page(page), [Example(_slots(one), one["type"]) for one in page["templates"][:records]])
        for page in site.training
    ]
    return Wrapper.parse(learn(pages, method=method).wrapper.to_toml())


def _ours(wrapper: Wrapper, names: Mapping[str, str] | None = None, type: str = "") -> Extractor:
    """With its checks, as `wrap apply` runs it. `names` gives the proposed field for each gold one."""

    def extract(page: Record) -> Record:
        [result] = wrapper.apply(_page(page))
        if names is None:
            return result.to_json()
        records = ({gold: one.values[name] for gold, name in names.items()} for one in result.records)
        return _line(page["id"], type, records)

    return extract


def _theirs(site: Site) -> Extractor:
    try:
        from autoscraper import AutoScraper
    except ImportError as error:
        raise BootstrapError(
            'autoscraper is missing. Install it with: pip install -e ".[benchmarks]"'
        ) from error
    scraper: Any = AutoScraper()
    for page in site.training:
        scraper.build(
            html=page["text"], wanted_dict={k: v for k, v in _values(page).items() if v}, update=True
        )
    find = scraper.get_result_similar if len(site.training[0]["templates"]) > 1 else scraper.get_result_exact

    def extract(page: Record) -> Record:
        found = find(html=page["text"], group_by_alias=True, unique=True)
        return _line(page["id"], site.type, [{name: list(filter(None, own)) for name, own in found.items()}])

    return extract


def _measured(extractors: Mapping[Site, Extractor]) -> Figures:
    started = time.process_time()
    lines = {site: [extract(page) for page in site.scored] for site, extract in extractors.items()}
    seconds = time.process_time() - started
    return {
        "f1": fmean(_filler_f1(site.scored, own) for site, own in lines.items()),
        "values": fmean(
            _filler_f1(*(list(map(_pooled, side)) for side in (site.scored, own)))
            for site, own in lines.items()
        ),
        "pages_a_second": sum(map(len, lines.values())) / seconds,
    }


def _pooled(page: Record) -> Record:
    """A page's different values of each field, whatever their records."""
    return _line(page["id"], "page", [{name: sorted(set(own)) for name, own in _values(page).items()}])


def _filler_f1(gold: Sequence[Record], lines: Sequence[Record]) -> float:
    scores = score(gold, lines).templates
    assert scores
    return scores.fillers.f1


def _f1(gold: Sequence[Record], results: Sequence[Wrapped]) -> float:
    return _filler_f1(gold, [result.to_json() for result in results])


def _best_names(wrapper: Wrapper, pages: Sequence[Record]) -> dict[str, str]:
    gold, proposed = defaultdict(set), defaultdict(set)
    for page in pages:
        for slot, own in _values(page).items():
            gold[slot] |= {(page["id"], fold(value).strip(": ")) for value in own}
        for record in wrapper.extract(_page(page)):
            for name, own in record.values.items():
                proposed[name] |= {(page["id"], fold(value).strip(": ")) for value in own}

    def overlap(slot: str, name: str) -> float:
        return len(gold[slot] & proposed[name]) / max(len(gold[slot] | proposed[name]), 1)

    best = {slot: max(proposed, key=lambda name: overlap(slot, name)) for slot in gold}
    return {slot: name for slot, name in best.items() if overlap(slot, name)}


def _run(wrapper: Wrapper, pages: Sequence[Record]) -> tuple[list[Wrapped], bool]:
    """The results, and whether the command would fail."""
    application = wrapper.apply(map(_page, pages))
    return list(application), not application.report.is_sound


def _altered(page: Record, kind: str) -> Record:
    return {**page, "text": ALTERATIONS[kind](page["text"], _values(page))}


def _f1_repaired(
    wrapper: Wrapper,
    changed: Sequence[Record],
    records: Sequence[tuple[str, Example]],
    scored: Sequence[Record],
) -> float:
    """A repair that fails leaves the wrapper as it was."""
    with suppress(BootstrapError):
        wrapper = repair(wrapper, map(_page, changed), records=records).wrapper
    return _f1(scored, _run(wrapper, scored)[0])
