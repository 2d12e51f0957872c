#pragma once

#include "core/inferior/lw-addin.h"

/* Says what AddressSanitizer has found, at the stop for the abort that follows its report. */
#define LW_TYPE_ASAN_WATCH (lw_asan_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwAsanWatch, lw_asan_watch, LW, ASAN_WATCH, LwAddin)
