#pragma once

#include "core/base/lw-exec-wrapper.h"
#include "core/recording/lw-recording.h"

/* Where the recording of one run or dump is, and what has been read of it. */
typedef struct _LwRecordingFile LwRecordingFile;

/* Has @exec recorded in a private folder, which lasts as long as this does. */
LwRecordingFile *lw_recording_file_new_for_run (LwMachine *machine, LwExec *exec);
/* It is called "a.lwrec" or "a.nvcudmp.lwrec", beside "a.nvcudmp". */
LwRecordingFile *lw_recording_file_new_for_dump (const char *dump);
/* There is none, and @reason is a sentence on why. */
LwRecordingFile *lw_recording_file_new_missing (const char *reason);
LwRecordingFile *lw_recording_file_ref (LwRecordingFile *self);
void lw_recording_file_unref (LwRecordingFile *self);

/* A reference to it, up to date, or NULL. @pid is that of a run's process. May wait. */
LwRecording *lw_recording_file_read (LwRecordingFile *self, int pid, GError **error);
/* The path of the process's record if that is on another machine; else NULL. */
char *lw_recording_file_dup_far_path (LwRecordingFile *self, int pid);
/* As lw_recording_file_read(), which is spared its round trips if the file's @header, or its lack
 * of one, is as it was the last time. */
LwRecording *
lw_recording_file_read_far (LwRecordingFile *self, int pid, GBytes *header, GError **error);
/* The name that it gets beside a new dump. */
char *lw_recording_file_dup_path_beside (const char *dump);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwRecordingFile, lw_recording_file_unref)
