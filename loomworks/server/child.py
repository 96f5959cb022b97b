"""Runs a module so that it stops when the supervisor does, even a supervisor that was killed outright."""

import ctypes
import runpy
import signal
import sys

from loomworks.frames import roomy

PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    del sys.argv[0]
    roomy(runpy.run_module)(sys.argv[0], run_name="__main__", alter_sys=True)
