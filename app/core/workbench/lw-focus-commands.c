/* Moving the focus, and CUDA Info. */

#include <glib/gi18n.h>

#include "core/info/lw-cuda-info.h"
#include "core/info/lw-navigation.h"
#include "core/run/lw-runner.h"
#include "core/workbench/lw-workbench-private.h"

static gboolean
has_focus (LwWorkbench *workbench)
{
  return lw_session_get_shown_view (workbench->session) != NULL;
}

static gboolean
has_kernels (LwWorkbench *workbench)
{
  return lw_workbench_is_stopped (workbench) &&
         lw_session_get_view (workbench->session)->kernels->len > 0;
}

static gboolean
set_focus (LwWorkbench *workbench, const char *argument, GError **error)
{
  return lw_inferior_focus_text (lw_workbench_get_inferior (workbench), argument, error);
}

static gboolean
next_warp (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_inferior_focus_next_warp (lw_workbench_get_inferior (workbench), FALSE);
  return TRUE;
}

static gboolean
previous_warp (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_inferior_focus_next_warp (lw_workbench_get_inferior (workbench), TRUE);
  return TRUE;
}

static gboolean
focus_host (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_inferior_focus_host (lw_workbench_get_inferior (workbench));
  return TRUE;
}

/* The warp is named as for “focus”. */
static gboolean
choose_warp (LwWorkbench *workbench, const char *argument, gboolean is_frozen, GError **error)
{
  LwRunner *runner = lw_inferior_get_runner (lw_workbench_get_inferior (workbench));
  const LwView *view = lw_session_get_view (workbench->session);
  LwWarpChoice choice;
  LwFocus thread;

  if (!lw_focus_parse (argument, view, &thread, error))
    return FALSE;
  if (!thread.on_device || !lw_dim3_contains (view->kernel->block_dim, thread.thread) ||
      (view->kernel->grid_origin != LW_GRID_AT_LEAST &&
       !lw_dim3_contains (view->kernel->grid_dim, thread.block)))
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("“%s” names no warp of this kernel."), argument);

  choice = (LwWarpChoice){ thread.kernel, thread.block,
                           lw_warp_index_of (thread.thread, view->kernel->block_dim), is_frozen };
  if (!lw_runner_check_choice (runner, choice.kernel, choice.block, choice.index, error))
    return FALSE;
  lw_runner_choose (runner, &choice);
  return TRUE;
}

static gboolean
freeze_warp (LwWorkbench *workbench, const char *argument, GError **error)
{
  return choose_warp (workbench, argument, TRUE, error);
}

static gboolean
thaw_warp (LwWorkbench *workbench, const char *argument, GError **error)
{
  return choose_warp (workbench, argument, FALSE, error);
}

static gboolean
info_page (LwWorkbench *workbench, const char *name, GError **error)
{
  LwInfoPage page;

  if (!lw_info_page_from_name (name, &page, error))
    return FALSE;
  lw_cuda_info_set_page (lw_workbench_show_model (workbench, "cuda-info"), page);
  return TRUE;
}

/* A bad filter is no error here either: the dock marks it, and keeps its rows. */
static gboolean
info_filter (LwWorkbench *workbench, const char *text, GError **error)
{
  LwCudaInfo *info = lw_workbench_show_model (workbench, "cuda-info");

  lw_cuda_info_set_filter (info, lw_cuda_info_get_page (info), text);
  return TRUE;
}

/* "SM", "-SM" for descending, or nothing. */
static gboolean
info_sort (LwWorkbench *workbench, const char *title, GError **error)
{
  LwCudaInfo *info = lw_workbench_show_model (workbench, "cuda-info");
  LwInfoPage page = lw_cuda_info_get_page (info);
  LwPageTableOrder order = { lw_info_page_find_column (page, title), *title == '-' };

  if (order.column < 0 && *title != '\0')
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("This page has no column “%s”."), title);
  lw_cuda_info_set_order (info, page, order);
  return TRUE;
}

static gboolean
info_bookmark (LwWorkbench *workbench, const char *name, GError **error)
{
  LwCudaInfo *info = lw_workbench_show_model (workbench, "cuda-info");
  const LwBookmark *bookmark = lw_bookmarks_find (lw_cuda_info_get_bookmarks (info), name);

  if (bookmark == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("There is no bookmark “%s”."), name);
  lw_cuda_info_go_to (info, bookmark->page, bookmark->filter);
  return TRUE;
}

const LwCommand lw_focus_commands[] = {
  { "focus", set_focus, has_focus, .takes_argument = TRUE },
  { "focus-host", focus_host, lw_workbench_can_change },
  { "next-warp", next_warp, has_kernels },
  { "previous-warp", previous_warp, has_kernels },
  { "freeze-warp", freeze_warp, lw_workbench_is_on_device, .takes_argument = TRUE },
  { "thaw-warp", thaw_warp, lw_workbench_is_on_device, .takes_argument = TRUE },
  { "info-page", info_page, .takes_argument = TRUE },
  { "info-filter", info_filter, .takes_argument = TRUE },
  { "info-sort", info_sort, .takes_argument = TRUE },
  { "info-bookmark", info_bookmark, .takes_argument = TRUE },
  { NULL },
};
