import io
import threading

from certcheck import progress
from certcheck.cli.progress_line import showing_progress


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.saw_task = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "Reading X: 50%" in text:
            self.saw_task.set()
        return super().write(text)


def test_long_work_shows_its_task_and_then_wipes_the_line():
    terminal = Terminal()
    with showing_progress(terminal, quiet_seconds=0):
        progress.advance("Reading X", 0.5)
        assert terminal.saw_task.wait(timeout=60)
    *_, drawn, wiped, rest = terminal.getvalue().split("\r")
    assert (wiped, rest) == (" " * len(drawn), "")


def test_short_work_shows_nothing():
    terminal = Terminal()
    with showing_progress(terminal, quiet_seconds=3600):
        progress.advance("Reading X", 0.5)
    assert terminal.getvalue() == ""


def test_a_pipe_gets_nothing():
    pipe = io.StringIO()
    with showing_progress(pipe, quiet_seconds=0):
        progress.advance("Reading X", 0.5)
    assert pipe.getvalue() == ""
