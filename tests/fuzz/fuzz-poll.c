/* The search for what a thread polls ends on any listing, and names one of its instructions. */

#include "../unit/sass-listing.h"
#include "core/sass/lw-mbarrier.h"
#include "core/sass/lw-poll.h"
#include "fuzz.h"

static gboolean
read_register (int slot, guint32 *value, gpointer data)
{
  *value = (guint32) slot * 0x100;
  return slot % 7 != 6;
}

static gboolean
read_word (guint32 key, guint32 *value, gpointer data)
{
  *value = key & 1;
  return TRUE;
}

static gboolean
read_memory (LwAddress address, guint size, guint64 *value, gpointer data)
{
  g_assert_cmpuint (size, <=, sizeof *value);
  *value = 0;
  return TRUE;
}

static const GArray *
get_code (guint64 pc, gpointer data)
{
  return data;
}

static guint64
find_callee (guint64 call, gpointer data)
{
  return LISTING_START;
}

static gboolean
read_loaded (guint64 pc, guint32 *value, gpointer data)
{
  return FALSE;
}

static LwAddress
resolve (guint64 pointer, gpointer data)
{
  return (LwAddress){ pointer & 0x100 ? LW_SPACE_LOCAL : LW_SPACE_GLOBAL, pointer };
}

static guint64
find_shared_aperture (gpointer data)
{
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const LwPollTarget target = { { read_register, read_word, read_memory },
                                       get_code,
                                       find_callee,
                                       read_loaded,
                                       resolve,
                                       find_shared_aperture,
                                       read_word };
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autoptr (GArray) code = listing_new (text != NULL ? text : "");
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (LwPoll) poll = lw_poll_find (&target, code, LISTING_START, callers);

  g_assert_true (poll->kind == LW_POLL_NONE || lw_flow_find (code, poll->instruction) >= 0);
  lw_mbarrier_check_layout (code);
  return 0;
}
