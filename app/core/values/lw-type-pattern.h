#pragma once

#include "core/values/lw-scalar.h"

/* The names of templates, and the patterns that type views match them with. docs/type-views.md has
 * the syntax. The caller owns any result. */

#define LW_TYPE_PATTERN_MAX_LENGTH 1024

/* From "$T" to the GStrv of what it stands for: one template argument, or a pack of them. */
GHashTable *lw_captures_new (void);
/* Replaces each "$T" in @text. */
char *lw_captures_substitute (GHashTable *captures, const char *text);

/* Adds the names that @pattern captures to @captures, each with no arguments. */
gboolean lw_type_pattern_check (const char *pattern, GHashTable *captures, GError **error);
/* @type has no qualifiers or declarator. Device code @lacks_namespaces. After a failure, @captures
 * may have some of the names. */
gboolean lw_type_pattern_match (const char *pattern,
                                const char *type,
                                gboolean lacks_namespaces,
                                GHashTable *captures);

/* The parts of a name between its "::". */
GStrv lw_name_list_scopes (const char *name);
/* "map" for "std::map<int, int>". */
char *lw_type_dup_stem (const char *type);
/* The template arguments that @type ends with, if any. */
GStrv lw_type_list_arguments (const char *type);
/* For a template @argument such as "-1", "4UL", "true" or "(Layout)2". */
gboolean lw_type_argument_to_number (const char *argument, LwScalar *number);
