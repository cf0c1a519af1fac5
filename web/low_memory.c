// In a module without threads, the linker adds the start of the thread-local variables to addresses that include it
// already, which lays them over other data. So they start at address 0, and this comes first, to keep them off NULL.
__attribute__((used)) _Thread_local char web_low_memory[1024] = {0};
