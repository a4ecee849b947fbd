"""A draft that a killed command left is removed, and one in use is not."""

import subprocess
import sys

from bootstrap.export.files import whole

WRITER = """
import pathlib, sys
from bootstrap.export.files import whole
with whole(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(flush=True)
    input()
"""


def test_the_next_output_removes_only_abandoned_drafts(tmp_path):
    def write(name):
        with whole(tmp_path / name) as draft:
            draft.write_text("whole")
        return sorted(file.read_text() for file in tmp_path.rglob("*.txt"))

    line = [sys.executable, "-c", WRITER, tmp_path / "a.txt"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert write("b.txt") == ["half", "whole"]
        writer.kill()
    assert write("b.txt") == ["whole"]
    assert [file.name for file in tmp_path.iterdir()] == ["b.txt"]
