// Linked into every program of a sanitized build: what other libraries keep until the end is no leak of larch's.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig\nleak:libGLX\nleak:libEGL\nleak:_dri.so\n"; }

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) { return "print_suppressions=0"; }
