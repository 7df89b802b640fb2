// Drives the functions of `mixed.rs`, which defines CASES, and names each signature that goes wrong.

#include <stdio.h>
#include <string.h>

typedef void echo(void), call(echo *, void *);

typedef struct {
  _Alignas(64) unsigned char bytes[32 * 64];
} cells;

// No byte is large enough to make a NaN.
static cells after(call *caller, echo *callee) {
  cells values;
  for (unsigned at = 0; at < sizeof values; at++) values.bytes[at] = (at * 37 + at / 7) % 0x7b;
  caller(callee, &values);
  return values;
}

static void compare(cells expected, cells found, const char *what, const char *signature) {
  if (memcmp(&expected, &found, sizeof found)) printf("%s %s\n", what, signature);
}

#define CASE(n, signature)                                                                               \
  {                                                                                                      \
    extern echo ours_echo##n, llvm_echo##n;                                                              \
    extern call ours_call##n, llvm_call##n;                                                              \
    cells expected = after(llvm_call##n, llvm_echo##n);                                                  \
    compare(expected, after(ours_call##n, llvm_echo##n), "calling", signature);                          \
    compare(expected, after(llvm_call##n, ours_echo##n), "called with", signature);                      \
    tried++;                                                                                             \
  }

int main(void) {
  int tried = 0;
  setbuf(stdout, NULL);
  CASES
  printf("tried %d\n", tried);
}
