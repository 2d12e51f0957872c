#pragma once

#include <gtk/gtk.h>

/* A message across the top, with buttons for what can be done about it. */
#define LW_TYPE_BANNER (lw_banner_get_type ())
G_DECLARE_FINAL_TYPE (LwBanner, lw_banner, LW, BANNER, GtkBox)

LwBanner *lw_banner_new (void);
void lw_banner_show (LwBanner *self, const char *message, ...) G_GNUC_NULL_TERMINATED;
const char *lw_banner_get_message (LwBanner *self);
