/* Puts the pool through what programs do to it. The argument names a trial, which prints "ok" or stops. */

#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifndef _WIN32
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#include "../../rt/include/memrefc.h"

typedef MEMREFC_RANKED(float, 2) matrix;
typedef MEMREFC_RANKED(int32_t, 1) list;
typedef void task(void *, int64_t);

void _mlir_ciface_multiply(matrix *, matrix *, matrix *);
void _mlir_ciface_look_up(list *, list *, list *);
void _mlir_ciface_visit(int64_t, void (*)(int64_t));
void _mlir_ciface_refuse_all(int64_t, void (*)(int64_t));
void memrefc_set_threads(int32_t);
void memrefc_set_pool(void (*)(void *, task *, void *, int64_t), void *);

#define EXPECT(holds) ((holds) ? (void)0 : (printf("line %d: %s\n", __LINE__, #holds), exit(1)))

enum { ROWS = 101, TERMS = 67, COLUMNS = 139 };

/* Its sums round, so another order or another rounding mode would show. */
static void check_product(void (*multiply)(matrix *, matrix *, matrix *)) {
  float *a = malloc(4 * ROWS * TERMS), *b = malloc(4 * TERMS * COLUMNS), *c = malloc(4 * ROWS * COLUMNS);
  for (int i = 0; i < ROWS * TERMS; i++) a[i] = 1.0f / (float)(1 + i % 17);
  for (int i = 0; i < TERMS * COLUMNS; i++) b[i] = 1.0f / (float)(3 + i % 13);
  multiply(&(matrix){a, a, 0, {ROWS, TERMS}, {TERMS, 1}}, &(matrix){b, b, 0, {TERMS, COLUMNS}, {COLUMNS, 1}},
           &(matrix){c, c, 0, {ROWS, COLUMNS}, {COLUMNS, 1}});
  for (int cell = 0; cell < ROWS * COLUMNS; cell += 7) {
    float sum = 0;
    for (int k = 0; k < TERMS; k++) {
      volatile float product = a[cell / COLUMNS * TERMS + k] * b[k * COLUMNS + cell % COLUMNS];
      sum += product;
    }
    EXPECT(sum == c[cell]);
  }
  free(a), free(b), free(c);
}

static void multiply_once(void) { check_product(_mlir_ciface_multiply); }

/* Returns only when `expected` threads are inside it at once. */
static atomic_int arrived, expected;
static void meet(int64_t iteration) {
  (void)iteration;
  arrived++;
  for (int naps = 0; arrived < expected; naps++) {
    EXPECT(naps < 60000);
    usleep(1000);
  }
}

static void expect_threads(int threads, void (*visitor)(int64_t)) {
  arrived = 0, expected = threads;
  _mlir_ciface_visit(threads, visitor);
  EXPECT(arrived == threads);
}

static void any_number(void) {
  for (int threads = 1; threads <= 64; threads += threads < 4 ? 1 : 20) {
    memrefc_set_threads(threads);
    multiply_once();
    expect_threads(threads, meet);
  }
  /* The workers have fallen asleep by now. */
  usleep(200000);
  expect_threads(64, meet);
}

static void meet_rounding_up(int64_t iteration) {
  EXPECT(fegetround() == FE_UPWARD);
  meet(iteration);
}

static void rounding(void) {
  memrefc_set_threads(3);
  expect_threads(3, meet);
  fesetround(FE_UPWARD);
  expect_threads(3, meet_rounding_up);
  /* There, each of our instructions names its own rounding. */
#ifndef __riscv
  multiply_once();
#endif
}

static void *keep_multiplying(void *nothing) {
  for (int round = 0; round < 30; round++) multiply_once();
  return nothing;
}

static void many_callers(void) {
  pthread_t callers[6];
  memrefc_set_threads(4);
  for (int i = 0; i < 6; i++) pthread_create(&callers[i], NULL, keep_multiplying, NULL);
  for (int i = 0; i < 6; i++) pthread_join(callers[i], NULL);
}

static atomic_int visits[1000];
static void count_visit(int64_t iteration) { visits[iteration]++; }
static void visit_all(int64_t iteration) {
  (void)iteration;
  multiply_once();
  _mlir_ciface_visit(1000, count_visit);
}

static void nested(void) {
  memrefc_set_threads(5);
  _mlir_ciface_visit(9, visit_all);
  for (int round = 0; round < 991; round++) _mlir_ciface_visit(1000, count_visit);
  for (int i = 0; i < 1000; i++) EXPECT(visits[i] == 1000);
}

struct chunk {
  task *run;
  void *job;
  int64_t number;
  pthread_t thread;
};

static void *run_chunk(void *chunk) {
  struct chunk *own = chunk;
  own->run(own->job, own->number);
  return NULL;
}

static void thread_for_each_chunk(void *calls, task *run, void *job, int64_t count) {
  struct chunk *chunks = malloc(sizeof *chunks * (size_t)count);
  ++*(int *)calls;
  for (int64_t i = 0; i < count; i++) {
    chunks[i] = (struct chunk){.run = run, .job = job, .number = i};
    pthread_create(&chunks[i].thread, NULL, run_chunk, &chunks[i]);
  }
  for (int64_t i = 0; i < count; i++) pthread_join(chunks[i].thread, NULL);
  free(chunks);
}

