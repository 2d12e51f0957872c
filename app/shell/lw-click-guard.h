#pragma once

/* Keeps GTK from losing quick clicks on X11, and from opening a menu of the bar after a click in a
 * submenu. It holds for the windows that are made from now on. */
void lw_click_guard_install (void);
