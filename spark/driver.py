"""Runs a dumpmill plan on Spark, which places and retries the tasks and never sees a record.

The one argument is a JSON file that ts/executors/spark.ts writes.
"""

import base64
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time

from pyspark import SparkContext, TaskContext


def fail(fault: str) -> None:
    """Encodes the fault, so that it comes whole through Spark's wrapping of errors."""
    raise RuntimeError("DUMPMILL_FAULT " + base64.b64encode(fault.encode()).decode())


def cluster_fault(reason: str, remedy: str) -> str:
    return json.dumps({"code": "CLUSTER", "reason": reason, "remedy": remedy})


def run_task(launchers: list[list[str]], arguments: list[str]) -> None:
    host = socket.gethostname()
    found = [
        words
        for words in launchers
        if shutil.which(words[0]) and all(map(os.path.exists, filter(os.path.isabs, words)))
    ]
    if not found:
        remedy = "Install it on every worker, or name it with --spark-conf spark.dumpmill.command=PATH."
        fail(cluster_fault(f"dumpmill is not installed on {host}", remedy))
    threads = ["--threads", str(TaskContext.get().cpus())]
    ended = subprocess.run(
        found[0] + arguments + threads,
        check=False,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if ended.returncode != 0 and ended.stdout.startswith("{"):
        fail(ended.stdout)
    if ended.returncode != 0:
        reason = f"a task ended with status {ended.returncode} on {host}: {ended.stderr[-2000:].strip()}"
        fail(
            cluster_fault(
                reason, "If it was killed, give the workers more memory or the job a smaller --memory."
            )
        )


def end_with(pid: int, context: SparkContext) -> None:
    """Frees the cluster if dumpmill is killed outright, and so cannot stop this driver."""
    try:
        while True:
            os.kill(pid, 0)
            time.sleep(1)
    except OSError:
        context.stop()
        os._exit(1)


def main(job_file: str) -> None:
    with open(job_file, encoding="utf-8") as source:
        job = json.load(source)
    with SparkContext(appName=job["name"]) as context:
        if os.name == "posix":
            threading.Thread(target=end_with, args=(job["pid"], context), daemon=True).start()
        configured = context.getConf().get("spark.dumpmill.command")
        launchers = [shlex.split(configured)] if configured else [job["launcher"], ["dumpmill"]]
        for stage in job["stages"]:
            context.setJobDescription(stage["name"])
            tasks = context.parallelize(stage["tasks"], len(stage["tasks"]))
            tasks.foreach(lambda arguments: run_task(launchers, arguments))


if __name__ == "__main__":
    main(sys.argv[1])