static void hook(void) {
  int calls = 0;
  memrefc_set_pool(thread_for_each_chunk, &calls);
  multiply_once();
  EXPECT(calls == 1);
  memrefc_set_pool(NULL, NULL);
  memrefc_set_threads(1);
  multiply_once();
  EXPECT(calls == 1);
}

/* These two stop the program. */
static void bad_key(void) {
  enum { KEYS = 400000 };
  int32_t table[4] = {0}, *keys = calloc(KEYS, 4), *found = calloc(KEYS, 4);
  keys[KEYS - 1000] = 12345;
  memrefc_set_threads(8);
  _mlir_ciface_look_up(&(list){table, table, 0, {4}, {1}}, &(list){keys, keys, 0, {KEYS}, {1}},
                       &(list){found, found, 0, {KEYS}, {1}});
}

static void all_fail(void) {
  memrefc_set_threads(4);
  expected = 4;
  _mlir_ciface_refuse_all(4, meet);
}

#ifndef _WIN32
/* The linker sends all calls of `fopen` here. Files in the folder $SYSTEM stand for those of the cgroups. */
FILE *__real_fopen(const char *, const char *);
FILE *__wrap_fopen(const char *path, const char *mode) {
  char moved[4096];
  snprintf(moved, sizeof moved, "%s%s", getenv("SYSTEM") ? getenv("SYSTEM") : "", path);
  return __real_fopen(moved, mode);
}

static int threads_alive(void) {
  int entries = 0;
  DIR *tasks = opendir("/proc/self/task");
  while (readdir(tasks)) entries++;
  closedir(tasks);
  return entries - 2;
}

static void count(void) {
  _mlir_ciface_visit(1000, count_visit);
  printf("%d threads\n", threads_alive());
}

static void count_when_pinned(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  count();
}

static void small_work(void) {
  float cell = 1, product;
  matrix one = {&cell, &cell, 0, {1, 1}, {1, 1}};
  memrefc_set_threads(4);
  _mlir_ciface_multiply(&one, &one, &(matrix){&product, &product, 0, {1, 1}, {1, 1}});
  EXPECT(product == 1 && threads_alive() == 1);
}

static void meet_without_signals(int64_t iteration) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  EXPECT(sigismember(&blocked, SIGINT) == (gettid() != getpid()) && !sigismember(&blocked, SIGSEGV));
  meet(iteration);
}

static void signals(void) {
  memrefc_set_threads(3);
  expect_threads(3, meet_without_signals);
}

/* Other threads are in the middle of jobs at each fork. */
static void forks(void) {
  pthread_t caller;
  memrefc_set_threads(3);
  pthread_create(&caller, NULL, keep_multiplying, NULL);
  for (int round = 0, status; round < 20; round++) {
    if (fork() == 0) {
      multiply_once();
      expect_threads(3, meet);
      exit(0);
    }
    wait(&status);
    EXPECT(status == 0);
  }
  pthread_join(caller, NULL);
}

/* There is no room for another stack. */
static void no_threads(void) {
  long pages;
  FILE *sizes = fopen("/proc/self/statm", "r");
  EXPECT(fscanf(sizes, "%ld", &pages) == 1);
  rlim_t bytes = (rlim_t)pages * (rlim_t)getpagesize() + (4 << 20);
  setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
  memrefc_set_threads(4);
  multiply_once();
  multiply_once();
  EXPECT(threads_alive() == 1);
}

static void unloading(void) {
  for (int round = 0; round < 20; round++) {
    void *library = dlopen(getenv("LIBRARY"), RTLD_NOW);
    EXPECT(library);
    ((void (*)(int32_t))dlsym(library, "memrefc_set_threads"))(4);
    check_product((void (*)(matrix *, matrix *, matrix *))dlsym(library, "_mlir_ciface_multiply"));
    EXPECT(threads_alive() == 4);
    /* Its workers are spinning in some rounds, and asleep in others. */
    usleep(round % 2 * 20000);
    dlclose(library);
    /* A thread is listed a little longer than it can be joined. */
    for (int naps = 0; threads_alive() > 1; naps++, usleep(1000)) EXPECT(naps < 60000);
  }
  if (fork() == 0) exit(0);
}
#endif

#define TRIAL(name) \
  if (!strcmp(argv[1], #name)) return name(), puts("ok"), 0

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  TRIAL(any_number);
  TRIAL(rounding);
  TRIAL(many_callers);
  TRIAL(nested);
  TRIAL(hook);
  TRIAL(bad_key);
  TRIAL(all_fail);
#ifndef _WIN32
  TRIAL(count);
  TRIAL(count_when_pinned);
  TRIAL(small_work);
  TRIAL(signals);
  TRIAL(forks);
  TRIAL(no_threads);
  TRIAL(unloading);
#endif
  return 1;
}
