#pragma once

#include <glib.h>

#define LW_ANONYMOUS_NAMESPACE "(anonymous namespace)::"

/* A long name of a type or a function, with fewer template arguments: "gemm<Shape<…>, float>".
 * Where it could then be taken for one of the @others, which may be NULL, it keeps the first
 * argument that differs. Long namespaces become "…::". A short name stays as it is. */
char *lw_name_shorten (const char *name, const char *const *others);
