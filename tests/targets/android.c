// Puts a tag into the top byte of each pointer from `malloc`, as bionic does. With memory tagging they differ.
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

void start(void), *__real_malloc(size_t), __real_free(void *);

void *__wrap_malloc(size_t bytes) {
  static _Atomic uint8_t last;
  uintptr_t tag = last += 0x4b;
  return (void *)((uintptr_t)__real_malloc(bytes) | tag << 56);
}

void __wrap_free(void *block) { __real_free((void *)((uintptr_t)block << 8 >> 8)); }

int main(void) { start(); }
