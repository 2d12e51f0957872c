#include "core/checker/lw-sanitizer-output.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/checker/lw-sanitizer-record.h"

#define ROOT "/ComputeSanitizerOutput"
#define RECORD ROOT "/record"
#define LOG_PREFIX "========= "

typedef struct
{
  LwSanitizerOutput *output;
  LwSanitizerRecord *record;
  GString *path; /* of the open element */
  GString *text; /* in it */
  guint depth;
  guint n_records;
} Reader;

static void
on_start (GMarkupParseContext *context,
          const char *name,
          const char **attributes,
          const char **values,
          gpointer data,
          GError **error)
{
  Reader *self = data;

  g_string_append_printf (self->path, "/%s", name);
  g_string_truncate (self->text, 0);
  if (++self->depth > LW_SANITIZER_MAX_DEPTH)
    lw_fail (error, LW_ERROR_SYNTAX, _ ("It is nested more than %d deep."), LW_SANITIZER_MAX_DEPTH);
  else if (self->depth == 1 && !g_str_equal (self->path->str, ROOT))
    lw_fail (error, LW_ERROR_SYNTAX, _ ("It does not come from compute-sanitizer."));
}

static void
on_end (GMarkupParseContext *context, const char *name, gpointer data, GError **error)
{
  Reader *self = data;

  if (g_str_equal (self->path->str, RECORD))
    {
      lw_sanitizer_record_end (self->record, self->output);
      self->n_records++;
    }
  else if (g_str_has_prefix (self->path->str, RECORD "/"))
    lw_sanitizer_record_add (self->record, self->path->str + strlen (RECORD), self->text->str);

  g_string_truncate (self->path, self->path->len - strlen (name) - 1);
  g_string_truncate (self->text, 0);
  self->depth--;
}

static void
on_text (GMarkupParseContext *context, const char *text, gsize size, gpointer data, GError **error)
{
  g_string_append_len (((Reader *) data)->text, text, (gssize) size);
}

/* The next line with its break, cut off behind the limit. NULL at the end. */
static char *
take_line (GBytes *bytes, gsize *offset)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  const char *start = *offset < size ? data + *offset : NULL;
  const char *end = start != NULL ? memchr (start, '\n', size - *offset) : NULL;
  gsize length = end != NULL ? (gsize) (end + 1 - start) : size - *offset;

  *offset += length;
  return g_strndup (start, MIN (length, LW_SANITIZER_MAX_LINE_BYTES + 1));
}

static gboolean
feed (Reader *self, GMarkupParseContext *context, GBytes *xml, GError **error)
{
  for (gsize offset = 0; self->n_records < LW_SANITIZER_MAX_ERRORS;)
    {
      g_autofree char *line = take_line (xml, &offset);
      g_autofree char *text = NULL;

      if (line == NULL)
        return g_markup_parse_context_end_parse (context, error);
      if (strlen (line) > LW_SANITIZER_MAX_LINE_BYTES)
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("A line is longer than %d bytes."),
                        LW_SANITIZER_MAX_LINE_BYTES);

      /* Paths are written as they are, which need not be UTF-8. */
      text = lw_bytes_to_text (line);
      if (!g_markup_parse_context_parse (context, text, -1, error))
        return FALSE;
    }
  return TRUE;
}

static int
compare_findings (gconstpointer first, gconstpointer second)
{
  const LwFinding *a = *(LwFinding *const *) first;
  const LwFinding *b = *(LwFinding *const *) second;
  int order = (a->kind == LW_FINDING_LEAK) - (b->kind == LW_FINDING_LEAK);

  if (order == 0)
    order = a->is_warning - b->is_warning;
  if (order == 0)
    order = (int) a->kind - (int) b->kind;
  if (order == 0)
    order = (a->file == NULL) - (b->file == NULL);
  if (order == 0)
    order = g_strcmp0 (a->file, b->file);
  return order != 0 ? order : a->line - b->line;
}

static void
read_xml (LwSanitizerOutput *output, GBytes *xml, LwProgramModules *modules)
{
  static const GMarkupParser parser = { on_start, on_end, on_text };
  g_autoptr (LwSanitizerRecord) record = lw_sanitizer_record_new (modules);
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader reader = { output, record, path, text };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
  g_autoptr (GError) error = NULL;

  if (!feed (&reader, context, xml, &error))
    output->damage = lw_text_for_display (error->message);

  for (guint i = 0; i < output->findings->len; i++)
    lw_finding_sort (g_ptr_array_index (output->findings, i));
  g_ptr_array_sort (output->findings, compare_findings);
}

static void
read_remark (LwSanitizerOutput *self, const char *remark)
{
  /* A second summary counts the errors that were left out. */
  if (lw_text_matches (remark, "^ERROR SUMMARY: \\d"))
    self->n_errors = MAX (self->n_errors, g_ascii_strtoll (strchr (remark, ':') + 1, NULL, 10));
  else if (lw_text_matches (remark, "^RACECHECK SUMMARY: [^(]*\\(\\d"))
    self->n_errors = g_ascii_strtoll (strchr (remark, '(') + 1, NULL, 10);
  else if (self->complaint == NULL &&
           lw_text_matches (remark, "^(Internal Sanitizer )?Error: (?!Race reported)"))
    self->complaint = lw_text_for_display (strchr (remark, ':') + 2);
}

static void
read_log (LwSanitizerOutput *self, GBytes *log)
{
  for (gsize offset = 0; offset < g_bytes_get_size (log);)
    {
      g_autofree char *line = take_line (log, &offset);

      if (g_str_has_prefix (g_strchomp (line), LOG_PREFIX))
        read_remark (self, line + strlen (LOG_PREFIX));
    }
}

LwSanitizerOutput *
lw_sanitizer_output_new (GBytes *xml, GBytes *log, LwProgramModules *modules)
{
  LwSanitizerOutput *self = g_new0 (LwSanitizerOutput, 1);

  self->findings = g_ptr_array_new_with_free_func (g_object_unref);
  self->n_errors = -1;
  if (xml != NULL && g_bytes_get_size (xml) > 0)
    read_xml (self, xml, modules);
  if (log != NULL)
    read_log (self, log);
  return self;
}

void
lw_sanitizer_output_free (LwSanitizerOutput *self)
{
  g_ptr_array_unref (self->findings);
  g_free (self->damage);
  g_free (self->complaint);
  g_free (self->refusal);
  g_free (self->unseen_kernel);
  g_free (self);
}
