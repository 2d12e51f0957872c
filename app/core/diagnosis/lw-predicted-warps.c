/* Most kernels compute an address from a thread's coordinates and their arguments alone. It can
 * then be had for any number of threads without asking the debugger. */

#include "core/diagnosis/lw-candidate-warps.h"

gboolean
lw_access_analysis_check_prediction (LwAccessAnalysis *self, const LwCandidateWarp *examined)
{
  if (!lw_access_analysis_can_predict (self, examined))
    return FALSE;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      guint64 known = examined->whole_addresses >> lane & 1 ? G_MAXUINT64 : G_MAXUINT32;
      guint64 address = 0;

      if (examined->lane_results[lane] != LW_LANE_RESULT_ABSENT &&
          (lw_access_analysis_predict (self, examined, lane, &address) != LW_REPLAY_WHOLE ||
           ((address ^ examined->addresses[lane]) & known) != 0))
        return FALSE;
    }
  return TRUE;
}

gboolean
lw_access_analysis_predict_warp (LwAccessAnalysis *self, LwCandidateWarp *candidate)
{
  LwCandidateWarp predicted = *candidate;

  if (!lw_access_analysis_can_predict (self, candidate))
    return FALSE;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      guint64 *address = &predicted.addresses[lane];
      LwReplayResult result = candidate->slot.active_mask >> lane & 1
                                  ? lw_access_analysis_predict (self, candidate, lane, address)
                                  : LW_REPLAY_SKIPPED;

      if (result == LW_REPLAY_SKIPPED)
        continue;
      if (result != LW_REPLAY_WHOLE ||
          !lw_access_analysis_classify_page (self, *address, &predicted.lane_results[lane]))
        return FALSE;
      predicted.whole_addresses |= 1U << lane;
    }

  *candidate = predicted;
  return TRUE;
}

gboolean
lw_access_analysis_sample_warp (LwAccessAnalysis *self,
                                const LwCandidateWarp *candidate,
                                LwAddressRange *range)
{
  guint32 lanes = candidate->slot.active_mask;
  guint64 first;
  guint64 last;

  if (lanes == 0 || !lw_access_analysis_can_predict (self, candidate) ||
      lw_access_analysis_predict (self, candidate, (guint) g_bit_nth_lsf (lanes, -1), &first) !=
          LW_REPLAY_WHOLE ||
      lw_access_analysis_predict (self, candidate, (guint) g_bit_nth_msf (lanes, -1), &last) !=
          LW_REPLAY_WHOLE)
    return FALSE;

  *range = (LwAddressRange){ MIN (first, last), MAX (first, last), 1 };
  return TRUE;
}

void
lw_address_range_add (LwAddressRange *self, const LwAddressRange *other)
{
  self->low = self->n_warps > 0 ? MIN (self->low, other->low) : other->low;
  self->high = MAX (self->high, other->high);
  self->n_warps += other->n_warps;
}
