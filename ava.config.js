export default { files: ["test/*.test.js"], timeout: "10m", workerThreads: false };
