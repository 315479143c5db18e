"""The peak memory of a `casino` command."""

import subprocess
import sys

# A process reads its own peak, since the one that its parent is told includes the parent's.
RUN_AND_TELL = """
import sys
from casino.cli import main
status = main()
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)
sys.exit(status)
"""


def peak_megabytes(*arguments, status=0, env=None, stdout=subprocess.DEVNULL):
    command = [sys.executable, "-c", RUN_AND_TELL, *arguments]
    ran = subprocess.run(command, env=env, stdout=stdout, stderr=subprocess.PIPE)
    assert ran.returncode == status, ran.stderr
    return int(ran.stderr.split()[-1]) / 1024
