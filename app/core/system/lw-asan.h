#pragma once

#include "core/base/lw-exec-wrapper.h"

/* For a program that was built with AddressSanitizer, or has it preloaded, adds to ASAN_OPTIONS
 * what CUDA needs, and what a debugger needs if it @is_debugged. */
void lw_asan_set_options (LwExec *exec, gboolean is_debugged);
/* Has it accept a library before its own, which must not define any function that it intercepts. */
void lw_asan_allow_preload (LwExec *exec);
