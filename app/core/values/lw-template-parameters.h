#pragma once

#include "core/values/lw-scalar.h"

/* nvcc records no template parameters for device code. Their names are in the source, and their
 * values in the name of the function. */

typedef struct
{
  char *type; /* NULL for a number */
  LwScalar number;
} LwTemplateArgument;

/* A new table of the LwTemplateArguments of @function, such as "Tile<4>::sum<float>", by the names
 * of their parameters. @source is the text of its file, as far as a line of that function. */
GHashTable *lw_template_arguments_find (const char *source, const char *function);
/* A copy of @expression with the types among @arguments in the place of their names. */
char *lw_template_arguments_fill_in (GHashTable *arguments, const char *expression);
