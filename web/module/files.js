// From what a browser gives for a drop or a file chooser to files with paths. No file's contents are read here.

/** @import {PlacedFile} from "./types.js" */
/** @typedef {DataTransfer | Iterable<File | PlacedFile>} Files */

// Opening many more would hold up the page.
const OPENED_AT_ONCE = 50;

/** @param {FileSystemEntry} entry @param {PlacedFile[]} found @param {AbortSignal} signal */
async function gather(entry, found, signal) {
    signal.throwIfAborted();
    if (entry.isFile) {
        /** @type {File | undefined} */
        const file = await new Promise((resolve) => {
            // One that cannot be opened, such as a broken link, is left out, and larch names it if it is needed.
            /** @type {FileSystemFileEntry} */ (entry).file(resolve, () => resolve(undefined));
        });
        if (file) found.push({path: entry.fullPath, file});
        return;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (;;) {
        /** @type {FileSystemEntry[]} */
        const some = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
        if (!some.length) return;
        for (const folder of some.filter((inner) => inner.isDirectory)) await gather(folder, found, signal);
        for (const files = some.filter((inner) => inner.isFile); files.length;)
            await Promise.all(files.splice(-OPENED_AT_ONCE).map((inner) => gather(inner, found, signal)));
    }
}

/** @param {File | PlacedFile} file @returns {PlacedFile} */
const placed = (file) => file instanceof File ? {path: file.webkitRelativePath || file.name, file} : file;

/**
 * A drop must be passed during its event, after which the browser empties it.
 * @param {Files} files
 * @param {AbortSignal} signal
 * @returns {Promise<PlacedFile[]>}
 */
export async function placeFiles(files, signal) {
    /** @type {PlacedFile[]} */
    const found = [];
    const given = files instanceof DataTransfer
        ? Array.from(files.items, (item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []).flat()
        : [...files];
    for (const one of given) {
        if ("isFile" in one) await gather(one, found, signal);
        else found.push(placed(one));
    }
    if (!found.length) throw new Error("there is no file to open");
    return found.map(({path, file}) => ({path: path.replace(/^(\.?\/)+/, ""), file}));
}
