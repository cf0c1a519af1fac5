/** A file, with its path among the others, such as "survey/Data/Tile_1/Tile_1.osgb". */
export interface PlacedFile {
    path: string;
    file: Blob;
}

export interface Totals {
    nodes: number;
    meshes: number;
    images: number;
    instances: number;
    vertices: number;
    triangles: number;
    lines: number;
    points: number;
    /** The sides of the box around the scene. */
    size: number[];
}

export interface Clip {
    name: string;
    seconds: number;
    /** Whether it plays from the start: as the file says, or else if it is the first. */
    playing: boolean;
}

export interface Scene {
    /** The paths of the files and tile folders that show. The sample has none. */
    inputs: string[];
    /** Why others do not. */
    failures: string[];
    totals: Totals;
    clips: Clip[];
}

/** Two points in the scene's space, in which +z is up. */
export interface Look {
    eye: number[];
    center: number[];
}

export interface TreeNode {
    name: string;
    kind: string;
    children: number;
    /** Of a mesh node. */
    triangles?: number;
}

export interface FrameInfo {
    width: number;
    height: number;
    /** What drawing it and reading it back took. */
    milliseconds: number;
    tilesPending: number;
    /** Whether the scene changes with time. */
    moves: boolean;
}

export interface ViewerEvents {
    /** The share of a load that is done, from 0 to 1. */
    progress: number;
    /** Comes after the scene's first frame. */
    scene: Scene;
    warning: string;
    /** Drawing has failed. Failures to open or to save reject their promises instead. */
    error: string;
    /** A frame is `final` if it has the best quality, and no other will come until something changes. */
    frame: FrameInfo & {final: boolean};
}

export interface ViewerOptions {
    /** Red, green and blue, from 0 to 255. */
    background?: [number, number, number];
    /** By default one for each processor, up to 8. A page that is not cross-origin isolated has only one. */
    threads?: number;
}

// Between the page and its worker -------------------------------------------------------------------------------------

/** The engine's code, fetched once for all workers. */
export interface Program {
    module: WebAssembly.Module;
    /** Addresses of blobs: worker.js, Emscripten's script, and the one that its threads start with. */
    worker: string;
    runtime: string;
    helper?: string;
}

export interface FrameRequest {
    width: number;
    height: number;
    samples: number;
    pixelScale: number;
    time: number;
    /** Waits for the tiles that it needs. */
    complete: boolean;
    /** The pixels of an earlier frame, to be filled again. Fresh memory costs as much as drawing a simple scene. */
    spare?: ImageDataArray;
}

export interface Commands {
    start(program: Program, threads: number): Promise<void>;
    add(files: PlacedFile[]): void;
    load(): Scene;
    show(background: number[]): void;
    draw(request: FrameRequest): FrameInfo & {pixels: ImageDataArray};
    steer(move: Move, x: number, y: number): void;
    look(look: Look): void;
    play(clip: number): void;
    nodes(path: number[], first: number, count: number): TreeNode[];
    saveGlb(): Blob;
}

/** web/engine/engine.h gives the units. */
export type Move = "orbit" | "pan" | "zoom" | "centre_on" | "go_home";

/** The answer to the oldest command that has had none, or else news of progress or of a crash. */
export interface Reply {
    progress?: number;
    crash?: string;
    value?: unknown;
    failure?: string;
    warnings?: string[];
}

// Between the worker and the WebAssembly module -----------------------------------------------------------------------

export interface Host {
    read(number: number, address: number, size: number): boolean;
    progress(share: number): void;
    fail(message: number): void;
    keep(address: number, size: number): void;
}

export type Exports = Record<`_${string}`, (...values: number[]) => number>;
