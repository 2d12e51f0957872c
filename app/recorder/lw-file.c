/* The file is written through a shared mapping, so what is stored survives the process. A store
 * that the disk has no room for would raise SIGBUS, so room is reserved first. */

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "recorder/lw-recorder.h"

#define STEP (256 << 10)

static int
extend (LwFile *self, const char *path, int flags, size_t size, size_t limit)
{
  struct rlimit allowed;
  int cancel_state;
  int number;
  int fd;

  if (size > limit)
    return EFBIG;
  size = (size + STEP - 1) / STEP * STEP;
  size = size < limit ? size : limit;
  /* Going past it would raise SIGXFSZ. */
  if (getrlimit (RLIMIT_FSIZE, &allowed) == 0 && size > allowed.rlim_cur)
    return EFBIG;

  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  fd = open (path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600);
  number = fd < 0 ? errno : EINTR;
  while (fd >= 0 && number == EINTR)
    number = posix_fallocate (fd, (off_t) self->reserved, (off_t) (size - self->reserved));
  if (number == 0 && self->header == NULL)
    {
      void *pages = mmap (NULL, limit, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

      if (pages == MAP_FAILED)
        number = errno;
      else
        self->header = pages;
    }
  if (fd >= 0)
    close (fd);
  pthread_setcancelstate (cancel_state, NULL);

  if (number != 0)
    return number;
  /* One call is cheaper than a fault for each page. Linux before 5.14 refuses it. */
  madvise ((char *) self->header + self->reserved, size - self->reserved, MADV_POPULATE_WRITE);
  self->reserved = size;
  return 0;
}

int
lw_file_create (LwFile *self, const char *path, size_t limit)
{
  /* The process may have written it before an exec(). */
  unlink (path);
  *self = (LwFile){ 0 };
  return extend (self, path, O_CREAT | O_EXCL, sizeof (LwFileHeader), limit);
}

int
lw_file_reserve (LwFile *self, const char *path, size_t size, size_t limit)
{
  return size <= self->reserved ? 0 : extend (self, path, 0, size, limit);
}

void
lw_file_close (LwFile *self, size_t limit)
{
  if (self->header != NULL)
    munmap (self->header, limit);
  *self = (LwFile){ 0 };
}
