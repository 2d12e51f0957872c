#include "core/checker/lw-sanitizer-output.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/system/lw-toolkit.h"

#define ROOT "/ComputeSanitizerOutput"
#define RECORD ROOT "/record"
#define LOG_PREFIX "========= "

typedef struct
{
  char *function;
  char *file;
  int line;
} Place;

typedef struct
{
  char *text;
  Place frame;  /* the one being read */
  Place device; /* the best so far of each side */
  Place host;
  gboolean is_on_device;
  guint known_axes; /* a bit for each of the six coordinates */
  LwBadAccess bad_access;
} Record;

typedef struct
{
  LwSanitizerOutput *output;
  GHashTable *groups; /* its findings, by their place and text */
  GString *path;      /* of the open element */
  GString *text;      /* in it */
  guint depth;
  Record record;
} Reader;

static void
place_clear (Place *self)
{
  g_free (self->function);
  g_free (self->file);
  *self = (Place){ 0 };
}

static void
record_clear (Record *self)
{
  g_free (self->text);
  place_clear (&self->frame);
  place_clear (&self->device);
  place_clear (&self->host);
  *self = (Record){ 0 };
}

/* A launch goes through a stub that nvcc has written, and deleted since. */
static gboolean
is_users (const Place *place)
{
  return place->file != NULL && place->line > 0 && !lw_toolkit_owns_source (place->file) &&
         !g_str_has_suffix (place->file, ".stub.c");
}

/* Frames come innermost first. On the GPU, a library's is better than none. */
static void
end_frame (Record *record, gboolean is_on_device)
{
  Place *best = is_on_device ? &record->device : &record->host;

  if (!is_users (best) && (is_users (&record->frame) || (is_on_device && !record->is_on_device)))
    {
      place_clear (best);
      *best = record->frame;
      record->frame = (Place){ 0 };
    }
  record->is_on_device |= is_on_device;
  place_clear (&record->frame);
}

static void
read_frame_field (Place *frame, const char *name, const char *text)
{
  guint64 line;

  if (g_str_equal (name, "func"))
    lw_text_set (&frame->function, text);
  else if (g_str_equal (name, "path") && *text != '\0' && frame->file == NULL)
    frame->file = lw_bytes_from_text (text);
  else if (g_str_equal (name, "line") &&
           g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &line, NULL))
    frame->line = (int) line;
}

static void
read_coordinate (Record *record, const char *path, const char *text)
{
  static const char *const paths[] = { "/who/blockIdx/x",  "/who/blockIdx/y",  "/who/blockIdx/z",
                                       "/who/threadIdx/x", "/who/threadIdx/y", "/who/threadIdx/z" };
  LwBadAccess *bad_access = &record->bad_access;
  guint *fields[] = { &bad_access->block.x,  &bad_access->block.y,  &bad_access->block.z,
                      &bad_access->thread.x, &bad_access->thread.y, &bad_access->thread.z };
  guint64 number;

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    if (g_str_equal (path, paths[i]) &&
        g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT, &number, NULL))
      {
        *fields[i] = (guint) number;
        record->known_axes |= 1U << i;
      }
}

static LwFinding *
get_group (Reader *self, const Record *record)
{
  const Place *place = record->is_on_device ? &record->device : &record->host;
  const char *file = place->line > 0 ? place->file : NULL;
  const char *text = record->text != NULL ? record->text : _ ("An error without a description");
  g_autofree char *name = lw_text_for_display (place->function);
  g_autofree char *key = g_strdup_printf ("%d %d %s\n%s", record->is_on_device, place->line,
                                          file != NULL ? file : name, text);
  LwFinding *finding = g_hash_table_lookup (self->groups, key);

  if (finding != NULL)
    return finding;

  finding = lw_finding_new ();
  finding->text = g_strdup (text);
  finding->function = g_strdup (place->function);
  finding->file = g_strdup (file);
  finding->line = file != NULL ? place->line : 0;
  finding->is_on_device = record->is_on_device;
  g_ptr_array_add (self->output->findings, finding);
  g_hash_table_insert (self->groups, g_steal_pointer (&key), finding);
  return finding;
}

static void
end_record (Reader *self)
{
  LwFinding *finding = get_group (self, &self->record);

  self->output->n_read++;
  finding->count++;
  if (self->record.known_axes == 0x3f)
    g_array_append_val (finding->bad_accesses, self->record.bad_access);
  record_clear (&self->record);
}

/* @path starts below the record. */
static void
end_field (Record *record, const char *path, const char *name, const char *text)
{
  if (g_str_equal (path, "/what/text"))
    lw_text_set (&record->text, text);
  else if (g_str_equal (path, "/what/address"))
    record->bad_access.has_address = g_str_has_prefix (text, "0x") &&
                                     g_ascii_string_to_unsigned (text + 2, 16, 0, G_MAXUINT64,
                                                                 &record->bad_access.address, NULL);
  else if (g_str_has_prefix (path, "/who/"))
    read_coordinate (record, path, text);
  else if (g_str_equal (path, "/where") || g_str_equal (path, "/deviceStack/frame"))
    end_frame (record, TRUE);
  else if (g_str_equal (path, "/hostStack/frame"))
    end_frame (record, FALSE);
  else if (g_str_has_prefix (path, "/where/") || g_str_has_prefix (path, "/deviceStack/frame/") ||
           g_str_has_prefix (path, "/hostStack/frame/"))
    read_frame_field (&record->frame, name, text);
}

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
    end_record (self);
  else if (g_str_has_prefix (self->path->str, RECORD "/"))
    end_field (&self->record, self->path->str + strlen (RECORD), name, self->text->str);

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
  for (gsize offset = 0; self->output->n_read < LW_SANITIZER_MAX_ERRORS;)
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
  int order = b->is_on_device - a->is_on_device;

  if (order == 0)
    order = g_strcmp0 (a->file, b->file);
  return order != 0 ? order : a->line - b->line;
}

static void
read_xml (LwSanitizerOutput *output, GBytes *xml)
{
  static const GMarkupParser parser = { on_start, on_end, on_text };
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader reader = { output, groups, path, text };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
  g_autoptr (GError) error = NULL;

  if (!feed (&reader, context, xml, &error))
    output->damage = lw_text_for_display (error->message);
  record_clear (&reader.record);

  for (guint i = 0; i < output->findings->len; i++)
    lw_finding_sort (g_ptr_array_index (output->findings, i));
  g_ptr_array_sort (output->findings, compare_findings);
}

static void
read_remark (LwSanitizerOutput *self, const char *remark)
{
  static const char summary[] = "ERROR SUMMARY: ";

  /* A second summary counts the errors that were left out. */
  if (g_str_has_prefix (remark, summary) && g_ascii_isdigit (remark[strlen (summary)]))
    self->n_errors = MAX (self->n_errors, g_ascii_strtoll (remark + strlen (summary), NULL, 10));
  else if (self->complaint == NULL && (g_str_has_prefix (remark, "Error: ") ||
                                       g_str_has_prefix (remark, "Internal Sanitizer Error: ")))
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
lw_sanitizer_output_new (GBytes *xml, GBytes *log)
{
  LwSanitizerOutput *self = g_new0 (LwSanitizerOutput, 1);

  self->findings = g_ptr_array_new_with_free_func (g_object_unref);
  self->n_errors = -1;
  if (xml != NULL && g_bytes_get_size (xml) > 0)
    read_xml (self, xml);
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
  g_free (self);
}
