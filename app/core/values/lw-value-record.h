#pragma once

#include "core/inferior/lw-record.h"
#include "core/values/lw-value.h"

/* Fills in an empty @recorded. */
void lw_value_record (const LwValue *self, LwRecordedValue *recorded);
/* Adds it to an array of LwRecordedValues, which owns the result. */
LwRecordedValue *lw_value_record_in (const LwValue *self, GArray *values);
/* A value that looks the same, and leads nowhere. For NULL, a failure that says “not recorded”. */
LwValue *lw_value_recall (const LwRecordedValue *recorded);
