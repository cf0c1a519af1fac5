// A browser has no processes, so the parts that start them are off. A context still ends those that it has.
#include "platform/process.h"

void lr_process_end(lr_process *process) { (void)process; }
