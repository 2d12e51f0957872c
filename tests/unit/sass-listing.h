#pragma once

#include "core/sass/lw-flow.h"

#define LISTING_START 0x1000

static inline void
listing_clear_item (gpointer instruction)
{
  g_free (((LwInstruction *) instruction)->text);
}

/* A function of the instructions in @text, which semicolons separate. All are on one line. */
static inline GArray *
listing_new (const char *text)
{
  g_auto (GStrv) texts = g_strsplit (text, ";", -1);
  GArray *code = g_array_new (FALSE, FALSE, sizeof (LwInstruction));

  g_array_set_clear_func (code, listing_clear_item);
  for (guint i = 0; texts[i] != NULL; i++)
    {
      LwInstruction instruction = { .address = LISTING_START + 16 * (guint64) i,
                                    .text = g_strdup (g_strstrip (texts[i])),
                                    .line = 1 };

      g_array_append_val (code, instruction);
    }
  return code;
}
