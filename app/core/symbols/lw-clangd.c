#include "core/symbols/lw-clangd.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <jsonrpc-glib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"
#include "core/base/lw-file.h"
#include "core/base/lw-json.h"
#include "core/base/lw-spawn.h"
#include "core/symbols/lw-compile-commands.h"

#define ANSWER_SECONDS 120

struct _LwClangd
{
  GObject parent_instance;

  GSubprocess *process;
  JsonrpcClient *client;
  GHashTable *texts;
  int version; /* of the latest text */
  gboolean is_indexed;
  gboolean is_gone;

  LwFiber *waiter;
  GAsyncResult *result;
  guint timer;
};

G_DEFINE_FINAL_TYPE (LwClangd, lw_clangd, G_TYPE_OBJECT)

static void
on_notification (LwClangd *self, const char *method, GVariant *parameters)
{
  const char *kind;

  if (g_str_equal (method, "$/progress") && parameters != NULL &&
      JSONRPC_MESSAGE_PARSE (parameters, "value", "{", "kind", JSONRPC_MESSAGE_GET_STRING (&kind),
                             "}"))
    {
      self->is_indexed = g_str_equal (kind, "end");
      lw_fiber_wake (&self->waiter);
    }
}

/* The client fails its calls when the socket closes. */
void
lw_clangd_stop (LwClangd *self)
{
  self->is_gone = TRUE;
  g_subprocess_force_exit (self->process);
  lw_fiber_wake (&self->waiter);
}

