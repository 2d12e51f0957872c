#include "core/values/lw-type-info.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/source/lw-source-lines.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-token.h"

#define MAX_BASE_DEPTH 8
/* A std::tuple has a level for each element. */
#define MAX_NAMESAKE_DEPTH 64

void
lw_type_info_clear (LwTypeInfo *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->definition, g_free);
}

char *
lw_type_info_dup_bare_name (const LwTypeInfo *self)
{
  GString *name = g_string_new (NULL);
  g_autofree char *bare = lw_type_unqualified (self->name);
  const char *end = self->is_reference ? strrchr (bare, '&') + 1 : bare;
  const char *start = end;

  while (start > bare && start[-1] == '&')
    start--;
  g_string_append_len (name, bare, start - bare);
  g_string_append (name, end);
  g_string_replace (name, "()[", "[", 1);
  return g_strstrip (g_string_free (name, FALSE));
}

static gboolean
has_keyword (const char *definition, const char *keywords)
{
  g_autofree char *head = g_strndup (definition, strcspn (definition, "{"));
  g_autofree char *bare = lw_type_unqualified (head);

  return lw_word_is_among (bare, strcspn (bare, " "), keywords);
}

static void
classify (LwTypeInfo *self)
{
  g_autofree char *name = lw_type_info_dup_bare_name (self);
  /* The debugger's type for a GPU register is no typedef, and so keeps that name. */
  LwScalarType scalar =
      g_str_equal (name, "uint32_t") ? LW_SCALAR_UNSIGNED_INT : lw_scalar_type_from_name (name);

  if (strstr (name, "__attribute__") != NULL)
    self->kind = LW_TYPE_KIND_OTHER;
  else if (lw_type_is_pointer (name) &&
           (g_str_has_suffix (name, "*") || strstr (name, "(*") != NULL))
    self->kind = LW_TYPE_KIND_POINTER;
  else if (g_str_has_suffix (name, "]"))
    self->kind = LW_TYPE_KIND_ARRAY;
  else if (has_keyword (self->definition, "enum"))
    self->kind = LW_TYPE_KIND_ENUM;
  else if (has_keyword (self->definition, "struct class union") && !g_str_has_suffix (name, ")"))
    {
      self->is_boxed = lw_scalar_type_get_small_float (scalar) != LW_NUMBER_NONE &&
                       strstr (self->definition, " __x;") != NULL;
      self->kind = self->is_boxed ? LW_TYPE_KIND_NUMBER : LW_TYPE_KIND_CLASS;
    }
  else if (g_str_has_suffix (name, ")"))
    self->kind = LW_TYPE_KIND_FUNCTION;
  else if (scalar != LW_SCALAR_NONE)
    self->kind = LW_TYPE_KIND_NUMBER;
  else if (g_str_equal (name, "void"))
    self->kind = LW_TYPE_KIND_VOID;
  self->scalar = self->kind == LW_TYPE_KIND_NUMBER ? scalar : LW_SCALAR_NONE;
}

static LwScalarType
find_enum_scalar (const LwScope *scope, const char *text)
{
  g_autofree char *sum = g_strdup_printf ("(%s) + 0", text);
  g_autofree char *type = lw_describe_type (scope, sum);
  g_autofree char *bare = lw_type_unqualified (type != NULL ? type : "int");

  return lw_scalar_type_from_name (bare);
}

gboolean
lw_type_info_read (LwTypeInfo *self, const LwScope *scope, const char *text, GError **error)
{
  lw_type_info_clear (self);
  *self = (LwTypeInfo){ .definition = lw_recall (scope, lw_gdb_dup_definition, text) };

  /* Only an evaluation tells the cause, or may yet succeed. */
  if (self->definition == NULL)
    {
      g_autoptr (LwRawValue) raw = lw_describe (scope, text, NULL, error);

      if (raw == NULL)
        return FALSE;
      if (raw->type == NULL)
        return lw_fail (error, LW_ERROR_FAILED,
                        _ ("The debugger cannot determine the type of that expression."));
      self->definition = g_steal_pointer (&raw->type);
    }

  self->name = lw_definition_dup_name (self->definition);
  self->is_reference = lw_type_is_reference (self->name);
  classify (self);
  if (self->kind == LW_TYPE_KIND_ENUM)
    self->scalar = find_enum_scalar (scope, text);
  return TRUE;
}

gboolean
lw_type_info_is_number (const LwTypeInfo *self)
{
  return self->kind == LW_TYPE_KIND_NUMBER || self->kind == LW_TYPE_KIND_ENUM;
}

gboolean
lw_type_info_is_address (const LwTypeInfo *self)
{
  return self->kind >= LW_TYPE_KIND_POINTER && self->kind <= LW_TYPE_KIND_FUNCTION;
}

