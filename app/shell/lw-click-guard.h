#pragma once

/* Keeps GTK from losing quick clicks in the windows that are made from now on. Only X11 needs it.
 */
void lw_click_guard_install (void);
