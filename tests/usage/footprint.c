// Runs `f` in a thread of 128 KiB. Prints the bytes that it took of the stack, the most that it held of the heap, and
// a cell of its result.
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "f.h"

enum { STACK = 128 << 10, GUARD = 1 << 20, PAINT = 0x5a, SIZE = 48 };

void *__real_malloc(size_t), __real_free(void *);
static size_t held, most_held;
static float cells[SIZE * SIZE], corner;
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
  memref_2d_f32 input = memref_2d_f32_of(cells, SIZE, SIZE), result;
  start = (char *)&input;
  _mlir_ciface_f(&result, &input, &input);
  corner = *memref_2d_f32_at(&result, 1, 2);
  f_free(&result);
  return unused;
}

int main(void) {
  for (int at = 0; at < SIZE * SIZE; at++) cells[at] = (at % 7 - 3) / 32.0f;
  char *stack = (char *)mmap(NULL, GUARD + STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + GUARD;
  if (mprotect(stack, STACK, PROT_READ | PROT_WRITE)) return 1;
  memset(stack, PAINT, STACK);
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, STACK)) return 1;
  if (pthread_create(&thread, &attributes, run, NULL) || pthread_join(thread, NULL)) return 1;
  while (*stack == PAINT) stack++;
  printf("%td %zu %f", start - stack, most_held, corner);
  return held != 0;
}
