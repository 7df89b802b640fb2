// Drives the functions of `functions.rs`, and names each seed that goes wrong. The test writes `cases.h`.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"

typedef void callee(void), caller(callee *, void *);

typedef struct {
  _Alignas(64) unsigned char bytes[2 * OUTPUT];
} cells;

typedef struct {
  unsigned offset, bytes;
} span;

static const char *seed, *what;

// LLVM's stores may overrun into the padding, so that does not count.
static void expect_same(const cells *expected, const cells *found, const span *spans) {
  for (const span *at = spans; at->bytes; at++) {
    if (!memcmp(expected->bytes + OUTPUT + at->offset, found->bytes + OUTPUT + at->offset, at->bytes)) continue;
    printf("%s %s, from scalar or vector %d on\n", seed, what, (int)(at - spans));
    return;
  }
}

#ifdef __riscv
// LLVM calls this for a `vector<1xbf16>`, and libgcc 12 lacks it. None of our values needs rounding.
float __truncsfbf2(float value) {
  unsigned bits;
  memcpy(&bits, &value, sizeof bits);
  bits >>= 16;
  memcpy(&value, &bits, sizeof bits);
  return value;
}
#endif

static void crashed(int signal) {
  printf("%s %s, with signal %d\n", seed, what, signal);
  _Exit(0);
}

static void run(cells *values, caller *from, callee *to) {
  unsigned state = 1;
  for (unsigned at = 0; at < sizeof *values; at++) {
    unsigned char byte = (state = state * 1103515245 + 12345) >> 16;
    // No float is a NaN, which the x87 stack would change.
    values->bytes[at] = (byte & 0x7c) == 0x7c ? byte ^ 0x10 : byte;
  }
  from(to, values);
}

static void compare(caller *our_caller, callee *our_callee, caller *llvm_caller, callee *llvm_callee,
                    const span *spans) {
  static cells expected, found;
  what = "within LLVM's code";
  run(&expected, llvm_caller, llvm_callee);
  what = "when we call";
  run(&found, our_caller, llvm_callee);
  expect_same(&expected, &found, spans);
  what = "when LLVM calls";
  run(&found, llvm_caller, our_callee);
  expect_same(&expected, &found, spans);
}

#define CASE(n, ...)                                                                  \
  {                                                                                   \
    extern callee our_callee_##n, llvm_callee_##n;                                    \
    extern caller our_caller_##n, llvm_caller_##n;                                    \
    static const span spans[] = {__VA_ARGS__{0}};                                     \
    seed = #n;                                                                        \
    compare(our_caller_##n, our_callee_##n, llvm_caller_##n, llvm_callee_##n, spans); \
  }

int main(void) {
  setbuf(stdout, NULL);
  signal(SIGSEGV, crashed);
  CASES
  puts("done");
}
