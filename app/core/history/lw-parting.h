#pragma once

#include "core/inferior/lw-record.h"
#include "core/inferior/lw-scope.h"

/* A bit for @lane and for each lane with the same stack, as far as stacks have been read. */
guint32 lw_record_get_group (const LwRecord *self, guint lane);
/* How many frames two stacks have in the same functions, from the kernel inwards. */
guint lw_stack_count_common (const GPtrArray *a, const GPtrArray *b);

/* For two lanes of different groups; NULL if it was not read. */
const LwParting *lw_record_find_parting (const LwRecord *self, guint a, guint b);
/* Finds where two groups of lanes parted, unless the present stop's record has that. Each group is
 * a bit for some lanes with one stack, whose variables have been read. May wait. */
void lw_record_read_parting (LwRecord *self, const LwScope *scope, guint32 a, guint32 b);
