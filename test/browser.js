import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { testIf } from "./helpers.js";

const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));

/** A test that needs Chromium: on the PATH, or named by `CHROMIUM`. */
export const browserTest = testIf(executablePath !== undefined);

/**
 * Opens a `file:` or loopback URL in a headless Chromium that lasts for one test. It gives Playwright's
 * `page`, the `errors` that the page has thrown or logged, and the URLs of its `requests`.
 */
export async function openPage(t, url) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    ],
  });
  t.teardown(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const [errors, requests] = [[], []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(String(url));
  return { page, errors, requests };
}
