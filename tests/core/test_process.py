import contextlib

import psutil
import pytest

from core import process


def test_input_output_and_code_come_back():
    done = process.run(["sh", "-c", "cat; echo oops >&2; exit 3"], timeout=30, stdin=b"x" * 200_000)
    assert (done.code, done.text, done.err) == (3, "x" * 200_000, "oops")


def test_no_shell_reads_the_arguments():
    assert process.run(["echo", "$HOME; *"], timeout=30).text == "$HOME; *\n"


def test_a_missing_program_is_named():
    with pytest.raises(process.ProcessError, match="no-such-program could not be started"):
        process.run(["no-such-program"], timeout=30)


def test_endless_output_is_cut():
    done = process.run(["yes"], timeout=30, limit=1000)
    assert done.cut
    assert done.code != 0


@pytest.mark.parametrize("ending", ["wait", "exit 0"])
def test_a_timeout_ends_the_children_too(tmp_path, ending):
    script = f"trap '' TERM; sleep 60 & echo $! > child; {ending}"
    with pytest.raises(process.ProcessError, match="did not finish"):
        process.run(["sh", "-c", script], timeout=1, cwd=tmp_path)
    with contextlib.suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "child").read_text()))
        psutil.wait_procs([child], timeout=1)
        assert child.status() == psutil.STATUS_ZOMBIE
