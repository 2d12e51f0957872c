#include "core/symbols/lw-navigator.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"
#include "core/source/lw-file-search.h"
#include "core/symbols/lw-clangd-keeper.h"
#include "core/symbols/lw-compile-commands.h"
#include "core/symbols/lw-symbol-index.h"
#include "core/symbols/lw-text-definitions.h"
#include "core/system/lw-toolkit.h"

/* How long after clangd's start a question waits for its index. */
#define USER_PATIENCE (8 * G_TIME_SPAN_SECOND)
#define SCRIPT_PATIENCE (10 * G_TIME_SPAN_MINUTE)

struct _LwNavigator
{
  GObject parent_instance;

  LwSession *session;
  gint64 patience;
  GCancellable *closing;
  LwFiberLock lock;
  guint latest; /* the number of the question that counts */

  LwClangdKeeper *keeper;
  LwSymbolIndex *index;
};

typedef struct
{
  LwNavigator *navigator;
  guint number;
  GHashTable *unsaved;
  char *root;
  char *program;    /* NULL if there is none */
  LwClangd *clangd; /* NULL if there is none to ask */
  GPtrArray *spots;
  char *missing; /* a file that has an answer, and is not here */
} Question;

G_DEFINE_FINAL_TYPE (LwNavigator, lw_navigator, G_TYPE_OBJECT)

static LwSourceMap *
get_map (Question *question)
{
  return lw_session_get_source_map (question->navigator->session);
}

static gboolean
is_cancelled (Question *question)
{
  return question->number != question->navigator->latest ||
         g_cancellable_is_cancelled (question->navigator->closing);
}

/* @path is the file that is asked about, or NULL. */
static GStrv
list_program_files (Question *question, const char *path)
{
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();
  const char *const *compiled = lw_source_map_get_program_files (get_map (question));

  for (guint i = 0; compiled[i] != NULL; i++)
    if (!lw_toolkit_owns_source (compiled[i]))
      {
        g_autofree char *local = lw_source_map_resolve (get_map (question), compiled[i]);

        if (local != NULL)
          g_strv_builder_add (files, local);
      }
  if (compiled[0] == NULL && path != NULL)
    g_strv_builder_add (files, path);
  return g_strv_builder_end (files);
}

static void
find_clangd (Question *question, const char *path)
{
  LwNavigator *self = question->navigator;
  g_auto (GStrv) files = NULL;

  if (is_cancelled (question) || question->root == NULL ||
      !g_settings_get_boolean (lw_session_get_settings (self->session), "use-clangd"))
    return;
  if (!lw_source_map_is_in_project (get_map (question), NULL))
    files = list_program_files (question, path);
  question->clangd = lw_clangd_keeper_dup (
      self->keeper,
      &(LwClangdProject){ question->root, question->program, (const char *const *) files },
      question->unsaved, self->closing);
}

static void
begin (Question *question, LwNavigator *self, GHashTable *unsaved, const char *path)
{
  const LwTarget *target;

  *question = (Question){ g_object_ref (self), ++self->latest, unsaved };
  lw_fiber_lock (&self->lock);
  target = lw_session_get_target (self->session);
  question->program = target != NULL ? lw_target_dup_program (target) : NULL;
  question->root = lw_source_map_dup_root (get_map (question));
  if (question->root == NULL && path != NULL)
    question->root = g_path_get_dirname (path);
  question->spots = g_ptr_array_new_with_free_func (g_object_unref);
  find_clangd (question, path);
}

static void
explain_absence (Question *question, const char *sentence, GError **error)
{
  LwSymbolIndex *index = question->navigator->index;

  if (question->missing != NULL)
    lw_fail (error, LW_ERROR_FAILED, _ ("The source file “%s” was not found."), question->missing);
  else if (question->clangd != NULL)
    lw_fail (error, LW_ERROR_FAILED, "%s %s", sentence,
             lw_clangd_wait_for_index (question->clangd, 0) ? "" : _ ("clangd is still indexing."));
  else if (index == NULL || lw_symbol_index_is_empty (index))
    lw_fail (error, LW_ERROR_FAILED, "%s %s", sentence,
             _ ("Build the program with -g, or install clangd and turn on Use clangd."));
  else
    lw_fail (error, LW_ERROR_FAILED, "%s %s", sentence,
             _ ("Without clangd, only what was compiled into the program is known."));
  g_strchomp ((*error)->message);
}

