#include "core/capture/lw-evidence.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-json.h"

#define PROCESS_FORMAT "lanewise-capture-process"
#define SUMMARY_FORMAT "lanewise-capture-summary"

static const char *const cause_names[] = {
  [LW_CAUSE_EXCEPTION] = "exception",
  [LW_CAUSE_SIGNAL] = "signal",
  [LW_CAUSE_EXIT] = "exit",
  [LW_CAUSE_KILLED] = "killed",
  [LW_CAUSE_TERMINATED] = "terminated",
  [LW_CAUSE_HANG] = "hang",
  [LW_CAUSE_REQUEST] = "request",
  [LW_CAUSE_UNCAUGHT] = "uncaught",
};

static const char *const role_names[] = {
  [LW_ROLE_PROCESS] = "process",
  [LW_ROLE_RANK] = "rank",
  [LW_ROLE_WORKER] = "worker",
  [LW_ROLE_LAUNCHER] = "launcher",
};

const char *
lw_cause_get_name (LwCause cause)
{
  return cause_names[cause];
}

LwCapturedThread *
lw_captured_thread_new (int id)
{
  LwCapturedThread *self = g_new0 (LwCapturedThread, 1);

  self->id = id;
  self->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_host_frame_free);
  self->python_frames = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_host_frame_free);
  return self;
}

void
lw_captured_thread_free (LwCapturedThread *self)
{
  g_ptr_array_unref (self->python_frames);
  g_ptr_array_unref (self->frames);
  g_free (self->name);
  g_free (self);
}

LwCapturedProcess *
lw_captured_process_new (void)
{
  LwCapturedProcess *self = g_new0 (LwCapturedProcess, 1);

  self->rank = -1;
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->threads = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_captured_thread_free);
  return self;
}

void
lw_captured_process_free (LwCapturedProcess *self)
{
  g_ptr_array_unref (self->threads);
  g_ptr_array_unref (self->notes);
  g_strfreev (self->command);
  g_free (self->raised);
  g_free (self->host);
  g_free (self);
}

void
lw_capture_summary_free (LwCaptureSummary *self)
{
  g_strfreev (self->command);
  g_free (self->host);
  g_free (self->started);
  g_free (self->description);
  g_free (self);
}

char *
lw_captured_process_describe_end (const LwCapturedProcess *self)
{
  const char *name = sigabbrev_np (self->signal);

  switch (self->end)
    {
    case LW_CAUSE_EXCEPTION:
      return g_strdup (_ ("had a GPU exception"));
    case LW_CAUSE_SIGNAL:
    case LW_CAUSE_TERMINATED:
      return name != NULL ? g_strdup_printf (_ ("received SIG%s"), name)
                          : g_strdup_printf (_ ("received signal %d"), self->signal);
    case LW_CAUSE_UNCAUGHT:
      return self->raised != NULL ? g_strdup_printf (_ ("raised %s"), self->raised)
                                  : g_strdup (_ ("raised an exception"));
    case LW_CAUSE_EXIT:
      return g_strdup_printf (_ ("exited with status %d"), self->status);
    case LW_CAUSE_KILLED:
      return g_strdup (_ ("ended abruptly, as by SIGKILL"));
    default:
      return NULL;
    }
}

/* 0 for a name that is not known. */
static guint
get_choice (JsonObject *object, const char *key, const char *const *names, guint n_names)
{
  const char *name = lw_member_get_string (object, key);

  for (guint i = 0; i < n_names; i++)
    if (g_strcmp0 (names[i], name) == 0)
      return i;
  return 0;
}

static LwCause
get_cause (JsonObject *object, const char *key)
{
  return get_choice (object, key, cause_names, G_N_ELEMENTS (cause_names));
}

static int
get_count (JsonObject *object, const char *key, int fallback)
{
  gint64 number = lw_member_get_int (object, key, fallback);

  return number >= 0 && number <= G_MAXINT ? (int) number : fallback;
}

static char *
dup_text (JsonObject *object, const char *key)
{
  const char *text = lw_member_get_string (object, key);

  return g_strdup (text != NULL ? text : "");
}

static GPtrArray *
add_texts (GPtrArray *texts, JsonArray *array)
{
  for (guint i = 0; i < lw_elements_count (array); i++)
    {
      const char *text = lw_json_node_get_string (json_array_get_element (array, i));

      if (text != NULL)
        g_ptr_array_add (texts, g_strdup (text));
    }
  return texts;
}

static GStrv
dup_command (JsonObject *object)
{
  GPtrArray *words = add_texts (g_ptr_array_new (), lw_member_get_array (object, "command"));

  g_ptr_array_add (words, NULL);
  return (GStrv) g_ptr_array_free (words, FALSE);
}

