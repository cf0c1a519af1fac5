// Checks that a call fails, and that lr_last_error says why.
#pragma once

#include "support/support.h"

#define assert_refused(context, call, reason) \
    (assert_false(call), assert_contains(lr_last_error(context).message, reason))
