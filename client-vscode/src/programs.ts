import { existsSync } from "node:fs";
import * as path from "node:path";
import { launchSetting } from "./settings";

// Only absolute paths count here. A relative one would let the open folder choose the program.

const WINDOWS = process.platform === "win32";

function executable(folder: string, name: string): string {
  return path.join(folder, WINDOWS ? `${name}.exe` : name);
}

export function inEnvironment(environment: string, name: string): string {
  return executable(path.join(environment, WINDOWS ? "Scripts" : "bin"), name);
}

export function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => executable(folder, name)).filter(existsSync);
}

export function configured(setting: Parameters<typeof launchSetting>[0]): string | undefined {
  const program = launchSetting(setting);
  if (program && !(path.isAbsolute(program) && existsSync(program))) {
    throw new Error(`formalist.${setting} must be the absolute path of a program, and ${program} is not.`);
  }
  return program || undefined;
}
