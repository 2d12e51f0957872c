#include "core/values/lw-known-type.h"

#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-type-view.h"

/* Nothing can be read there, so the debugger fails where a place depends on the object. */
#define ANCHOR 4096

typedef struct
{
  LwKnownType *type; /* NULL if it cannot be known */
  guint64 offset;
} Relation;

static void
known_type_free (gpointer data)
{
  LwKnownType *self = data;

  lw_type_info_clear (&self->info);
  lw_type_info_clear (&self->pointer_info);
  g_ptr_array_unref (self->views);
  g_hash_table_unref (self->relations);
  g_hash_table_unref (self->answers);
  g_free (self->declared);
  g_free (self->variable);
  g_free (self);
}

/* Of what the expression @pointer leads to. */
static LwKnownType *
learn (const LwScope *scope, const char *pointer)
{
  LwKnownType *self = g_new0 (LwKnownType, 1);
  GPtrArray *all = scope->view->caches->known_types;
  g_autofree char *assignment = NULL;
  g_autofree char *object = NULL;
  g_autofree char *question = NULL;
  g_autofree char *anchor = NULL;
  g_autofree char *size = NULL;

  self->variable = g_strdup_printf ("$_type%u", all->len);
  self->views = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_type_view_unref);
  self->relations = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_ptr_array_set_free_func (all, known_type_free);
  g_ptr_array_add (all, self);

  assignment = g_strdup_printf ("(unsigned long) (%s = %s)", self->variable, pointer);
  object = g_strconcat ("*", self->variable, NULL);
  question = g_strdup_printf ("sizeof (%s)", object);
  if ((anchor = lw_gdb_evaluate (scope->job, &scope->context, assignment, NULL)) == NULL ||
      (size = lw_gdb_evaluate (scope->job, &scope->context, question, NULL)) == NULL ||
      (self->declared = lw_gdb_dup_declared_type (scope->job, &scope->context, object)) == NULL ||
      !lw_type_info_read (&self->info, scope, object, NULL) ||
      !lw_type_info_read (&self->pointer_info, scope, self->variable, NULL))
    return NULL;

  self->anchor = g_ascii_strtoull (anchor, NULL, 10);
  self->size = g_ascii_strtoull (size, NULL, 10);
  return self->size > 0 && !self->info.is_reference &&
                 self->pointer_info.kind == LW_TYPE_KIND_POINTER
             ? self
             : NULL;
}

/* Takes @key and @pointer, whose value is to be @origin plus the offset. One fiber learns for all.
 */
static Relation
relate (GHashTable *relations, const LwScope *scope, char *key, char *pointer, guint64 origin)
{
  g_autofree char *owned_key = key;
  g_autofree char *owned_pointer = pointer;
  LwFiberLock *lock = &scope->view->caches->types_lock;
  const Relation *known = g_hash_table_lookup (relations, key);
  Relation relation = { 0 };

  if (known != NULL)
    return *known;

  lw_job_lock (scope->job, lock);
  if ((known = g_hash_table_lookup (relations, key)) != NULL)
    relation = *known;
  else if ((relation.type = learn (scope, pointer)) != NULL)
    relation.offset = relation.type->anchor - origin;
  if (known == NULL && !lw_job_is_cancelled (scope->job))
    g_hash_table_insert (relations, g_steal_pointer (&owned_key),
                         g_memdup2 (&relation, sizeof relation));
  lw_job_unlock (scope->job, lock);
  return relation;
}

/* Of the @object, whose type is called @name in the scope's function. */
static LwKnownType *
find_type (const LwScope *scope, const char *object, const char *name)
{
  const LwFrame *frame = scope->view->frame;

  /* A class of that name may be another one elsewhere. */
  if (scope->context.focus.on_device || scope->context.frame != scope->view->context.frame ||
      frame == NULL || frame->function == NULL || frame->file == NULL)
    return NULL;

  return relate (
             scope->view->caches->named_types, scope,
             g_strdup_printf ("%d %s %s\n%s", scope->view->pid, frame->file, frame->function, name),
             g_strdup_printf ("(typeof (&%s)) %d", object, ANCHOR), 0)
      .type;
}

static char *
spell_pointer (const LwKnownType *self, guint64 address)
{
  return g_strdup_printf ("((typeof (%s)) 0x%" G_GINT64_MODIFIER "x)", self->variable, address);
}

