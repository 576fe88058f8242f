// Installs the dependencies, Node 24 among them, unless that has been done. It is JavaScript so that Node 20 can run it.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
/** npm writes the lock file just after its record of what is installed. */
const SAME_INSTALL_MS = 5000;

/**
 * @param {string} path
 * @returns {boolean}
 */
function has(path) {
  return existsSync(join(root, 'node_modules', path));
}

/** @returns {boolean} */
function isInstalled() {
  const installed = statSync(join(root, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  const wanted = statSync(join(root, 'package-lock.json'));
  return has('vite') && installed !== undefined && installed.mtimeMs + SAME_INSTALL_MS >= wanted.mtimeMs;
}

/**
 * @param {string} args
 * @returns {void}
 */
function npm(args) {
  // Under `npm install -g` from a git URL, these would send the tools to the global folder.
  const env = {
    ...process.env,
    npm_config_global: 'false',
    npm_config_location: 'project',
    npm_config_prefix: root,
    npm_config_dry_run: 'false',
  };
  const { status } = spawnSync(`npm ${args} --loglevel=error`, {
    cwd: root,
    env,
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * For `npm install -g` of a git URL, npm builds in a temporary clone with a second npm that is global too. That one
 * sets the real installation aside and links the clone in its place, so the installation is put back.
 * @returns {void}
 */
function undoGlobalLink() {
  const {
    _PACOTE_NO_PREPARE_: isGitClone,
    npm_config_global: isGlobal,
    npm_config_global_prefix: prefix,
  } = process.env;
  if (!isGitClone || isGlobal !== 'true' || !prefix) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installation = join(folder, 'hotwash');
  if (!lstatSync(installation, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(installation);
  const setAside = readdirSync(folder).find((name) => name.startsWith('.hotwash-'));
  if (setAside) renameSync(join(folder, setAside), installation);
  else mkdirSync(installation);
}

undoGlobalLink();
if (!isInstalled()) {
  console.error('Installing dependencies.');
  // `npm ci` would first delete the Node 24 that may be running this. The native packages need no step of their own.
  npm('install --no-save --include=dev --ignore-scripts');
}
if (!has('node/bin')) npm('rebuild node');