/* @absence is the sentence for when nothing was found. */
static GPtrArray *
end (Question *question, const char *absence, GError **error)
{
  g_autoptr (LwNavigator) self = question->navigator;
  g_autoptr (GPtrArray) spots = question->spots;
  gboolean has_answer = !is_cancelled (question) && spots->len > 0;

  if (is_cancelled (question))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Cancelled");
  else if (!has_answer)
    explain_absence (question, absence, error);

  g_clear_object (&question->clangd);
  g_free (question->root);
  g_free (question->program);
  g_free (question->missing);
  lw_fiber_unlock (&self->lock);
  return has_answer ? g_steal_pointer (&spots) : NULL;
}

static void
add_spot (Question *question, LwSpot *spot)
{
  for (guint i = 0; i < question->spots->len; i++)
    {
      LwSpot *other = question->spots->pdata[i];

      if (other->line == spot->line && other->column == spot->column &&
          g_str_equal (other->path, spot->path))
        return;
    }
  g_ptr_array_add (question->spots, g_object_ref (spot));
}

/* In a source that it has been given, clangd counts the lines of that text. A header may also have
 * come from the disk, through a file that includes it. */
static void
add_location (Question *question, const LwClangdLocation *location, const char *name)
{
  GRefString *given = g_hash_table_lookup (lw_clangd_get_texts (question->clangd), location->path);
  int line = location->line;
  g_autoptr (GRefString) text = NULL;
  g_autoptr (LwSpot) spot = NULL;

  if (given != NULL && name != NULL && !lw_path_is_source (location->path))
    lw_source_find_name (given, name, &line, TRUE);
  text = given != NULL && line == location->line ? g_ref_string_acquire (given)
                                                 : lw_source_dup_text (NULL, location->path);
  if (text == NULL)
    return;

  spot = lw_spot_new (location->path, text, location->line, location->column);
  spot->length = location->length;
  spot->label = g_strdup (location->label);
  add_spot (question, spot);
}

static gboolean
is_own (Question *question, const char *path)
{
  return lw_path_relative_to (path, question->root) != path && !lw_toolkit_owns_source (path);
}

/* Takes @locations, which are NULL after an @error. The user's own come first. */
static void
add_locations (Question *question, GArray *locations, const char *name, guint limit, GError *error)
{
  if (locations == NULL)
    {
      lw_clangd_keeper_note_failure (question->navigator->keeper, error);
      g_clear_object (&question->clangd);
      return;
    }

  for (int is_foreign = FALSE; is_foreign <= TRUE; is_foreign++)
    for (guint i = 0; i < locations->len && question->spots->len < limit; i++)
      {
        const LwClangdLocation *location = &g_array_index (locations, LwClangdLocation, i);

        if (is_own (question, location->path) != is_foreign)
          add_location (question, location, name);
      }
  g_array_unref (locations);
}

static gboolean
wait_for_clangd_index (Question *question)
{
  LwNavigator *self = question->navigator;

  return lw_clangd_wait_for_index (question->clangd,
                                   lw_clangd_keeper_get_start_time (self->keeper) + self->patience);
}

static void
read_index (gpointer data)
{
  Question *question = data;

  question->navigator->index =
      lw_symbol_index_new (question->program, question->navigator->closing);
}

/* NULL if there is no program, or no need any more. */
static LwSymbolIndex *
get_index (Question *question)
{
  LwNavigator *self = question->navigator;

  if (self->index != NULL &&
      (question->program == NULL || !lw_symbol_index_is_current (self->index, question->program)))
    g_clear_pointer (&self->index, lw_symbol_index_free);
  if (self->index == NULL && question->program != NULL && !is_cancelled (question))
    lw_fiber_run_in_thread (read_index, question);
  return is_cancelled (question) ? NULL : self->index;
}

