"""A workbench as its page sees it, over HTTP."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from bootstrap.workbench.app import open_workbench


def fetch(address, path="", body=None, **headers):
    """The status, the headers and the text of a reply."""
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc)
    try:
        whole = path if path.startswith("/") else url.path + path
        connection.request("GET" if body is None else "POST", whole, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read().decode()
    finally:
        connection.close()


@contextmanager
def serving(project):
    """With a learner that does nothing, so that the guesses stay as the test made them."""
    with open_workbench(project.folder, int, 0, "ana") as workbench:
        yield workbench.address


class Refused(Exception):
    pass


class Tab:
    def __init__(self, address, document):
        self.address = address
        opened = self.post("document", document=document)
        self.place, self.text, self.sheet = opened["place"], opened["text"], opened["sheet"]
        self.steps = []

    def post(self, action, **body):
        status, _, reply = fetch(self.address, action, json.dumps(body))
        if status != 200:
            raise Refused(json.loads(reply)["error"])
        return json.loads(reply)

    def edit(self, kind, **fields):
        reply = self.post("edit", place=self.place, edit={"kind": kind, **fields})
        self.steps += filter(None, [reply["step"]])
        self.sheet = reply["sheet"]

    def undo(self):
        self.sheet = self.post("undo", step=self.steps.pop())["sheet"]

    def at(self, words):
        return self.text.index(words), self.text.index(words) + len(words)

    def span(self, words, label):
        return dict(zip(("start", "end"), self.at(words), strict=True), label=label)

    def fill(self, slot, words):
        return dict(zip(("start", "end"), self.at(words), strict=True), slot=slot)

    def mark(self, words, label, **more):
        self.post("class", name=label)
        self.edit("mark", span=self.span(words, label), **more)

    def spans(self):
        return [(self.text[start:end], label, own) for start, end, label, own in self.sheet["spans"]]

    def clusters(self):
        return [[self.text[start:end] for start, end, _ in cluster] for cluster in self.sheet["clusters"]]

    def templates(self):
        return [
            [f["value"] or self.text[f["start"] : f["end"]] for f in t["fills"]]
            for t in self.sheet["templates"]
        ]
