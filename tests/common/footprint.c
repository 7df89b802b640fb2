// Runs `measured` in a thread of 128 KiB. Then prints a line with the bytes that it took of the stack, and the most that
// it held of the heap. Link with `--wrap=malloc` and `--wrap=free`.
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { STACK = 128 << 10, GUARD = 1 << 20, PAINT = 0x5a };

void measured(void), *__real_malloc(size_t), __real_free(void *);
static size_t held, most_held;
static char *start;

void *__wrap_malloc(size_t bytes) {
  void *block = __real_malloc(bytes);
  held += malloc_usable_size(block);
  most_held = held > most_held ? held : most_held;
  return block;
}

void __wrap_free(void *block) {
  held -= malloc_usable_size(block);
  __real_free(block);
}

static void *run(void *unused) {
  start = __builtin_frame_address(0);
  measured();
  return unused;
}

int main(void) {
  char *stack = (char *)mmap(NULL, GUARD + STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + GUARD;
  if (mprotect(stack, STACK, PROT_READ | PROT_WRITE)) return 1;
  memset(stack, PAINT, STACK);
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, STACK)) return 1;
  if (pthread_create(&thread, &attributes, run, NULL) || pthread_join(thread, NULL)) return 1;
  while (*stack == PAINT) stack++;
  printf("%td %zu\n", start - stack, most_held);
  return held != 0;
}
