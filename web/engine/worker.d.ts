// What Emscripten gives to host.js and module/worker.js, and what a worker has that a page has not.
declare const Module: {host: import("../module/types.js").Host};
declare const LibraryManager: {library: object};
declare function mergeInto(library: object, functions: object): void;
declare function createEngine(settings: object): Promise<import("../module/types.js").Exports>;

declare class FileReaderSync {
    readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
