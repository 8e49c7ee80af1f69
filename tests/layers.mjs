// Holds plugin/ to its rules: a folder includes only the layers that plugin/CMakeLists.txt lets it
// use, and nothing there reaches the system or a clock except through a port. In native/, only
// posix/ and windows/ include their systems' headers, and nothing else includes theirs.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const plugin = process.argv[2] ?? join(import.meta.dirname, '../plugin');

const pureLibraries = /^(boost\/json\/|boost\/(json|describe)\.hpp$|boost\/mp11\/|toml\+\+\/|unicode\/|sodium\/(crypto_hash_sha256|utils)\.h$)/;
const impureStandardHeaders = new Set([
  ...['csignal', 'cstdio', 'ctime', 'filesystem', 'fstream', 'iostream', 'random'],
  ...['condition_variable', 'future', 'mutex', 'shared_mutex', 'thread'],
]);
const impureCalls = /_clock::now\b|\bstd::(getenv|system|exit|time|rand|f?printf)\s*\(|\bgetenv\s*\(/;

/** For each layer, itself and all that it uses, directly or not. */
function readLayers() {
  const layers = new Map();
  const table = readFileSync(join(plugin, 'CMakeLists.txt'), 'utf8');
  for (const [, name, options] of table.matchAll(/^interlude_layer\((\w+)([^)]*)\)/gm)) {
    const uses = /USES([a-z_\s]+)/.exec(options)?.[1].trim().split(/\s+/) ?? [];
    layers.set(name, new Set([name, ...uses.flatMap((lower) => [...layers.get(lower)])]));
  }
  return layers;
}

function faultOf(line, layer, allowed) {
  const [, own, system] = /^\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)/.exec(line) ?? [];
  if (own && (!allowed.has(own.split('/')[0]) || own.includes('..'))) return `${layer}/ may not include ${own}`;
  if (system) {
    const isPure = /^\w+$/.test(system) ? !impureStandardHeaders.has(system) : pureLibraries.test(system);
    if (!isPure) return `<${system}> reaches the system; use a port`;
  }
  const call = impureCalls.exec(line.replace(/\/\/.*/, ''));
  return call && `${call[0]} reaches the system; use a port`;
}

const portableLibraries = /^(\w+$|uv\.h$|libpsl\.h$|(boost|CLI|curl|sodium)\/)/;

function faultInNative(line, room) {
  const [, own, system] = /^\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)/.exec(line) ?? [];
  const platform = /^native\/(posix|windows)\//.exec(own)?.[1];
  if (platform && platform !== room) return `${room} may not include ${own}; use native/platform/`;
  const isPortable = !system || portableLibraries.test(system);
  return !isPortable && !['posix', 'windows'].includes(room) && `<${system}> is not on every platform; use native/platform/`;
}

const sourcesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => /\.(h|cpp)$/.test(name));

const layers = readLayers();
const faults = [];
for (const file of sourcesIn(plugin)) {
  const [layer] = file.split('/');
  const path = relative('', join(plugin, file));
  if (!layers.has(layer)) {
    faults.push(`${path}: ${layer} is not a layer in CMakeLists.txt`);
    continue;
  }
  for (const [index, line] of readFileSync(path, 'utf8').split('\n').entries()) {
    const fault = faultOf(line, layer, layers.get(layer));
    if (fault) faults.push(`${path}:${index + 1}: ${fault}`);
  }
}
const native = join(import.meta.dirname, '../native');
for (const file of sourcesIn(native)) {
  for (const [index, line] of readFileSync(join(native, file), 'utf8').split('\n').entries()) {
    const fault = faultInNative(line, file.split('/')[0]);
    if (fault) faults.push(`native/${file}:${index + 1}: ${fault}`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length === 0 ? 0 : 1;
