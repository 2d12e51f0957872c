/* An MPI job. Each rank works alone for a while, and then rank 0 sends a token round the ring. With
 * "hang", rank 2 waits for a message that nobody sends; with "crash", it writes through NULL. */

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int
receive (int from, int tag)
{
  int token;

  MPI_Recv (&token, 1, MPI_INT, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* @receive */
  return token;
}

static int
pass_on (int rank, int size)
{
  int token = rank > 0 ? receive (rank - 1, 0) : 0; /* @take */

  token += rank;                                                       /* @add */
  MPI_Send (&token, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD); /* @send */
  return rank == 0 ? receive (size - 1, 0) : token;
}

int
main (int argc, char **argv)
{
  const char *scene = argc > 1 ? argv[1] : "";
  int rank, size;

  MPI_Init (&argc, &argv);
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &size);

  int offset = 100 + 8 * rank;
  int count = rank == 2 ? 63 : 64;
  float loss = rank == 1 ? NAN : 0.25f * (float) (rank * rank);
  int *cell = rank == 2 && strcmp (scene, "crash") == 0 ? NULL : &offset;
  long sum = 0; /* @start */

  for (int i = 0; i < 1000; i++) /* @loop */
    sum += i * count;            /* @body */
  printf ("rank %d of %d, process %d, loss %g\n", rank, size, getpid (), loss); /* @print */
  for (int i = 1; rank == 0 && i < argc; i++)
    printf ("argument <%s>\n", argv[i]);
  fflush (stdout);

  *cell += 1; /* @write */
  if (rank == 2 && strcmp (scene, "hang") == 0)
    receive (0, 1); /* @stray */
  if (strcmp (scene, "hang") == 0)
    MPI_Barrier (MPI_COMM_WORLD); /* @barrier */

  int token = pass_on (rank, size); /* @ring */

  if (rank == 0)
    printf ("token %d\n", token);
  MPI_Finalize (); /* @end */
  return rank == 1 && strcmp (scene, "fail") == 0 ? 3 : 0;
}