gboolean
lw_type_info_points_to_class (const LwTypeInfo *self)
{
  g_autofree char *name = lw_type_info_dup_bare_name (self);
  g_autofree char *element = lw_type_dup_element (name);

  return has_keyword (self->definition, "struct class") &&
         g_str_equal (g_strchug (name + strlen (element)), "*");
}

gboolean
lw_scope_is_in_c (const LwScope *scope)
{
  const LwFrame *frame = scope->view->frame;

  return frame != NULL && frame->file != NULL && g_str_has_suffix (frame->file, ".c");
}

static char *
ask_for_type (LwJob *job, const LwContext *context, const char *name)
{
  g_autofree char *known = lw_gdb_name_type (job, context, name);
  LwSubstituteType vector;
  /* The maths library has an int4 of its own, which is a plain int. */
  g_autofree char *probe = g_strdup_printf (
      lw_substitute_type_find (name, &vector) && vector.length > 0 ? "sizeof (((%s *) 0)->x)"
                                                                   : "sizeof (%s *)",
      known);

  return lw_gdb_evaluate (job, context, probe, NULL);
}

gboolean
lw_is_type (gconstpointer scope, const char *name)
{
  g_autofree char *size = lw_recall (scope, ask_for_type, name);

  return size != NULL;
}

gboolean
lw_type_info_find_enumerator (const LwTypeInfo *self, const char *name, LwScalar *value)
{
  const char *list = self->kind == LW_TYPE_KIND_ENUM ? strchr (self->definition, '{') : NULL;
  g_auto (GStrv) items = g_strsplit_set (list != NULL ? list + 1 : "", ",}", -1);
  g_autofree char *tail = g_strconcat ("::", name, NULL);

  *value = lw_scalar_new_integer (LW_SCALAR_LONG, -1);
  for (guint i = 0; items[i] != NULL; i++)
    {
      char *item = g_strstrip (items[i]);
      const char *number = strstr (item, " = ");
      g_autofree char *plain = NULL;

      value->integer++;
      if (number != NULL)
        lw_scalar_parse_reply (value, LW_SCALAR_LONG, number + strlen (" = "));
      item[strcspn (item, " ")] = '\0';
      plain = lw_name_demangle (item);
      if (g_str_equal (plain, name) || g_str_has_suffix (plain, tail))
        return lw_scalar_convert (value, self->scalar, NULL);
    }
  return FALSE;
}

static gboolean
has_enumerator_above (const char *definition, guint64 limit)
{
  for (const char *p = definition; (p = strstr (p, " = ")) != NULL; p++)
    if (g_ascii_strtoull (p + strlen (" = "), NULL, 10) > limit)
      return TRUE;
  return FALSE;
}

/* The declaration of the enum @name as far as its brace, or NULL if the source is not at hand. */
static char *
read_declaration (const LwScope *scope, const char *name)
{
  int line = 0;
  g_autofree char *file = lw_gdb_find_declaration (scope->job, &scope->context, name, &line);
  g_autofree char *lines =
      file != NULL
          ? lw_source_read_lines (lw_inferior_get_source_map (scope->inferior), file, line, 3)
          : NULL;
  const char *start = lines != NULL ? strstr (lines, "enum") : NULL;

  return start != NULL ? g_strndup (start, strcspn (start, "{;")) : NULL;
}

gboolean
lw_type_info_promote_enum (const LwTypeInfo *self, const LwScope *scope, LwScalarType *type)
{
  GHashTable *declarations = scope->view->caches->enum_declarations;
  g_autofree char *name = lw_type_info_dup_bare_name (self);
  gboolean is_wide = self->scalar != LW_SCALAR_UNSIGNED_INT;
  const char *declaration;

  *type = self->scalar;
  if (lw_scalar_type_is_signed (*type) || strstr (self->definition, "enum class ") != NULL ||
      has_enumerator_above (self->definition, is_wide ? G_MAXINT64 : G_MAXINT32) ||
      (is_wide && !has_enumerator_above (self->definition, G_MAXUINT32)))
    return TRUE;

  /* One without a name has no declaration to look up, and hardly ever a fixed type. */
  if (g_hash_table_lookup (declarations, name) == NULL && lw_is_name_char (*name))
    g_hash_table_insert (declarations, g_strdup (name), read_declaration (scope, name));
  declaration = lw_is_name_char (*name) ? g_hash_table_lookup (declarations, name) : "";

  if (declaration == NULL || !lw_text_matches (declaration, "[^:]:[^:]"))
    *type = is_wide ? LW_SCALAR_LONG : LW_SCALAR_INT;
  return declaration != NULL;
}

/* Looks among the members of a class, and of the unnamed structs and unions in it. FALSE if it has
 * no member @name. */
