#pragma once

#include "core/values/lw-scalar.h"

/* nvcc records no template parameters for device code. Their names are in the source, and their
 * values in the name of the function. */

/* Finds the number that @name stands for in @function, such as "Tile<4>::sum<64>". @source is the
 * text of its file, as far as a line of that function. */
gboolean lw_template_parameter_find (const char *source,
                                     const char *function,
                                     const char *name,
                                     LwScalar *value);
