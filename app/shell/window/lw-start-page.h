#pragma once

#include <adwaita.h>

/* What the window shows while nothing is open. Its buttons are the window's actions. */
#define LW_TYPE_START_PAGE (lw_start_page_get_type ())
G_DECLARE_FINAL_TYPE (LwStartPage, lw_start_page, LW, START_PAGE, AdwBin)

void lw_start_page_set_recent (LwStartPage *self, char **paths);
char *lw_start_page_shorten (const char *path);
