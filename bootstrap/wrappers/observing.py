"""Note what a layout finds on its example pages, for later pages to be checked against."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bootstrap.wrappers.conditions import CONTENTS, POSITIONS
from bootstrap.wrappers.layouts import Layout, Record, TreeLayout
from bootstrap.wrappers.page import TEXT, Node, Page
from bootstrap.wrappers.paths import ANY, Step, TreePath
from bootstrap.wrappers.profiles import Checks, Profile
from bootstrap.wrappers.rules import Match
from bootstrap.wrappers.scan import DIGIT, Scan
from bootstrap.wrappers.surroundings import COLONS

MOST_SAMPLES, LONGEST_SAMPLE = 3, 200
MOST_CUES = 3
FRAME_TEXTS = 3  # at each end of a list's page
MOST_CAPTIONS, LEAST_CAPTIONS = 12, 2
EMPTY_MESSAGE = 300  # characters that a page may use to say that it has nothing to list

_DENIAL = re.compile(
    r"\b(?:(?:no|0|zero)(?: \w+){0,3} (?:results?|hits|match(?:es|ed)?|found)|nothing(?: \w+)? (?:found|match\w*)"
    r"|(?:\w*not|\w+n['’]t) (?:find|match|return) any\w*)\b",
    re.IGNORECASE,
)

Results = Sequence[tuple[Page, Sequence[Record]]]


def checks_of(layout: Layout, results: Results) -> Checks:
    filled = [(page, records) for page, records in results if records]
    found = [(page, record) for page, records in filled for record in records]
    profiles = {}
    for name in dict.fromkeys(one.name for one in layout.fields):
        if matches := [(page, match) for page, record in found for match in record.fields[name]]:
            share = sum(bool(record.fields[name]) for _, record in found) / len(found)
            places = [place for page, match in matches if (place := place_of(page, match))]
            profile = Profile.of([match.value for _, match in matches], share, places)
            profiles[name] = replace(profile, cues=tuple(_cues(layout, name, matches))[:MOST_CUES])
    samples = tuple(
        {name: tuple(own) for name, own in record.values.items() if 0 < sum(map(len, own)) <= LONGEST_SAMPLE}
        for _, record in found[:MOST_SAMPLES]
    )
    checks = Checks(len(filled), len(found), len(filled) < len(results), fields=profiles, samples=samples)
    if not found or not isinstance(layout, TreeLayout):
        return checks
    return _framed(checks, *filled[0]) if layout.is_list else _captioned(checks, [page for page, _ in filled])


def place_of(page: Page, match: Match) -> str:
    if match.node is None:
        return ""
    trail = [tag for tag in page.tree.nodes[match.node].trail if tag != TEXT]
    return f"{trail[-1]} at {len(trail)}"


def denials(page: Page) -> int:
    """How often the page says, in English, that nothing was found."""
    return len(_DENIAL.findall(page.tree.text))


def cued(scan: Scan, cue: TreePath) -> list[Node]:
    """The nodes that meet the cue and could be values."""
    return [
        n for n in scan.select(cue) if n.end - n.start > 1 and (n.classes or not scan.around.is_heading(n))
    ]


def _cues(layout: Layout, name: str, matches: Sequence[tuple[Page, Match]]) -> Iterator[TreePath]:
    """The rules' captions and names that, whatever the tag, lead to the value and nothing else."""
    if not isinstance(layout, TreeLayout) or layout.is_list:
        return
    rules = (rule for one in layout.fields if one.name == name for rule in one.rules)
    tests = dict.fromkeys(test for rule in rules for step in rule.path.steps[-2:] for test in step.tests)
    for test in tests:
        if test.negated or test.kind in (*CONTENTS, *POSITIONS, "has", "starts", "before"):
            continue
        cue = TreePath((Step(ANY, (test,)),))
        texts = [([page.tree.text_of(n) for n in cued(Scan(page.tree), cue)], m.value) for page, m in matches]
        if all(own and all(text == value for text in own) for own, value in texts):
            yield cue


def _framed(checks: Checks, page: Page, records: Sequence[Record]) -> Checks:
    tree = page.tree
    first, last = tree.nodes[records[0].node or 0], tree.nodes[records[-1].node or 0]
    texts = [tree.text_of(node) for node in tree.tagged[TEXT] if not first.start <= node.start < last.end]
    texts = [text for text in texts if 3 < len(text) < 40 and not DIGIT.search(text)]
    listed = last.end - first.start
    frame = tuple(dict.fromkeys([*texts[:FRAME_TEXTS], *texts[-FRAME_TEXTS:]]))
    return replace(
        checks,
        frame=frame,
        frame_length=len(tree.text) - listed + min(listed // 2, EMPTY_MESSAGE),
        denials=denials(page),
    )


def _captioned(checks: Checks, pages: Sequence[Page]) -> Checks:
    first, *others = ([page.tree.text_of(node) for node in page.tree.tagged[TEXT]] for page in pages)
    captions = dict.fromkeys(text for text in first if 3 < len(text) < 30 and text.endswith(COLONS))
    shared = [text for text in captions if all(text in texts for texts in others)]
    return replace(checks, frame=tuple(shared[:MOST_CAPTIONS])) if len(shared) >= LEAST_CAPTIONS else checks