static void
add_symbol (Question *question, const LwSymbol *symbol)
{
  g_autofree char *path = lw_source_map_resolve (get_map (question), symbol->file);
  g_autoptr (GRefString) text = path != NULL ? lw_source_dup_text (question->unsaved, path) : NULL;
  g_autoptr (LwSpot) spot = NULL;
  const char *name;

  if (text == NULL)
    {
      if (question->missing == NULL)
        question->missing = g_strdup (symbol->file);
      return;
    }

  spot = lw_spot_new (path, text, 0, 0);
  name = lw_symbol_locate (symbol, get_map (question), text, &spot->line);
  if (name != NULL)
    {
      spot->column = (int) (name - lw_source_find_line (text, spot->line));
      spot->length = (int) strlen (symbol->name);
    }
  spot->label = lw_symbol_dup_full_name (symbol);
  add_spot (question, spot);
}

/* Takes @symbols. */
static void
add_symbols (Question *question, GPtrArray *symbols, guint limit)
{
  for (guint i = 0; i < symbols->len && question->spots->len < limit; i++)
    add_symbol (question, symbols->pdata[i]);
  g_ptr_array_unref (symbols);
}

static void
ask_clangd (Question *question, LwSpot *use, const LwReference *reference)
{
  g_autoptr (GError) error = NULL;
  GArray *locations;

  lw_clangd_set_text (question->clangd, use->path, use->text);
  locations = lw_clangd_find_definition (question->clangd, use->path, reference->line,
                                         reference->column, &error);
  g_ptr_array_set_size (question->spots, 0);
  add_locations (question, locations, reference->name, LW_NAVIGATOR_MAX_RESULTS, error);
}

/* Whether all that was found is the prototype of a function of the user's. */
static gboolean
lacks_body (Question *question)
{
  LwSpot *spot = question->spots->len == 1 ? question->spots->pdata[0] : NULL;
  const char *line = spot != NULL ? lw_source_find_line (spot->text, spot->line) : NULL;

  return line != NULL && is_own (question, spot->path) &&
         lw_source_is_prototype (line + strnlen (line, (gsize) spot->column));
}

/* Its answer replaces any other. */
static void
ask_index (Question *question, LwSpot *use, const LwReference *reference)
{
  LwSymbolIndex *index = get_index (question);
  GPtrArray *symbols;

  if (index == NULL)
    return;
  symbols = lw_symbol_index_look_up (index, get_map (question), use->path, use->text, reference);
  if (symbols->len > 0)
    g_ptr_array_set_size (question->spots, 0);
  add_symbols (question, symbols, LW_NAVIGATOR_MAX_RESULTS);
}

/* Clang drops a call whose arguments it cannot make out, as with some of CUDA's libraries. */
static void
ask_clangd_for_namesakes (Question *question, const char *name)
{
  g_autofree char *tail = g_strconcat ("::", name, NULL);
  g_autoptr (GError) error = NULL;
  GArray *locations = lw_clangd_find_symbols (question->clangd, name, &error);

  for (guint i = locations != NULL ? locations->len : 0; i-- > 0;)
    {
      const char *label = g_array_index (locations, LwClangdLocation, i).label;

      if (label == NULL || (!g_str_equal (label, name) && !g_str_has_suffix (label, tail)))
        g_array_remove_index (locations, i);
    }
  add_locations (question, locations, name, LW_NAVIGATOR_MAX_RESULTS, error);
}

static void
find_definitions (Question *question, LwSpot *use, const LwReference *reference)
{
  GCancellable *closing = question->navigator->closing;
  gboolean is_complete = question->clangd != NULL && lw_clangd_wait_for_index (question->clangd, 0);

  if (question->clangd != NULL)
    ask_clangd (question, use, reference);
  /* A body in another file is known only once that has been indexed. */
  if (!is_complete && lacks_body (question))
    {
      is_complete = wait_for_clangd_index (question);
      ask_clangd (question, use, reference);
    }
  if (!reference->is_include &&
      (question->spots->len == 0 || (!is_complete && lacks_body (question))))
    ask_index (question, use, reference);
  if (question->spots->len == 0 && question->clangd != NULL && reference->is_call &&
      !reference->is_member)
    ask_clangd_for_namesakes (question, reference->name);

  if (question->spots->len == 0 && !is_cancelled (question))
    g_ptr_array_extend_and_steal (
        question->spots,
        reference->is_include
            ? lw_find_included_files (reference->name, use->path, question->root, closing)
            : lw_find_macros (reference->name, question->root, question->unsaved, closing));
}

