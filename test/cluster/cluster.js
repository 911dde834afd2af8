// A standalone Spark master and two workers, on loopback only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as h from "../helpers.js";

const LOOPBACK = "127.0.0.1";

async function freePort() {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startCluster() {
  const python = h.tool("spark/bin/python");
  const home = (await h.execute(python, ["-c", "import pyspark; print(pyspark.__path__[0])"])).stdout.trim();
  const folder = mkdtempSync(join(tmpdir(), "dumpmill-spark-"));
  // These runs are short, and the optimising compiler would cost more than it saved.
  const quickStart = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
  const env = {
    ...process.env,
    SPARK_HOME: home,
    PYSPARK_PYTHON: python,
    SPARK_LOCAL_IP: LOOPBACK,
    SPARK_LOCAL_HOSTNAME: LOOPBACK,
    SPARK_LOCAL_DIRS: folder,
    SPARK_SUBMIT_OPTS: quickStart,
    SPARK_DAEMON_JAVA_OPTS: `${quickStart} -Dspark.master.rest.enabled=false`,
  };
  const daemons = [];
  // Each daemon leads a process group, so that its executors and their tasks can be killed with it.
  const kill = (daemon) =>
    daemon.exitCode === null && daemon.signalCode === null && process.kill(-daemon.pid, "SIGKILL");
  const stop = () => {
    daemons.forEach(kill);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on("exit", stop);

  async function startDaemon(name, args, ready) {
    const command = [`org.apache.spark.deploy.${name}`, "--host", LOOPBACK, "--webui-port", "0", ...args];
    const daemon = spawn(join(home, "bin/spark-class"), command, {
      env,
      detached: true,
      stdio: ["ignore", "ignore", "pipe"],
    });
    daemons.push(daemon);
    let log = "";
    await new Promise((resolve, reject) => {
      daemon.stderr.on("data", (bytes) => ready.test((log = log.slice(-5000) + bytes)) && resolve());
      daemon.on("error", reject).on("exit", () => reject(new Error(`${name} ended:\n${log}`)));
    });
    return daemon;
  }

  const port = await freePort();
  const master = `spark://${LOOPBACK}:${port}`;
  await startDaemon("master.Master", ["--port", String(port)], /elected leader/);
  const startWorker = (name) =>
    startDaemon(
      "worker.Worker",
      ["-c", "1", "-m", "1g", "-d", join(folder, name), master],
      /Successfully registered/,
    );
  const workers = await Promise.all(["a", "b"].map(startWorker));
  const settings = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.ui.enabled": false,
    "spark.executor.memory": "512m",
    "spark.executor.extraJavaOptions": quickStart,
  };
  const options = [
    "--executor",
    "spark",
    "--master",
    master,
    ...Object.entries(settings).flatMap((pair) => ["--spark-conf", pair.join("=")]),
  ];
  return { env, options, stop, killWorker: () => kill(workers.pop()) };
}
