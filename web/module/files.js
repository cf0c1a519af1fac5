// From what a browser gives for a drop or a file chooser to files with paths. No file's contents are read here.

/** @import {PlacedFile} from "./types.js" */
/** @typedef {DataTransfer | Iterable<File | PlacedFile>} Files */

/** @param {FileSystemEntry} entry @param {PlacedFile[]} found */
async function gather(entry, found) {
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
        for (const folder of some.filter((inner) => inner.isDirectory)) await gather(folder, found);
        await Promise.all(some.filter((inner) => inner.isFile).map((inner) => gather(inner, found)));
    }
}

/** @param {File | PlacedFile} file @returns {PlacedFile} */
const placed = (file) => file instanceof File ? {path: file.webkitRelativePath || file.name, file} : file;

/**
 * A drop must be passed during its event, after which the browser empties it.
 * @param {Files} files
 * @returns {Promise<PlacedFile[]>}
 */
export async function placeFiles(files) {
    /** @type {PlacedFile[]} */
    const found = [];
    const given = files instanceof DataTransfer
        ? Array.from(files.items, (item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []).flat()
        : [...files];
    for (const one of given) {
        if ("isFile" in one) await gather(one, found);
        else found.push(placed(one));
    }
    return found.map(({path, file}) => ({path: path.replace(/^(\.?\/)+/, ""), file}));
}
