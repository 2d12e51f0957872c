#pragma once

#include "core/values/lw-value.h"

/* What a kernel was launched with. Every cubin has the places and sizes of the parameters, and the
 * name of a C++ kernel has their types, so this needs no debug information. */

typedef struct
{
  guint number; /* from 1 */
  char *name;   /* NULL without debug information */
  char *type;   /* NULL if nothing tells it */
  guint offset; /* in constant bank 0 */
  guint size;
  char *value; /* NULL until lw_arguments_evaluate(), and if it cannot be read */
} LwArgument;

typedef struct
{
  char *linker_name; /* of the kernel */
  GArray *list;      /* of LwArgument */
  guint offset;      /* of the first */
  GBytes *bytes;     /* from there to the end of the last; NULL if they cannot be read */
} LwArguments;

/* Of the kernel of the scope's GPU thread. NULL if its module cannot be read. May wait. */
LwArguments *lw_arguments_read (const LwScope *scope);
LwArguments *lw_arguments_ref (LwArguments *self);
void lw_arguments_unref (LwArguments *self);
/* The little-endian number of @size bytes, 8 at most, at @offset of the bank. */
gboolean
lw_arguments_get_number (const LwArguments *self, guint offset, guint size, guint64 *number);
gboolean lw_arguments_have_types (const LwArguments *self);
/* The sentence for when they have none. */
const char *lw_arguments_explain_no_types (void);
/* Fills in the values. May wait. */
void lw_arguments_evaluate (LwArguments *self, const LwScope *scope);
/* A line for each: "argument 3 (int) = 1000". */
void lw_arguments_append (const LwArguments *self, GString *text, const char *indent);
/* Adds the member @name to an open object. The list is empty if @self is NULL. */
void lw_json_add_arguments (JsonBuilder *builder, const char *name, const LwArguments *self);

gboolean lw_argument_is_pointer (const LwArgument *self);
/* Its name, else "argument 2". */
char *lw_argument_dup_label (const LwArgument *self);
/* Never NULL. A type that the debugger does not know is read as words, in hexadecimal. May wait. */
LwValue *lw_argument_evaluate (const LwArgument *self, const LwScope *scope);

#define lw_arguments_at(self, index) (&g_array_index ((self)->list, LwArgument, index))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwArguments, lw_arguments_unref)
