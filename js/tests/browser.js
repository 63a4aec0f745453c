// A headless Chromium that cannot reach past this machine.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const places = (name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name));
  const executablePath = ["chromium", "chromium-browser", "google-chrome"].flatMap(places).find(existsSync);
  assert.ok(executablePath, "no Chromium is on PATH");
  const offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...offline] });
}
