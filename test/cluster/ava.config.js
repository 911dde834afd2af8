export default { files: ["test/cluster/*.test.js"], serial: true, timeout: "10m", workerThreads: false };
