#include "core/info/lw-cuda-info.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/info/lw-lane-search.h"
#include "core/run/lw-runner.h"

#define PUBLISH_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)
#define MAX_SMS_ON_SCREEN 16

struct _LwCudaInfo
{
  LwModel parent_instance;

  LwInfoPage page;
  LwInfoQuery queries[LW_N_PAGES];
  LwSheet *sheet;
  gint64 published_at;

  /* What the sheet is made from. The last two are NULL unless its page needs them. */
  LwCensus *census;
  GArray *contexts;
  LwLaneSearch *lanes;

  guint first_on_screen;
  guint n_on_screen;
};

static guint rearranged_signal;

G_DEFINE_FINAL_TYPE (LwCudaInfo, lw_cuda_info, LW_TYPE_MODEL)

static char *
explain_sheet (LwCudaInfo *self)
{
  const LwSheet *sheet = self->sheet;

  if (!lw_session_get_debugger (lw_model_get_session (self))->has_cuda)
    return g_strdup (_ ("This debugger cannot see the GPU. Debug with cuda-gdb to fill this in."));
  if (sheet->view->devices->len == 0)
    return g_strdup (_ ("The program has not started CUDA. Set a breakpoint in a kernel."));
  if (sheet->page < LW_PAGE_GRIDS)
    return self->contexts == NULL ? g_strdup (_ ("The debugger cannot list the contexts.")) : NULL;
  if (sheet->view->kernels->len == 0)
    return g_strdup (_ ("No kernel is running. Set a breakpoint in one, and continue."));
  if (sheet->census->error != NULL)
    return g_strdup_printf (_ ("Some warps are missing: %s"), sheet->census->error);
  if (self->lanes != NULL && self->lanes->notice != NULL)
    return g_strdup (self->lanes->notice);
  if (sheet->shown->len == 0 && sheet->total > 0 &&
      (self->lanes != NULL || lw_census_is_complete (sheet->census)))
    return g_strdup (_ ("No row passes the filter."));
  return NULL;
}

static void
arrange (LwCudaInfo *self)
{
  const LwInfoQuery *query = &self->queries[self->page];
  g_autofree char *notice = NULL;

  lw_sheet_arrange (self->sheet, query->filter, query->order);
  notice = explain_sheet (self);
  lw_model_set_notice (self, notice);
  lw_model_changed (self);
}

/* Makes a new sheet from what has been read for the present view. */
static void
publish (LwCudaInfo *self)
{
  LwSession *session = lw_model_get_session (self);
  LwSheet *sheet = lw_sheet_new (self->page, lw_session_get_view (session), self->census);

  if (self->page == LW_PAGE_DEVICES)
    lw_sheet_add_devices (sheet, self->contexts);
  else if (self->page == LW_PAGE_CONTEXTS)
    lw_sheet_add_contexts (sheet, self->contexts);
  else if (self->page == LW_PAGE_GRIDS)
    lw_sheet_add_grids (sheet);
  else if (self->page == LW_PAGE_BLOCKS)
    lw_sheet_add_blocks (sheet, session);
  else if (self->page == LW_PAGE_WARPS)
    lw_sheet_add_warps (sheet, session);
  else
    {
      lw_sheet_add_lanes (sheet, session, self->lanes->warps, self->lanes->places);
      sheet->total = self->lanes->n_warps * LW_WARP_SIZE;
      sheet->has_other_warps = self->lanes->is_wide;
    }

  g_clear_pointer (&self->sheet, lw_sheet_free);
  self->sheet = sheet;
  self->published_at = g_get_monotonic_time ();
  arrange (self);
}

static void
on_progress (gpointer data)
{
  LwCudaInfo *self = data;

  if (!lw_census_is_complete (self->census) &&
      g_get_monotonic_time () - self->published_at > PUBLISH_INTERVAL)
    publish (self);
}

/* After a step the same warps are usually on the same SMs, so reading those first refills the
 * screen at once. Returns how many there are. */
static guint
prefer_what_is_on_screen (LwCudaInfo *self)
{
  const LwSheet *old = self->sheet;
  g_autoptr (GHashTable) sms = g_hash_table_new (NULL, NULL);
  guint end = old != NULL ? MIN (self->first_on_screen + self->n_on_screen, old->shown->len) : 0;

  for (guint i = self->first_on_screen; i < end && old->page >= LW_PAGE_BLOCKS; i++)
    {
      const LwWarpSlot *slot = &((const LwInfoRow *) old->shown->pdata[i])->slot;

      if (g_hash_table_size (sms) < MAX_SMS_ON_SCREEN &&
          g_hash_table_add (sms, GINT_TO_POINTER (slot->sm)))
        lw_census_prefer (self->census, slot->device, slot->sm);
    }
  return g_hash_table_size (sms);
}

static void
read_warps (LwCudaInfo *self, LwJob *job, LwCensus *census)
{
  lw_census_read_first (census, job, prefer_what_is_on_screen (self));
  if (lw_job_is_cancelled (job) || lw_census_is_complete (census))
    return;

  publish (self);
  lw_job_set_priority (job, LW_PRIORITY_REST);
  lw_census_read_rest (census, job, on_progress, self);
}

