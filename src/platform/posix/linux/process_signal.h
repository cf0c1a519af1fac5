// What both sides of a worker process agree on.
#pragma once

#include <signal.h>

// It makes a worker kill its job, reap it and exit. Killing the worker itself would leave the job to be reaped by init,
// which a container may lack.
enum { LR_STOP_SIGNAL = SIGUSR1 };
