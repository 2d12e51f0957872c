#include "shell/lw-application.h"

int
main (int argc, char **argv)
{
  return lw_main (argc, argv, "lanewise", lw_application_run);
}
