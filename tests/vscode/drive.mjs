// Opens a file in a running code-server, formalizes its hinted comment, may prove it, and saves.
// Usage: node drive.mjs CHROMIUM ORIGIN FOLDER FILE SCREENSHOTS quickFix|outline [prove]
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../client-vscode/", import.meta.url))("playwright-core");
const [executablePath, origin, folder, file, screenshots, scenario, prove] = process.argv.slice(2);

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

async function quickFix() {
  await page.keyboard.press("Control+Period");
  await page.waitForSelector(".action-widget >> text=Formalize this comment");
  await page.screenshot({ path: `${screenshots}/menu.png` });
  await page.keyboard.press("Enter");
}

async function command(title) {
  await page.keyboard.press("F1");
  await page.keyboard.type(title);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

async function answer(title, text) {
  await page.locator(".quick-input-title", { hasText: title }).waitFor();
  await page.locator(".quick-input-box input").fill(text);
  await page.keyboard.press("Enter");
}

async function outline() {
  await page.setViewportSize({ width: 900, height: 520 });
  await command("Formalist: Set API Key");
  await answer("API key for http://127.0.0.1", "sk-from-secret-storage");
  await page.waitForSelector(".squiggly-hint", { state: "detached" });
  await page.waitForSelector(".squiggly-hint", { state: "attached" });
  await command("Formalist: Decompose");
  const clause = page.locator(".panel .monaco-list-row", { hasText: "conclusion:" });
  await clause.click();
  await page.waitForSelector(".view-overlays [class*=TextEditorDecorationType]", { state: "attached" });
  await clause.hover();
  await page.screenshot({ path: `${screenshots}/outline.png` });
  await clause.getByRole("button", { name: "Correct This Clause" }).click();
  await answer("conclusion:", "n ≤ n + n");
  await clause.getByText("n ≤ n + n").waitFor();
  await page.getByRole("button", { name: "Insert the Statement" }).click();
}

async function showStatusAndReport() {
  await page.locator('[id="status.languageStatus"]').click();
  await page.locator(".hover-language-status", { hasText: "with a key" }).waitFor();
  await page.locator(".hover-language-status", { hasText: "Formalist: Lean" }).getByText("Report").click();
  await page.locator(".view-line", { hasText: /Editor.*extension/ }).waitFor({ state: "attached" });
}

async function acceptGhostText() {
  const hole = page.locator(".editor-instance .view-line", { hasText: "sorry" });
  await hole.click();
  await page.locator(".ghost-text-decoration, .ghost-text").first().waitFor();
  await page.screenshot({ path: `${screenshots}/ghost-text.png` });
  await page.keyboard.press("Tab");
  await hole.waitFor({ state: "detached" });
}

try {
  const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(origin).host}${encodeURI(file)}`]]);
  await page.goto(`${origin}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
  await page.waitForSelector(".squiggly-hint", { state: "attached" });
  await page.locator(".editor-instance .view-lines").click();
  await page.keyboard.press("Control+B");
  await page.keyboard.press("Control+End");
  await page.keyboard.press("ArrowUp");
  await page.waitForSelector(".lightBulbWidget, .codicon-gutter-lightbulb-auto-fix, .codicon-gutter-lightbulb");
  await { quickFix, outline }[scenario]();
  // Cut to one line, the message would not show its read-back.
  await page.waitForSelector(".notification-toast .expanded >> text=elaborates");
  await page.waitForSelector(".tab.dirty");
  await page.locator(".tab.dirty").click();
  if (prove) await acceptGhostText();
  await page.keyboard.press("Control+S");
  await page.waitForSelector(".tab.dirty", { state: "detached" });
  if (scenario === "outline") await showStatusAndReport();
} finally {
  await page.screenshot({ path: `${screenshots}/last.png` });
  await browser.close();
}