static gboolean
find_member (const char *definition, const char *name, guint *bit_width)
{
  g_auto (GStrv) lines = g_strsplit (definition, "\n", -1);
  g_autofree char *suffix = g_strconcat (" ", name, NULL);
  guint hidden = 0;

  /* From the end, since a nested struct has its member's name after its own members. */
  for (guint i = g_strv_length (lines) - 1; i-- > 1;)
    {
      char *line = g_strstrip (lines[i]);
      const char *colon = strstr (line, " : ");
      gboolean closes = *line == '}';

      line[colon != NULL ? (gsize) (colon - line) : strcspn (line, ";")] = '\0';
      if (hidden == 0 && g_str_has_suffix (g_strdelimit (line, "*&", ' '), suffix))
        {
          *bit_width =
              colon != NULL ? (guint) g_ascii_strtoull (colon + strlen (" : "), NULL, 10) : 0;
          return TRUE;
        }
      if (closes && (hidden > 0 || line[1] != '\0'))
        hidden++;
      else if (hidden > 0 && g_str_has_suffix (line, "{"))
        hidden--;
    }
  return FALSE;
}

/* Their names in host code, and in device code the members that stand for them. */
static GStrv
list_bases (const char *definition)
{
  g_autofree char *head = g_strndup (definition, strcspn (definition, "{"));
  g_auto (GStrv) parts =
      g_regex_split_simple ("[:,] (?:public|protected|private) (?:virtual )?", head, 0, 0);
  g_autoptr (GStrvBuilder) bases = g_strv_builder_new ();
  g_auto (GStrv) members = lw_definition_list_base_members (definition);

  for (guint i = 1; parts[0] != NULL && parts[i] != NULL; i++)
    g_strv_builder_add (bases, g_strstrip (parts[i]));
  g_strv_builder_addv (bases, (const char **) members);
  return g_strv_builder_end (bases);
}

char *
lw_type_info_dup_first_base (const LwTypeInfo *self, const LwScope *scope)
{
  g_auto (GStrv) bases = list_bases (self->definition);

  return bases[0] != NULL && g_str_has_prefix (bases[0], LW_BASE_MEMBER_PREFIX)
             ? lw_recall (scope, lw_gdb_name_base_member, bases[0])
             : g_strdup (bases[0]);
}

/* @owner is an expression or a class, whose members are written with @prefix. */
static void
add_namesakes (const LwScope *scope,
               const char *owner,
               const char *prefix,
               const char *name,
               guint depth,
               GStrvBuilder *paths)
{
  g_autofree char *definition = lw_recall (scope, lw_gdb_dup_definition, owner);
  g_autofree char *path = g_strconcat (prefix, name, NULL);
  g_auto (GStrv) bases = list_bases (definition != NULL ? definition : "");
  guint bit_width;

  for (guint i = 0; bases[i] != NULL && depth < MAX_NAMESAKE_DEPTH; i++)
    {
      gboolean is_member = g_str_has_prefix (bases[i], LW_BASE_MEMBER_PREFIX);
      g_autofree char *base = is_member ? g_strconcat (owner, ".", bases[i], NULL)
                                        : lw_recall (scope, lw_gdb_name_type, bases[i]);
      g_autofree char *inner =
          is_member ? g_strconcat (prefix, bases[i], ".", NULL) : g_strconcat (base, "::", NULL);

      add_namesakes (scope, base, inner, name, depth + 1, paths);
    }
  if (definition != NULL && find_member (definition, name, &bit_width))
    g_strv_builder_add (paths, path);
}

GStrv
lw_list_namesakes (const LwScope *scope, const char *owner, const char *name)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  add_namesakes (scope, owner, "", name, 0, paths);
  return g_strv_builder_end (paths);
}

static gboolean
find_inherited_member (
    const LwScope *scope, const char *owner, const char *name, guint depth, guint *bit_width)
{
  g_autofree char *definition = lw_recall (scope, lw_gdb_dup_definition, owner);
  g_auto (GStrv) bases = NULL;

  if (definition == NULL || depth == MAX_BASE_DEPTH)
    return FALSE;
  if (find_member (definition, name, bit_width))
    return TRUE;

  bases = list_bases (definition);
  for (guint i = 0; bases[i] != NULL; i++)
    if (find_inherited_member (scope, bases[i], name, depth + 1, bit_width))
      return TRUE;
  return FALSE;
}

guint
lw_find_bit_width (const LwScope *scope, const LwOperand *operand)
{
  g_autofree char *owner = g_strdup (operand->text);
  char *name = owner + strlen (owner);
  g_autofree char *storage = NULL;
  guint bit_width = 0;

  while (name > owner && (lw_is_name_char (name[-1]) || strchr ("' ", name[-1]) != NULL))
    name--;
  if (operand->is_computed || *name == '\0' || (name > owner && name[-1] != '.'))
    return 0;

  if (name > owner)
    name[-1] = '\0';
  else if ((storage = lw_recall (scope, lw_gdb_dup_storage, name)) == NULL ||
           strstr (storage, "is a field of") == NULL)
    return 0;

  find_inherited_member (scope, name > owner ? owner : "*this",
                         g_strstrip (g_strdelimit (name, "'", ' ')), 0, &bit_width);
  return bit_width;
}
