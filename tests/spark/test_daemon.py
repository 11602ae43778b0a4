import subprocess
import sys


def test_the_daemon_forks_with_one_thread():
    script = "from aspectlex.spark.daemon import preload; print(preload())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
