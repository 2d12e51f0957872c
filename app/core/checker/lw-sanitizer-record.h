#pragma once

#include "core/checker/lw-sanitizer-output.h"

/* Makes findings of the records of compute-sanitizer's XML, one after the other. */
typedef struct _LwSanitizerRecord LwSanitizerRecord;

/* @modules may be NULL. */
LwSanitizerRecord *lw_sanitizer_record_new (LwProgramModules *modules);
void lw_sanitizer_record_free (LwSanitizerRecord *self);
/* An element has ended. Its @path starts below the record: "/what/text". */
void lw_sanitizer_record_add (LwSanitizerRecord *self, const char *path, const char *text);
/* Adds the record to a finding of @output, which is the same each time, and begins the next. */
void lw_sanitizer_record_end (LwSanitizerRecord *self, LwSanitizerOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSanitizerRecord, lw_sanitizer_record_free)
