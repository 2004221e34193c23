import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";
import * as vscode from "vscode";
import { configured, inEnvironment, onPath } from "./programs";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];
const KEPT_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** Install the wheel that the extension carries. Each has its own environment, as other windows may still run the last. */
export async function installBundled(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<string> {
  const bundle = context.asAbsolutePath("dist");
  const name = (await fs.readdir(bundle)).find((file) => file.endsWith(".whl"));
  if (!name) throw new Error("This build carries no server. Set formalist.serverPath.");
  const wheel = path.join(bundle, name);
  const digest = createHash("sha256").update(await fs.readFile(wheel)).digest("hex");
  const environment = path.join(context.globalStorageUri.fsPath, `server-${digest.slice(0, 12)}`);
  const python = inEnvironment(environment, "python");
  const stamp = path.join(environment, "installed");
  // The environment's Python is a link, which dangles once the system's Python is upgraded.
  const isInstalled = () => existsSync(stamp) && existsSync(python);

  async function install(): Promise<void> {
    await fs.mkdir(path.dirname(environment), { recursive: true });
    // Several windows can start at once.
    const release = await lock(environment, { realpath: false, retries: { forever: true, maxTimeout: 1000 } });
    try {
      if (isInstalled()) return;
      await runPython(await findPython(log), ["-m", "venv", "--clear", environment], log);
      await runPython(python, ["-m", "pip", "install", "--disable-pip-version-check", wheel], log);
      await fs.writeFile(stamp, "");
    } finally {
      await release();
    }
  }

  if (!isInstalled()) {
    const title = "Installing the Formalist server…";
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, install);
  }
  await removeUnused(environment).catch((error: unknown) => {
    log.warn(`An earlier server was not removed. ${String(error)}`);
  });
  return inEnvironment(environment, "formalist");
}

/** An environment's time of modification is when it was last started. */
async function removeUnused(current: string): Promise<void> {
  const now = new Date();
  await fs.utimes(current, now, now);
  for (const name of await fs.readdir(path.dirname(current))) {
    const environment = path.join(path.dirname(current), name);
    if (now.getTime() - (await fs.stat(environment)).mtimeMs > KEPT_UNUSED_MS) await fs.rm(environment, { recursive: true });
  }
}

async function findPython(log: vscode.LogOutputChannel): Promise<string> {
  const chosen = configured("pythonPath");
  for (const python of chosen ? [chosen] : PYTHONS.flatMap(onPath)) {
    try {
      await runPython(python, ["-c", "import sys, ensurepip; sys.exit(sys.version_info < (3, 11))"], log);
      return python;
    } catch {
      log.info(`${python} is too old, or has no venv module.`);
    }
  }
  throw new Error("Install Python 3.11 or later with its venv module, or set formalist.pythonPath.");
}

async function runPython(python: string, args: string[], log: vscode.LogOutputChannel): Promise<void> {
  log.info(`$ ${python} ${args.join(" ")}`);
  // The open folder must not choose a module, or through a version manager the interpreter.
  const { stdout } = await promisify(execFile)(python, ["-I", ...args], { cwd: homedir() }).catch((error: unknown) => {
    // Python and pip give the cause last, after the command line and any traceback.
    const cause = String(error).trim().split("\n").at(-1) ?? "";
    throw new Error(`Its server could not be installed: ${cause}\n${String(error)}`);
  });
  if (stdout) log.info(stdout);
}