GPtrArray *
lw_navigator_find_definitions (LwNavigator *self, LwSpot *use, GHashTable *unsaved, GError **error)
{
  g_auto (LwReference) reference = { 0 };
  g_autofree char *absence = NULL;
  Question question;

  if (!lw_path_is_source (use->path) && !lw_path_is_header (use->path))
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Go to Definition works in C, C++ and CUDA files."));
      return NULL;
    }
  if (use->text == NULL || !lw_reference_parse (&reference, use->text, use->line, use->column))
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Put the cursor on a name first."));
      return NULL;
    }

  begin (&question, self, unsaved, use->path);
  find_definitions (&question, use, &reference);
  /* Overloads have one name, and differ only in their text. */
  for (guint i = 0; i < question.spots->len; i++)
    {
      LwSpot *spot = question.spots->pdata[i];

      if (spot->text != NULL)
        lw_spot_quote (spot, lw_source_find_line (spot->text, spot->line));
    }
  absence = g_strdup_printf (_ ("No definition of “%s” was found."), reference.name);
  return end (&question, absence, error);
}

GPtrArray *
lw_navigator_find_symbols (
    LwNavigator *self, const char *query, guint limit, GHashTable *unsaved, GError **error)
{
  g_autofree char *absence = g_strdup_printf (_ ("No symbol matches “%s”."), query);
  g_autoptr (GError) failure = NULL;
  gboolean is_complete = FALSE;
  LwSymbolIndex *index;
  Question question;

  begin (&question, self, unsaved, NULL);
  if (question.clangd != NULL)
    {
      GArray *locations;

      is_complete = wait_for_clangd_index (&question);
      locations = lw_clangd_find_symbols (question.clangd, query, &failure);
      add_locations (&question, locations, NULL, limit, failure);
    }
  if ((!is_complete || question.spots->len == 0) && (index = get_index (&question)) != NULL)
    add_symbols (&question, lw_symbol_index_search (index, query, 4 * limit), limit);
  return end (&question, absence, error);
}

void
lw_navigator_reset (LwNavigator *self)
{
  self->latest++;
  lw_clangd_keeper_stop (self->keeper);
}

LwNavigator *
lw_navigator_new (LwSession *session, gboolean is_interactive)
{
  LwNavigator *self = g_object_new (LW_TYPE_NAVIGATOR, NULL);

  self->session = g_object_ref (session);
  self->patience = is_interactive ? USER_PATIENCE : SCRIPT_PATIENCE;
  self->keeper = lw_clangd_keeper_new (lw_session_get_log (session), is_interactive);
  g_signal_connect_object (lw_session_get_settings (session), "changed::use-clangd",
                           G_CALLBACK (lw_navigator_reset), self, G_CONNECT_SWAPPED);
  return self;
}

void
lw_navigator_close (LwNavigator *self)
{
  g_cancellable_cancel (self->closing);
  lw_navigator_reset (self);
}

gboolean
lw_navigator_is_busy (LwNavigator *self)
{
  return self->lock.is_held;
}

static void
lw_navigator_finalize (GObject *object)
{
  LwNavigator *self = LW_NAVIGATOR (object);

  g_clear_pointer (&self->index, lw_symbol_index_free);
  lw_clangd_keeper_free (self->keeper);
  g_object_unref (self->closing);
  g_object_unref (self->session);

  G_OBJECT_CLASS (lw_navigator_parent_class)->finalize (object);
}

static void
lw_navigator_class_init (LwNavigatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_navigator_finalize;
}

static void
lw_navigator_init (LwNavigator *self)
{
  self->closing = g_cancellable_new ();
}
