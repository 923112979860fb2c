"""What Python methods write goes to a file, which the run names."""

import re
from pathlib import Path

import pytest
import skewbench

CHATTY = """
import logging, os, warnings
print("imported")
class Chatty:
    def __init__(self, crash=False):
        self.crash = crash
    def fit_resample(self, X, y):
        print("printed é")
        logging.getLogger("chatty").error("logged")
        warnings.warn("warned")
        os.write(1, b"native\\n")
        if self.crash:
            os._exit(3)
        return X, y
"""
LINES = ["imported", "printed é", "logged", "warned", "native"]


def write_experiment(sampler):
    Path("chatty.py").write_text(CHATTY, encoding="utf-8")
    Path("e.toml").write_text(
        'datasets = ["wine"]\nvalidation = { folds = 2, repeats = 1 }\n'
        f'pipelines = [{{ classifier = "cart", sampler = {sampler} }}]'
    )


def log_named_in(stderr):
    return Path(re.search("Output of the Python methods: (.*)", stderr)[1])


def test_the_command_keeps_their_lines_out_of_the_terminal(command):
    write_experiment('{ python = "chatty:Chatty", crash = false }')
    done = command("e.toml", "--cache", "kept")
    path = log_named_in(done.stderr)
    log = path.read_text(encoding="utf-8")
    assert path.parts[0] == "kept" and path.name.startswith("e-")
    assert all(line in log and line not in done.stdout + done.stderr for line in LINES)
    fit = r"== chatty:Chatty on 89 rows, seed \d+, crash=False\n(imported\n)?printed é\nlogged\n"
    assert len(re.findall(fit, log)) == 2


def test_run_keeps_the_last_words_of_a_crash(command, capfd):
    write_experiment('{ python = "chatty:Chatty", crash = true }')
    with pytest.raises(skewbench.CellsFailed):
        skewbench.run("e.toml")
    stderr = capfd.readouterr().err
    log = log_named_in(stderr).read_text(encoding="utf-8")
    assert all(line in log and line not in stderr for line in LINES)


def test_silent_methods_leave_no_file(command):
    write_experiment('{ python = "imblearn.over_sampling:RandomOverSampler" }')
    assert "Output of" not in command("e.toml").stderr
    assert not list(Path().rglob("python-logs"))
