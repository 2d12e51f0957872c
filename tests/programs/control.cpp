// Ways in which a host program makes run control hard. The first argument names one.
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

volatile long turns;

template <typename T> T twice(T x) {
  return x + x; // @twice
}

void spin() {
  for (;;)
    turns = turns + 1; // @spin
}

void in_child() {
  puts("child"); // @child
}

void in_thread(int seed) {
  int doubled = 2 * seed;
  printf("%d\n", doubled); // @thread
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : ""; // @main

  if (!strcmp(scene, "templates"))
    printf("%d %g\n", twice(3), twice(1.25));

  if (!strcmp(scene, "deaf")) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    puts("spinning");
    spin();
  }

  if (!strcmp(scene, "spin")) {
    puts("spinning");
    spin();
  }

  if (!strcmp(scene, "sleep")) {
    puts("sleeping");
    sleep(1000); // @sleep
  }

  if (!strcmp(scene, "fork")) {
    if (fork() == 0) {
      in_child();
      return 0;
    }
    wait(nullptr);
  }

  if (!strcmp(scene, "exec"))
    execl(argv[0], argv[0], "templates", nullptr);

  // The first thread is gone by the time that the second one stops.
  if (!strcmp(scene, "orphan")) {
    std::thread([] { usleep(300000), in_thread(21); }).detach();
    pthread_exit(nullptr);
  }

  if (!strcmp(scene, "crash"))
    *(volatile int *)nullptr = 1; // @crash
  return 0;
}
