// Gathering the files that are chosen or dropped, by their paths.

/** @typedef {Map<string, File>} Files */

const MODEL = /\.(obj|stl|gltf|glb|ply|3mf|toml)$/i;
/** What a model may name. */
const COMPANION = /\.(mtl|bin|png|jpe?g|webp|gif|bmp|tga|tiff?|p[nbgp]m|hdr|exr|svg|[ot]tf)$/i;
/** These include the `._` files that macOS leaves in archives. */
const HIDDEN = /\/\./;

/**
 * The models in order of name, after any scene files. If there is neither a model nor a companion,
 * the first file is taken for a model, so that its error can say what it is.
 *
 * @param {Files} files
 * @returns {string[]}
 */
export function modelsAmong(files) {
  const paths = [...files.keys()].filter((path) => !HIDDEN.test(path));
  paths.sort(new Intl.Collator(undefined, { numeric: true }).compare);
  const models = paths.filter((path) => MODEL.test(path));
  models.sort((a, b) => Number(isSceneFile(b)) - Number(isSceneFile(a)));
  return models.length || paths.some((path) => COMPANION.test(path)) ? models : paths.slice(0, 1);
}

/**
 * @param {string} path
 * @returns {boolean}
 */
export function isSceneFile(path) {
  return /\.toml$/i.test(path);
}

/**
 * @param {FileList | null} list
 * @returns {Files}
 */
export function chosenFiles(list) {
  return new Map([...(list ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<Files>}
 */
export async function droppedFiles(transfer) {
  // A transfer is emptied as soon as its event ends.
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  /** @type {Files} */
  const files = new Map();
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, files);
    else if (file) files.set(file.name, file);
  }
  return files;
}

/**
 * @param {FileSystemEntry} entry
 * @param {Files} files
 */
async function walk(entry, files) {
  if (entry.isFile) {
    const file = new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    files.set(entry.fullPath.slice(1), await file);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch.filter((it) => !it.name.startsWith("."))) await walk(child, files);
  }
}
