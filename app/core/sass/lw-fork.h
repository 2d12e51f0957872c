#pragma once

#include "core/sass/lw-flow.h"

/* The branches at which two threads that ran together can have gone different ways, one to @a and
 * one to @b: a new array of places (guint), in their order. It is empty if there is none, or the
 * function is too large to search. */
GArray *lw_flow_find_forks (const GArray *code, guint a, guint b);
