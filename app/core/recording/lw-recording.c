#include "core/recording/lw-recording-private.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/base/lw-text.h"

/* A saved copy has its frames too. */
#define MAX_BYTES (2 * (guint64) LW_RECORDER_MAX_LIMIT)
#define MAX_CATCH_UP_BYTES (1 << 20)

static void
free_stack (gpointer data)
{
  LwHostStack *stack = data;

  g_clear_pointer (&stack->frames, g_ptr_array_unref);
  g_free (stack);
}

static gboolean
check_header (const LwFileHeader *header, GError **error)
{
  if (memcmp (header->magic, LW_RECORDER_MAGIC, sizeof header->magic) != 0 ||
      header->length < sizeof *header)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("It is not a record of CUDA calls."));
  if (header->version != LW_RECORDER_VERSION)
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("It has version %u of the format, and this Lanewise reads version %u."),
                    header->version, LW_RECORDER_VERSION);
  return header->length <= MAX_BYTES ||
         lw_fail (error, LW_ERROR_SYNTAX, _ ("It is larger than a record can be."));
}

static LwRecording *
create (const char *path, const LwFileHeader *header, GBytes *entries)
{
  LwRecording *self = g_rc_box_new0 (LwRecording);

  self->path = g_strdup (path);
  self->header = *header;
  self->chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  for (guint i = 0; i < LW_N_RECORDED_LISTS; i++)
    self->lists[i] = g_ptr_array_new ();
  self->things = g_ptr_array_new_with_free_func (g_free);
  self->stacks = g_ptr_array_new_with_free_func (free_stack);
  self->objects = g_ptr_array_new ();
  self->unknown_calls = g_ptr_array_new ();
  self->finished_until = g_hash_table_new (NULL, NULL);
  self->symbolizer = lw_symbolizer_new (path, (gint64) header->started);
  g_mutex_init (&self->lock);
  lw_recording_init_parser (self);

  lw_recording_parse (self, entries);
  self->is_damaged |= g_bytes_get_size (entries) < header->length - sizeof *header;
  return self;
}

LwRecording *
lw_recording_new (GBytes *bytes, GError **error)
{
  g_autoptr (GBytes) entries = NULL;
  LwFileHeader header = { 0 };
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  if (size >= sizeof header)
    memcpy (&header, data, sizeof header);
  if (!check_header (&header, error))
    return NULL;
  entries = g_bytes_new (data + sizeof header, MIN (size, header.length) - sizeof header);
  return create (NULL, &header, entries);
}

static gboolean
read_header (const char *path, LwFileHeader *header, GError **error)
{
  g_autoptr (GBytes) bytes = lw_file_read_range (path, 0, sizeof *header);

  *header = (LwFileHeader){ 0 };
  if (bytes == NULL)
    return lw_file_fail (errno, error);
  if (g_bytes_get_size (bytes) > 0)
    memcpy (header, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  return check_header (header, error);
}

/* The result is short if the file is. */
static GBytes *
read_range (const char *path, guint64 start, guint64 end)
{
  GBytes *bytes = end > start ? lw_file_read_range (path, start, end - start) : NULL;

  return bytes != NULL ? bytes : g_bytes_new (NULL, 0);
}

LwRecording *
lw_recording_open (const char *path, GError **error)
{
  g_autoptr (GBytes) entries = NULL;
  LwFileHeader header;

  if (!read_header (path, &header, error))
    return NULL;
  entries = read_range (path, sizeof header, header.length);
  return create (path, &header, entries);
}

gboolean
lw_recording_catch_up (LwRecording *self)
{
  g_autoptr (GBytes) entries = NULL;
  LwFileHeader header;

  if (self->path == NULL || !read_header (self->path, &header, NULL))
    return FALSE;
  if (header.started != self->header.started || header.generation != self->header.generation ||
      header.length - self->header.length > MAX_CATCH_UP_BYTES)
    return FALSE;
  entries = read_range (self->path, self->header.length, header.length);
  if (header.length > self->header.length)
    lw_recording_parse (self, entries);
  self->header = header;
  return TRUE;
}

LwRecording *
lw_recording_ref (LwRecording *self)
{
  return g_rc_box_acquire (self);
}

static void
recording_clear (gpointer data)
{
  LwRecording *self = data;

  for (guint i = 0; i < self->lists[LW_RECORDED_GRAPHS]->len; i++)
    g_ptr_array_unref (((LwGraph *) self->lists[LW_RECORDED_GRAPHS]->pdata[i])->nodes);
  for (guint i = 0; i < LW_N_RECORDED_LISTS; i++)
    g_ptr_array_unref (self->lists[i]);
  lw_symbolizer_free (self->symbolizer);
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->finished_until);
  g_hash_table_unref (self->streams);
  g_ptr_array_unref (self->unknown_calls);
  g_ptr_array_unref (self->objects);
  g_array_unref (self->index);
  g_ptr_array_unref (self->stacks);
  g_ptr_array_unref (self->things);
  g_ptr_array_unref (self->chunks);
  g_free (self->path);
}

void
lw_recording_unref (LwRecording *self)
{
  g_rc_box_release_full (self, recording_clear);
}

const GPtrArray *
lw_recording_get_list (LwRecording *self, LwRecordedList list)
{
  return self->lists[list];
}

gboolean
lw_recording_has_dropped (LwRecording *self)
{
  return self->header.generation > 0;
}

gboolean
lw_recording_is_cut_short (LwRecording *self)
{
  return self->header.failure != 0 || self->is_damaged;
}

char *
lw_recording_dup_caveat (LwRecording *self)
{
  g_autofree char *call = NULL;

  if (self->is_damaged)
    return g_strdup (_ ("The record is damaged or truncated, so it lacks the latest calls."));
  if (self->header.failure != 0)
    return g_strdup_printf (_ ("The recorder switched itself off (%s), so the record lacks the "
                               "latest calls."),
                            g_strerror ((int) self->header.failure));
  if (self->unknown_calls->len == 0)
    return NULL;
  call = lw_text_for_display (self->unknown_calls->pdata[0]);
  return g_strdup_printf (
      _ ("The lists may be incomplete: the recorder could not follow a call of %s."), call);
}
