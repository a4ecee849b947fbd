"""What the user's answers about templates, and imported templates, say of particular offers."""

from dataclasses import dataclass

import numpy as np

from bootstrap.arrays import Bools, Floats, Ints
from bootstrap.discourse.drafts import Key, Rulings
from bootstrap.discourse.templates import Assembler
from bootstrap.judgments import TemplateQuestion
from bootstrap.language.letters import squash
from bootstrap.pipeline.judged import Judged

DENIED_WEIGHT = 0.3  # "no such event" may mean only that the event is of another type


@dataclass(frozen=True)
class Lessons:
    offer: Ints
    right: Bools
    weight: Floats
    rulings: Rulings


def lessons_of(assembler: Assembler, judged: Judged) -> Lessons:
    offers, seen, roles = assembler.offers, assembler.views.sightings, assembler.roles
    events = [event.name for event in assembler.events]
    taught: dict[int, tuple[bool, float]] = {}
    confirmed, refused, no_event = {}, set(), set()
    accepted: dict[TemplateQuestion, set[int]] = {}
    imported = {}
    for question, answer, place, (start, end) in judged.fills():
        if question.event not in events:
            continue
        event, document = events.index(question.event), judged.position[question.document]
        within = np.searchsorted(offers.document, [document, document + 1])
        for sighting in range(*np.searchsorted(offers.owner, within)):
            offer = int(seen.offer[sighting])
            role = roles[offers.role[offer]]
            same_role = role.slot == question.fills[place].slot and event in role.events
            if same_role and start <= seen.head[sighting] < end:
                right = answer.yes and place not in answer.wrong
                # A fill whose extent was corrected is both refused and confirmed, in either order.
                lesson = right, 1.0 if answer.yes else DENIED_WEIGHT
                taught[offer] = max(lesson, taught.get(offer, lesson))
                if right:
                    confirmed[offer] = event
                    accepted.setdefault(question, set()).add(offer)
                elif answer.yes:
                    refused.add(offer)
                else:
                    no_event.add((offer, event))
                break

    for id, templates in judged.judgments.templates.items():
        if id in judged.position:
            keyed = [
                {(slot, squash(name)) for slot, fillers in t.slots.items() for f in fillers for name in f}
                for t in templates
            ]
            held: list[set[int]] = [set() for _ in templates]
            document = judged.position[id]
            for offer in range(*np.searchsorted(offers.document, [document, document + 1])):
                own = offers.mentions[slice(*np.searchsorted(offers.owner, [offer, offer + 1]))]
                names = {(roles[offers.role[offer]].slot, squash(assembler.index.text(one))) for one in own}
                homes = [some for some, key in zip(held, keyed, strict=True) if names & key]
                taught[offer] = bool(homes), 1.0
                for some in homes:
                    some.add(offer)
            imported[document] = [
                Key(events.index(template.event), frozenset(some))
                for template, some in zip(templates, held, strict=True)
                if template.event in events
            ]

    asked, right, weight = np.array([(one, *taught[one]) for one in sorted(taught)], float).reshape(-1, 3).T
    keys = [Key(events.index(question.event), frozenset(some)) for question, some in accepted.items()]
    rulings = Rulings(confirmed, frozenset(refused - set(confirmed)), frozenset(no_event), keys, imported)
    return Lessons(asked.astype(int), right.astype(bool), weight, rulings)