static void
read_frames (GPtrArray *frames, JsonArray *array, gboolean is_python)
{
  for (guint i = 0; i < lw_elements_count (array); i++)
    {
      JsonObject *object = lw_element_get_object (array, i);
      const char *address = lw_member_get_string (object, "address");
      LwHostFrame *host = g_new0 (LwHostFrame, 1);

      host->is_python = is_python;
      host->frame = (LwFrame){
        .level = (int) i,
        .pc = address != NULL ? g_ascii_strtoull (address, NULL, 16) : 0,
        .is_unknown = address == NULL,
        .function = g_strdup (lw_member_get_string (object, "function")),
        .file = lw_member_dup_bytes (object, "file"),
        .line = get_count (object, "line", 0),
        .library = lw_member_dup_bytes (object, "library"),
      };
      g_ptr_array_add (frames, host);
    }
}

static JsonObject *
parse (const char *data, gsize size, const char *format, GError **error)
{
  g_autoptr (JsonObject) root = lw_json_parse (data, size, NULL, error);
  gint64 version = lw_member_get_int (root, "version", 0);

  if (root == NULL)
    return NULL;
  if (g_strcmp0 (lw_member_get_string (root, "format"), format) != 0)
    lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("It is not a file of a capture."));
  else if (version != LW_EVIDENCE_VERSION)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("It has version %d of the format, and this Lanewise reads version %d."),
             get_count (root, "version", 0), LW_EVIDENCE_VERSION);
  else
    return g_steal_pointer (&root);
  return NULL;
}

LwCapturedProcess *
lw_captured_process_parse (const char *data, gsize size, GError **error)
{
  g_autoptr (JsonObject) root = parse (data, size, PROCESS_FORMAT, error);
  JsonArray *threads = lw_member_get_array (root, "threads");
  LwCapturedProcess *self;

  if (root == NULL)
    return NULL;

  self = lw_captured_process_new ();
  self->role = get_choice (root, "role", role_names, G_N_ELEMENTS (role_names));
  self->rank = get_count (root, "rank", -1);
  self->host = dup_text (root, "host");
  self->pid = get_count (root, "pid", 0);
  self->command = dup_command (root);
  self->cause = get_cause (root, "cause");
  self->end = get_cause (root, "end");
  self->signal = get_count (root, "signal", 0);
  self->status = get_count (root, "status", 0);
  self->raised = g_strdup (lw_member_get_string (root, "raised"));
  add_texts (self->notes, lw_member_get_array (root, "notes"));
  for (guint i = 0; i < lw_elements_count (threads); i++)
    {
      JsonObject *object = lw_element_get_object (threads, i);
      LwCapturedThread *thread = lw_captured_thread_new (get_count (object, "id", 0));

      thread->name = dup_text (object, "name");
      thread->is_faulting = lw_member_get_boolean (object, "faulting", FALSE);
      read_frames (thread->frames, lw_member_get_array (object, "frames"), FALSE);
      read_frames (thread->python_frames, lw_member_get_array (object, "python_frames"), TRUE);
      g_ptr_array_add (self->threads, thread);
    }
  return self;
}

LwCaptureSummary *
lw_capture_summary_parse (const char *data, gsize size, GError **error)
{
  g_autoptr (JsonObject) root = parse (data, size, SUMMARY_FORMAT, error);
  LwCaptureSummary *self;

  if (root == NULL)
    return NULL;

  self = g_new0 (LwCaptureSummary, 1);
  self->command = dup_command (root);
  self->host = dup_text (root, "host");
  self->started = dup_text (root, "started");
  self->seconds = get_count (root, "seconds", 0);
  self->status = get_count (root, "status", -1);
  self->cause = get_cause (root, "cause");
  self->dumps_all = lw_member_get_boolean (root, "dumps_all", FALSE);
  self->description = g_strdup (lw_member_get_string (root, "description"));
  return self;
}

/* To read a FIFO would wait for ever. */
static char *
read_file (const char *path, gsize *size, GError **error)
{
  char *data = NULL;

  if (lw_file_test (path, G_FILE_TEST_EXISTS) && (!lw_file_test (path, G_FILE_TEST_IS_REGULAR) ||
                                                  lw_file_stamp_get (path).size > LW_JSON_MAX_SIZE))
    lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("It is not a file of a capture."));
  else
    lw_file_read (path, &data, size, error);
  return data;
}

LwCapturedProcess *
lw_captured_process_read (const char *path, GError **error)
{
  gsize size = 0;
  g_autofree char *data = read_file (path, &size, error);

  return data != NULL ? lw_captured_process_parse (data, size, error) : NULL;
}

LwCaptureSummary *
lw_capture_summary_read (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, LW_SUMMARY_NAME, NULL);
  gsize size = 0;
  g_autofree char *data = read_file (path, &size, error);

  return data != NULL ? lw_capture_summary_parse (data, size, error) : NULL;
}

