// Compiles the extension into the given folder, with the language client and its licences.

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const out = process.argv[2];
rmSync(out, { recursive: true, force: true });
execFileSync("node_modules/.bin/tsc", ["--outDir", out], { stdio: "inherit" });
cpSync("kvx", out, { recursive: true });

const { metafile } = buildSync({
  entryPoints: ["src/bundled.ts"],
  outfile: join(out, "bundled.js"),
  banner: { js: "// vscode-languageclient and what it needs. Their licences are in bundled.LICENSES.txt." },
  bundle: true,
  minify: true,
  lineLimit: 200,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim()}\n`;
});
writeFileSync(join(out, "bundled.LICENSES.txt"), licences.join("\n\n"));