/* A socket, since writing to that never raises SIGPIPE. */
LwClangd *
lw_clangd_new (const char *program, const char *folder, const char *scratch, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      lw_spawn_new_launcher (G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autofree char *commands = g_strconcat ("--compile-commands-dir=", folder, NULL);
  g_autoptr (GSocketConnection) connection = NULL;
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (GSocket) socket = NULL;
  LwClangd *self;
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    {
      lw_file_fail (errno, error);
      return NULL;
    }
  socket = g_socket_new_from_fd (ends[0], NULL);
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (ends[1], F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_setenv (launcher, "TMPDIR", scratch, TRUE);
  g_subprocess_launcher_unsetenv (launcher, "CLANGD_FLAGS");
  process = g_subprocess_launcher_spawn (launcher, error, program, commands,
                                         "--enable-config=false", "--clang-tidy=false",
                                         "--background-index", "-j=4", "--offset-encoding=utf-8",
                                         "--limit-results=2000", "--log=error", NULL);
  if (process == NULL)
    return NULL;

  connection = g_socket_connection_factory_create_connection (socket);
  self = g_object_new (LW_TYPE_CLANGD, NULL);
  self->process = g_steal_pointer (&process);
  self->client = jsonrpc_client_new (G_IO_STREAM (connection));
  g_signal_connect_object (self->client, "notification", G_CALLBACK (on_notification), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->client, "failed", G_CALLBACK (lw_clangd_stop), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
on_time (gpointer data)
{
  LwClangd *self = data;

  self->timer = 0;
  lw_fiber_wake (&self->waiter);
}

static void
on_answered (GObject *client, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwClangd) self = data;

  g_set_object (&self->result, result);
  lw_fiber_wake (&self->waiter);
}

/* Takes floating @parameters. @answer stays NULL if clangd refuses the request, as it does for a
 * file that it cannot make sense of. */
static gboolean
call (LwClangd *self, const char *method, GVariant *parameters, JsonNode **answer, GError **error)
{
  g_autoptr (GVariant) sunk = g_variant_take_ref (parameters);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GVariant) value = NULL;
  gboolean is_late;

  if (!self->is_gone)
    jsonrpc_client_call_async (self->client, method, sunk, NULL, on_answered, g_object_ref (self));
  self->timer = g_timeout_add_once (ANSWER_SECONDS * 1000, on_time, self);
  while (self->result == NULL && self->timer != 0 && !self->is_gone)
    lw_fiber_wait (&self->waiter);
  is_late = self->timer == 0;
  g_clear_handle_id (&self->timer, g_source_remove);

  if (is_late)
    lw_clangd_stop (self);
  if (self->is_gone)
    return is_late ? lw_fail (error, LW_ERROR_FAILED, _ ("It did not answer within %d seconds."),
                              ANSWER_SECONDS)
                   : lw_fail (error, LW_ERROR_FAILED, _ ("It has ended."));

  result = g_steal_pointer (&self->result);
  if (jsonrpc_client_call_finish (self->client, result, &value, NULL) && value != NULL)
    *answer = json_gvariant_serialize (value);
  return TRUE;
}

static void
notify (LwClangd *self, const char *method, GVariant *parameters)
{
  g_autoptr (GVariant) sunk = g_variant_take_ref (parameters);

  if (!self->is_gone)
    jsonrpc_client_send_notification_async (self->client, method, sunk, NULL, NULL, NULL);
}

gboolean
lw_clangd_initialize (LwClangd *self, const char *folder, GError **error)
{
  g_autofree char *anchor = lw_compile_commands_dup_anchor (folder);
  g_autoptr (GRefString) nothing = g_ref_string_new ("");
  g_autoptr (JsonNode) answer = NULL;

  if (!call (self, "initialize",
             JSONRPC_MESSAGE_NEW ("capabilities", "{", "window", "{", "workDoneProgress",
                                  JSONRPC_MESSAGE_PUT_BOOLEAN (TRUE),
                                  "implicitWorkDoneProgressCreate",
                                  JSONRPC_MESSAGE_PUT_BOOLEAN (TRUE), "}", "}"),
             &answer, error))
    return FALSE;
  notify (self, "initialized", g_variant_new ("a{sv}", NULL));
  lw_clangd_set_text (self, anchor, nothing);
  return TRUE;
}

gboolean
lw_clangd_wait_for_index (LwClangd *self, gint64 deadline)
{
  gint64 left = deadline - g_get_monotonic_time ();

  if (left > 0)
    self->timer = g_timeout_add_once ((guint) (left / G_TIME_SPAN_MILLISECOND), on_time, self);
  while (!self->is_indexed && self->timer != 0 && !self->is_gone)
    lw_fiber_wait (&self->waiter);
  g_clear_handle_id (&self->timer, g_source_remove);
  return self->is_indexed;
}

void
lw_clangd_set_text (LwClangd *self, const char *path, GRefString *text)
{
  const char *before = g_hash_table_lookup (self->texts, path);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  if (before == NULL)
    notify (self, "textDocument/didOpen",
            JSONRPC_MESSAGE_NEW ("textDocument", "{", "uri", JSONRPC_MESSAGE_PUT_STRING (uri),
                                 "languageId", "cpp", "version",
                                 JSONRPC_MESSAGE_PUT_INT32 (++self->version), "text",
                                 JSONRPC_MESSAGE_PUT_STRING (text), "}"));
  else if (!g_str_equal (before, text))
    notify (self, "textDocument/didChange",
            JSONRPC_MESSAGE_NEW ("textDocument", "{", "uri", JSONRPC_MESSAGE_PUT_STRING (uri),
                                 "version", JSONRPC_MESSAGE_PUT_INT32 (++self->version), "}",
                                 "contentChanges", "[", "{", "text",
                                 JSONRPC_MESSAGE_PUT_STRING (text), "}", "]"));
  g_hash_table_insert (self->texts, g_strdup (path), g_ref_string_acquire (text));
}

GHashTable *
lw_clangd_get_texts (LwClangd *self)
{
  return self->texts;
}

static void
location_clear (gpointer data)
{
  g_free (((LwClangdLocation *) data)->path);
  g_free (((LwClangdLocation *) data)->label);
}

static int
get_position (JsonObject *location, const char *end, const char *unit)
{
  JsonObject *range = lw_member_get_object (location, "range");

  return (int) CLAMP (lw_member_get_int (lw_member_get_object (range, end), unit, 0), 0,
                      G_MAXINT - 1);
}

/* @item is a Location, or a SymbolInformation that has one. */
static void
add_location (GArray *locations, JsonObject *item)
{
  const char *name = lw_member_get_string (item, "name");
  const char *scope = lw_member_get_string (item, "containerName");
  JsonObject *place = name != NULL ? lw_member_get_object (item, "location") : item;
  const char *uri = lw_member_get_string (place, "uri");
  g_autofree char *path = uri != NULL ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  LwClangdLocation location = { NULL, get_position (place, "start", "line") + 1,
                                get_position (place, "start", "character") };

  if (path == NULL)
    return;
  location.path = lw_file_canonicalize (path);
  location.length = MAX (get_position (place, "end", "character") - location.column, 0);
  location.label = scope != NULL ? g_strconcat (scope, "::", name, NULL) : g_strdup (name);
  g_array_append_val (locations, location);
}

static GArray *
ask_for_locations (LwClangd *self, const char *method, GVariant *parameters, GError **error)
{
  g_autoptr (JsonNode) answer = NULL;
  JsonArray *items;
  GArray *locations;

  if (!call (self, method, parameters, &answer, error))
    return NULL;

  items = lw_json_node_get_array (answer);
  locations = g_array_new (FALSE, FALSE, sizeof (LwClangdLocation));
  g_array_set_clear_func (locations, location_clear);
  for (guint i = 0; i < lw_elements_count (items); i++)
    add_location (locations, lw_json_node_get_object (json_array_get_element (items, i)));
  return locations;
}

GArray *
lw_clangd_find_definition (LwClangd *self, const char *path, int line, int column, GError **error)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  return ask_for_locations (
      self, "textDocument/definition",
      JSONRPC_MESSAGE_NEW ("textDocument", "{", "uri", JSONRPC_MESSAGE_PUT_STRING (uri), "}",
                           "position", "{", "line", JSONRPC_MESSAGE_PUT_INT32 (line - 1),
                           "character", JSONRPC_MESSAGE_PUT_INT32 (column), "}"),
      error);
}

GArray *
lw_clangd_find_symbols (LwClangd *self, const char *query, GError **error)
{
  return ask_for_locations (self, "workspace/symbol",
                            JSONRPC_MESSAGE_NEW ("query", JSONRPC_MESSAGE_PUT_STRING (query)),
                            error);
}

static void
lw_clangd_finalize (GObject *object)
{
  LwClangd *self = LW_CLANGD (object);

  g_subprocess_force_exit (self->process);
  g_object_unref (self->process);
  g_object_unref (self->client);
  g_clear_object (&self->result);
  g_hash_table_unref (self->texts);

  G_OBJECT_CLASS (lw_clangd_parent_class)->finalize (object);
}

static void
lw_clangd_class_init (LwClangdClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_clangd_finalize;
}

static void
lw_clangd_init (LwClangd *self)
{
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                       (GDestroyNotify) g_ref_string_release);
}