static void
set_text (JsonObject *object, const char *key, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  json_object_set_string_member (object, key, valid);
}

static void
set_count (JsonObject *object, const char *key, int number, gboolean is_known)
{
  if (is_known)
    json_object_set_int_member (object, key, number);
  else
    json_object_set_null_member (object, key);
}

static void
set_texts (JsonObject *object, const char *key, char *const *texts, guint n_texts)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < n_texts; i++)
    {
      g_autofree char *valid = g_utf8_make_valid (texts[i], -1);

      json_array_add_string_element (array, valid);
    }
  json_object_set_array_member (object, key, array);
}

static JsonArray *
write_frames (const GPtrArray *frames)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < frames->len; i++)
    {
      const LwFrame *frame = frames->pdata[i];
      g_autofree char *address = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", frame->pc);
      JsonObject *object = json_object_new ();

      set_text (object, "function", frame->function);
      lw_member_set_bytes (object, "file", frame->file);
      if (frame->line > 0)
        json_object_set_int_member (object, "line", frame->line);
      lw_member_set_bytes (object, "library", frame->library);
      if (!frame->is_unknown)
        json_object_set_string_member (object, "address", address);
      json_array_add_object_element (array, object);
    }
  return array;
}

static JsonObject *
begin (const char *format, const char *host, GStrv command, LwCause cause)
{
  JsonObject *root = json_object_new ();

  json_object_set_string_member (root, "format", format);
  json_object_set_int_member (root, "version", LW_EVIDENCE_VERSION);
  set_text (root, "host", host);
  set_texts (root, "command", command, g_strv_length (command));
  set_text (root, "cause", cause_names[cause]);
  return root;
}

char *
lw_captured_process_print (const LwCapturedProcess *self)
{
  g_autoptr (JsonObject) root = begin (PROCESS_FORMAT, self->host, self->command, self->cause);
  JsonArray *threads = json_array_new ();

  set_text (root, "role", role_names[self->role]);
  set_count (root, "rank", self->rank, self->rank >= 0);
  json_object_set_int_member (root, "pid", self->pid);
  set_text (root, "end", cause_names[self->end]);
  set_count (root, "signal", self->signal, self->signal != 0);
  set_count (root, "status", self->status, self->status != 0);
  set_text (root, "raised", self->raised);
  set_texts (root, "notes", (char **) self->notes->pdata, self->notes->len);
  for (guint i = 0; i < self->threads->len; i++)
    {
      const LwCapturedThread *thread = self->threads->pdata[i];
      JsonObject *object = json_object_new ();

      json_object_set_int_member (object, "id", thread->id);
      set_text (object, "name", thread->name);
      json_object_set_boolean_member (object, "faulting", thread->is_faulting);
      json_object_set_array_member (object, "frames", write_frames (thread->frames));
      json_object_set_array_member (object, "python_frames", write_frames (thread->python_frames));
      json_array_add_object_element (threads, object);
    }
  json_object_set_array_member (root, "threads", threads);
  return lw_json_print (root);
}

char *
lw_capture_summary_print (const LwCaptureSummary *self)
{
  g_autoptr (JsonObject) root = begin (SUMMARY_FORMAT, self->host, self->command, self->cause);

  set_text (root, "description", self->description);
  json_object_set_boolean_member (root, "dumps_all", self->dumps_all);
  set_text (root, "started", self->started);
  json_object_set_int_member (root, "seconds", self->seconds);
  set_count (root, "status", self->status, self->status >= 0);
  return lw_json_print (root);
}

char *
lw_capture_dup_folder (const char *folder, guint number)
{
  g_autofree char *name = number > 1 ? g_strdup_printf ("capture-%u", number) : NULL;

  return g_build_filename (folder, name, NULL);
}

guint
lw_capture_get_latest (const char *folder)
{
  g_auto (GStrv) names = lw_file_list (folder);
  guint64 latest = 0;
  guint64 number;

  for (char **name = names; *name != NULL; name++)
    if (g_str_equal (*name, LW_SUMMARY_NAME))
      latest = MAX (latest, 1);
    else if (g_str_has_prefix (*name, "capture-") &&
             g_ascii_string_to_unsigned (strchr (*name, '-') + 1, 10, 2, G_MAXINT, &number, NULL) &&
             number > latest)
      {
        g_autofree char *summary = g_build_filename (folder, *name, LW_SUMMARY_NAME, NULL);

        if (lw_file_test (summary, G_FILE_TEST_EXISTS))
          latest = number;
      }
  return latest;
}

char *
lw_capture_find_latest (const char *folder)
{
  return lw_capture_dup_folder (
      folder, g_str_has_suffix (folder, "/.") ? 1 : lw_capture_get_latest (folder));
}
