#pragma once

#include "core/checker/lw-sanitizer.h"

/* What the user is told about a run of the Memory Checker. @name is the program's. */

/* Only the sanitizer's own count tells that there are no errors. */
gboolean lw_sanitizer_output_has_checked (const LwSanitizerOutput *self);
char *lw_check_describe_start (const LwCheck *self, const char *name);
char *lw_check_summarize (const LwCheck *self,
                          const LwSanitizerOutput *output,
                          LwSanitizer *run,
                          const char *name);
/* For a run that should have taken a dump. */
char *lw_check_explain_missing_dump (const LwSanitizerOutput *output, LwSanitizer *run);
