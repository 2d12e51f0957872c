#include "core/values/lw-describe.h"

#include <string.h>

#include "core/base/lw-number.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-type.h"

typedef struct
{
  char *name;
  guint64 target_size; /* 0 if it has not been asked for */
} SimpleType;

typedef struct
{
  LwRawValue *raw;
  guint64 target_size;
} Answer;

static void
answer_free (gpointer data)
{
  if (data != NULL)
    lw_raw_value_free (((Answer *) data)->raw);
  g_free (data);
}

GHashTable *
lw_memo_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, answer_free);
}

static const Answer *
find_answer (const LwScope *scope, const char *key)
{
  return scope->memo != NULL ? g_hash_table_lookup (scope->memo, key) : NULL;
}

static void
keep_answer (const LwScope *scope, const char *key, const LwRawValue *raw, guint64 target_size)
{
  if (scope->memo != NULL)
    g_hash_table_insert (
        scope->memo, g_strdup (key),
        g_memdup2 (&(Answer){ lw_raw_value_copy (raw), target_size }, sizeof (Answer)));
}

static void
simple_type_free (gpointer data)
{
  g_free (((SimpleType *) data)->name);
  g_free (data);
}

GHashTable *
lw_simple_types_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, simple_type_free);
}

/* The indexes and addresses that differ from lane to lane are in hexadecimal, and change no type.
 */
static char *
make_key (LwQuestion question, const char *expression)
{
  GString *key = g_string_new (NULL);

  g_string_printf (key, "%p ", (void *) question);
  for (const char *p = expression; *p != '\0';)
    if ((*p == ' ' || *p == '(') && g_str_has_prefix (p + 1, "0x"))
      p += strlen (" 0x") + strspn (p + strlen (" 0x"), "0123456789abcdef");
    else
      g_string_append_c (key, *p++);
  return g_string_free (key, FALSE);
}

static const SimpleType *
look_up (const LwScope *scope, LwQuestion question, const char *expression)
{
  g_autofree char *key = scope->simple_types != NULL ? make_key (question, expression) : NULL;

  return key != NULL ? g_hash_table_lookup (scope->simple_types, key) : NULL;
}

static void
remember (const LwScope *scope, LwQuestion question, const char *expression, SimpleType type)
{
  /* A variable of the debugger's takes the type of whatever it is given. */
  if (scope->simple_types == NULL || strchr (expression, '$') != NULL)
    return;
  type.name = g_strdup (type.name);
  g_hash_table_insert (scope->simple_types, make_key (question, expression),
                       g_memdup2 (&type, sizeof type));
}

/* A number, a bool or a pointer to one. */
static gboolean
has_simple_type (const LwRawValue *raw)
{
  g_autofree char *element = NULL;
  g_autofree char *name = NULL;

  if (raw->type == NULL || strpbrk (raw->type, "&[(") != NULL || raw->is_container ||
      *raw->text == '{' || *raw->text == '[')
    return FALSE;

  element = lw_type_dup_element (raw->type);
  name = lw_type_unqualified (element);
  return lw_number_type_from_c_name (name) != LW_NUMBER_NONE || g_str_equal (name, "bool");
}

static LwRawValue *
describe_anew (const LwScope *scope, const char *expression, guint64 *target_size, GError **error)
{
  LwRawValue *raw =
      lw_gdb_describe_pointer (scope->job, &scope->context, expression, target_size, error);

  if (raw != NULL && has_simple_type (raw))
    remember (scope, NULL, expression,
              (SimpleType){ raw->type, target_size != NULL ? *target_size : 0 });
  return raw;
}

static LwRawValue *
describe (const LwScope *scope, const char *expression, guint64 *target_size, GError **error)
{
  const SimpleType *type = look_up (scope, NULL, expression);
  g_autoptr (LwRawValue) raw = NULL;

  if (type == NULL || (target_size != NULL && type->target_size == 0))
    return describe_anew (scope, expression, target_size, error);

  if (target_size != NULL)
    *target_size = type->target_size;
  raw = g_new0 (LwRawValue, 1);
  raw->type = g_strdup (type->name);
  raw->text = lw_gdb_evaluate (scope->job, &scope->context, expression, error);
  return raw->text != NULL ? g_steal_pointer (&raw) : NULL;
}

LwRawValue *
lw_describe (const LwScope *scope, const char *expression, guint64 *target_size, GError **error)
{
  g_autofree char *key = g_strconcat (target_size != NULL ? "p " : "d ", expression, NULL);
  const Answer *known = find_answer (scope, key);
  LwRawValue *raw = known != NULL ? lw_raw_value_copy (known->raw)
                                  : describe (scope, expression, target_size, error);

  if (known != NULL && target_size != NULL)
    *target_size = known->target_size;
  if (known == NULL && raw != NULL)
    keep_answer (scope, key, raw, target_size != NULL ? *target_size : 0);
  return raw;
}

char *
lw_describe_value (const LwScope *scope, const char *expression, GError **error)
{
  g_autofree char *key = g_strconcat ("v ", expression, NULL);
  const Answer *known = find_answer (scope, key);
  char *text = known != NULL ? g_strdup (known->raw->text)
                             : lw_gdb_evaluate (scope->job, &scope->context, expression, error);

  if (known == NULL && text != NULL)
    keep_answer (scope, key, &(LwRawValue){ .text = text }, 0);
  return text;
}

static char *
recall (const LwScope *scope, LwQuestion question, const char *expression, gboolean keeps_null)
{
  const SimpleType *known = look_up (scope, question, expression);
  g_autofree char *key = scope->memo != NULL ? make_key (question, expression) : NULL;
  const Answer *answered = find_answer (scope, key);
  char *answer;

  if (known != NULL || answered != NULL)
    return g_strdup (known != NULL ? known->name : answered->raw->text);

  answer = question (scope->job, &scope->context, expression);
  if (!lw_job_is_cancelled (scope->job) && (answer != NULL || keeps_null))
    {
      remember (scope, question, expression, (SimpleType){ answer });
      keep_answer (scope, key, &(LwRawValue){ .text = answer }, 0);
    }
  return answer;
}

char *
lw_recall (const LwScope *scope, LwQuestion question, const char *expression)
{
  return recall (scope, question, expression, TRUE);
}

static char *
ask_for_value_type (LwJob *job, const LwContext *context, const char *expression)
{
  g_autoptr (LwRawValue) raw = lw_gdb_describe (job, context, expression, NULL);

  return raw != NULL ? g_strdup (raw->type != NULL ? raw->type : "") : NULL;
}

char *
lw_describe_value_type (const LwScope *scope, const char *expression)
{
  return recall (scope, ask_for_value_type, expression, FALSE);
}

char *
lw_describe_type (const LwScope *scope, const char *expression)
{
  g_autofree char *definition = lw_recall (scope, lw_gdb_dup_definition, expression);

  return definition != NULL ? lw_definition_dup_name (definition) : NULL;
}
