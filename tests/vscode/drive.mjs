// Opens a file in a running code-server, takes the quick fix on its hinted comment, and saves.
// Usage: node drive.mjs CHROMIUM ORIGIN FOLDER FILE SCREENSHOTS
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../client-vscode/", import.meta.url))("playwright-core");
const [executablePath, origin, folder, file, screenshots] = process.argv.slice(2);

const browser = await chromium.launch({
  executablePath,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
const page = await browser.newPage({ viewport: { width: 900, height: 400 }, deviceScaleFactor: 1.5, locale: "en-US" });
page.setDefaultTimeout(240_000);
try {
  const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(origin).host}${encodeURI(file)}`]]);
  await page.goto(`${origin}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
  await page.waitForSelector(".squiggly-hint", { state: "attached" });
  await page.locator(".editor-instance .view-lines").click();
  await page.keyboard.press("Control+B");
  await page.keyboard.press("Control+End");
  await page.keyboard.press("ArrowUp");
  await page.waitForSelector(".lightBulbWidget, .codicon-gutter-lightbulb-auto-fix, .codicon-gutter-lightbulb");
  await page.keyboard.press("Control+Period");
  await page.waitForSelector(".action-widget >> text=Formalize this comment");
  await page.screenshot({ path: `${screenshots}/menu.png` });
  await page.keyboard.press("Enter");
  await page.waitForSelector(".notification-toast >> text=elaborates");
  await page.waitForSelector(".tab.dirty");
  await page.waitForSelector(".squiggly-hint", { state: "detached" });
  await page.keyboard.press("Control+S");
  await page.waitForSelector(".tab.dirty", { state: "detached" });
} finally {
  await page.screenshot({ path: `${screenshots}/last.png` });
  await browser.close();
}
