export default { files: ["test/wasm/*.test.js"], serial: true, timeout: "30m", workerThreads: false };
