// Makes dist/: the sources as they are, the compiled Rust, the books, and the explorer for hindsolve-site.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const BOOKS = ["connect-7x6", "connect-7x7", "connect-8x6", "hex-6x6"];
const TARGET = "wasm32-unknown-unknown";
/** Without this the linker pads each index to five bytes. */
const SHORT_CALLS = "-Clink-arg=--compress-relocations";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = path.join(root, "js/dist");

/** @param {string[]} words */
function cargo(...words) {
  return execFileSync("cargo", words, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/**
 * @param {string} from In the repository.
 * @param {string} to In dist/.
 */
function copy(from, to) {
  cpSync(path.resolve(root, from), path.join(dist, to), { recursive: true });
}

cargo(
  "rustc",
  "--locked",
  "--package=hindsolve-wasm",
  `--target=${TARGET}`,
  "--crate-type=cdylib",
  "--profile=wasm",
  "--",
  SHORT_CALLS,
);
const built = JSON.parse(cargo("metadata", "--no-deps", "--format-version=1")).target_directory;

rmSync(dist, { recursive: true, force: true });
copy("js/src", ".");
copy(path.join(built, TARGET, "wasm/hindsolve_wasm.wasm"), "hindsolve.wasm");
copy("crates/serve/explorer", "explorer");
for (const book of BOOKS) copy(`crates/book-${book}/${book}.hspack`, `books/${book}.hspack`);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copy(licence, licence);