static char *
ask_if_bit_field (const LwScope *scope, const char *variable, const char *name)
{
  g_auto (LwOperand) member = { .text = g_strdup_printf ("(*%s).%s", variable, name) };

  return lw_find_bit_width (scope, &member) > 0 ? g_strdup ("") : NULL;
}

LwKnownType *
lw_known_type_get_member (LwKnownType *self,
                          const LwScope *scope,
                          const char *name,
                          guint64 *address)
{
  /* For a member that is named with its class, the debugger reads the object. */
  guint64 origin = strstr (name, "::") != NULL ? *address : self->anchor;
  g_autofree char *owner = spell_pointer (self, origin);
  g_autofree char *is_bit_field = NULL;
  Relation member;

  if (self->info.kind != LW_TYPE_KIND_CLASS || origin == 0)
    return NULL;

  member = relate (self->relations, scope, g_strdup (name),
                   g_strdup_printf ("&%s->%s", owner, name), origin);
  if (member.type == NULL || member.offset >= self->size)
    return NULL;
  if (lw_type_info_is_number (&member.type->info))
    is_bit_field = lw_known_type_recall (self, scope, ask_if_bit_field, self->variable, name);
  if (is_bit_field != NULL || lw_job_is_cancelled (scope->job))
    return NULL;

  *address += member.offset;
  return member.type;
}

LwKnownType *
lw_known_type_get_target (LwKnownType *self, const LwScope *scope)
{
  if (self->info.kind != LW_TYPE_KIND_POINTER && self->info.kind != LW_TYPE_KIND_ARRAY)
    return NULL;
  return relate (self->relations, scope, g_strdup ("*"),
                 g_strdup_printf ("(typeof (*%s + 0)) %d", self->variable, ANCHOR), 0)
      .type;
}

static char *
ask_for_name (const LwScope *scope, const char *subject, const char *type)
{
  return lw_gdb_name_type (scope->job, &scope->context, type);
}

LwKnownType *
lw_known_type_cast (LwKnownType *self,
                    const LwScope *scope,
                    const LwTypeName *pointer,
                    guint64 *address)
{
  g_autofree char *source = spell_pointer (self, ANCHOR);
  g_autofree char *name = lw_known_type_recall (self, scope, ask_for_name, NULL, pointer->name);
  Relation target =
      relate (self->relations, scope, g_strdup_printf ("(%s %s)", name, pointer->declarator),
              g_strdup_printf ("(%s %s) %s", name, pointer->declarator, source), ANCHOR);

  *address += *address != 0 ? target.offset : 0;
  return target.type;
}

char *
lw_known_type_recall (LwKnownType *self,
                      const LwScope *scope,
                      char *(*question) (const LwScope *scope,
                                         const char *subject,
                                         const char *detail),
                      const char *subject,
                      const char *detail)
{
  g_autofree char *key = g_strdup_printf ("%p %s", (void *) question, detail);
  char *answer;

  if (self != NULL && g_hash_table_contains (self->answers, key))
    return g_strdup (g_hash_table_lookup (self->answers, key));

  answer = question (scope, subject, detail);
  if (self != NULL && !lw_job_is_cancelled (scope->job))
    g_hash_table_insert (self->answers, g_steal_pointer (&key), g_strdup (answer));
  return answer;
}

void
lw_operand_set_known (LwOperand *operand, LwKnownType *type, guint64 address, gboolean is_pointer)
{
  g_autofree char *pointer = spell_pointer (type, address);

  lw_operand_clear (operand);
  *operand = (LwOperand){
    .text = is_pointer ? g_steal_pointer (&pointer) : g_strdup_printf ("(*%s)", pointer),
    .is_computed = is_pointer,
    .known = type,
    .address = address,
  };
}

void
lw_operand_make_known (LwOperand *operand, const LwScope *scope, const char *name)
{
  g_autofree char *question = g_strdup_printf ("(unsigned long) &%s", operand->text);
  g_autofree char *address = NULL;
  LwKnownType *type;

  /* An object that has a home is on the GPU. */
  if (scope->context.focus.on_device || operand->is_computed || operand->home != LW_SPACE_NONE ||
      (address = lw_describe_value (scope, question, NULL)) == NULL)
    return;

  type = find_type (scope, operand->text, name);
  if (type != NULL)
    lw_operand_set_known (operand, type, g_ascii_strtoull (address, NULL, 10), FALSE);
}