static void
lw_cuda_info_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);
  guint epoch = lw_session_get_epoch (lw_model_get_session (self));
  g_autoptr (LwCensus) census = NULL;
  g_autoptr (GArray) contexts = NULL;
  g_autoptr (LwLaneSearch) lanes = NULL;

  g_clear_pointer (&self->contexts, g_array_unref);
  g_clear_pointer (&self->lanes, lw_lane_search_free);
  if (self->census == NULL || self->census->epoch != epoch)
    {
      g_clear_pointer (&self->census, lw_census_unref);
      self->census = lw_census_new (view, epoch);
    }
  census = lw_census_ref (self->census);

  if (self->page == LW_PAGE_LANES)
    lanes = lw_lane_search_run (lw_model_get_session (self), job, census,
                                self->queries[LW_PAGE_LANES].filter);
  else if (self->page >= LW_PAGE_GRIDS)
    read_warps (self, job, census);
  else if (view->devices->len > 0)
    contexts = lw_gdb_list_contexts (job);

  if (lw_job_is_cancelled (job))
    return;
  self->contexts = g_steal_pointer (&contexts);
  self->lanes = g_steal_pointer (&lanes);
  publish (self);
}

static void
lw_cuda_info_forget (LwModel *model)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);

  g_clear_pointer (&self->sheet, lw_sheet_free);
  if (lw_session_get_view (lw_model_get_session (self)) == NULL)
    g_clear_pointer (&self->census, lw_census_unref);
}

static void
emit_rearranged (LwCudaInfo *self)
{
  g_signal_emit (self, rearranged_signal, 0);
}

/* Statuses come from the session, and can change within a stop. */
static void
on_marks_changed (LwCudaInfo *self)
{
  if (lw_model_is_current (self) && self->sheet != NULL &&
      lw_session_get_view (lw_model_get_session (self)) != NULL)
    publish (self);
}

LwCudaInfo *
lw_cuda_info_new (LwSession *session)
{
  LwCudaInfo *self = g_object_new (LW_TYPE_CUDA_INFO, "session", session, NULL);

  g_signal_connect_object (lw_session_get_faults (session), "changed",
                           G_CALLBACK (on_marks_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_session_get_breakpoints (session), "changed",
                           G_CALLBACK (on_marks_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_session_get_runner (session), "mode-changed",
                           G_CALLBACK (on_marks_changed), self, G_CONNECT_SWAPPED);
  return self;
}

/* Of the present page; NULL if there is none yet. It lasts until "rearranged". */
const LwSheet *
lw_cuda_info_get_sheet (LwCudaInfo *self)
{
  return self->sheet;
}

LwInfoPage
lw_cuda_info_get_page (LwCudaInfo *self)
{
  return self->page;
}

void
lw_cuda_info_set_page (LwCudaInfo *self, LwInfoPage page)
{
  if (page == self->page)
    return;

  self->page = page;
  g_clear_pointer (&self->sheet, lw_sheet_free);
  lw_model_queue_refresh (self);
  emit_rearranged (self);
}

const LwInfoQuery *
lw_cuda_info_get_query (LwCudaInfo *self, LwInfoPage page)
{
  return &self->queries[page];
}

/* A sheet that is not current is about to be replaced. */
static void
rearrange (LwCudaInfo *self, LwInfoPage page)
{
  if (page == self->page && lw_model_is_current (self) && self->sheet != NULL)
    arrange (self);
  else
    emit_rearranged (self);
}

/* Text that is no filter is kept with its error, and the last good filter stays in force. */
void
lw_cuda_info_set_filter (LwCudaInfo *self, LwInfoPage page, const char *text)
{
  LwInfoQuery *query = &self->queries[page];
  g_autoptr (GError) error = NULL;
  LwFilter *filter;

  if (!lw_text_set (&query->text, text))
    return;

  filter = lw_info_page_parse_filter (page, query->text, &query->mistake, &error);
  lw_text_set (&query->error, error != NULL ? error->message : NULL);
  if (filter != NULL)
    {
      /* On this page the filter also decides what is read. */
      if (page == LW_PAGE_LANES && page == self->page)
        lw_model_queue_refresh (self);
      g_clear_pointer (&query->filter, lw_filter_free);
      query->filter = filter;
    }
  rearrange (self, page);
}

void
lw_cuda_info_go_to (LwCudaInfo *self, LwInfoPage page, const char *filter)
{
  lw_cuda_info_set_filter (self, page, filter);
  lw_cuda_info_set_page (self, page);
}

void
lw_cuda_info_set_order (LwCudaInfo *self, LwInfoPage page, LwSheetOrder order)
{
  self->queries[page].order = order;
  rearrange (self, page);
}

/* Which of the shown rows the user can see. */
void
lw_cuda_info_set_on_screen (LwCudaInfo *self, guint first, guint count)
{
  self->first_on_screen = first;
  self->n_on_screen = count;
}

static void
lw_cuda_info_finalize (GObject *object)
{
  LwCudaInfo *self = LW_CUDA_INFO (object);

  for (guint i = 0; i < LW_N_PAGES; i++)
    {
      g_free (self->queries[i].text);
      g_free (self->queries[i].error);
      g_clear_pointer (&self->queries[i].filter, lw_filter_free);
    }
  g_clear_pointer (&self->sheet, lw_sheet_free);
  g_clear_pointer (&self->census, lw_census_unref);
  g_clear_pointer (&self->contexts, g_array_unref);
  g_clear_pointer (&self->lanes, lw_lane_search_free);

  G_OBJECT_CLASS (lw_cuda_info_parent_class)->finalize (object);
}

static void
lw_cuda_info_class_init (LwCudaInfoClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_cuda_info_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_cuda_info_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_cuda_info_forget;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;

  rearranged_signal = g_signal_new ("rearranged", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_cuda_info_init (LwCudaInfo *self)
{
  self->page = LW_PAGE_WARPS;
  for (guint i = 0; i < LW_N_PAGES; i++)
    self->queries[i] = (LwInfoQuery){ g_strdup (""), .order.column = -1 };
  g_signal_connect_after (self, "changed", G_CALLBACK (emit_rearranged), NULL);
}
