// Calls a model with no C library. The exit status names the first thing that is wrong.
#include <stddef.h>

#include "freestanding.h"

enum { SIZE = 32, ROUNDS = 3 };
enum { FINE, FAILED, WRONG_RESULT, WRONG_MESSAGE, WRONG_COUNT };

void *memmove(void *to, const void *from, size_t bytes) {
  for (size_t done = 0; done < bytes; done++) {
    size_t at = to < from ? done : bytes - 1 - done;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t bytes) { return memmove(to, from, bytes); }

void *memset(void *to, int byte, size_t bytes) {
  while (bytes--) ((char *)to)[bytes] = byte;
  return to;
}

float expf(float x) {
  double power = 1 + x / 0x1p30;
  for (int squarings = 0; squarings < 30; squarings++) power *= power;
  return power;
}

static float image[SIZE + 2][SIZE + 2], weights[SIZE][SIZE], found[SIZE][SIZE];
static _Alignas(64) char workspace[forward_workspace_bytes];

static bool is_right(int row) {
  float state[SIZE] = {0}, sum = 0;
  for (int column = 0; column < SIZE; column++)
    for (int tap = 0; tap < 9; tap++) state[column] += image[row + tap / 3][column + tap % 3] * filter[tap / 3][tap % 3];
  for (int round = 0; round < ROUNDS; round++) {
    float next[SIZE] = {0};
    for (int column = 0; column < SIZE; column++)
      for (int k = 0; k < SIZE; k++) next[column] += state[k] * weights[k][column];
    memcpy(state, next, sizeof state);
  }
  for (int column = 0; column < SIZE; column++) sum += expf(state[column]);
  for (int column = 0; column < SIZE; column++)
    if (!(__builtin_fabsf(found[row][column] * sum / expf(state[column]) - 1) < 1e-4f)) return false;
  return true;
}

static bool ends_with(const char *text, const char *ending, size_t length) {
  size_t end = 0;
  while (text[end]) end++;
  while (length && end && text[end - 1] == ending[length - 1]) end--, length--;
  return length == 0;
}

static int check(void) {
  for (int row = 0; row < SIZE + 2; row++)
    for (int column = 0; column < SIZE + 2; column++) image[row][column] = (row * column + row) % 11 / 8.0f - 0.5f;
  for (int row = 0; row < SIZE; row++)
    for (int column = 0; column < SIZE; column++) weights[row][column] = (row * row + 3 * column) % 13 / 32.0f - 0.2f;
  memset(workspace, 0xff, sizeof workspace);
  if (forward_into(workspace, *image, *weights, ROUNDS, *found)) return FAILED;
  for (int row = 0; row < SIZE; row++)
    if (!is_right(row)) return WRONG_RESULT;
  const char *message = forward_into(workspace, *image, *weights, 0, *found);
  if (!message || !ends_with(message, "no rounds", sizeof "no rounds" - 1)) return WRONG_MESSAGE;
  return calls == 1 ? FINE : WRONG_COUNT;
}

// Linux's `exit` is all that it asks of the system.
#if defined __x86_64__
__attribute__((force_align_arg_pointer)) void _start(void) { __asm__ volatile("syscall" ::"a"(60), "D"(check())); }
#elif defined __aarch64__
void _start(void) { __asm__ volatile("mov w0, %w0; mov x8, 93; svc 0" ::"r"(check())); }
#else
void _start(void) { __asm__ volatile("mv a0, %0; li a7, 93; ecall" ::"r"(check())); }
#endif
