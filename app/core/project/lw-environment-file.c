/* Lines of NAME=VALUE, perhaps after "export", with a shell's quotes, comments and $NAME, and lines
 * of "unset NAME". Nothing in the file is run. */

#include "core/project/lw-environment-file.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-words.h"

#define BLANKS " \t"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"
/* The kernel's limit for one variable. It also bounds values that double on every line. */
#define MAX_VARIABLE_SIZE (128 << 10)
#define MAX_TOTAL_SIZE (16 << 20)

typedef struct
{
  const char *at;
  guint line;
  GString *variable; /* the NAME=VALUE being read */
  const char *name;
  GHashTable *values; /* of the lines above */
  GPtrArray *notes;
  GStrvBuilder *environment;
  gsize total;
} Reader;

static void
skip_blanks (Reader *self)
{
  self->at += strspn (self->at, BLANKS);
}

/* Whether only blanks and a comment are left of the line. A comment starts a word. */
static gboolean
is_at_end (const Reader *self)
{
  const char *next = self->at + strspn (self->at, BLANKS);

  return *next == '\0' || *next == '\n' || (*next == '#' && next > self->at);
}

static const char *
look_up (const Reader *self, const char *name)
{
  gpointer value;

  return g_hash_table_lookup_extended (self->values, name, NULL, &value) ? value : g_getenv (name);
}

/* The length of the $NAME, ${…} or $(…) at @text; 0 if it is a plain dollar sign. */
static gsize
measure_reference (const char *text)
{
  gsize length;

  if (text[1] != '{' && text[1] != '(')
    return g_ascii_isalpha (text[1]) || text[1] == '_' ? 1 + strspn (text + 1, NAME_CHARACTERS) : 0;
  length = 2 + strcspn (text + 2, "})$\"#\n");
  return text[length] == '}' || text[length] == ')' ? length + 1 : 2;
}

/* What is not set stays as it is, since a password may hold a dollar sign. */
static void
read_reference (Reader *self, gsize length)
{
  g_autofree char *written = g_strndup (self->at, length);
  g_autofree char *name = written[1] == '{' && length > 2 ? g_strndup (written + 2, length - 3)
                                                          : g_strdup (written + 1);
  const char *value = look_up (self, name);

  g_ptr_array_add (
      self->notes,
      g_strdup_printf (
          value != NULL
              ? _ ("In %s, “%s” is replaced by its value. Single quotes would keep it as written.")
              : _ ("In %s, “%s” is not set, so it is kept as written."),
          self->name, written));
  g_string_append (self->variable, value != NULL ? value : written);
  self->at += length;
}

static void
read_piece (Reader *self, char quote)
{
  const char *escapes = quote == '"' ? "\"\\$n" : quote == '\0' ? "$" : "";
  gsize length = *self->at == '$' && quote != '\'' ? measure_reference (self->at) : 0;

  if (length > 0)
    read_reference (self, length);
  else if (*self->at == '\\' && self->at[1] != '\0' && strchr (escapes, self->at[1]) != NULL)
    {
      g_string_append_c (self->variable, self->at[1] == 'n' ? '\n' : self->at[1]);
      self->at += 2;
    }
  else
    {
      self->line += *self->at == '\n';
      g_string_append_c (self->variable, *self->at++);
    }
}

static gboolean
read_value (Reader *self, GError **error)
{
  guint line = self->line;
  char quote = '\0';

  if (is_at_end (self))
    return TRUE;
  skip_blanks (self);
  if (*self->at == '"' || *self->at == '\'')
    quote = *self->at++;

  while (quote != '\0' ? *self->at != quote && *self->at != '\0' : !is_at_end (self))
    {
      read_piece (self, quote);
      if (self->variable->len >= MAX_VARIABLE_SIZE)
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("Line %u: The value of %s is too long."), line,
                        self->name);
    }
  if (quote == '\0')
    return TRUE;

  if (*self->at == '\0')
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("Line %u: The value of %s is missing its closing quote."), line, self->name);
  self->at++;
  return is_at_end (self) ||
         lw_fail (error, LW_ERROR_SYNTAX,
                  _ ("Line %u: There is text after the closing quote of %s."), line, self->name);
}

static gboolean
read_variable (Reader *self, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *visible = NULL;

  if (g_str_has_prefix (self->at, "export ") || g_str_has_prefix (self->at, "export\t"))
    self->at += strlen ("export");
  skip_blanks (self);
  self->name = name = g_strndup (self->at, strcspn (self->at, BLANKS "=\n\"'$+"));
  self->at += strlen (name);
  skip_blanks (self);
  /* Text pasted from a web page brings spaces that are not ASCII. */
  visible = lw_bytes_make_visible (name);
  if (*name == '\0' || *self->at != '=' || !g_str_equal (name, visible))
    {
      g_ptr_array_add (
          self->notes,
          g_strdup_printf (_ ("Line %u is not NAME=VALUE, and is passed over."), self->line));
      return TRUE;
    }

  self->at++;
  g_string_printf (self->variable, "%s=", name);
  if (!read_value (self, error))
    return FALSE;
  g_hash_table_insert (self->values, g_strdup (name),
                       g_strdup (self->variable->str + strlen (name) + 1));
  g_strv_builder_add (self->environment, self->variable->str);
  self->total += self->variable->len;
  return TRUE;
}

static void
read_removals (Reader *self)
{
  for (self->at += strlen ("unset"); !is_at_end (self);)
    {
      g_autofree char *name = NULL;

      skip_blanks (self);
      name = g_strndup (self->at, strcspn (self->at, BLANKS "\n"));
      self->at += strlen (name);
      if (*name == '-' || strchr (name, '=') != NULL)
        continue;
      g_strv_builder_add (self->environment, name);
      g_hash_table_insert (self->values, g_steal_pointer (&name), NULL);
    }
}

GStrv
lw_environment_file_parse (const char *data, gsize size, GPtrArray *notes, GError **error)
{
  g_autofree char *text = lw_bytes_decode (data, size, error);
  g_autoptr (GStrvBuilder) environment = g_strv_builder_new ();
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) variable = g_string_new (NULL);
  Reader reader = { text, 1, variable, NULL, values, notes, environment };

  if (text == NULL)
    return NULL;

  for (; *reader.at != '\0'; reader.line++)
    {
      skip_blanks (&reader);
      if (g_str_has_prefix (reader.at, "unset ") || g_str_has_prefix (reader.at, "unset\t"))
        read_removals (&reader);
      else if (*reader.at != '#' && !is_at_end (&reader) && !read_variable (&reader, error))
        return NULL;
      if (reader.total > MAX_TOTAL_SIZE)
        {
          lw_fail (error, LW_ERROR_SYNTAX, _ ("The file is larger than %d MiB."),
                   MAX_TOTAL_SIZE >> 20);
          return NULL;
        }
      reader.at += strcspn (reader.at, "\n");
      reader.at += *reader.at == '\n';
    }
  return g_strv_builder_end (environment);
}
