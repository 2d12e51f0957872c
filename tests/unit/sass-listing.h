#pragma once

#include "core/sass/lw-flow.h"

#define LISTING_START 0x1000

/* A function of the instructions in @text, which semicolons separate. All are on one line. */
static inline GArray *
listing_new (const char *text)
{
  g_auto (GStrv) texts = g_strsplit (text, ";", -1);
  GArray *code = lw_code_new ();

  for (guint i = 0; texts[i] != NULL; i++)
    {
      LwInstruction instruction = { .address = LISTING_START + 16 * (guint64) i,
                                    .text = g_strdup (g_strstrip (texts[i])),
                                    .line = 1 };

      lw_code_append (code, instruction);
    }
  return code;
}
