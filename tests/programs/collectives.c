/* An MPI job that prints nothing. In each scene but "busy", rank 1 goes astray. */

#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
#define IS(scene) (strcmp (argv[1], scene) == 0)
  int rank, is_over = 0;
  MPI_Request request;
  double end;

  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Barrier (MPI_COMM_WORLD);
  if (IS ("busy"))
    for (end = MPI_Wtime () + atoi (argv[2]); !is_over;)
      {
        for (int i = 0; i < 200; i++)
          MPI_Barrier (MPI_COMM_WORLD);
        is_over = MPI_Wtime () > end;
        MPI_Bcast (&is_over, 1, MPI_INT, 0, MPI_COMM_WORLD);
      }
  else if (rank == 1)
    {
      usleep (300000);
      if (IS ("crash"))
        *(volatile int *) NULL = 1; /* @crash */
      if (IS ("exit"))
        exit (3); /* @exit */
      if (IS ("abort"))
        MPI_Abort (MPI_COMM_WORLD, 4); /* @abort */
      if (IS ("killed"))
        raise (SIGKILL);
      MPI_Irecv (&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
      while (!is_over) MPI_Test (&request, &is_over, MPI_STATUS_IGNORE); /* @test */
    }
  MPI_Barrier (MPI_COMM_WORLD); /* @barrier */
  MPI_Finalize ();
  return 0;
}
