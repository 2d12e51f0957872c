#pragma once

#include <glib.h>

/* The containers and smart pointers of libstdc++ and Thrust that are a pointer inside. They are
 * read through that pointer: cuda-gdb may have no Python to do it with, and Python would look for
 * the GPU's data in the host's memory. */

/* A pointer to the elements, or an array of them. NULL for any other @type. */
char *lw_container_dup_start (const char *type, const char *expression);
/* Also NULL for a smart pointer. */
char *lw_container_dup_length (const char *type, const char *expression);

/* The debugger's expressions for the parts of a std::string or std::string_view, of any width. */
typedef struct
{
  char *start;
  char *length;
  const char *unit; /* the type of a character */
  gboolean is_terminated;
} LwStringParts;

void lw_string_parts_clear (LwStringParts *self);
/* FALSE unless @type, as it is in the source, is a string of the standard library. */
gboolean lw_container_find_string (const char *type, const char *expression, LwStringParts *parts);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwStringParts, lw_string_parts_clear)
