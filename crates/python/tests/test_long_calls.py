"""Long native calls leave Python free to run other threads and to handle Ctrl-C."""

import signal
import threading
import time

import numpy as np
import pytest
import skewbench


def noise(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) % 3 == 0


def test_the_gil_is_released():
    worker = threading.Thread(target=skewbench.ENN().fit_resample, args=noise(30_000, 30))
    ticks = 0
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks += 1
    assert ticks > 20


def is_idle():
    before = time.process_time()
    time.sleep(0.2)
    return time.process_time() - before < 0.01


@pytest.mark.parametrize(
    ("call", "shape"),
    [
        (skewbench.ENN().fit_resample, (400_000, 30)),
        (skewbench.MCCCR().fit_resample, (400_000, 30)),
        (skewbench.SMOTEIPF(quiet_rounds=1000).fit_resample, (1500, 30)),
        (skewbench.RandomForestClassifier(trees=5000).fit, (5000, 30)),
    ],
    ids=["enn", "mc-ccr", "few rows and many rounds", "forest"],
)
def test_ctrl_c_returns_at_once_and_stops_the_work(call, shape):
    X, y = noise(*shape)
    # A shell starts background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    start = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call(X, y)
    finally:
        timer.cancel()
    assert time.monotonic() - start < 2
    assert any(is_idle() for _ in range(20))
    assert len(skewbench.SMOTE().fit_resample(*noise(3000, 2))[1]) == 4000
