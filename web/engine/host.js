// Emscripten's library for host.h. The worker alone has the files, so calls from other threads are run there.
mergeInto(LibraryManager.library, {
    host_read__proxy: "sync",
    host_read__sig: "iiii",
    /** @type {import("../module/types.js").Host["read"]} */
    host_read: function(number, address, size) { return Module.host.read(number, address, size); },

    host_progress__proxy: "sync",
    host_progress__sig: "vd",
    /** @type {import("../module/types.js").Host["progress"]} */
    host_progress: function(share) { Module.host.progress(share); },

    /** @type {import("../module/types.js").Host["fail"]} */
    host_fail: function(message) { Module.host.fail(message); },

    /** @type {import("../module/types.js").Host["keep"]} */
    host_keep: function(address, size) { Module.host.keep(address, size); },
});
