#include "core/cubin/lw-ptx.h"

#include <string.h>

#define MAX_LINE_LENGTH 4096
#define MAX_REGISTERS 256

typedef struct
{
  GHashTable *declarations; /* the words of each shared variable's, by its name */
  GHashTable *definitions;  /* a GPtrArray of the words of its instructions, by a register's name */
  GPtrArray *open;          /* names that the address may come from */
  gboolean has_offset;
  gint64 offset;
} Trace;

void
lw_variable_place_clear (LwVariablePlace *self)
{
  g_clear_pointer (&self->name, g_free);
}

/* Without a guard: "add.s32", "%r2", "%r1", "8". */
static GStrv
split_words (const char *line)
{
  g_auto (GStrv) parts = g_strsplit_set (line, " \t,;[]+{}", -1);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (guint i = 0; parts[i] != NULL; i++)
    if (*parts[i] != '\0' && *parts[i] != '@')
      g_strv_builder_add (words, parts[i]);
  return g_strv_builder_end (words);
}

/* Takes @words. A declaration is ".shared .align 8 .b8 name 16", and a scalar's ends in its name.
 */
static void
add_line (Trace *self, GStrv words)
{
  guint count = g_strv_length (words);

  if (count >= 5 && g_str_equal (words[0], ".shared"))
    g_hash_table_replace (self->declarations, words[4], words);
  else if (count >= 3 && *words[0] != '.' && *words[1] == '%')
    {
      GPtrArray *definitions = g_hash_table_lookup (self->definitions, words[1]);

      if (definitions == NULL)
        {
          definitions = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
          g_hash_table_insert (self->definitions, g_strdup (words[1]), definitions);
        }
      g_ptr_array_add (definitions, words);
    }
  else
    g_strfreev (words);
}

/* Reads up to the end of the function around line @wanted, and returns that line. */
static char *
read_function (Trace *self, LwSection ptx, guint wanted)
{
  char *found = NULL;

  for (gsize start = 0, number = 1, length; start < ptx.size; start += length + 1, number++)
    {
      g_autofree char *line = NULL;

      length = strnlen ((const char *) ptx.data + start, ptx.size - start);
      line = g_strndup ((const char *) ptx.data + start, length < MAX_LINE_LENGTH ? length : 0);
      if (*line == '.' && (strstr (line, ".entry ") != NULL || strstr (line, ".func ") != NULL))
        {
          if (number > wanted)
            break;
          g_hash_table_remove_all (self->definitions);
        }
      add_line (self, split_words (line));
      if (number == wanted)
        found = g_steal_pointer (&line);
    }
  return found;
}

static void
add_term (Trace *self, const char *word)
{
  gint64 number;

  if (g_ascii_string_to_signed (word, 10, G_MININT32, G_MAXINT32, &number, NULL))
    self->offset += number;
  else if (g_ptr_array_find_with_equal_func (self->open, word, g_str_equal, NULL))
    self->has_offset = FALSE;
  else
    g_ptr_array_add (self->open, (gpointer) word);
}

static gboolean
is_one_of (const char *instruction, const char *const *prefixes)
{
  while (*prefixes != NULL && !g_str_has_prefix (instruction, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

/* FALSE if the result may be an address that comes from elsewhere. */
static gboolean
follow (Trace *self, GStrv words)
{
  guint count = g_strv_length (words);

  if (is_one_of (words[0], (const char *[]){ "mov.", "cvt.", "cvta.", "add.", NULL }))
    {
      for (guint i = 2; i < count; i++)
        add_term (self, words[i]);
      return TRUE;
    }

  self->has_offset = FALSE;
  if (g_str_has_prefix (words[0], "selp.") && count == 5)
    {
      add_term (self, words[2]);
      add_term (self, words[3]);
      return TRUE;
    }
  if (g_str_has_prefix (words[0], "mad.") && count == 5)
    {
      add_term (self, words[4]);
      return TRUE;
    }
  /* An index, which a mask keeps small. */
  if (g_str_has_prefix (words[0], "and.") && count == 4)
    return g_ascii_string_to_unsigned (words[3], 10, 0, 0x3ff, NULL, NULL);
  return is_one_of (words[0], (const char *[]){ "shl.", "mul.", NULL });
}

static GStrv
trace (Trace *self)
{
  GStrv variable = NULL;

  for (guint i = 0; i < self->open->len; i++)
    {
      const char *name = g_ptr_array_index (self->open, i);
      const GPtrArray *definitions = g_hash_table_lookup (self->definitions, name);

      if (i == MAX_REGISTERS || (definitions == NULL && variable != NULL))
        return NULL;
      if (definitions == NULL &&
          (variable = g_hash_table_lookup (self->declarations, name)) == NULL)
        return NULL;

      self->has_offset &= definitions == NULL || definitions->len == 1;
      for (guint j = 0; definitions != NULL && j < definitions->len; j++)
        if (self->open->len > MAX_REGISTERS || !follow (self, g_ptr_array_index (definitions, j)))
          return NULL;
    }
  return variable;
}

gboolean
lw_ptx_find_shared_variable (LwSection ptx, guint line, LwVariablePlace *place)
{
  g_autoptr (GHashTable) declarations =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_strfreev);
  g_autoptr (GHashTable) definitions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  Trace self = { declarations, definitions, open, .has_offset = TRUE };
  g_autofree char *text = read_function (&self, ptx, line);
  const char *bracket = text != NULL ? strchr (text, '[') : NULL;
  g_autofree char *address = NULL;
  g_auto (GStrv) terms = NULL;
  GStrv variable;

  if (bracket == NULL || strchr (bracket + 1, '[') != NULL)
    return FALSE;

  address = g_strndup (bracket, strcspn (bracket, "]"));
  terms = split_words (address);
  for (guint i = 0; terms[i] != NULL; i++)
    add_term (&self, terms[i]);
  variable = trace (&self);
  if (variable == NULL)
    return FALSE;

  /* The type is a letter and a number of bits. */
  place->name = g_strdup (variable[4]);
  place->size = g_ascii_strtoull (variable[3] + strcspn (variable[3], "123468"), NULL, 10) / 8 *
                (variable[5] != NULL ? g_ascii_strtoull (variable[5], NULL, 10) : 1);
  place->offset = self.has_offset && self.offset >= 0 ? self.offset : -1;
  return TRUE;
}
