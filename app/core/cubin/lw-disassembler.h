#pragma once

#include <gio/gio.h>

#include "core/system/lw-elf-file.h"

/* Turns GPU code into text with nvdisasm, which leaves the debugger free meanwhile. It knows code
 * by its bytes, so what it has read in one run of a program is at hand in the next. */
#define LW_TYPE_DISASSEMBLER (lw_disassembler_get_type ())
G_DECLARE_FINAL_TYPE (LwDisassembler, lw_disassembler, LW, DISASSEMBLER, GObject)

LwDisassembler *lw_disassembler_new (void);

/* A new array with the text of each instruction of @code, whose branch targets count from its
 * start.
 * @architecture is 90 for sm_90. NULL if the program at @nvdisasm cannot read it all. May wait. */
GStrv lw_disassembler_read (LwDisassembler *self,
                            const char *nvdisasm,
                            guint architecture,
                            LwSection code);

/* The same without a cache. It blocks. */
GStrv lw_disassemble (const char *nvdisasm,
                      guint architecture,
                      LwSection code,
                      GCancellable *cancellable);

/* Has many small @functions (LwSection) at hand in the time that two would take. May wait. */
void lw_disassembler_read_ahead (LwDisassembler *self,
                                 const char *nvdisasm,
                                 guint architecture,
                                 const GArray *functions);

/* Ends the nvdisasm that may be running, and runs the main loop until no fiber waits for it. */
void lw_disassembler_finish (LwDisassembler *self);

/* Takes the instructions out of what nvdisasm has printed. NULL unless they are the @count from the
 * index @first on. */
GStrv lw_disassembler_parse (const char *listing, guint first, guint count);

/* cuda-gdb disassembles each function too, with cuobjdump, and answers nothing meanwhile. */

/* A folder to put first on its PATH. It has a wrapper of that tool, which keeps the listings for as
 * long as the disassembler lives. NULL if it cannot be made. */
const char *lw_disassembler_get_wrapper_folder (LwDisassembler *self, const char *debugger);
/* Runs the wrapper as a debugger with that PATH is going to. Only a fiber may call it. */
void lw_disassembler_prepare (LwDisassembler *self,
                              const char *search_path,
                              const char *const *arguments);
