export default { files: ["test/package/*.test.js"], serial: true, timeout: "30m", workerThreads: false };
