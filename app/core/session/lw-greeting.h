#pragma once

#include <glib.h>

/* What a rank says of itself when it connects. No text or list is NULL. */
typedef struct
{
  int rank; /* this and the next are -1 if the launcher does not tell */
  int size;
  int pid;
  char *host;
  char *view; /* the same for processes that see the same files and processes */
  char *folder;
  GStrv gpus;        /* that it may use, by names that hold within its host */
  GStrv interpreter; /* the words with which the launcher runs a Python script */
  GStrv arguments;   /* that the launcher puts before the user's */
} LwGreeting;

/* The @words are as lw-rendezvous.h describes them. */
LwGreeting *lw_greeting_parse (char **words);
void lw_greeting_free (LwGreeting *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwGreeting, lw_greeting_free)
