"""Maps over a thread pool."""

import subprocess
import sys

# Python handles a signal when a function starts, and when a C function returns.
INTERRUPT_EVERYWHERE = """
import itertools, os, signal, sys, threading, time
from pydfs._base.threads import map_in_order

def run(place):
    places = itertools.count()
    def interrupt(frame, event, argument):
        if event in ("call", "c_return") and next(places) == place:
            signal.raise_signal(signal.SIGINT)
    sys.setprofile(interrupt)
    list(map_in_order(time.sleep, [0.001] * 6, 2))
    sys.setprofile(None)
    return next(places)

run(None)  # It imports the pool.
for place in range(run(None)):
    try:
        assert run(place) <= place, f"Ctrl-C was lost at {place}"
    except KeyboardInterrupt:
        print(place)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join(20)
        if thread.is_alive():
            print(f"a thread hangs after Ctrl-C at {place}", file=sys.stderr)
            os._exit(1)
"""


def test_ctrl_c_at_any_moment_is_raised_and_leaves_no_thread_waiting():
    command = [sys.executable, "-c", INTERRUPT_EVERYWHERE]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stderr) == (0, "")
    assert len(result.stdout.split()) > 200
