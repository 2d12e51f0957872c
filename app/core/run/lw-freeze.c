#include "core/run/lw-freeze.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"

static const struct
{
  const char *name;
  const char *label;
  LwMovers in_a_run;
  LwMovers in_a_step;
} modes[LW_N_FREEZE_MODES] = {
  { "resume-all", N_ ("Resume All"), LW_MOVERS_ALL, LW_MOVERS_ALL },
  { "resume-block", N_ ("Resume Block"), LW_MOVERS_BLOCK, LW_MOVERS_BLOCK },
  { "resume-warp", N_ ("Resume Warp"), LW_MOVERS_WARP, LW_MOVERS_WARP },
  { "step-block", N_ ("Step Block"), LW_MOVERS_ALL, LW_MOVERS_BLOCK },
  { "step-warp", N_ ("Step Warp"), LW_MOVERS_ALL, LW_MOVERS_WARP },
};

const char *
lw_freeze_mode_get_name (LwFreezeMode mode)
{
  return modes[mode].name;
}

const char *
lw_freeze_mode_get_label (LwFreezeMode mode)
{
  return _ (modes[mode].label);
}

gboolean
lw_freeze_mode_parse (const char *name, LwFreezeMode *mode, GError **error)
{
  for (*mode = 0; *mode < LW_N_FREEZE_MODES; ++*mode)
    if (g_str_equal (name, modes[*mode].name))
      return TRUE;

  return lw_fail (error, LW_ERROR_SYNTAX,
                  _ ("“%s” is not a Freeze mode. The modes are resume-all, resume-block, "
                     "resume-warp, step-block and step-warp."),
                  name);
}

LwMovers
lw_freeze_mode_get_movers (LwFreezeMode mode, LwMove move)
{
  return move == LW_MOVE_CONTINUE ? modes[mode].in_a_run : modes[mode].in_a_step;
}

LwWarpChoice *
lw_warp_choices_find (const GArray *choices, int kernel, LwDim3 block, guint index)
{
  for (guint i = 0; choices != NULL && i < choices->len; i++)
    {
      LwWarpChoice *choice = &g_array_index (choices, LwWarpChoice, i);

      if (choice->kernel == kernel && choice->index == index &&
          lw_dim3_equal (choice->block, block))
        return choice;
    }
  return NULL;
}
