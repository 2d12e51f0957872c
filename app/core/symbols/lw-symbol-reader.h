#pragma once

#include <gio/gio.h>

typedef enum
{
  LW_SYMBOL_TYPE,
  LW_SYMBOL_FUNCTION,
  LW_SYMBOL_VARIABLE,
  LW_SYMBOL_ENUMERATOR, /* its line is that of its enumeration */
  LW_SYMBOL_LOCAL,
} LwSymbolKind;

/* A name that the debug information gives a line. Equal strings are the same pointer. */
typedef struct
{
  const char *name;  /* without template arguments */
  const char *scope; /* such as “geo::Box”, or "" */
  const char *file;  /* as it was compiled */
  int line;
  LwSymbolKind kind : 8;
  guint is_member : 1;      /* of a class */
  guint is_declaration : 1; /* a prototype, an extern variable or a typedef */
  guint is_foreign : 1;     /* the system's or the toolkit's */
  guint lacks_scope : 1;    /* GPU code does not record namespaces, nor a method's class */
} LwSymbol;

/* A new array of the LwSymbols of a program, library or dump, with its GPU code. Their strings go
 * into @strings. What cannot be read has none. It blocks. */
GArray *
lw_symbols_read (const char *const *objects, GStringChunk *strings, GCancellable *cancellable);
