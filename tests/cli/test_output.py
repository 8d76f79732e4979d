"""A write that fails loses nothing, and never passes for a success."""

import errno
import os
import subprocess
import sys

import pytest

from auditor.cli.output import write_output, write_pieces
from tests.engine.gate.builders import HONEST
from tests.support import run_audit, write_session

pytest.importorskip("resource")
# No file may grow past 100 bytes: a write is cut short there, and the next one fails. Bytecode would be cut too.
ON_A_FULL_DISK = """
import resource, sys
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
from auditor.cli.app import main
main()
"""


def on_a_full_disk(*arguments, **more):
    command = [sys.executable, "-u", "-c", ON_A_FULL_DISK, *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **more)


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    log, output = write_session(tmp_path / "run", HONEST), tmp_path / "out/earlier.jsonl"
    write_output("earlier", output)
    run = on_a_full_disk("check", log, "--output", output)
    assert run.returncode == 2 and f"cannot write {output}" in run.stderr
    assert (list(output.parent.iterdir()), output.read_text()) == ([output], "earlier\n")


@pytest.mark.parametrize("command", [["batch", "--jobs", 1], ["convert"]])
def test_a_streamed_output_is_whole_or_not_there(tmp_path, monkeypatch, command):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    log, output = write_session(tmp_path / "run", HONEST), tmp_path / "out/earlier.jsonl"
    write_output("earlier", output)
    monkeypatch.setattr(os, "fsync", full)
    assert run_audit(*command, log, "--output", output).code == 2
    assert (list(output.parent.iterdir()), output.read_text()) == ([output], "earlier\n")


def test_a_short_write_to_unbuffered_output_is_an_error(tmp_path):
    with (tmp_path / "out.json").open("w") as file:
        run = on_a_full_disk("check", write_session(tmp_path / "run", HONEST), "--format", "json", stdout=file)
    assert run.returncode == 2 and "cannot write to standard output" in run.stderr


def test_an_interruption_leaves_the_earlier_file(tmp_path):
    def pieces():
        yield "first\n"
        raise KeyboardInterrupt

    write_output("earlier", output := tmp_path / "out.jsonl")
    with pytest.raises(KeyboardInterrupt):
        write_pieces(pieces(), output, flush=True)
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "earlier\n")


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    write_output("new", link)
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new\n", 0o600)


def test_a_file_that_is_mounted_by_itself_is_still_written(tmp_path, monkeypatch):
    def busy(*_paths):
        raise OSError(errno.EBUSY, "Device or resource busy")

    monkeypatch.setattr(os, "replace", busy)
    write_output("new", output := tmp_path / "out.txt")
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "new\n")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_output("words", pipe)
        assert (reader.read(), pipe.is_fifo()) == ("words\n", True)
