#pragma once

#include "core/sass/lw-flow.h"
#include "core/sass/lw-sass.h"

/* Follows the data flow from a kernel's start to an access, to find the pointer that its address
 * was computed from. It goes by the machine code, so it holds however far the address lies from
 * that pointer, and whatever became of the registers. */

#define LW_MAX_BASES 64

typedef enum
{
  LW_OVERFLOW_NONE,
  LW_OVERFLOW_SIGN, /* a result was too large for an int, but not for an unsigned int */
  LW_OVERFLOW_MORE,
} LwOverflow;

typedef struct
{
  /* The offsets, in constant bank 0, of what may be pointers. */
  guint bases[LW_MAX_BASES];
  guint n_bases;
  /* Of one thread: threadIdx, blockIdx and the lane. */
  guint32 coordinates[LW_SLOT_RANK - LW_SLOT_THREAD];
  /* Gives the word at @offset of bank 0. It must not wait. */
  gboolean (*read_constant) (guint offset, guint32 *value, gconstpointer data);
  gconstpointer data;
  gboolean is_any_thread; /* the coordinates are not known */
} LwProvenanceQuery;

typedef struct
{
  guint64 bases;       /* a bit for each that is a term of the address, on every path */
  LwOverflow overflow; /* of 32-bit arithmetic that the address depends on */
} LwProvenance;

/* @code is a kernel, and its instruction @index makes the @access. */
LwProvenance lw_provenance_trace (const GArray *code,
                                  guint index,
                                  const LwSassAccess *access,
                                  const LwProvenanceQuery *query);
