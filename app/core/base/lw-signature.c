#include "core/base/lw-signature.h"

#include <libiberty/demangle.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

#define MAX_SYMBOL_LENGTH (1 << 16)
/* A symbol refers to its own parts, so its signature can grow exponentially. */
#define MAX_SIGNATURE_LENGTH (1 << 22)
/* The demangler keeps all on the stack, and can recurse once for each character. */
#define STACK_PER_CHARACTER 1024
#define LEAST_STACK (4 << 20)

typedef struct
{
  const char *symbol;
  GString *signature;
  gboolean is_whole;
  jmp_buf too_long;
} Demangling;

/* Where a text is, among its brackets. In parentheses, "<" and ">" can be operators. */
typedef struct
{
  int parentheses;
  int angles;
} Nesting;

/* Returns whether @c is outside all brackets, and is none itself. */
static gboolean
pass (Nesting *nesting, char c)
{
  if (strchr ("([{", c) != NULL)
    nesting->parentheses++;
  else if (strchr (")]}", c) != NULL)
    nesting->parentheses--;
  else if (c == '<' || c == '>')
    nesting->angles += nesting->parentheses > 0 ? 0 : c == '<' ? 1 : -1;
  else
    return nesting->parentheses == 0 && nesting->angles == 0;
  return FALSE;
}

/* The parentheses of the last list, which only qualifiers may follow. */
static gboolean
find_list (const char *signature, const char **open, const char **close)
{
  int depth = 0;

  *close = strrchr (signature, ')');
  if (*close == NULL || strpbrk (*close, ":>") != NULL)
    return FALSE;
  for (*open = *close; *open > signature; (*open)--)
    if ((depth += (**open == ')') - (**open == '(')) == 0)
      return TRUE;
  return FALSE;
}

/* nvcc puts functions that are static in a namespace with a made-up name. */
static const char *
skip_internal_namespace (const char *name)
{
  const char *end = g_str_has_prefix (name, "_INTERNAL_") ? strstr (name, "::") : NULL;

  return end != NULL ? end + strlen ("::") : name;
}

char *
lw_signature_dup_name (const char *signature)
{
  const char *start = signature;
  Nesting nesting = { 0 };
  const char *open;
  const char *close;

  if (!find_list (signature, &open, &close))
    return g_strdup (signature);

  /* A template begins with the type that it returns. */
  for (const char *p = signature; p < open && open[-1] == '>'; p++)
    if (pass (&nesting, *p))
      {
        if (g_str_has_prefix (p, "operator") && (p == start || p[-1] == ':') &&
            !g_ascii_isalnum (p[strlen ("operator")]) && p[strlen ("operator")] != '_')
          break;
        if (*p == ' ' && !g_str_has_prefix (p, " const::"))
          start = p + 1;
      }
  start = MIN (skip_internal_namespace (start), open);
  return g_strndup (start, (gsize) (open - start));
}

/* "float const* const*" becomes "const float * const *". Pointers to arrays and functions stay. */
static char *
respell (const char *type)
{
  static const char *const qualifiers[] = { "volatile", "const" };
  g_autoptr (GString) text = g_string_new (NULL);
  Nesting nesting = { 0 };
  const char *tail = type;

  while (*tail != '\0' && !(pass (&nesting, *tail) && strchr ("*&", *tail) != NULL))
    tail++;
  g_string_append_len (text, type, tail - type);
  for (guint i = 0; i < G_N_ELEMENTS (qualifiers); i++)
    {
      g_autofree char *word = g_strconcat (" ", qualifiers[i], NULL);

      if (g_str_has_suffix (text->str, word))
        {
          g_string_truncate (text, text->len - strlen (word));
          g_string_prepend (g_string_prepend_c (text, ' '), qualifiers[i]);
        }
    }

  for (const char *p = tail; *p != '\0'; p++)
    {
      if (strchr ("*&", *p) != NULL && (p == tail || g_ascii_isalpha (p[-1])))
        g_string_append_c (text, ' ');
      g_string_append_c (text, *p);
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

GStrv
lw_signature_list_parameters (const char *signature)
{
  g_autoptr (GStrvBuilder) types = g_strv_builder_new ();
  Nesting nesting = { 0 };
  const char *open;
  const char *close;

  if (!find_list (signature, &open, &close))
    return NULL;

  for (const char *start = open + 1, *p = start; p <= close; p++)
    if (p == close || (pass (&nesting, *p) && *p == ','))
      {
        g_autofree char *raw = g_strstrip (g_strndup (start, (gsize) (p - start)));
        g_autofree char *type = respell (raw);

        /* An empty parameter pack leaves a comma. */
        if (*type != '\0')
          g_strv_builder_add (types, type);
        start = p + 1;
      }
  return g_strv_builder_end (types);
}

char *
lw_signature_remove_tags (char *signature)
{
  for (char *tag, *end;
       (tag = strstr (signature, "[abi:")) != NULL && (end = strchr (tag, ']')) != NULL;)
    memmove (tag, end + 1, strlen (end + 1) + 1);
  return signature;
}

static void
append_piece (const char *piece, size_t length, void *data)
{
  Demangling *self = data;

  if (g_string_append_len (self->signature, piece, (gssize) length)->len > MAX_SIGNATURE_LENGTH)
    longjmp (self->too_long, 1);
}

/* With its limit on recursion, it would refuse more than 1,024 characters, as CUTLASS's names have.
 */
static void *
demangle (void *data)
{
  Demangling *self = data;

  if (setjmp (self->too_long) == 0)
    self->is_whole = cplus_demangle_v3_callback (self->symbol, DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT,
                                                 append_piece, self) != 0;
  return NULL;
}

char *
lw_signature_demangle (const char *symbol)
{
  Demangling demangling = { symbol };
  pthread_attr_t attributes;
  pthread_t thread;
  char *signature;

  if (!g_str_has_prefix (symbol, "_Z") || strlen (symbol) > MAX_SYMBOL_LENGTH)
    return NULL;

  demangling.signature = g_string_new (NULL);
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, strlen (symbol) * STACK_PER_CHARACTER + LEAST_STACK);
  if (pthread_create (&thread, &attributes, demangle, &demangling) == 0)
    pthread_join (thread, NULL);
  pthread_attr_destroy (&attributes);
  signature = g_string_free (demangling.signature, !demangling.is_whole);

  return signature != NULL ? lw_signature_remove_tags (signature) : NULL;
}

char *
lw_symbol_dup_name (const char *symbol)
{
  g_autofree char *signature = lw_signature_demangle (symbol);

  return signature != NULL ? lw_signature_dup_name (signature) : g_strdup (symbol);
}
