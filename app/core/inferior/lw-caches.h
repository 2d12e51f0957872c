#pragma once

#include "core/base/lw-fiber.h"
#include "core/places/lw-gpu-code.h"

/* What has been found out about a program, and need not be asked again.
 *
 * There is one rule for the lifetime of a cache: it belongs to the thing that it is true of, and
 * goes with it. These are true of one run of the debugger. What depends on where the program is is
 * in the LwView. A job reaches both through its view, so a cancelled one can still write to them,
 * and never to those of a later run. */
typedef struct
{
  LwGpuCode *code;
  LwFiberLock variables_lock; /* the first fiber to ask where a variable is finds out for all */
  LwFiberLock types_lock;

  GHashTable *device_types;       /* by the process, the function and the expression */
  GHashTable *block_types;        /* a scope's simple_types, by a block of device code */
  GHashTable *template_arguments; /* of device code, by the line and the function */
  GPtrArray *known_types;
  GHashTable *named_types;       /* of those, by the function and the name */
  GHashTable *enum_declarations; /* by the enum's name */
  GHashTable *apertures;         /* the set of the "DEVICE SPACE BASE" that have proved right */
  gboolean reads_constants;      /* the debugger has read a __constant__ variable by its name */
} LwCaches;

/* Takes @code. */
LwCaches *lw_caches_new (LwGpuCode *code);
LwCaches *lw_caches_ref (LwCaches *self);
void lw_caches_unref (LwCaches *self);
