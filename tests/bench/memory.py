"""The peak memory of a `casino` command, with its children."""

import subprocess
import sys

# A process reads its own peak, since the one that its parent is told includes the parent's.
# Each process that it forks counts as much as the largest of them, shared pages and all.
RUN_AND_TELL = """
import os, resource, sys
from casino.cli import main
forks = []
os.register_at_fork(before=lambda: forks.append(1))
status = main()
own = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(own + len(forks) * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


def peak_megabytes(*arguments, status=0, env=None, stdout=subprocess.DEVNULL):
    command = [sys.executable, "-c", RUN_AND_TELL, *arguments]
    ran = subprocess.run(command, env=env, stdout=stdout, stderr=subprocess.PIPE)
    assert ran.returncode == status, ran.stderr
    return int(ran.stderr.split()[-1]) / 1024
